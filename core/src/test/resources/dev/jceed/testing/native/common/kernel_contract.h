// What a kernel that was compiled for the host and the simulated runtime know of each other. It includes nothing,
// because every kernel is compiled behind it.
#pragma once

namespace jceed_sim {

struct Dim {
  unsigned x, y, z;
};

// A module exports one of these as jceed_sim_thread. The runtime fills it in before it resumes a thread.
struct Thread {
  Dim index, block, block_size, grid_size;
  void* dynamic_shared;
  void (*barrier)(int site, int line);
  bool (*hardware_atomic_lands)(const void* target);
};

struct Parameter {
  unsigned bytes;
  bool is_pointer;
};

// A module exports one of these for each kernel, as jceed_sim_kernel_NAME.
struct Kernel {
  void (*run)(void* const* arguments);
  const Parameter* parameters;
  unsigned parameter_count;
  long long thread_bound;
};

}  // namespace jceed_sim
