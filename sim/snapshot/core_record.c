// A core in a snapshot. When reading, the core starts as at power-on. Each CODEC_AS leaves out some part of a
// field that can no longer change the run, and that engines are therefore free to differ in.
#include "machine/core/memory.h"
#include "machine/core/record.h"
#include "machine/core/transfer.h"
#include "snapshot/records.h"

#include <stddef.h>
#include <string.h>

#define CODEC_ARRAY(codec, array)                                                                            \
  for (size_t i_ = 0; i_ < COUNT_OF(array); i_++) CODER_NUMBER(&(codec)->coder, (array)[i_])

// The op may be NULL.
static const Op *code_op(Codec *codec, const Program *program, const Op *op) {
  uint64_t number = code_at_most(codec, op ? op->index + 1 : 0, program->op_count);
  return number ? &program->ops[number - 1] : NULL;
}

static void code_words(Codec *codec, uint16_t *words, size_t count) {
  VEC(uint16_t) list = {words, count, count};
  code_word_list(&codec->coder, &list);
  codec_require(codec, list.count == count);
  if (codec_reads(codec) && list.count == count && count) memcpy(words, list.items, count * sizeof *words);
}

static void code_memory(Codec *codec, Band *band, Core *core) {
  if (code_presence(codec, core->owned > core->program->memory_words) && codec_reads(codec))
    memory_own_everything(band, core);
  code_words(codec, core->memory - WORDS_BELOW_MEMORY, WORDS_BELOW_MEMORY);
  code_words(codec, core->memory, core->owned);
  if (program_high_words(core->program))
    code_words(codec, core_high_memory(core), program_high_words(core->program));
}

// ---- Extras

// The words that wait in its queues are coded apart.
static Registers registers_that_matter(const Codec *codec, const Band *band, const Core *core) {
  Registers registers = core->extras->registers;
  registers.clock = window_clock(band, &registers, codec->now);
  registers.clock_since = 0;
  memset(registers.spare, 0, sizeof registers.spare);
  memset(registers.held, 0, sizeof registers.held);
  return registers;
}

static bool are_as_at_power_on(const Registers *registers, const Program *program) {
  Registers fresh = registers_at_power_on(program);
  return memcmp(registers, &fresh, offsetof(Registers, wrote_routing)) == 0 && !registers->wrote_routing;
}

static void code_registers(Codec *codec, Band *band, Core *core) {
  Registers registers = core->extras ? registers_that_matter(codec, band, core) : (Registers){0};
  if (!code_presence(codec, core->extras && !are_as_at_power_on(&registers, core->program))) return;
  CODER_NUMBER(&codec->coder, registers.clock);
  CODER_NUMBER(&codec->coder, registers.clock_sample);
  CODEC_ARRAY(codec, registers.filter_counts);
  CODEC_ARRAY(codec, registers.joins);
  for (int queue = 0; queue < QUEUE_COUNT; queue++) {
    CODEC_ARRAY(codec, registers.input_words[queue]);
    CODER_NUMBER(&codec->coder, registers.output_words[queue]);
    codec_require(codec, bits_get(OUTPUT_QUEUE_COLOR, registers.output_words[queue]) < COLOR_COUNT);
    registers.input_colors[queue] = bits_get(INPUT_QUEUE_COLOR, registers.input_words[queue][0]);
  }
  CODEC_ARRAY(codec, registers.scratch);
  CODER_NUMBER(&codec->coder, registers.float_control);
  CODER_NUMBER(&codec->coder, registers.clock_control);
  CODER_NUMBER(&codec->coder, registers.sampled_words);
  code_flag(&codec->coder, &registers.wrote_routing);
  if (!codec_reads(codec) || codec->coder.failed) return;
  registers.clock_since = band_cycle(band, codec->now);
  *core_registers(band, core) = registers;
  core->rounding = bits_get(FLOAT_ROUNDING, registers.float_control);
}

static void code_queues(Codec *codec, Band *band, Core *core) {
  unsigned connected = 0, received = 0;
  for (uint8_t queue = 0; queue < (uint8_t)QUEUE_COUNT; queue++) {
    connected |= (unsigned)(core->outputs[queue] != NULL) << queue;
    received |= (unsigned)core_has_received(core, queue) << queue;
  }
  CODEC_FIELD(codec, connected, UINT8_MAX);
  CODEC_AS(codec, core->received_before, received, UINT8_MAX);
  CODER_NUMBER(&codec->coder, core->spares);
  CODER_NUMBER(&codec->coder, core->helds);
  for (uint8_t queue = 0; queue < (uint8_t)QUEUE_COUNT; queue++) {
    if (queue_has_spare(core, queue)) CODER_NUMBER(&codec->coder, core_registers(band, core)->spare[queue]);
    if (queue_holds_back(core, queue)) CODER_NUMBER(&codec->coder, core_registers(band, core)->held[queue]);
    if (codec_reads(codec) && connected >> queue & 1) core_connect_output(band, core, queue);
  }
}

