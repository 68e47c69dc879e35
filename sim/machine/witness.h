// A *witness* is shown what each step of a core reads, computes, writes, sends and receives. It changes
// nothing in the machine. Only the cycle-by-cycle engine has one, for ../sanitize/.
#pragma once

#include "isa/isa.h"

typedef struct Step Step;

// For an access that the machine makes of itself, as to an outbox.
#define NO_SLOT SLOT_COUNT

typedef struct Access {
  Slot slot;
  uint16_t address;
  int words;
  uint32_t bounds; // an index into Program.bounds
  bool is_idle;    // a store that puts back what was there, where the source makes none
} Access;

// The identities of wavelets that no core has sent under this witness.
enum { IDENTITY_UNKNOWN, IDENTITY_FROM_FILE };

// For one element, the loads come first, then the computation, and then the store or the send.
typedef struct Witness {
  void (*loaded)(const Step *step, Access access);
  // `c` is as for isa_compute.
  void (*computed)(const Step *step, uint32_t a, uint32_t b, uint32_t c, uint32_t result);
  void (*stored)(const Step *step, Access access);
  // Returns the wavelet's identity, which is given back where it is received.
  uint64_t (*sent)(const Step *step, bool is_command);
  void (*received)(const Step *step, uint64_t identity);
} Witness;

#define SHOW(step, event, ...)                                                                               \
  (__builtin_expect(!(step)->band->witness, 1) ? (void)0 : (step)->band->witness->event(step, __VA_ARGS__))
