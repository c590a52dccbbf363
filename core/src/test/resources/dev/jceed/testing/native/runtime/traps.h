// Turns the crashes of device work, and the host's touches of device memory, into errors. Every other signal goes on to
// the handler that was there before, which the JVM depends on.
#pragma once

#include <pthread.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <functional>

#include "memory.h"

namespace jceed_sim {

inline struct sigaction earlier_handlers[NSIG];
inline std::atomic<pthread_t> trapping_thread;
inline sigjmp_buf trap_exit;
inline std::atomic<bool> host_trespassed;

inline void on_signal(int number, siginfo_t* info, void* context) {
  if (pthread_equal(trapping_thread, pthread_self())) {
    // A kernel may reach an allocation through a pointer that it read from memory.
    const auto reached = number == SIGSEGV ? allocation_at(info->si_addr) : nullptr;
    if (reached && info->si_addr != reached->end && reached->device == current_ordinal()) return expose(reached);
  } else if (number == SIGSEGV && range.holds(info->si_addr)) {
    host_trespassed = true;
    char* touched = range.start + (static_cast<char*>(info->si_addr) - range.start) / page * page;
    mprotect(touched, page, PROT_READ | PROT_WRITE);
    return;
  } else {
    const struct sigaction& earlier = earlier_handlers[number];
    if (earlier.sa_flags & SA_SIGINFO) return earlier.sa_sigaction(number, info, context);
    sigaction(number, &earlier, nullptr);  // the instruction runs again, and meets the earlier handler
    return;
  }
  siglongjmp(trap_exit, number);
}

inline const bool handlers_installed = [] {
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}) {
    // The earlier handler is called from this one, so it needs its own mask.
    sigaction(number, nullptr, &earlier_handlers[number]);
    action.sa_mask = earlier_handlers[number].sa_mask;
    sigaction(number, &action, nullptr);
  }
  return true;
}();

// Returns the signal that cut the work short, or 0. The work must not throw, nor own anything that needs a destructor.
inline int trapped(const std::function<void()>& work) {
  static char spare_stack[1 << 17];  // a kernel may have run out of its own
  const stack_t spare = {spare_stack, 0, sizeof spare_stack};
  stack_t earlier;
  sigaltstack(&spare, &earlier);
  const int number = sigsetjmp(trap_exit, 1);
  if (number == 0) {
    trapping_thread = pthread_self();
    work();
  }
  trapping_thread = pthread_t();
  sigaltstack(&earlier, nullptr);
  return number;
}

// The handler cannot take the runtime's lock, so its finding enters the ledger later.
inline void record_trespass() {
  if (host_trespassed.exchange(false))
    violations.push_back("the host touched device memory, freed memory or the guard behind an allocation");
}

}  // namespace jceed_sim
