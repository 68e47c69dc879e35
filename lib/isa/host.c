// Asks the host what it has.
#include "isa/host.h"

#include <stdlib.h>
#include <string.h>

// Every processor that has these has the older F16C and BMI, which not every compiler can ask about.
static bool has_wide_instructions(void) {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

bool host_is_wide(void) {
  const char *setting = getenv("SCHEELITE_PORTABLE");
  return has_wide_instructions() && !(setting && strcmp(setting, "1") == 0);
}
