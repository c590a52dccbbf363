// The shape of a launch, and the seeded order in which its parts run.
#pragma once

#include <cstdint>
#include <numeric>
#include <string>

#include "../common/kernel_contract.h"

namespace jceed_sim {

struct Launch {
  std::string kernel;
  Dim blocks, threads;
  size_t shared_bytes;
  void* const* arguments;
};

constexpr unsigned max_threads = 1024;

inline uint64_t volume(Dim size) { return uint64_t(size.x) * size.y * size.z; }

inline Dim position(uint64_t index, Dim size) {
  return {unsigned(index % size.x), unsigned(index / size.x % size.y), unsigned(index / size.x / size.y)};
}

inline uint64_t order_state;

inline uint64_t draw_below(uint64_t bound) {
  order_state = order_state * 6364136223846793005 + 1442695040888963407;
  return (order_state >> 24) % bound;
}

inline std::string text(Dim at) {
  return "(" + std::to_string(at.x) + ", " + std::to_string(at.y) + ", " + std::to_string(at.z) + ")";
}

// Visits blocks until run_block returns false. A stride that is coprime to the count visits every block once.
template <class Run>
void for_each_block(Dim blocks, Run run_block) {
  const uint64_t count = volume(blocks);
  uint64_t block = draw_below(count), stride = 1 + draw_below(count);
  while (std::gcd(stride, count) != 1) stride++;
  for (uint64_t done = 0; done < count && run_block(position(block, blocks)); done++) block = (block + stride) % count;
}

template <class List>
void shuffle(List& order) {
  for (size_t i = order.size(); i > 1; i--) std::swap(order[i - 1], order[draw_below(i)]);
}

}  // namespace jceed_sim
