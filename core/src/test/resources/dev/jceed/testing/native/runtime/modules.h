// Loaded code objects and their kernels.
#pragma once

#include <functional>
#include <vector>

#include "handles.h"
#include "launch.h"

namespace jceed_sim {

// A kernel of a loaded module. Running it throws a DeviceFault if it fails.
struct LoadedKernel {
  std::vector<Parameter> parameters;
  long long thread_bound, static_shared_bytes;
  std::function<void(const Launch&)> run;
};

// Code for the host in the simulated runtimes, and AMD's machine code in the emulator.
struct Module {
  int device = 0;
  std::map<std::string, Handle> functions;

  virtual ~Module() = default;

  // Throws not_found. The result is valid as long as the module is.
  virtual LoadedKernel kernel(const std::string& name) = 0;
};

// Each library defines this once, for its kind of module. It throws a Status.
inline std::shared_ptr<Module> open_module(const std::string& bytes);

struct Function {
  int device;
  std::string name;
  LoadedKernel kernel;
  std::weak_ptr<Module> module;
  long long dynamic_shared_limit;
};

inline Handles<Module> modules = {"the module"};
inline Handles<Function> functions = {"the function"};

// Where the source of each loaded module is written, unless it is empty. A load sees cached kernels too.
inline std::string collection_folder;

// Code fits a device of its processor that has each feature the code names, such as ":xnack+".
inline bool fits_card(const std::string& architecture) {
  const std::string own = card->architecture;
  size_t at = architecture.find(':');
  if (architecture.substr(0, at) != own.substr(0, own.find(':'))) return false;
  while (at != std::string::npos) {
    const size_t next = architecture.find(':', at + 1);
    if (own.find(architecture.substr(at, next - at)) == std::string::npos) return false;
    at = next;
  }
  return true;
}

inline Handle load_module(const char* path) {
  const int device = current_device();
  const auto bytes = read_file(path);
  require(bytes.has_value(), file_not_found);
  const auto module = open_module(*bytes);
  module->device = device;
  return modules.add(module);
}

inline Handle find_function(Handle handle, const std::string& name) {
  const auto module = modules.get(handle);
  if (module->functions.count(name)) return module->functions[name];
  const LoadedKernel kernel = module->kernel(name);
  const Function function = {module->device, name, kernel, module,
                             card->shared_by_default() - kernel.static_shared_bytes};
  return module->functions[name] = functions.add(std::make_shared<Function>(function));
}

inline void allow_dynamic_shared(Handle handle, int bytes) {
  const auto function = functions.get(handle);
  require(bytes >= 0 && bytes + function->kernel.static_shared_bytes <= card->shared_by_opt_in(), invalid_value);
  function->dynamic_shared_limit = bytes;
}

}  // namespace jceed_sim
