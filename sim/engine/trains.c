// Trains: many steps of a regular transfer at once. The times are worked out first, from the rings' stamps,
// and then the elements go through the host's vector code in straight runs.
#include "core/cursor.h"
#include "core/record.h"
#include "core/transfer.h"
#include "engine/shortcuts.h"

static inline uint32_t fewer(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

// One side's next straight run.
typedef struct Lane {
  Run run;
  Cursor cursor; // to move on afterwards, if it has a place
} Lane;

// How many of `count` elements are aligned, owned and in bounds.
static inline uint32_t plain_elements(const Core *core, int32_t address, int32_t stride, int words,
                                      uint32_t bounds_index, uint32_t count) {
  const Bounds *bounds = &core->program->bounds[bounds_index];
  int32_t low = bounds->low, high = earlier(bounds->high, core->owned) - words;
  if (address < low || address > high || (address | stride) & (words - 1)) return 0;
  int64_t last = address + (int64_t)stride * (count - 1);
  if (last >= low && last <= high) return count;
  return (uint32_t)((stride > 0 ? high - address : low - address) / stride + 1);
}

// Returns how many of `count` elements the run has.
SPECIALIZED uint32_t open_lane(const Core *core, Transfer *transfer, Slot slot, uint32_t count, Lane *lane) {
  const Side *side = &transfer->plan->sides[slot];
  uint32_t bounds = side->bounds;
  int32_t address = 0, stride = side->stride;
  lane->cursor.place = NULL;
  if (side->kind <= SIDE_REGISTER) {
    lane->run =
        (Run){side->kind == SIDE_REGISTER ? core->memory + side->at : (uint16_t *)&transfer->values[slot], 0};
    return count;
  }
  if (side->kind == SIDE_VECTOR) {
    address = (uint16_t)(transfer->values[slot] + transfer->done * (uint32_t)stride);
  } else {
    uint16_t *place = side->kind == SIDE_WALK ? core->extras->privates[transfer->plan->thread]->walks[slot]
                                              : core->memory + transfer->values[slot];
    const uint16_t *origin = place;
    if (side->kind == SIDE_CURSOR) {
      if (place[CURSOR_SOURCE] || place[CURSOR_ORIGIN] + CURSOR_WORDS > core->owned) return 0;
      origin = core->memory + place[CURSOR_ORIGIN];
      bounds = program_bounds_at(core->program, place[CURSOR_ORIGIN]);
    }
    lane->cursor = (Cursor){place, origin};
    address = place[CURSOR_ADDRESS];
    stride = cursor_stride(origin, 0);
    count = fewer(count, cursor_row(place, origin));
  }
  count = plain_elements(core, address, stride, side->words, bounds, count);
  lane->run = (Run){core->memory + (count ? address : 0), stride};
  return count;
}

static inline void run_lanes(const Core *core, Transfer *transfer, const Lane lanes[SLOT_S], uint32_t count) {
  transfer->plan->loop(lanes[SLOT_D].run, lanes[SLOT_A].run, lanes[SLOT_B].run, transfer->values[SLOT_S],
                       count, (Rounding)core->rounding);
  for (int slot = 0; slot < SLOT_S; slot++)
    if (lanes[slot].cursor.place) cursor_advance(lanes[slot].cursor.place, lanes[slot].cursor.origin, count);
  transfer->done += count;
}

// Returns how many of `count` elements it did.
static uint32_t run_in_memory(const Core *core, Transfer *transfer, uint32_t count) {
  uint32_t done = 0;
  while (done < count) {
    Lane lanes[SLOT_S];
    uint32_t row = open_lane(core, transfer, SLOT_D, count - done, &lanes[SLOT_D]);
    if (row) row = open_lane(core, transfer, SLOT_A, row, &lanes[SLOT_A]);
    if (row) row = open_lane(core, transfer, SLOT_B, row, &lanes[SLOT_B]);
    if (!row) break;
    run_lanes(core, transfer, lanes, row);
    done += row;
  }
  return done;
}

// A train's progress.
typedef struct Train {
  Time now, stop; // its next step is at `now` or later, and before `stop`
  bool may_pause; // no other thread could use a cycle in which it waits
  Cycles cycles;  // in a profile
} Train;

static void run_without_queues(const Step *step, Transfer *transfer, Train *train) {
  uint32_t elements = transfer->step_elements, cycles = transfer->step_cycles,
           count = transfer_left(transfer);
  uint32_t time = (uint32_t)(train->stop - train->now);
  if ((uint64_t)count * cycles > time) count = fewer(count, (time + cycles - 1) / cycles * elements);
  uint32_t done = run_in_memory(step->core, transfer, count);
  if (done < count && done % elements != 0) {
    // The step that met something unusual is finished the slow way.
    Step last = *step;
    last.now += (Time)(done / elements * cycles);
    for (; done < count && done % elements != 0; done++) transfer_element(&last, transfer);
  }
  train->cycles.issuing = (uint64_t)transfer_cycles(transfer, done);
  train->now += (Time)train->cycles.issuing;
}

// How many of `count` wavelets are known, whole data and in a row in the ring.
static inline uint32_t plain_wavelets(const Ring *ring, uint32_t count) {
  count = fewer(count, fewer(ring->count, ring->capacity - ring->head));
  if (!ring->marked) return count;
  uint32_t plain = 0;
  while (plain < count && ring_marks(ring)[ring->head + plain] == MARK_DATA) plain++;
  return plain;
}

// Times up to `count` steps and stamps their slots. A ring that is absent is NULL.
SPECIALIZED uint32_t time_steps(Train *train, Ring *output, Ring *first, Ring *second, uint32_t count,
                                bool profiled) {
  Time *out = output ? output->stamps + output->tail : NULL, latency = output ? output->latency : 0;
  Time *in = first ? first->stamps + first->head : NULL, credit = first ? first->credit : 0;
  Time *other = second ? second->stamps + second->head : NULL, other_credit = second ? second->credit : 0;
  Time now = train->now, stop = train->stop;
  bool may_pause = train->may_pause;
  uint32_t i = 0;
  for (; i < count; i++) {
    Time arrival = later(first ? in[i] : LONG_AGO, second ? other[i] : LONG_AGO);
    Time at = later(now, later(arrival, output ? out[i] : LONG_AGO));
    if (at >= stop || (at > now && !may_pause)) break;
    if (profiled)
      *(arrival == at ? &train->cycles.receiving : &train->cycles.sending) += (uint64_t)(at - now);
    if (output) out[i] = at + latency;
    if (first) in[i] = at + credit;
    if (second) other[i] = at + other_credit;
    now = at + 1;
  }
  train->now = now;
  train->cycles.issuing += i;
  return i;
}

static inline uint32_t time_any_steps(const Band *band, Train *train, Ring *const rings[SLOT_S],
                                      uint32_t count) {
  Ring *output = rings[SLOT_D], *first = rings[SLOT_A] ? rings[SLOT_A] : rings[SLOT_B];
  Ring *second = rings[SLOT_A] ? rings[SLOT_B] : NULL;
  if (band->observed || second) return time_steps(train, output, first, second, count, band->observed);
  if (!first) return output ? time_steps(train, output, NULL, NULL, count, false) : 0;
  if (!output) return time_steps(train, NULL, first, NULL, count, false);
  return time_steps(train, output, first, NULL, count, false);
}

// False if a word is left over in one of its queues.
static inline bool find_rings(const Core *core, const Transfer *transfer, Ring *rings[SLOT_S]) {
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    uint8_t queue = transfer->queues[slot];
    rings[slot] = queue == NO_QUEUE ? NULL : (slot == SLOT_D ? core->outputs : core->inputs)[queue];
    if ((slot == SLOT_D ? core->helds : core->spares) >> queue & 1) return false;
  }
  return true;
}

