// Whole files, and the place of the library that this code is part of.
#pragma once

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace jceed_sim {

inline std::optional<std::string> read_file(const std::string& path) {
  FILE* file = fopen(path.c_str(), "rbe");
  if (!file) return std::nullopt;
  std::string bytes;
  char block[8192];
  while (size_t count = fread(block, 1, sizeof block, file)) bytes.append(block, count);
  fclose(file);
  return bytes;
}

// Other processes see the whole file or none of it.
inline bool write_file(const std::string& path, const std::string& bytes) {
  std::string draft = path + ".XXXXXX";
  int file = mkstemp(draft.data());
  if (file < 0) return false;
  bool written = write(file, bytes.data(), bytes.size()) == ssize_t(bytes.size());
  if (close(file) == 0 && written && rename(draft.c_str(), path.c_str()) == 0) return true;
  unlink(draft.c_str());
  return false;
}

inline std::string library_path() {
  Dl_info info;
  dladdr(reinterpret_cast<void*>(&library_path), &info);
  return info.dli_fname;
}

inline std::string library_folder() {
  std::string path = library_path();
  return path.substr(0, path.rfind('/'));
}

// 128-bit FNV-1a, as 32 hexadecimal digits.
inline std::string digest(const std::string& bytes) {
  using Wide = unsigned __int128;
  Wide hash = Wide(0x6c62272e07bb0142) << 64 | 0x62b821756295c58d;
  for (unsigned char byte : bytes) hash = (hash ^ byte) * (Wide(1) << 88 | 0x13b);
  char text[33];
  snprintf(text, sizeof text, "%016llx%016llx", (unsigned long long)(hash >> 64), (unsigned long long)hash);
  return text;
}

}  // namespace jceed_sim
