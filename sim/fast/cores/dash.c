// Runs a dash. It first finds each side's elements or its ring, which changes nothing, so it may still decline.
#include "fast/cores/dash.h"

#include "fast/cores/lanes.h"
#include "fast/cores/stall.h"
#include "fast/cores/transfers.h"
#include "isa/host.h"

enum { MOST_ELEMENTS_INLINE = 4 }; // more go faster through the host's vector code

typedef struct Track {
  Run run;
  Ring *ring;       // or NULL
  uint16_t *cursor; // likewise
} Track;

SPECIALIZED bool open_cursor(Track *track, const Core *core, uint16_t *place, Slot slot, int words, uint32_t count) {
  uint32_t source = place[CURSOR_SOURCE], origin_at = place[CURSOR_ORIGIN], address = place[CURSOR_ADDRESS];
  if (source) {
    if (slot == SLOT_D || words == 1 || source > QUEUE_COUNT) return false;
    track->ring = core->inputs[source - 1];
    return true;
  }
  const FastProgram *program = fast_core(core)->program;
  if (origin_at >= program->cursors_end || !(origin_at | address)) return false;
  const uint16_t *origin = core->memory + origin_at;
  track->cursor = place;
  track->run = (Run){core->memory + address, cursor_stride(origin, 0)};
  return cursor_count(origin, 0) - place[CURSOR_TURNS] >= (int32_t)count &&
         are_plain((int32_t)address, cursor_stride(origin, 0), words, program->cursor_limits[origin_at], count);
}

SPECIALIZED bool open_side(Track *track, const Core *core, const Dash *dash, Slot slot, int words) {
  const DashSide *side = &dash->sides[slot];
  uint16_t *memory = core->memory;
  *track = (Track){{memory + side->at, side->stride}, NULL, NULL};
  if (side->reach == REACH_FIXED) return true;
  if (side->reach == REACH_QUEUE) {
    track->ring = (slot == SLOT_D ? core->outputs : core->inputs)[side->queue];
    return true;
  }
  if (side->reach == REACH_CURSOR) return open_cursor(track, core, track->run.at, slot, words, dash->count);
  if (side->reach == REACH_VALUE) {
    track->run.at = (uint16_t *)side->value;
    return true;
  }
  uint16_t address = (uint16_t)(side->at + memory[side->index]);
  track->run.at = memory + address;
  return (uint16_t)(address - side->low) <= side->span && address % words == 0;
}

SPECIALIZED void close_side(const Track *track, const Core *core, uint32_t count) {
  if (track->cursor) cursor_advance(track->cursor, core->memory + track->cursor[CURSOR_ORIGIN], count);
}

SPECIALIZED bool scatters(const Track *track, Slot slot, int words) {
  return track->cursor && track->run.stride != words && (track->run.stride != 0 || slot == SLOT_D);
}

// ---- Rings. Their stamps are at least a cycle apart, so step i is made at the latest of the start + i and of its
// own stamps.

SPECIALIZED Time last_stamp(const Ring *ring, uint32_t first, uint32_t count) {
  return ring->stamps[ring_slot(ring, first + count - 1)];
}

__attribute__((noinline)) static Time lack_wavelets(FastBand *fast, Core *core, Ring *ring, uint32_t count) {
  return core_doze(fast, core, ring, true, count) ? DASH_STALLED : DASH_DECLINED;
}

__attribute__((noinline)) static Time lack_room(FastBand *fast, Core *core, Ring *ring, uint32_t count) {
  return core_doze(fast, core, ring, false, count) ? DASH_STALLED : DASH_DECLINED;
}

// With one ring. `words` gets its wavelets, or has those that it is to get.
SPECIALIZED void trade(FastBand *fast, Ring *ring, bool takes, uint32_t *words, uint32_t count, Time now) {
  uint32_t capacity = ring->capacity, slot = takes ? ring->head : ring->tail, *bits = ring_bits(ring);
  Time delay = takes ? ring->credit : ring->latency;
  for (uint32_t i = 0; i < count; i++) {
    ring->stamps[slot] = later(now++, ring->stamps[slot]) + delay;
    if (takes)
      words[i] = bits[slot];
    else
      bits[slot] = words[i];
    slot = slot + 1 == capacity ? 0 : slot + 1;
  }
  (takes ? ring_popped : ring_pushed)(fast, ring, count);
}

// Puts each step's time into the stamps of both rings, so that they can then be traded with one by one.
static void agree_on_steps(Ring *input, Ring *output, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    Time *arrival = &input->stamps[ring_slot(input, input->head + i)];
    Time *room = &output->stamps[ring_slot(output, output->tail + i)];
    *arrival = *room = later(*arrival, *room);
  }
}

// ---- Elements

