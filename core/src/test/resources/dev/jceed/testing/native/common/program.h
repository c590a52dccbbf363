// A program of a run-time compiler. NVRTC and hipRTC share this shape, and the numbers of their results.
#pragma once

#include <cstring>
#include <string>

namespace jceed_sim {

enum CompilerStatus { compiled = 0, invalid_option = 5, compilation_failed = 6, internal_error = 11 };

inline std::string name_of(int compiler_status) {
  switch (compiler_status) {
    case compiled: return "SUCCESS";
    case invalid_option: return "ERROR_INVALID_OPTION";
    case compilation_failed: return "ERROR_COMPILATION";
    default: return "ERROR_INTERNAL_ERROR";
  }
}

struct Program {
  std::string source, name, log, code;

  Program(const char* source, const char* name) : source(source), name(name ? name : "default_program") {}
};

// What follows the prefix in the last option that has it.
inline std::string option(const std::string& prefix, int count, const char* const* options) {
  while (count-- > 0)
    if (strncmp(options[count], prefix.c_str(), prefix.size()) == 0) return options[count] + prefix.size();
  return "";
}

}  // namespace jceed_sim
