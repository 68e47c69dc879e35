// The simulator's hottest code is built twice: for any host, and for a *wide* one, which is an x86 with AVX2
// and the instructions of its time. Both give the same bits.
#pragma once

#include <stdbool.h>

#ifdef __x86_64__
#define WIDE_HOST __attribute__((target("avx2,fma,f16c,bmi,bmi2")))
#else
#define WIDE_HOST
#endif

// Whether code marked WIDE_HOST is to be used. SCHEELITE_PORTABLE=1 forbids it.
bool host_is_wide(void);

// For each turn of a loop that waits for another thread.
static inline void host_relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// Asks for a line of the host's cache, which need not be at any memory. Without the empty statement, gcc
// drops the calls to a function that does nothing else.
static inline void host_fetch(const void *address) {
  __builtin_prefetch(address);
  __asm__ volatile("");
}