static void run_with_queues(const Step *step, Transfer *transfer, Train *train) {
  Core *core = step->core;
  Ring *rings[SLOT_S];
  if (!find_rings(core, transfer, rings)) return;
  int halves = transfer->step_elements - 1; // a step has one element or two
  for (;;) {
    Lane lanes[SLOT_S];
    uint32_t steps = transfer_left(transfer) >> halves;
    for (Slot slot = SLOT_D; slot < SLOT_S && steps > 0; slot++) {
      const Ring *ring = rings[slot];
      if (!ring) {
        steps = open_lane(core, transfer, slot, steps << halves, &lanes[slot]) >> halves;
        continue;
      }
      uint32_t *bits = ring_bits(ring) + (slot == SLOT_D ? ring->tail : ring->head);
      lanes[slot] = (Lane){.run = {(uint16_t *)bits, 2 >> halves}};
      steps = slot == SLOT_D
                  ? fewer(steps, ring->capacity - (ring->count > ring->tail ? ring->count : ring->tail))
                  : plain_wavelets(ring, steps);
    }
    if (steps > 0) steps = time_any_steps(step->band, train, rings, steps);
    if (steps == 0) return;
    run_lanes(core, transfer, lanes, steps << halves);
    if (rings[SLOT_A]) ring_popped(step->band, rings[SLOT_A], steps);
    if (rings[SLOT_B]) ring_popped(step->band, rings[SLOT_B], steps);
    if (rings[SLOT_D]) ring_pushed(step->band, rings[SLOT_D], steps);
  }
}

bool shortcut_run_train(Band *band, Core *core, int thread, Time now) {
  Transfer *transfer = &core->transfers[thread];
  Step step = {band, core, transfer->plan->op, now, thread};
  Time turn_end = core_turn_end(band, core, thread, now);
  bool alone = core_threads(core) == 1U << thread;
  Train train = {
      .now = now, .stop = alone ? band->limit : earlier(band->limit, turn_end), .may_pause = alone};
  Pause pause = band->observed ? transfer_pause(core, transfer) : PAUSE_IDLE;
  const uint8_t *queues = transfer->queues;
  if (queues[SLOT_D] & queues[SLOT_A] & queues[SLOT_B] & NO_QUEUE)
    run_without_queues(&step, transfer, &train);
  else
    run_with_queues(&step, transfer, &train);
  if (train.now == now) return false;
  bool ends = transfer_left(transfer) == 0;
  Time gap = ends && thread == MAIN ? step.op->gap : 0;
  if (band->observed) {
    record_issue(&step, step.op, gap, pause);
    record_cycles(band, core, step.op, train.cycles);
  }
  core->turn_end = turn_end;
  core_release(core, thread, train.now + gap);
  if (ends) transfer_end(&step);
  return true;
}
