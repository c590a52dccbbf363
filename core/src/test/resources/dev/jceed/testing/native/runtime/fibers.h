// Stacks that take turns on one OS thread. The portable switch makes a system call, so x86-64 has its own.
#pragma once

#include <cstddef>

#if defined(__x86_64__) && !defined(JCEED_SIM_PORTABLE_FIBERS)

extern "C" void jceed_sim_switch(void** from, void* to);

// Saves the six registers that a callee must keep, swaps the stack, and restores the other fiber's.
asm(R"(
  .pushsection .text
  .type jceed_sim_switch, @function
jceed_sim_switch:
  .irp name, rbp, rbx, r12, r13, r14, r15
  push %\name
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp name, r15, r14, r13, r12, rbx, rbp
  pop %\name
  .endr
  pop %rax
  jmp *%rax
  .popsection
)");

namespace jceed_sim {

struct Fiber {
  void* top;

  // The stack's end is a multiple of 16. The entry never returns.
  void prepare(char* stack, size_t bytes, void (*entry)()) {
    void** end = reinterpret_cast<void**>(stack + bytes);
    end[-1] = nullptr;
    end[-2] = reinterpret_cast<void*>(entry);
    top = end - 8;
  }

  void switch_to(Fiber& next) { jceed_sim_switch(&top, next.top); }
};

}  // namespace jceed_sim

#else

#include <ucontext.h>

namespace jceed_sim {

struct Fiber {
  ucontext_t context;

  void prepare(char* stack, size_t bytes, void (*entry)()) {
    getcontext(&context);
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = bytes;
    makecontext(&context, entry, 0);
  }

  void switch_to(Fiber& next) { swapcontext(&context, &next.context); }
};

}  // namespace jceed_sim

#endif
