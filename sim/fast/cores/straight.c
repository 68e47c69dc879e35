// A *straight run*: the main thread's instructions one after another, each by its way (code.h), with no
// choice of thread between them. It goes on from task to task where there is no choice either. It ends where
// another thread could get the core, where a transfer lacks a stamp, and at an instruction that must be run
// by the book.
//
// Native code (../native/native.h) does what it can of this, and the ways do the rest.
#include "fast/cores/dockets.h"
#include "fast/cores/exchange.h"
#include "fast/cores/expect.h"
#include "fast/cores/shortcuts.h"
#include "fast/cores/stall.h"
#include "fast/cores/trains.h"
#include "fast/native/native.h"
#include "machine/core/control.h"
#include "machine/core/cursor.h"

// The main thread's progress through one call.
typedef struct Stretch {
  FastBand *fast;
  Core *core;
  uint16_t *memory;
  bool is_profiled;
  const FastOp *op;
  Time now, stop;
  Time turn_end;     // as it will be once a step has been made
  int thread;        // that made the last step, if that matters
  Progress progress; // once it has ended
} Stretch;

// Each of the functions below that is given a stretch and returns a bool says whether the run goes on.

SPECIALIZED bool move_on(Stretch *stretch, const FastOp *next, Time end) {
  stretch->op = next;
  stretch->now = end;
  return end < stretch->stop;
}

SPECIALIZED bool issue(Stretch *stretch, const FastOp *next, Time cycles) {
  if (stretch->is_profiled)
    record_cycles(&stretch->fast->band, stretch->core, stretch->op->op,
                  (Cycles){.issuing = (uint64_t)cycles});
  return move_on(stretch, next, stretch->now + cycles);
}

// The cycles include any delay of the next op's.
SPECIALIZED bool fall_through(Stretch *stretch, Time cycles) {
  if (stretch->is_profiled) record_delay(&stretch->fast->band, stretch->core, stretch->op->op);
  return issue(stretch, stretch->op->next, cycles);
}

SPECIALIZED bool issue_plainly(Stretch *stretch) {
  return fall_through(stretch, stretch->op->cycles);
}

// ---- Scalar instructions

// NULL if the access needs its checks.
SPECIALIZED uint16_t *indexed_operand(const Core *core, const FastOp *op, Slot slot, int words) {
  const Operand *operand = &op->op->instruction.operands[slot];
  const Bounds *bounds = &core->program->bounds[op->op->bounds[slot]];
  int32_t address = (uint16_t)(operand->value + *core_register(core, operand->number));
  bool plain = address % words == 0 && address >= bounds->low && address + words <= bounds->high &&
               address + words <= core->owned;
  return plain ? core->memory + address : NULL;
}

SPECIALIZED bool load_source(const Stretch *stretch, Slot slot, int words, uint32_t *value) {
  unsigned indexed = stretch->op->indexed;
  const uint16_t *at = indexed >> slot & 1 ? indexed_operand(stretch->core, stretch->op, slot, words) : NULL;
  *value = at ? element_load(at, words) : direct_load(stretch->memory, stretch->op, slot, words);
  return at || !(indexed >> slot & 1);
}

// An opcode that is not `common` goes through isa_compute.
SPECIALIZED bool run_element(Stretch *stretch, Opcode opcode, bool common) {
  const FastOp *op = stretch->op;
  ElementShape shape = element_shape(opcode);
  int words = type_words(shape.source), d_words = type_words(shape.destination);
  uint16_t *d = stretch->memory + op->at[SLOT_D];
  uint32_t a = 0, b = 0, c = 0;
  if (op->indexed >> SLOT_D & 1) {
    d = indexed_operand(stretch->core, op, SLOT_D, d_words);
    if (!d) return false;
  }
  if (!load_source(stretch, SLOT_A, words, &a)) return false;
  if (shape.form != FORM_UNARY && !load_source(stretch, SLOT_B, words, &b)) return false;
  if (shape.form == FORM_ACCUMULATE) c = element_load(d, d_words);
  if (shape.form >= FORM_SCALED)
    c = direct_load(stretch->memory, op, SLOT_S, shape.form == FORM_SELECT ? 1 : words);
  if (!common && b == 0 && opcode_divides(opcode)) return false;
  Rounding rounding = (Rounding)stretch->core->rounding;
  element_store(d, d_words,
                common ? isa_element(opcode, rounding, a, b, c) : isa_compute(opcode, rounding, a, b, c));
  return issue_plainly(stretch);
}

