// What the runtime has been asked to do, and the rules that were broken on the way.
#pragma once

#include <deque>
#include <string>

#include "../common/status.h"

namespace jceed_sim {

// Running totals. What is live is counted where it is kept.
struct Totals {
  long long peak_bytes, allocations, copies, copied_bytes, device_waits;
  long long launches, graph_launches, recorded_events, calls;
  long long used_devices;  // a bit for each device that has had an allocation
};

inline Totals totals;
inline std::deque<std::string> violations;
inline const char* current_call = "";

// Ends the current call with a status.
inline void require(bool condition, Status otherwise) {
  if (!condition) throw otherwise;
}

// Ends a call that no correct program makes, whatever its input.
[[noreturn]] inline void reject(Status status, const std::string& violation) {
  violations.push_back(current_call + (": " + violation));
  throw status;
}

// Ends queued work, and with it the device.
struct DeviceFault {
  Status status;
  std::string violation;
};

}  // namespace jceed_sim
