// Follows the steps of a band's cores, and hands what they do to the checks.
#include "sanitize/sanitizer.h"

#include "machine/core/record.h"
#include "sanitize/shadow.h"

typedef struct Sanitizer {
  Witness witness;
  CoreShadow **shadows; // by tile, from the band's first; each is made at its core's first step
  const Guide **guides; // by kernel; likewise
  // The step that is being made.
  CoreShadow *shadow;
  Access loads[SLOT_S]; // of the element in hand
  size_t load_count;
  bool took_wavelet; // to start a task
  uint64_t identity;
} Sanitizer;

static Sanitizer *sanitizer_of(const Band *band) {
  return (Sanitizer *)band->witness;
}

void record_finding(const Step *step, CoreShadow *shadow, Event event) {
  enum { KINDS = EVENT_NOT_FINITE - EVENT_BAD_INDEX };
  const Program *program = step->core->program;
  size_t cues = program->kernel->cues.count, bit = (size_t)event.symbol;
  bool is_by_cue =
      event.kind == EVENT_BAD_INDEX || (event.kind == EVENT_NOT_FINITE && event.symbol != NO_INDEX);
  if (!is_by_cue)
    bit = cues + (size_t)(event.instruction - program->code_address) / 2 * KINDS +
          (event.kind - EVENT_BAD_INDEX - 1);
  if (!shadow->found)
    shadow->found = pool_alloc(&step->band->pool, (cues + KINDS * program_places(program) + 7) / 8);
  if (shadow->found[bit / 8] >> bit % 8 & 1) return;
  shadow->found[bit / 8] |= 1U << bit % 8;
  VEC_PUSH(&step->band->arena, step->band->ledger.events, event);
}

// ---- The witness

// An element waits for all of its sources, so a pop or a receive gives its order to the loads beside it.
static void loaded(const Step *step, Access access) {
  if (access.slot == NO_SLOT) return;
  Sanitizer *sanitizer = sanitizer_of(step->band);
  if (sanitizer->shadow->values.doubts) values_load(step, sanitizer->shadow, access);
  if (step->op->class == CLASS_VECTOR && side_kind(sanitizer->shadow, access.slot) != SIDE_FIFO)
    sanitizer->loads[sanitizer->load_count++] = access;
  else
    races_access(step, sanitizer->shadow, access, false);
}

static void computed(const Step *step, uint32_t a, uint32_t b, uint32_t c, uint32_t result) {
  if (step->core->faulted) return;
  Sanitizer *sanitizer = sanitizer_of(step->band);
  for (size_t k = 0; k < sanitizer->load_count; k++)
    races_access(step, sanitizer->shadow, sanitizer->loads[k], false);
  sanitizer->load_count = 0;
  values_compute(step, sanitizer->shadow,
                 (uint32_t[]){[SLOT_D] = c, [SLOT_A] = a, [SLOT_B] = b, [SLOT_S] = c}, result);
}

static void stored(const Step *step, Access access) {
  if (access.slot == NO_SLOT) return;
  CoreShadow *shadow = sanitizer_of(step->band)->shadow;
  if (shadow->values.doubts) values_store(step, shadow, access);
  if (!access.is_idle) races_access(step, shadow, access, true);
}

static uint64_t sent(const Step *step, bool is_command) {
  return races_send(step, sanitizer_of(step->band)->shadow, is_command);
}

// A wavelet that starts a task belongs to that task's thread, which is known only after the step.
static void received(const Step *step, uint64_t identity) {
  Sanitizer *sanitizer = sanitizer_of(step->band);
  sanitizer->took_wavelet = !step->op;
  sanitizer->identity = identity;
  if (step->op) races_receive(step, sanitizer->shadow, identity);
}

void sanitizer_attach(Band *band) {
  Sanitizer *sanitizer = ARENA_NEW(&band->arena, Sanitizer);
  *sanitizer = (Sanitizer){
      .witness =
          {.loaded = loaded, .computed = computed, .stored = stored, .sent = sent, .received = received},
      .shadows = ARENA_ARRAY(&band->arena, CoreShadow *, band->end_tile - band->first_tile),
      .guides = ARENA_ARRAY(&band->arena, const Guide *, band->layout->image->kernels.count)};
  band->witness = &sanitizer->witness;
}