SPECIALIZED bool run_branch(Stretch *stretch, Opcode opcode) {
  const FastOp *op = stretch->op;
  uint16_t *d = stretch->memory + op->at[SLOT_D];
  int words = opcode == OP_LOOP32 ? 2 : 1;
  Branch branch = branch_decide(opcode, op->op, branch_counts(opcode) ? element_load(d, words) : 0);
  if (opcode != OP_JMP) element_store(d, words, branch.d);
  return branch.taken ? issue(stretch, op->target, op->cycles) : fall_through(stretch, op->skip_cycles);
}

SPECIALIZED bool run_return(Stretch *stretch) {
  const Op *target =
      program_op_at(stretch->core->program, direct_load(stretch->memory, stretch->op, SLOT_A, 1));
  return target && issue(stretch, fast_op(stretch->core, target), stretch->op->cycles);
}

// ---- Microthreads

SPECIALIZED bool run_wait(Stretch *stretch) {
  core_wait(stretch->core, stretch->op->op->address, direct_load(stretch->memory, stretch->op, SLOT_A, 1));
  return issue_plainly(stretch) && !stretch->core->joined;
}

SPECIALIZED bool run_start(Stretch *stretch) {
  Core *core = stretch->core;
  const FastPlan *plan = stretch->op->plan;
  if (core->live >> plan->plan.thread & 1) return false;
  if (!core->live) {
    stretch->thread = MAIN;
    stretch->turn_end = stretch->now + stretch->fast->band.machine->turn_steps;
    stretch->stop = earlier(stretch->stop, stretch->turn_end);
  }
  transfer_make_room(stretch->fast, core, plan, stretch->now);
  transfer_begin(core, plan);
  core->live |= 1U << plan->plan.thread;
  return issue_plainly(stretch);
}

// From one of its ops, whose step is due now.
SPECIALIZED bool go_on_exchanging(Stretch *stretch) {
  Core *core = stretch->core;
  const Exchange *exchange = stretch->op->exchange;
  Time end = exchange_go_on(stretch->fast, core, stretch->op, stretch->now);
  stretch->stop = stretch->fast->limit; // in case it met a fault
  if (fast_core(core)->gathers) {
    stretch->progress = PROGRESS_STALLED;
    move_on(stretch, exchange->receives, end);
    return false;
  }
  stretch->turn_end = core->turn_end;
  stretch->thread = core->first;
  return move_on(stretch, exchange->wait + 1, end) && !core->joined;
}

SPECIALIZED bool run_exchange(Stretch *stretch) {
  Core *core = stretch->core;
  const Exchange *exchange = stretch->op->exchange;
  if (core->live | core->spares | core->helds || stretch->now + exchange->cycles > stretch->fast->limit)
    return run_start(stretch);
  for (const FastOp *op = exchange->first; stretch->is_profiled && op <= exchange->wait; op++) {
    record_cycles(&stretch->fast->band, core, op->op, (Cycles){.issuing = op->cycles});
    record_delay(&stretch->fast->band, core, op->op);
  }
  core->free_at = stretch->now += exchange->cycles;
  stretch->fast->taken[SHORTCUT_EXCHANGE]++;
  return go_on_exchanging(stretch);
}

// ---- Transfers of the main thread

// Settles a cursor side. Returns the address of its first element, NO_ADDRESS for a queue, or UNUSUAL.
enum { NO_ADDRESS = -1, UNUSUAL = -2 };
static inline int32_t settle_side(const Core *core, Transfer *transfer, Slot slot) {
  SideKind kind = transfer->plan->sides[slot].kind;
  if (kind != SIDE_CURSOR) return kind == SIDE_VECTOR ? (int32_t)transfer->values[slot] : NO_ADDRESS;
  const uint16_t *place = core->memory + transfer->values[slot];
  if (cursor_is_unloaded(place)) return UNUSUAL;
  if (!place[CURSOR_SOURCE])
    return place[CURSOR_ORIGIN] + CURSOR_WORDS <= core->owned ? place[CURSOR_ADDRESS] : UNUSUAL;
  transfer->queues[slot] = (uint8_t)(place[CURSOR_SOURCE] - 1);
  return slot != SLOT_D && place[CURSOR_SOURCE] <= QUEUE_COUNT ? NO_ADDRESS : UNUSUAL;
}

