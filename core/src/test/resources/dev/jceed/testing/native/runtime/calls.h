// The door through which every native call comes: one lock, the count of calls, and injected failures.
#pragma once

#include <condition_variable>
#include <mutex>

#include "queues.h"

namespace jceed_sim {

inline std::mutex lock;

// The call that is to fail: the countdown runs over calls of that name, or over all when the name is empty.
inline struct Injection {
  std::string name;
  long long countdown = 0;
  bool fatal = false;
  std::string failed_call;
} injection;

// While waits are held, a thread that waits for the device stays inside its call.
inline bool waits_held;
inline long long held_threads;
inline std::condition_variable& waits_released = *new std::condition_variable;  // its destructor would wait for them

// A release or a wait takes effect even when it reports a failure, as on a card, where the failure is that of earlier
// work. Any other call that fails does nothing. Only calls that use the device report its fault.
enum class Kind { query, detach, work, release, wait };

inline bool is_due(const char* name) {
  totals.calls++;
  if (injection.countdown == 0 || !(injection.name.empty() || injection.name == name) || --injection.countdown > 0)
    return false;
  injection.failed_call = name;
  if (injection.fatal) fail_device(std::max(current_ordinal(), 0), launch_failed);
  return true;
}

inline Status call(const char* name, Kind kind, const std::function<void()>& effect) {
  std::unique_lock<std::mutex> guard(lock);
  if (kind == Kind::wait) {
    held_threads++;
    waits_released.wait(guard, [] { return !waits_held; });
    held_threads--;
  }
  current_call = name;
  const Status injected = !is_due(name) ? success : injection.fatal ? launch_failed : unknown;
  const auto failure = [&] {
    const bool uses_device = kind != Kind::query && kind != Kind::detach && current_ordinal() != no_ordinal;
    const Status fault = uses_device ? devices[current_ordinal()].fault : success;
    return fault ? fault : injected;
  };
  if (failure() && (kind == Kind::query || kind == Kind::work)) return failure();
  try {
    effect();
  } catch (Status status) {
    return status;
  }
  return failure();
}

// As in ROCm 7, a call that succeeds leaves it alone.
inline thread_local Status last_error = success;

inline Status noted(Status status) { return status ? last_error = status : status; }

}  // namespace jceed_sim

#define CALL(kind, ...) jceed_sim::noted(jceed_sim::call(__func__, jceed_sim::Kind::kind, [&] { __VA_ARGS__; }))
