// The parts of HIP's binary interface that both the simulated runtime and the forwarder speak.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstring>

namespace jceed_sim {

// The fields of hipDeviceProp_tR0600 that are filled in. The rest of it is zero.
struct HipProperties {
  const char* name;
  const char* architecture;
  size_t memory;
  int multiprocessors, wave_size, integrated, pageable_access;
  int registers = 65536;

  static constexpr int shared_bytes = 64 << 10;

  void write(char* target) const {
    auto put = [&](int offset, auto value) { memcpy(target + offset, &value, sizeof value); };
    memset(target, 0, 1472);
    snprintf(target, 256, "%s", name);
    put(288, memory);                // totalGlobalMem
    put(296, size_t(shared_bytes));  // sharedMemPerBlock
    put(304, registers);             // regsPerBlock
    put(308, wave_size);             // warpSize
    put(320, 1024);                  // maxThreadsPerBlock
    put(388, multiprocessors);       // multiProcessorCount
    put(396, integrated);            // integrated
    put(400, 1);                     // canMapHostMemory
    put(604, 1);                     // unifiedAddressing
    put(624, 2048);                  // maxThreadsPerMultiProcessor
    put(640, size_t(shared_bytes));  // sharedMemPerMultiprocessor
    put(648, registers);             // regsPerMultiprocessor
    put(652, 1);                     // managedMemory
    put(672, pageable_access);       // pageableMemoryAccess
    snprintf(target + 1160, 256, "%s", architecture);
    put(1416, size_t(shared_bytes));  // maxSharedMemoryPerMultiProcessor
  }
};

constexpr int hip_version(int major, int minor) { return major * 10'000'000 + minor * 100'000; }

}  // namespace jceed_sim
