// Loaded code objects and their kernels.
#pragma once

#include <link.h>
#include <sys/mman.h>

#include "../common/code_object.h"
#include "../common/kernel_contract.h"
#include "handles.h"

extern "C" void* __tls_get_addr(size_t* module_and_offset);

namespace jceed_sim {

struct Module {
  int device = 0;
  int file = -1;  // stays open, because the loader knows a library by its path and the path holds this number
  void* library = nullptr;
  Thread* thread = nullptr;
  size_t static_shared_bytes = 0;
  std::map<std::string, Handle> functions;

  ~Module() {
    if (library) dlclose(library);
    if (file >= 0) close(file);
  }

  template <class T>
  T* symbol(const std::string& name) const {
    return static_cast<T*>(dlsym(library, name.c_str()));
  }

  // A __shared__ variable is compiled as a thread-local one, so the library's thread-local block holds them all.
  char* static_shared() const {
    size_t index[2] = {};
    dlinfo(library, RTLD_DI_TLS_MODID, index);
    return static_shared_bytes ? static_cast<char*>(__tls_get_addr(index)) : nullptr;
  }
};

struct Function {
  int device;
  std::string name;
  const Kernel* kernel;
  std::weak_ptr<Module> module;
  long long static_shared_bytes, dynamic_shared_limit;
};

inline Handles<Module> modules = {"the module"};
inline Handles<Function> functions = {"the function"};

// Where the source of each loaded module is written, unless it is empty. A load sees cached kernels too.
inline std::string collection_folder;

inline size_t thread_local_bytes(const std::string& library) {
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(library.data());
  const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(library.data() + header->e_phoff);
  for (int i = 0; i < header->e_phnum; i++)
    if (segments[i].p_type == PT_TLS) return segments[i].p_memsz;
  return 0;
}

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
  const auto module = std::make_shared<Module>();
  module->device = current_device();
  const auto bytes = read_file(path);
  require(bytes.has_value(), file_not_found);
  const auto code = CodeObject::unpack(*bytes);
  require(code.has_value(), invalid_image);
  require(fits_card(code->architecture), no_binary_for_gpu);
  module->file = memfd_create("simulated-module", MFD_CLOEXEC);
  require(write(module->file, code->library.data(), code->library.size()) == ssize_t(code->library.size()),
          out_of_memory);
  module->library = dlopen(("/proc/self/fd/" + std::to_string(module->file)).c_str(), RTLD_NOW);
  if (!module->library) reject(invalid_image, dlerror());
  module->thread = module->symbol<Thread>("jceed_sim_thread");
  module->static_shared_bytes = thread_local_bytes(code->library);
  if (!collection_folder.empty()) {
    const std::string file = collection_folder + "/" + digest(code->source) + ".kernel";
    if (access(file.c_str(), F_OK) != 0 && !write_file(file, code->source)) reject(unknown, "cannot write " + file);
  }
  return modules.add(module);
}

inline Handle find_function(Handle handle, const std::string& name) {
  const auto module = modules.get(handle);
  if (module->functions.count(name)) return module->functions[name];
  const Kernel* kernel = module->symbol<Kernel>("jceed_sim_kernel_" + name);
  require(kernel && module->symbol<void>(name), not_found);  // a kernel that is not extern "C" has another name
  // Static shared memory is known for the module only, so it counts against the limit only for a lone kernel.
  const long long fixed = *module->symbol<int>("jceed_sim_kernel_count") == 1 ? module->static_shared_bytes : 0;
  const Function function = {module->device, name, kernel, module, fixed, card->shared_by_default() - fixed};
  return module->functions[name] = functions.add(std::make_shared<Function>(function));
}

inline void allow_dynamic_shared(Handle handle, int bytes) {
  const auto function = functions.get(handle);
  require(bytes >= 0 && bytes + function->static_shared_bytes <= card->shared_by_opt_in(), invalid_value);
  function->dynamic_shared_limit = bytes;
}

}  // namespace jceed_sim