// One that was never loaded is all zeros.
static void code_described(Codec *codec, const Program *program, Described *described) {
  uint16_t words[DESCRIPTOR_WORDS];
  descriptor_encode(&described->descriptor, words);
  if (code_presence(codec, described->descriptor.kind != DESCRIPTOR_NONE)) {
    CODEC_ARRAY(codec, words);
    if (codec_reads(codec)) codec_require(codec, descriptor_decode(words, &described->descriptor));
  }
  CODEC_FIELD(codec, described->bounds, program->kernel->symbols.count);
}

static void code_loaded_descriptors(Codec *codec, Band *band, Core *core) {
  const Program *program = core->program;
  for (int slot = 0; slot < program->loaded_count; slot++)
    code_described(codec, program, &core_extras(band, core)->loaded[slot]);
}

static void code_bindings(Codec *codec, Band *band, Core *core) {
  const Op *const *entries = core->extras ? core->extras->entries : NULL;
  if (!code_presence(codec, entries != NULL)) return;
  for (unsigned task = 0; task < TASK_COUNT; task++) {
    const Op *entry = code_op(codec, core->program, entries ? entries[task] : NULL);
    if (entry && codec_reads(codec)) core_bind(band, core, task, entry);
  }
}

// ---- Threads

// For an instruction that has no plan of its own. NULL if none can be made.
static const Plan *code_own_plan(Codec *codec, Band *band, Core *core, int thread, const Op *op) {
  Private *own = core_private(band, core, thread);
  const Described *described[SLOT_S] = {0};
  for (int slot = 0; slot < SLOT_S; slot++) {
    if (op->instruction.operands[slot].kind != OPERAND_DESCRIPTOR) continue;
    code_described(codec, core->program, &own->described[slot]);
    described[slot] = &own->described[slot];
  }
  if (!codec_reads(codec)) return own->plan;
  Plan plan;
  return !codec->coder.failed && plan_build(&plan, band->machine, core->program, op, described)
             ? transfer_keep_plan(band, core, &plan, described)
             : NULL;
}

static void code_side(Codec *codec, Band *band, Core *core, Transfer *transfer, Slot slot) {
  SideKind kind = transfer->plan->sides[slot].kind;
  codec_require(codec, kind == SIDE_VALUE || transfer->values[slot] <= UINT16_MAX);
  if (kind == SIDE_CURSOR) {
    CODEC_FIELD(codec, transfer->queues[slot], NO_QUEUE);
    codec_require(codec, slot != SLOT_D || transfer->queues[slot] == NO_QUEUE);
  }
  if (kind == SIDE_CURSOR || kind == SIDE_FIFO)
    codec_require(codec,
                  transfer->values[slot] + (kind == SIDE_FIFO ? FIFO_WORDS : STREAM_WORDS) <= core->owned);
  if (kind == SIDE_WALK) CODEC_ARRAY(codec, core_private(band, core, transfer->plan->thread)->walks[slot]);
}

// With one element left, only its share of a step can matter.
static void code_rate(Codec *codec, Transfer *transfer) {
  bool is_last = !codec_reads(codec) && transfer_left(transfer) == 1;
  uint8_t step_cycles = is_last ? (uint8_t)transfer_cycles(transfer, 1) : transfer->step_cycles;
  CODEC_AS(codec, transfer->step_elements, is_last ? 1 : transfer->step_elements,
           transfer->plan->rate.elements);
  CODEC_AS(codec, transfer->step_cycles, step_cycles, UINT8_MAX);
  codec_require(codec, transfer->step_elements > 0 && transfer->step_cycles > 0);
}

