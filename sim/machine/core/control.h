// What the branches and the commands on tasks do, once their operands have been read.
#pragma once

#include "machine/core/core.h"

// The outcome of a branch whose guard holds.
typedef struct Branch {
  bool taken;
  uint32_t d; // what `call` and the loops store
} Branch;

static inline bool branch_counts(Opcode opcode) {
  return opcode == OP_LOOP16 || opcode == OP_LOOP32;
}

// `counter` is d's value if the branch counts.
static inline Branch branch_decide(Opcode opcode, const Op *op, uint32_t counter) {
  if (!branch_counts(opcode)) return (Branch){true, opcode == OP_CALL ? op[1].address : 0};
  uint32_t turns = (counter - 1) & (opcode == OP_LOOP16 ? UINT16_MAX : UINT32_MAX);
  return (Branch){turns != 0, turns};
}

// `blk`, `ublk` or `actvt`.
static inline void core_command_task(Core *core, Opcode opcode, unsigned task) {
  uint64_t bit = (uint64_t)1 << task;
  if (opcode == OP_BLK) core->blocked |= bit;
  if (opcode == OP_UBLK) core->blocked &= ~bit;
  if (opcode == OP_ACTVT) core->activated |= bit;
}

// `wait`, with a bit for each microthread.
static inline void core_wait(Core *core, uint16_t address, uint32_t microthreads) {
  core->joined = (uint16_t)(microthreads << 1 & core->live);
  core->wait_address = address;
}
