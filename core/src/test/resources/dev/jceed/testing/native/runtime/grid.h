// Runs one launch. Blocks run one after another. A block's threads are fibers, each of which runs until it reaches a
// barrier or ends. The order of both is drawn from the seed.
#pragma once

#include "fibers.h"
#include "launch.h"
#include "traps.h"

namespace jceed_sim {

class Grid {
 public:
  Grid(const Kernel& kernel, Thread& thread, char* static_shared, size_t static_shared_bytes, const Launch& launch)
      : kernel(kernel),
        thread(thread),
        launch(launch),
        lanes(volume(launch.threads)),
        static_shared(static_shared),
        static_shared_bytes(static_shared_bytes) {
    char* shared = shared_end() - round_up(launch.shared_bytes, 8);
    thread = {{}, {}, launch.threads, launch.blocks, shared, barrier, hardware_atomic_lands};
    for (size_t i = 0; i < lanes.size(); i++) {
      lanes[i].index = position(i, launch.threads);
      order.push_back(&lanes[i]);
    }
  }

  // Throws a DeviceFault for a crash or a divergent barrier.
  void run() {
    running = this;
    const int signal = trapped([this] { run_blocks(); });
    const std::string& name = launch.kernel;
    const std::string where = "kernel " + name + ", block " + text(thread.block) + ", thread " + text(thread.index);
    if (dropped_atomic) violations.push_back("kernel " + name + " lost a hardware atomic on fine-grained memory");
    if (signal == SIGSEGV || signal == SIGBUS) throw DeviceFault{illegal_address, where + " went out of bounds"};
    if (signal) throw DeviceFault{launch_failed, where + " trapped: " + strsignal(signal)};
    if (divergent_line)
      throw DeviceFault{launch_failed,
                        where + " disagrees with another about the barrier on line " + std::to_string(divergent_line)};
  }

 private:
  static constexpr size_t stack_bytes = 512 << 10, shared_span = 256 << 10;
  static constexpr int ended = -1;

  struct Lane {
    Fiber fiber;
    Dim index;
    int site, line;  // of the barrier at which it stands
  };

  static inline Grid* running;

  const Kernel& kernel;
  Thread& thread;
  const Launch& launch;
  std::vector<Lane> lanes;
  std::vector<Lane*> order;
  char* static_shared;
  size_t static_shared_bytes;
  Fiber scheduler;
  Lane* active = nullptr;
  int divergent_line = 0;
  bool dropped_atomic = false;

  // Accessible bytes between two guard pages.
  static char* guarded(size_t bytes) {
    char* start = reserve(bytes + 2 * page) + page;
    mprotect(start, bytes, PROT_READ | PROT_WRITE);
    return start;
  }

  static char* shared_end() {
    static char* const start = guarded(shared_span);
    return start + shared_span;
  }

  static char* stack(size_t index) {
    static char* stacks[max_threads];
    return stacks[index] ? stacks[index] : stacks[index] = guarded(stack_bytes);
  }

  static void barrier(int site, int line) {
    Lane& lane = *running->active;
    lane.site = site;
    lane.line = line;
    lane.fiber.switch_to(running->scheduler);
  }

  static void enter() {
    running->kernel.run(running->launch.arguments);
    barrier(ended, 0);
  }

  static bool hardware_atomic_lands(const void* target) {
    static const Card* seen;
    static bool drops;
    if (seen != card) drops = (seen = card)->drops_fine_grained_atomics();
    if (!drops) return true;
    const char* fixed = running->static_shared;
    if (target >= shared_end() - shared_span && target < shared_end()) return true;
    if (target >= fixed && target < fixed + running->static_shared_bytes) return true;
    const auto allocation = allocation_at(target);
    if (allocation ? allocation->space == Space::device : range.holds(target)) return true;  // a stray one must fault
    running->dropped_atomic = true;
    return false;
  }

  void run_blocks() {
    for_each_block(thread.grid_size, [this](Dim block) {
      thread.block = block;
      run_block();
      return !divergent_line;
    });
  }

  void run_block() {
    char* dynamic_shared = static_cast<char*>(thread.dynamic_shared);
    poison(dynamic_shared, shared_end() - dynamic_shared);
    poison(static_shared, static_shared_bytes);
    shuffle(order);
    size_t stacks_in_use = 0;
    for (Lane* lane : order) {
      // The stacks are staggered, so that their tops do not compete for the same cache lines.
      lane->fiber.prepare(stack(stacks_in_use), stack_bytes - stacks_in_use % 64 * 64, enter);
      if (!resume(*lane)) return;
      if (lane->site != ended) stacks_in_use++;
    }
    while (order[0]->site != ended) {
      if (draw_below(2)) std::reverse(order.begin(), order.end());
      for (Lane* lane : order)
        if (!resume(*lane)) return;
    }
  }

  // Returns whether the lane stopped where the first one did.
  bool resume(Lane& lane) {
    active = &lane;
    thread.index = lane.index;
    scheduler.switch_to(lane.fiber);
    if (lane.site != order[0]->site) divergent_line = std::max(lane.line, order[0]->line);
    return !divergent_line;
  }
};

}  // namespace jceed_sim