static void code_transfer(Codec *codec, Band *band, Core *core, int thread) {
  Transfer *transfer = &core->transfers[thread];
  const Op *op = code_op(codec, core->program, codec_reads(codec) ? NULL : transfer->plan->op);
  const Plan *plan = NULL;
  if (op && op->class == CLASS_VECTOR)
    plan = op->plan ? op->plan : code_own_plan(codec, band, core, thread, op);
  codec_require(codec, plan && plan->thread == thread && (thread != MAIN || op == core->pc));
  if (!plan || codec->coder.failed) return;
  if (codec_reads(codec)) *transfer = plan->start;
  CODER_NUMBER(&codec->coder, transfer->count);
  CODER_NUMBER(&codec->coder, transfer->done);
  codec_require(codec, plan->varies || transfer->count == plan->start.count);
  codec_require(codec, transfer->count == COUNT_ENDLESS || transfer->done < transfer->count);
  CODEC_ARRAY(codec, transfer->values);
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) code_side(codec, band, core, transfer, slot);
  if (plan->varies) code_rate(codec, transfer);
  code_flag(&codec->coder, &transfer->latched);
  if (transfer->latched) CODER_NUMBER(&codec->coder, core_private(band, core, thread)->latch);
}

// Whose turn it is matters only while several threads compete.
static void code_turns(Codec *codec, Band *band, Core *core) {
  uint64_t free_since = core_free_since(band, core);
  CODEC_FIELD(codec, free_since, band_cycle(band, codec->now) + UINT8_MAX);
  unsigned threads = core_threads(core);
  bool compete = (threads & (threads - 1)) != 0;
  Time turn_left = compete && core->turn_end > core->free_at ? core->turn_end - core->free_at : 0;
  CODEC_FIELD(codec, turn_left, band->machine->turn_steps);
  CODEC_AS(codec, core->first, compete ? core->first : MAIN, THREAD_COUNT);
  if (!codec_reads(codec)) return;
  core->free_at = band_time(band, free_since);
  core->turn_end = core->free_at + turn_left;
  if (core->free_at == LONG_AGO) core_extras(band, core)->free_since = free_since;
}

static void code_threads(Codec *codec, Band *band, Core *core) {
  core->pc = code_op(codec, core->program, core->pc);
  CODEC_FIELD(codec, core->live, (1U << core->program->thread_count) - 1);
  CODER_NUMBER(&codec->coder, core->joined);
  codec_require(codec, !(core->joined & ~(core->live & ~MAIN_BIT)));
  if (core->joined) CODER_NUMBER(&codec->coder, core->wait_address);
  for (unsigned threads = core->live; threads && !codec->coder.failed; threads &= threads - 1)
    code_transfer(codec, band, core, __builtin_ctz(threads));
  code_turns(codec, band, core);
}

static void code_tasks(Codec *codec, Core *core) {
  uint64_t torn_down = (uint64_t)(core->teardowns != 0) << TASK_TEARDOWN;
  CODEC_AS(codec, core->activated, core->activated | torn_down, UINT64_MAX);
  CODER_NUMBER(&codec->coder, core->blocked);
  CODEC_FIELD(codec, core->last_task, TASK_COUNT - 1);
  code_flag(&codec->coder, &core->faulted);
  if (codec_reads(codec)) codec_require(codec, codec->ends_in_fault || !core->faulted);
}

// ---- What has been observed

static void code_warnings(Codec *codec, Band *band, Core *core) {
  if (code_presence(codec, core->extras && core->extras->logged))
    CODER_NUMBER(&codec->coder, core_extras(band, core)->logged);
  if (!code_presence(codec, core->extras && core->extras->warned)) return;
  uint8_t *warned = record_warned(band, core);
  for (size_t i = 0; i < record_warned_bytes(core->program); i++) CODER_NUMBER(&codec->coder, warned[i]);
}

static void code_profile(Codec *codec, Band *band, Core *core) {
  bool profiled = band->observer->profile;
  if (!code_presence(codec, profiled)) return;
  TileCycles unused = {0}, *tile = profiled ? &band->ledger.tiles[core->tile - band->first_tile] : &unused;
  code_cycles(codec, &tile->cycles);
  const Op *unfinished = code_op(codec, core->program, core->free_at > codec->now ? tile->last : NULL);
  if (codec_reads(codec)) tile->last = unfinished;
}

void code_core(Codec *codec, Band *band, Core *core) {
  code_memory(codec, band, core);
  code_registers(codec, band, core);
  code_queues(codec, band, core);
  code_loaded_descriptors(codec, band, core);
  code_bindings(codec, band, core);
  code_threads(codec, band, core);
  code_tasks(codec, core);
  code_warnings(codec, band, core);
  code_profile(codec, band, core);
  // A trace shows no wait from before the snapshot.
  for (int thread = 0; codec_reads(codec) && band_traces(band, core->tile) && thread < THREAD_COUNT; thread++)
    core_extras(band, core)->ready_since[thread] = band_cycle(band, later(core->free_at, codec->now));
}
