// The registers of one wave, laid out as the instructions that tinygrad generates expect them.
#pragma once

#include <cstdint>
#include <cstring>

namespace jceed_sim {

template <class To, class From>
To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

struct Wave {
  static constexpr unsigned lanes = 64, vector_registers = 256;

  // An operand's number is also its place in the scalar file, which holds the constants and tinygrad's own slots too.
  enum Operand : unsigned {
    vcc_end = 108,
    exec = 126,
    first_integer = 128,
    first_negative = 193,
    first_real = 240,
    literal = 255,
    first_vector = 256,
    pc = 256,
    scratch_stride = 259,
  };

  // The operands from first_real on. The last is 1 / (2 pi).
  static constexpr double reals[] = {0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3};

  enum class State { running, at_barrier, ended };

  using Registers = uint32_t[vector_registers + 2][lanes];  // an operand that is not used may be read past the end

  uint32_t scalars[272];
  Registers vectors, accumulators;
  void* buffers[6];  // what a generated instruction takes: scalars, vectors, address 0, LDS, scratch and accumulators
  State state;

  uint64_t scalar_pair(unsigned at) const { return scalars[at] | uint64_t(scalars[at + 1]) << 32; }
  void set_scalar_pair(unsigned at, uint64_t value) { memcpy(scalars + at, &value, sizeof value); }

  uint64_t vector_pair(unsigned at, unsigned lane) const {
    return vectors[at][lane] | uint64_t(vectors[at + 1][lane]) << 32;
  }

  template <class Action>
  void for_active_lanes(Action action) const {
    for (uint64_t mask = scalar_pair(exec); mask; mask &= mask - 1) action(__builtin_ctzll(mask));
  }
};

}  // namespace jceed_sim
