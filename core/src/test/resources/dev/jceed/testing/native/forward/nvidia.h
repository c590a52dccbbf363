// Finds NVIDIA's libraries, in the folders that the file "nvidia-folders" lists and then wherever the loader looks.
#pragma once

#include <glob.h>

#include <initializer_list>
#include <sstream>

#include "../common/files.h"

namespace jceed_sim {

// NVRTC asks the loader for its built-ins by name, which finds them only if they are on its path or already loaded.
inline void preload_builtins(const std::string& folder) {
  glob_t found;
  if (glob((folder + "/libnvrtc-builtins.so.*").c_str(), 0, nullptr, &found) == 0) dlopen(found.gl_pathv[0], RTLD_NOW);
  globfree(&found);
}

inline void* open_nvidia(std::initializer_list<std::string> names) {
  std::istringstream folders(read_file(library_folder() + "/nvidia-folders").value_or(""));
  for (std::string folder; std::getline(folders, folder);) {
    for (const std::string& name : names) {
      if (void* library = dlopen((folder + "/" + name).c_str(), RTLD_NOW)) {
        if (name.rfind("libnvrtc", 0) == 0) preload_builtins(folder);
        return library;
      }
    }
  }
  for (const std::string& name : names)
    if (void* library = dlopen(name.c_str(), RTLD_NOW)) return library;
  return nullptr;
}

// Calls a function that returns a status. Nothing checks the arguments, so each must have the parameter's own type.
template <class... Arguments>
int invoke(void* function, int otherwise, Arguments... arguments) {
  return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : otherwise;
}

}  // namespace jceed_sim

// Looks a symbol up once for each place that names it.
#define SYMBOL(library, name)                                               \
  [] {                                                                      \
    static void* const address = library ? dlsym(library, #name) : nullptr; \
    return address;                                                         \
  }()