// What transfer_start would go on to do. False if that must be left to it.
static bool settle_cursors(const FastBand *fast, const Core *core, Transfer *transfer) {
  int32_t d = settle_side(core, transfer, SLOT_D), a = settle_side(core, transfer, SLOT_A);
  int32_t b = settle_side(core, transfer, SLOT_B);
  const uint8_t *queues = transfer->queues;
  if (d == UNUSUAL || a == UNUSUAL || b == UNUSUAL) return false;
  if (queues[SLOT_A] == queues[SLOT_B] && queues[SLOT_A] != NO_QUEUE) return false;
  bool clash = (a | b) >= 0 && sources_clash(fast->band.machine, a, b);
  transfer->step_elements = 1;
  transfer->step_cycles = clash ? transfer->plan->scattered_rate.clash_cycles : 1;
  set_bit(&fast_core(core)->regular, MAIN, transfer->step_cycles == 1 || queues[SLOT_D] == NO_QUEUE);
  return true;
}

// Goes on with the main thread's transfer, if that has the core to itself.
SPECIALIZED bool run_transfer(Stretch *stretch) {
  Core *core = stretch->core;
  Transfer *transfer = &core->transfers[MAIN];
  if (core->live != MAIN_BIT || !thread_is_regular(core, MAIN)) return false;
  stretch->now = train_run(stretch->fast, core, transfer, stretch->now, stretch->fast->limit, true);
  if (transfer_left(transfer) > 0) return false;
  core->live = 0;
  stretch->memory = core->memory;
  stretch->stop = stretch->fast->limit;
  return fall_through(stretch, stretch->op->gap);
}

SPECIALIZED bool run_vector(Stretch *stretch) {
  Core *core = stretch->core;
  const FastOp *op = stretch->op;
  if (op->beginning == BEGIN_BY_THE_BOOK) return false;
  transfer_begin(core, op->plan);
  if (op->beginning == BEGIN_CURSORS && !settle_cursors(stretch->fast, core, &core->transfers[MAIN]))
    return false;
  core->live |= MAIN_BIT;
  if (stretch->is_profiled) core->free_at = stretch->now;
  return run_transfer(stretch);
}

// ---- Tasks

// Data at the one queue that starts tasks is the usual event. So is an activation, where no queue does.
SPECIALIZED bool run_next_task(Stretch *stretch) {
  FastBand *fast = stretch->fast;
  Core *core = stretch->core;
  uint64_t startable = core_entries(core) & ~core->blocked, ready = core->activated & startable;
  unsigned queues = core_dispatched(core);
  if (core->live | core->spares || stretch->is_profiled || startable >> TASK_TEARDOWN & 1 ||
      (ready ? queues : !queues || queues & (queues - 1)))
    return false;
  int task = ready ? core_next_in_turn(core, ready) : __builtin_ctz(queues);
  if (ready) {
    core->activated &= ~((uint64_t)1 << task);
  } else {
    Ring *ring = core->inputs[task];
    if (ring->count == 0) {
      ring_await(ring);
      stretch->progress = PROGRESS_STALLED;
      return false;
    }
    Time start = later(stretch->now, ring_arrival(ring));
    if (start >= fast->limit || !ring_first_is_plain(ring) || !(startable >> task & 1)) return false;
    core_receive_in_registers(core, ring_pop_data(fast, ring, start));
    stretch->now = start;
  }
  core->last_task = (uint8_t)task;
  fast->taken[SHORTCUT_NEXT_TASK]++;
  return move_on(stretch, fast_op(core, core_entry(core, task)),
                 stretch->now + fast->band.machine->task_start);
}

// ---- The loop

