// The simulated runtime as libamdhip64.so.N.
#include "hip_api.h"
#include "host_module.h"