SPECIALIZED void compute(Opcode opcode, bool is_wide, const Core *core, const FastOp *op, Run d, Run a, Run b) {
  ElementShape shape = element_shape(opcode);
  int words = type_words(shape.source), d_words = type_words(shape.destination);
  uint32_t count = op->dash->count;
  uint32_t s = shape.form >= FORM_SCALED ? direct_load(core->memory, op, SLOT_S, shape.form == FORM_SELECT ? 1 : words) : 0;
  if (is_wide && opcode == OP_FDPS && op->dash->is_sum) {
    float sum = single_value(element_load(d.at, 2));
    for (; count > 0; count--, a.at += a.stride, b.at += b.stride)
      sum = __builtin_fmaf(single_value(element_load(a.at, 2)), single_value(element_load(b.at, 2)), sum);
    element_store(d.at, 2, single_bits(sum));
  } else if (is_wide && count <= MOST_ELEMENTS_INLINE) {
    for (; count > 0; count--, d.at += d.stride, a.at += a.stride, b.at += b.stride)
      element_store(d.at, d_words,
                    isa_element_wide(opcode, element_load(a.at, words), shape.form == FORM_UNARY ? 0 : element_load(b.at, words),
                                     shape.form == FORM_ACCUMULATE ? element_load(d.at, d_words) : s));
  } else {
    op->loop(&(Elements){d, a, b, count, s, (Rounding)core->rounding});
  }
}

// ---- The whole

SPECIALIZED Time run(Opcode opcode, bool is_wide, FastBand *fast, Core *core, const FastOp *op, Time now) {
  const Dash *dash = op->dash;
  ElementShape shape = element_shape(opcode);
  int words = type_words(shape.source), d_words = type_words(shape.destination);
  uint32_t count = dash->count, received[LONGEST_DASH_WITH_QUEUE], sent[LONGEST_DASH_WITH_QUEUE];
  Track d, a, b = {0};
  if (!open_side(&d, core, dash, SLOT_D, d_words) || !open_side(&a, core, dash, SLOT_A, words) ||
      (shape.form != FORM_UNARY && !open_side(&b, core, dash, SLOT_B, words)))
    return DASH_DECLINED;
  Ring *input = a.ring ? a.ring : b.ring, *output = shape.form == FORM_ACCUMULATE ? NULL : d.ring;
  bool clashes = shape.form != FORM_UNARY && !input && dash->may_clash &&
                 sources_clash(fast->band.machine, (int32_t)(a.run.at - core->memory), (int32_t)(b.run.at - core->memory));
  Time end = now + (Time)count;
  if (!input && !output) {
    end = now + dash->cycles[scatters(&d, SLOT_D, d_words) || scatters(&a, SLOT_A, words) || scatters(&b, SLOT_B, words)][clashes];
  } else if (!dash->takes_steps || core->spares | core->helds || clashes || (a.ring && b.ring)) {
    return DASH_DECLINED;
  }
  if (input) {
    if (input->count < count) return lack_wavelets(fast, core, input, output ? 1 : count);
    if (plain_wavelets(input, count) < count) return DASH_DECLINED;
    end = later(end, last_stamp(input, input->head, count) + 1);
  }
  if (output) {
    if (output->count + count > output->capacity) return lack_room(fast, core, output, input ? 1 : count);
    end = later(end, last_stamp(output, output->tail, count) + 1);
    for (uint32_t i = 0; d_words == 1 && i < count; i++) sent[i] = 0;
    d.run = (Run){(uint16_t *)sent, 2};
  }
  if (end > fast->limit) return DASH_DECLINED;

  if (input) {
    if (output) agree_on_steps(input, output, count);
    trade(fast, input, true, received, count, now);
    if (a.ring) a.run = (Run){(uint16_t *)received, 2};
    if (b.ring) b.run = (Run){(uint16_t *)received, 2};
  }
  compute(opcode, is_wide, core, op, d.run, a.run, b.run);
  close_side(&d, core, count);
  close_side(&a, core, count);
  close_side(&b, core, count);
  if (output) {
    trade(fast, output, false, sent, count, now);
    note_sends(fast, core, op->op, output, count);
  }
  fast->taken[SHORTCUT_DASH]++;
  return end + op->gap;
}

static Time run_any(FastBand *fast, Core *core, const FastOp *op, Time now) {
  return run(op->op->instruction.opcode, false, fast, core, op, now);
}

#define EACH_OWN_RUN(X) X(MOV16) X(MOV32) X(LOW16) X(FADDS) X(FSUBS) X(FMULS) X(FMACS) X(FDPS)
#define DEFINE_RUN(name)                                                                                     \
  WIDE_HOST static Time run_##name(FastBand *fast, Core *core, const FastOp *op, Time now) {                 \
    return run(OP_##name, true, fast, core, op, now);                                                        \
  }
EACH_OWN_RUN(DEFINE_RUN)

DashRun *dash_runner(Opcode opcode, bool is_wide) {
#define LIST_RUN(name) [OP_##name] = run_##name,
  static DashRun *const runs[OPCODE_COUNT] = {EACH_OWN_RUN(LIST_RUN)};
  return is_wide && runs[opcode] ? runs[opcode] : run_any;
}
