// Runs one launch of machine code. Blocks run one after another, and between barriers so do a block's waves. The order
// of both is drawn from the seed.
#pragma once

#include "../runtime/launch.h"
#include "../runtime/traps.h"
#include "amd_code_object.h"
#include "instructions.h"

namespace jceed_sim {

class Dispatch {
 public:
  Dispatch(const AmdKernel& kernel, InstructionCache& instructions, const Launch& launch)
      : descriptor(*kernel.descriptor),
        instructions(instructions),
        launch(launch),
        arguments(descriptor.argument_bytes + widest_scalar_load),
        scratch_stride(round_up(descriptor.scratch_bytes, 16)) {
    void* const* next = launch.arguments;
    for (const KernelArgument& argument : kernel.arguments) {
      const uint64_t hidden = hidden_argument(argument.kind);
      memcpy(&arguments[argument.offset], argument.is_hidden() ? &hidden : *next++, argument.bytes);
    }
    const Dim threads = launch.threads, blocks = launch.blocks;
    packet = {0, 3, {uint16_t(threads.x), uint16_t(threads.y), uint16_t(threads.z)},
              {threads.x * blocks.x, threads.y * blocks.y, threads.z * blocks.z}};
  }

  // Throws a DeviceFault for a bad address, a trap, or an instruction that is not emulated.
  void run() {
    std::optional<DeviceFault> fault;
    const int signal = trapped([&] {
      try {
        for_each_block(launch.blocks, [this](Dim next) { return run_block(next), true; });
      } catch (const DeviceFault& thrown) {
        fault = thrown;
      }
    });
    if (signal == SIGSEGV || signal == SIGBUS) fault = {illegal_address, "it went out of bounds"};
    else if (signal) fault = {launch_failed, "it trapped"};
    if (!fault) return;
    char place[64];
    snprintf(place, sizeof place, ", wave %d, at 0x%x: ", int(active - waves), instructions.offset(*active));
    throw DeviceFault{fault->status, "kernel " + launch.kernel + ", block " + text(block) + place + fault->violation};
  }

 private:
  static constexpr size_t widest_scalar_load = 64, lds_margin = 1024;

  static inline Wave waves[max_threads / Wave::lanes];

  // An inactive lane of a generated instruction may touch any 32-bit offset, and leaves what it finds there.
  static inline Pages lds{(size_t(4) << 30) + (1 << 20)}, scratch{(size_t(4) << 30) + (1 << 28)};

  // The start of HSA's dispatch packet.
  struct Packet {
    uint16_t header, dimensions, block_size[4];
    uint32_t grid_size[3], rest[10];
  };

  const KernelDescriptor& descriptor;
  InstructionCache& instructions;
  const Launch& launch;
  std::vector<char> arguments;
  const size_t scratch_stride;
  Packet packet;
  Dim block;
  std::vector<Wave*> order;
  Wave* active = waves;

  uint64_t hidden_argument(const std::string& kind) const {
    const auto along = [&](Dim size) { return kind.back() == 'x' ? size.x : kind.back() == 'y' ? size.y : size.z; };
    if (kind.rfind("hidden_block_count_", 0) == 0) return along(launch.blocks);
    if (kind.rfind("hidden_group_size_", 0) == 0) return along(launch.threads);
    if (kind == "hidden_dynamic_lds_size") return launch.shared_bytes;
    return kind == "hidden_grid_dims" ? 3 : 0;
  }

  void run_block(Dim next) {
    block = next;
    const size_t lds_bytes = descriptor.lds_bytes + launch.shared_bytes;
    poison(lds.start, lds_bytes + lds_margin);
    for (unsigned index = 0; index * Wave::lanes < volume(launch.threads); index++) order.push_back(start_wave(index));
    while (!order.empty()) {
      shuffle(order);
      for (Wave* wave : order) instructions.run(*(active = wave));
      const auto has_ended = [](const Wave* wave) { return wave->state == Wave::State::ended; };
      order.erase(std::remove_if(order.begin(), order.end(), has_ended), order.end());
    }
    if (!is_poison(lds.start + lds_bytes, lds.start + lds_bytes + lds_margin))
      throw DeviceFault{illegal_address, "the block wrote beyond its LDS"};
  }

  // The state that LLVM's guide gives under "Initial Kernel Execution State". All else is poison.
  Wave* start_wave(unsigned index) {
    Wave& wave = waves[index];
    const unsigned all = (field(descriptor.rsrc1, 0, 6) + 1) * 8, vectors = (field(descriptor.rsrc3, 0, 6) + 1) * 4;
    poison(reinterpret_cast<char*>(wave.vectors), vectors * sizeof wave.vectors[0]);
    poison(reinterpret_cast<char*>(wave.accumulators), std::min(all - vectors, 256u) * sizeof wave.vectors[0]);
    char* own_scratch = scratch.start + index * Wave::lanes * scratch_stride;
    poison(own_scratch, Wave::lanes * scratch_stride);
    start_scalars(wave);

    const unsigned first = index * Wave::lanes, lanes = std::min<unsigned>(Wave::lanes, volume(launch.threads) - first);
    wave.set_scalar_pair(Wave::exec, ~uint64_t(0) >> (Wave::lanes - lanes));
    for (unsigned lane = 0; lane < lanes; lane++) {
      const Dim thread = position(first + lane, launch.threads);
      wave.vectors[0][lane] = thread.x | thread.y << 10 | thread.z << 20;
    }
    void* const buffers[] = {wave.scalars, wave.vectors, nullptr, lds.start, own_scratch, wave.accumulators};
    std::copy(std::begin(buffers), std::end(buffers), wave.buffers);
    return &wave;
  }

  void start_scalars(Wave& wave) const {
    uint32_t* scalars = wave.scalars;
    memset(scalars, 0, sizeof wave.scalars);
    poison(reinterpret_cast<char*>(scalars), Wave::vcc_end * sizeof *scalars);
    for (int i = 0; i <= 64; i++) scalars[Wave::first_integer + i] = i;
    for (int i = 0; i < 16; i++) scalars[Wave::first_negative + i] = -1 - i;
    for (size_t i = 0; i < std::size(Wave::reals); i++)
      scalars[Wave::first_real + i] = bits_as<uint32_t>(float(Wave::reals[i]));
    wave.set_scalar_pair(Wave::pc, reinterpret_cast<uintptr_t>(&descriptor) + descriptor.entry_offset);
    scalars[Wave::scratch_stride] = scratch_stride;

    // The packet, the queue and the arguments, each only if the kernel asks for it. Then the block's index, likewise.
    const void* pointers[] = {&packet, nullptr, arguments.data()};
    for (unsigned i = 0, next = 0; i < std::size(pointers); i++)
      if (field(descriptor.properties, 1 + i, 1))
        wave.set_scalar_pair(2 * next++, reinterpret_cast<uintptr_t>(pointers[i]));
    const unsigned indices[] = {block.x, block.y, block.z};
    for (unsigned i = 0, next = field(descriptor.rsrc2, 1, 5); i < 3; i++)
      if (field(descriptor.rsrc2, 7 + i, 1)) scalars[next++] = indices[i];
  }
};

}  // namespace jceed_sim
