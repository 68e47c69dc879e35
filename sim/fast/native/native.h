// *Native code*: each kernel, translated at load into the host's own instructions. A vector instruction of
// three elements is a few nanoseconds of arithmetic, and looking up what it is and where its operands lie
// would cost many times that. Native code has all of that built in.
//
// It has the scalar instructions, the branches, the start of a handler, and *dashes*: whole vector
// instructions of the main thread that have a few elements, and at most one queue. It does only the usual
// case of each. Before anything else it *leaves*, having changed nothing for that instruction, and the
// straight run (../cores/straight.c) takes over. That also does all of the work in a profile, on a core that
// does not round to nearest, and on a host that is not wide (isa/host.h).
#pragma once

#include "fast/parts.h"

enum { LONGEST_DASH = 8 };

// A *docket* is a row of dashes that receive equally many wavelets, with nothing between them. Their time
// does not depend on their data, so the stages in lockstep can work it out first: see ../lockstep/dockets.c.
// The core then does all of their data work at once, with no checks. So those are made beforehand.
enum { LONGEST_DOCKET = 8, LOG_WORDS = 32 };

// Its queue is 1 less than `source`, or than the word at `stream`. The other of the two gives 0.
typedef struct DocketLine {
  int16_t stream;
  uint16_t source;
} DocketLine;

// What a core will touch from a docket's data work up to its next docket, so that the host can fetch it
// early.
enum { MOST_HOT_WORDS = 20, MOST_HOT_ITERATORS = 12 };
typedef struct HotSpots {
  uint8_t word_count, iterator_count;
  bool expects;                  // something of a descriptor register
  uint8_t outputs;               // a bit for each queue
  int16_t words[MOST_HOT_WORDS]; // one in each line of the host's cache
  int16_t iterators[MOST_HOT_ITERATORS];
} HotSpots;

// A side in memory that is not proven. An iterator has one for all of the lines that use it.
typedef struct DocketCheck {
  bool is_iterator;
  int16_t at, index; // its cursor; or its base, and the register that that adds
  int16_t stride, count;
  Bounds limits;
  uint8_t words;
} DocketCheck;

struct Docket {
  const void *reading; // the native code for its data work, which then goes on after its last op
  const HotSpots *hot;
  uint8_t length; // of each line, in wavelets
  uint8_t line_count, check_count;
  bool has_streams;
  DocketLine lines[LONGEST_DOCKET];
  DocketCheck checks[];
};

// Where a docket's code finds the next wavelet of a packed queue.
typedef struct Reader {
  const uint32_t *log;
  uint8_t next; // its number
  uint8_t color;
} Reader;

// A core's.
typedef struct Readers {
  const Docket *docket; // that the planes have, or NULL
  const Docket *known;  // NULL, or one whose lines are always the next
  uint64_t known_lines;
  uint16_t waits, patience, dockets_made; // see dockets_are_due
  Reader of[QUEUE_COUNT];
} Readers;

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