// ---- Steps

static CoreShadow *shadow_new(Band *band, const Program *program) {
  const Guide **guide = &sanitizer_of(band)->guides[program->index];
  if (!*guide) *guide = guide_new(&band->arena, program);
  CoreShadow *shadow = pool_alloc(&band->pool, sizeof *shadow);
  shadow->guide = *guide;
  shadow->kept = pool_alloc(&band->pool, (*guide)->kept_count * sizeof(Kept));
  shadow->races.strands = pool_alloc(&band->pool, (*guide)->thread_count * sizeof(Strand));
  shadow->values.call = NO_INDEX;
  return shadow;
}

static void enter_step(const Step *step, CoreShadow *shadow) {
  const Core *core = step->core;
  shadow->station = station_of(shadow, core->program, step->op);
  shadow->sides = core->live >> step->thread & 1 ? core->transfers[step->thread].plan->sides : NULL;
  races_begin_step(step, shadow);
}

// A wavelet that starts no task counts as received by the last thread that ran.
static void start_task(Step step, Sanitizer *sanitizer) {
  CoreShadow *shadow = sanitizer->shadow;
  sanitizer->took_wavelet = shadow->jumped_back = false;
  core_step(step.band, step.core, MAIN, step.now);
  values_begin_task(shadow);
  races_begin_task(&step, shadow);
  step.op = step.core->pc;
  if (sanitizer->took_wavelet && step.op) enter_step(&step, shadow);
  if (sanitizer->took_wavelet) races_receive(&step, shadow, sanitizer->identity);
}

static void end_instruction(const Step *step, CoreShadow *shadow) {
  const Op *op = step->op, *next = step->core->pc;
  const Instruction *instruction = &op->instruction;
  shadow->begun = NULL;
  shadow->jumped_back = next && next <= op && instruction->opcode != OP_CALL &&
                        instruction->operands[SLOT_A].kind == OPERAND_IMMEDIATE;
  if (step->core->faulted) return;
  if (instruction->opcode == OP_CALL && next) races_call(step, shadow);
  cues_run(step, shadow, true);
}

// A vector instruction takes several steps, and so may a command that waits for room.
static void follow_main(const Step *step, CoreShadow *shadow) {
  Core *core = step->core;
  const Op *op = step->op;
  unsigned was_live = core->live;
  bool runs = was_live & MAIN_BIT || core->memory[op->guard] == op->guard_value;
  if (runs && shadow->begun != op && !(was_live & MAIN_BIT)) {
    if (op->class != CLASS_PROBE) cues_run(step, shadow, false);
    if (shadow->values.doubts) values_begin_instruction(step, shadow);
    shadow->begun = op;
  }
  core_step(step->band, core, MAIN, step->now);
  unsigned started = core->live & ~was_live;
  if (started && shadow->values.doubts)
    values_begin_transfer(step, shadow, core->transfers[__builtin_ctz(started)].plan);
  if (started > MAIN_BIT) races_launch(step, shadow, __builtin_ctz(started));
  if (op->class == CLASS_PROBE) return;
  if (!runs)
    shadow->jumped_back = false;
  else if (core->pc != op || isa_ops[op->instruction.opcode].cost == COST_BRANCH)
    end_instruction(step, shadow);
}

void sanitizer_step(Band *band, Core *core, int thread, Time now) {
  Sanitizer *sanitizer = sanitizer_of(band);
  CoreShadow **shadow = &sanitizer->shadows[core->tile - band->first_tile];
  if (!*shadow) *shadow = shadow_new(band, core->program);
  sanitizer->shadow = *shadow;
  sanitizer->load_count = 0;
  Step step = {band, core, thread == MAIN ? core->pc : core->transfers[thread].plan->op, now, thread};
  if (!step.op) {
    start_task(step, sanitizer);
    return;
  }
  enter_step(&step, *shadow);
  if (thread == MAIN)
    follow_main(&step, *shadow);
  else
    core_step(band, core, thread, now);
}
