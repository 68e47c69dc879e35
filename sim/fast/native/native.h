// *Native code*: each kernel, translated at load into the host's own instructions. A vector instruction of
// three elements is a few nanoseconds of arithmetic, and looking up what it is and where its operands lie
// would cost many times that. Native code has all of that built in.
//
// It has the scalar instructions, the branches, the start of a handler, and *dashes*: whole vector
// instructions of the main thread that have a few elements, and at most one queue. It does only the usual
// case of each. Before anything else it *leaves*, having changed nothing for that instruction, and the
// straight run
// (../cores/straight.c) takes over. That also does all of the work in a profile, where floats do not round to
// nearest, and on a host that is not wide (isa/host.h).
#pragma once

#include "fast/parts.h"

// Where it left.
typedef struct NativeEnd {
  uint32_t op; // in FastProgram.ops
  Time now;
  Ring *ring; // NULL, or that of a dash which it would not let go ahead
} NativeEnd;

// Runs from an op's `native` on. No instruction starts at or after `stop`. No step of a dash or a handler's
// start is made at or after `alone_until`, which is LONG_AGO if the core has a microthread or a spare word.
typedef NativeEnd NativeRun(FastBand *fast, Core *core, const void *from, Time now, Time stop,
                            Time alone_until);

struct Native {
  NativeRun *run;
  void *start; // of its pages
  size_t length;
};

// Gives the program its `native`, and each of `ops` its own, unless the host will not run such code.
void native_compile(FastProgram *fast, FastOp *ops, Arena *arena, const Machine *machine,
                    const Program *program);
void native_free(const FastProgram *fast);
