// What the simulated compilers produce and the simulated runtimes load. It stands alone, as a cubin does.
#pragma once

#include "files.h"

namespace jceed_sim {

struct CodeObject {
  std::string library;  // a shared library for the host
  std::string architecture;
  std::string source;

  // The library comes first, so that the bytes begin as an ELF file does. Then the other parts, sizes and a digest.
  std::string pack() const {
    const size_t sizes[] = {library.size(), architecture.size()};
    std::string bytes = library + architecture + source;
    bytes.append(reinterpret_cast<const char*>(sizes), sizeof sizes);
    return bytes + digest(bytes);
  }

  static std::optional<CodeObject> unpack(const std::string& bytes) {
    size_t sizes[2];
    const size_t digits = digest("").size();
    if (bytes.size() < sizeof sizes + digits) return std::nullopt;
    const size_t body = bytes.size() - digits, parts = body - sizeof sizes;
    if (digest(bytes.substr(0, body)) != bytes.substr(body)) return std::nullopt;
    bytes.copy(reinterpret_cast<char*>(sizes), sizeof sizes, parts);
    const size_t source = sizes[0] + sizes[1];
    return CodeObject{bytes.substr(0, sizes[0]), bytes.substr(sizes[0], sizes[1]),
                      bytes.substr(source, parts - source)};
  }
};

}  // namespace jceed_sim
