// The simulated compiler as libhiprtc.so.N.
#include "../common/hiprtc_abi.h"
#include "host_compiler.h"

using namespace jceed_sim;

static int compile_hip(Program& program, const std::string& architecture, int count, const char* const* options) {
  const std::string processor = architecture.substr(0, architecture.find(':'));
  if (processor != "gfx90a" && processor != "gfx942") {
    program.log = "the simulated compiler does not know the architecture '" + architecture + "'";
    return invalid_option;
  }
  Words macros = {"-D__HIP__", "-D__HIPCC_RTC__", "-D__HIP_DEVICE_COMPILE__", "-D__AMDGCN__",
                  "-D__" + processor + "__"};
  if (option("-munsafe-", count, options) == "fp-atomics") macros.push_back("-DJCEED_SIM_UNSAFE_ATOMICS");
  return compile(program, architecture, macros, count, options);
}