SPECIALIZED bool run_op(Stretch *stretch) {
  const FastOp *op = stretch->op;
  if (op->is_guarded && stretch->memory[op->guard] != op->guard_value)
    return fall_through(stretch, op->skip_cycles);
  switch ((Way)op->way) {
#define COMMON_CASE(name)                                                                                    \
  case WAY_##name: return run_element(stretch, OP_##name, true);
    EACH_COMMON_OPCODE(COMMON_CASE)
  case WAY_ELEMENT: return run_element(stretch, op->op->instruction.opcode, false);
#define BRANCH_CASE(name)                                                                                    \
  case WAY_##name: return run_branch(stretch, OP_##name);
    EACH_BRANCH_OPCODE(BRANCH_CASE)
  case WAY_RETURN: return run_return(stretch);
#define TASK_CASE(name)                                                                                      \
  case WAY_##name:                                                                                           \
    core_command_task(stretch->core, OP_##name, op->immediates[SLOT_A]);                                     \
    return issue_plainly(stretch);
    EACH_TASK_OPCODE(TASK_CASE)
  case WAY_WAIT: return run_wait(stretch);
  case WAY_EXCHANGE: return run_exchange(stretch);
  case WAY_START: return run_start(stretch);
  case WAY_VECTOR: return run_vector(stretch);
  case WAY_NEXT_TASK: return run_next_task(stretch);
  case WAY_BY_THE_BOOK: return false;
  default: __builtin_unreachable();
  }
}

// A handler waits for its wavelet. So does a dash for its wavelets or its room, before it starts, as nothing
// can tell. False if it cannot.
static inline bool waits_for_ring(FastBand *fast, Core *core, const FastOp *op, Ring *ring, Time now) {
  if (!op->op) {
    if (fast_core(core)->packed_queues || ring->count) return false;
    ring_await(ring);
    return true;
  }
  const Transfer *start = &expected_plan(op)->plan.start;
  bool takes = start->queues[SLOT_D] == NO_QUEUE;
  if (takes && fast->lockstep && docket_offer(fast, core, op, ring, now)) return true;
  return core_doze(fast, core, ring, takes, start->count);
}

// Goes on from where native code has left.
SPECIALIZED bool follow_native(Stretch *stretch, NativeEnd end, bool is_alone) {
  FastBand *fast = stretch->fast;
  Core *core = stretch->core;
  bool has_time = move_on(stretch, &fast_core(core)->program->ops[end.op], end.now);
  if (end.ring && stretch->op->exchange) return go_on_exchanging(stretch);
  if (!has_time) return false;
  if (end.ring && is_alone && waits_for_ring(fast, core, stretch->op, end.ring, end.now)) {
    stretch->progress = PROGRESS_STALLED;
    return false;
  }
  queues_unpack(fast, core);
  return run_op(stretch);
}

// Only native code knows of packed queues. `from` is NULL if the op has none.
SPECIALIZED void run_with_native_from(Stretch *stretch, const void *from) {
  FastBand *fast = stretch->fast;
  Core *core = stretch->core;
  for (bool goes_on = true; goes_on; from = stretch->op->native) {
    bool is_alone = !(core->live | core->spares | core->helds);
    NativeEnd end = {(uint32_t)(stretch->op - fast_core(core)->program->ops), stretch->now, NULL};
    if (from)
      end = fast_core(core)->program->native->run(fast, core, from, stretch->now, stretch->stop,
                                                  is_alone ? fast->limit : LONG_AGO);
    fast->taken[SHORTCUT_NATIVE] += from != NULL;
    goes_on = follow_native(stretch, end, is_alone);
  }
  if (!stretch->op->op) queues_unpack(fast, core);
}

SPECIALIZED Progress run(FastBand *fast, Core *core, bool is_native) {
  Time start = fast_core(core)->actor.clock;
  uint16_t was_live = core->live;
  Stretch stretch = {.fast = fast,
                     .core = core,
                     .memory = core->memory,
                     .is_profiled = !is_native && fast->band.is_profiled,
                     .op = fast_op_at_pc(core),
                     .now = start,
                     .stop = fast->limit,
                     .thread = MAIN,
                     .progress = PROGRESS_MOVED};
  if (was_live > MAIN_BIT) {
    stretch.turn_end = core_turn_end(&fast->band, core, MAIN, start);
    stretch.stop = earlier(stretch.stop, stretch.turn_end);
  }
  bool gathers = fast_core(core)->gathers;
  fast_core(core)->gathers = false;
  if (gathers && is_native && stretch.op->exchange->gathering) {
    run_with_native_from(&stretch, stretch.op->exchange->gathering);
  } else if (gathers ? go_on_exchanging(&stretch) : !(was_live & MAIN_BIT) || run_transfer(&stretch)) {
    if (is_native) run_with_native_from(&stretch, stretch.op->native);
    while (!is_native && run_op(&stretch)) continue;
  }
  core->pc = stretch.op->op;
  if (stretch.now == start)
    return stretch.progress == PROGRESS_MOVED && core->live == was_live ? PROGRESS_DECLINED
                                                                        : stretch.progress;
  core->turn_end = stretch.turn_end;
  fast->taken[SHORTCUT_STRAIGHT_RUN]++;
  core_release_at(core, stretch.thread, stretch.now);
  return stretch.progress;
}

__attribute__((noinline)) static Progress run_with_native(FastBand *fast, Core *core) {
  return run(fast, core, true);
}

__attribute__((noinline)) static Progress run_by_ways(FastBand *fast, Core *core) {
  return run(fast, core, false);
}

Progress straight_run(FastBand *fast, Core *core) {
  bool is_native =
      fast_core(core)->program->native && !fast->band.is_profiled && core->rounding == ROUND_NEAREST;
  return (is_native ? run_with_native : run_by_ways)(fast, core);
}
