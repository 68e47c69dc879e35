// Packed input queues, and dockets (../native/native.h). A stencil's core reads a few wavelets from each of
// its neighbours in turn. With rings, each of those wavelets is stamped and stored, and the core is woken
// several times on the way. With a docket, the planes count the queues and time the reads, for a whole span
// at once. The core is woken when the last has been made, and only then does the arithmetic, from the logs.
//
// So a core with a docket is behind its own time. That shows nowhere else, since it only receives. If
// anything needs its true state, the docket is *cut*: the machine's own rules make the steps that have been
// timed.
#include "fast/cores/dockets.h"

#include "fast/ahead.h"
#include "fast/cores/lanes.h"
#include "fast/cores/transfers.h"
#include "fast/lockstep/alarms.h"

static Span *span_of(const FastBand *fast, const Core *core) {
  return fast->lockstep->spans[(core->tile - fast->band.first_tile) / SPAN_SEATS];
}

static unsigned seat_of(const FastBand *fast, const Core *core) {
  return (core->tile - fast->band.first_tile) % SPAN_SEATS;
}

// ---- Packing

// A core packs its queues when it has waited for them so many times. Each time that this does not pay, it
// waits twice as long.
enum { LEAST_PATIENCE = 3, MOST_PATIENCE = 4096, DOCKETS_THAT_PAY = 8 };

static void try_again_later(Readers *readers) {
  int doubled = earlier(2 * readers->patience, MOST_PATIENCE);
  readers->patience = readers->dockets_made >= DOCKETS_THAT_PAY ? LEAST_PATIENCE : (uint16_t)doubled;
  readers->waits = readers->dockets_made = 0;
}

static bool dockets_are_due(FastBand *fast, FastCore *own) {
  if (!own->readers) {
    own->readers = pool_alloc(&fast->lockstep->pool, pool_lines(sizeof *own->readers));
    own->readers->patience = LEAST_PATIENCE;
  }
  if (own->readers->waits < own->readers->patience) own->readers->waits++;
  return own->readers->waits == own->readers->patience && !fast->catches_up;
}

// Its stage's log must still have its wavelets. One that has been read before will always seem to have been.
static bool can_be_packed(const Ring *ring) {
  if (fast_ring(ring)->producer->kind != ACTOR_PLANES || ring->marked || ring_taken(ring) == 0) return false;
  const Cell *cell = producer_place(ring).cell;
  if (cell->queue != ring || ring->latency != HOP_CYCLES || ring->credit != HOP_CYCLES ||
      (ring->capacity != PORT_SLOTS && ring->capacity != 2 * PORT_SLOTS))
    return false;
  for (uint32_t i = 0; i < ring->count; i++)
    if (ring_bits(ring)[ring_slot(ring, ring->head + i)] !=
        cell->log[(uint8_t)(cell->next[PORT_C] - ring->count + i) % LOG_WORDS])
      return false;
  return true;
}

// The core has read nothing from the clock on.
static void pack_queue(FastBand *fast, Core *core, int queue) {
  Lockstep *lockstep = fast->lockstep;
  Ring *ring = core->inputs[queue];
  Place place = producer_place(ring);
  fast_core(core)->readers->of[queue] =
      (Reader){place.cell->log, (uint8_t)(place.cell->next[PORT_C] - ring->count), place.planes->color};
  lockstep->packed_cores += !fast_core(core)->packed_queues;
  fast_core(core)->packed_queues |= 1U << queue;
  PLACE_SET(place, queue_is_packed, true);
  PLACE_SET(place, queue_is_deep, ring->capacity > PORT_SLOTS);
  PLACE_SET(place, room[PORT_C], ring_room(ring) <= lockstep->clock);
  seat_set_number(place.planes->queued, QUEUE_COUNT_BITS, place.seat, ring->count);
  pack_stamps(place, MOVE_QUEUED, MOVE_READ, ring, lockstep->clock);
  fast_ring(ring)->awaited = NOT_AWAITED;
  fast_ring(ring)->wake_below = 0;
  span_of(fast, core)->with_queues |= 1U << place.planes->color;
  span_of(fast, core)->stirred |= 1U << place.planes->color;
  planes_wake(lockstep, place.planes);
}

// ---- Unpacking

static uint32_t read_log(Reader *reader) {
  return reader->log[reader->next++ % LOG_WORDS];
}

// NO_QUEUE or more if its stream has none.
static inline unsigned line_queue(const Core *core, const DocketLine *line) {
  return (core->memory[line->stream] | line->source) - 1U;
}

// Takes the docket off the planes. Returns how many wavelets it has read.
static unsigned stop_reading(FastBand *fast, const Core *core) {
  const Readers *readers = fast_core(core)->readers;
  Span *span = span_of(fast, core);
  unsigned seat = seat_of(fast, core), line = readers->docket->line_count;
  if (span->dockets[seat].is_waiting) {
    span->dockets[seat].is_waiting = false;
    return 0;
  }
  for (uint64_t lines = span->dockets[seat].lines; lines; lines >>= LINE_BITS) line--;
  seat_set(&span->planes[(uint8_t)span->dockets[seat].lines - 1]->is_read, seat, false);
  unsigned left = 1 + seat_number(span->left, LINE_COUNT_BITS, seat);
  seat_set_number(span->left, LINE_COUNT_BITS, seat, span->dockets[seat].length);
  return (line + 1) * readers->docket->length - left;
}

// Only the time of the last step leaves a trace. A vector instruction starts in no time.
static void cut_docket(FastBand *fast, Core *core) {
  Readers *readers = fast_core(core)->readers;
  const Span *span = span_of(fast, core);
  unsigned seat = seat_of(fast, core);
  Time last = seat_has(&span->read, seat) ? span->read_at : span->dockets[seat].time;
  for (unsigned read = stop_reading(fast, core);; read--) {
    if (!core->live && (read > 0 || core->free_at < fast->lockstep->clock)) {
      core_step(&fast->band, core, MAIN, core->free_at);
      transfer_adopt(core, MAIN);
    }
    if (read == 0) break;
    const uint8_t *queues = core->transfers[MAIN].queues;
    uint8_t queue = queues[SLOT_A] != NO_QUEUE ? queues[SLOT_A] : queues[SLOT_B];
    ring_put_data(core->inputs[queue], read_log(&readers->of[queue]), last);
    core_step(&fast->band, core, MAIN, last);
  }
  readers->docket = NULL;
  fast_core(core)->actor.clock = later(core->free_at, 0);
  schedule_wake(&fast->schedule, &fast_core(core)->actor);
  fast->taken[SHORTCUT_DOCKET_CUT]++;
}

static void unpack_queue(FastBand *fast, Core *core, int queue) {
  Ring *ring = core->inputs[queue];
  Place place = producer_place(ring);
  Reader *reader = &fast_core(core)->readers->of[queue];
  unsigned count = seat_number(place.planes->queued, QUEUE_COUNT_BITS, place.seat);
  while (ring->count < count) ring_put_data(ring, read_log(reader), 0);
  unpack_stamps(place, MOVE_QUEUED, MOVE_READ, ring);
  place.cell->next[PORT_C] = reader->next;
  seat_set_number(place.planes->queued, QUEUE_COUNT_BITS, place.seat, 0);
  PLACE_SET(place, queue_is_packed, false);
  watch_output(fast->lockstep, place, PORT_C, ring);
}

void queues_unpack_all(FastBand *fast, Core *core) {
  FastCore *own = fast_core(core);
  if (own->readers->docket) cut_docket(fast, core);
  for (; own->packed_queues; own->packed_queues &= own->packed_queues - 1)
    unpack_queue(fast, core, __builtin_ctz(own->packed_queues));
  fast->lockstep->packed_cores--;
  own->readers->known = NULL;
  try_again_later(own->readers);
}

// ---- Dockets

static inline bool passes(const Core *core, const DocketCheck *check) {
  const uint16_t *memory = core->memory, *place = memory + (check->is_iterator ? check->at : 0);
  int32_t address = check->is_iterator ? place[CURSOR_ADDRESS] : (uint16_t)(check->at + memory[check->index]);
  if (check->is_iterator && (place[CURSOR_SOURCE] || place[CURSOR_ORIGIN] != check->at ||
                             cursor_count(place, 0) - place[CURSOR_TURNS] < check->count))
    return false;
  int32_t stride = check->is_iterator ? cursor_stride(place, 0) : check->stride;
  return plain_elements(address, stride, check->words, check->limits, (uint32_t)check->count) ==
         (uint32_t)check->count;
}

// Its lines as the planes want them, or 0 unless each has a packed queue of its own.
static inline uint64_t write_lines(const Core *core, const Docket *docket) {
  const Readers *readers = fast_core(core)->readers;
  unsigned unused = fast_core(core)->packed_queues;
  uint64_t lines = 0;
  for (const DocketLine *line = docket->lines + docket->line_count; line-- > docket->lines;) {
    unsigned queue = line_queue(core, line);
    if (queue >= QUEUE_COUNT || !(unused >> queue & 1)) return 0;
    unused ^= 1U << queue;
    lines = lines << LINE_BITS | (readers->of[queue].color + 1U);
  }
  return lines;
}

static inline uint64_t lines_of(const Core *core, const Docket *docket) {
  Readers *readers = fast_core(core)->readers;
  if (docket == readers->known) return readers->known_lines;
  readers->known = docket->has_streams ? NULL : docket;
  return readers->known_lines = write_lines(core, docket);
}

void docket_start(FastBand *fast, Lines *docket) {
  if (!docket->is_waiting || docket->time > fast->lockstep->clock) return;
  docket->is_waiting = false;
  Span *span = fast->lockstep->spans[docket->span];
  planes_wake(fast->lockstep,
              span->planes[docket_start_line(span, (unsigned)(docket - span->dockets), docket->lines)]);
}

static bool hand_over(FastBand *fast, Core *core, const Docket *docket, Time now) {
  uint64_t lines = docket && now - fast->lockstep->clock < WHEEL_CYCLES ? lines_of(core, docket) : 0;
  if (!lines) return false;
  for (const DocketCheck *check = docket->checks; check < docket->checks + docket->check_count; check++)
    if (!passes(core, check)) return false;
  Readers *readers = fast_core(core)->readers;
  readers->docket = docket;
  readers->dockets_made += readers->dockets_made < DOCKETS_THAT_PAY;
  Span *span = span_of(fast, core);
  unsigned seat = seat_of(fast, core), length = docket->length - 1U;
  if (span->dockets[seat].length != length) {
    seat_set_number(span->length, LINE_COUNT_BITS, seat, length);
    seat_set_number(span->left, LINE_COUNT_BITS, seat, length);
  }
  seat_set(&span->read, seat, false);
  span->dockets[seat] = (Lines){lines, (uint8_t)length,
                                (uint16_t)((core->tile - fast->band.first_tile) / SPAN_SEATS), true, now};
  alarm_set(fast->lockstep, ALARM_DOCKET, &span->dockets[seat], now);
  fast->taken[SHORTCUT_DOCKET]++;
  return true;
}

static bool hand_over_or_unpack(FastBand *fast, Core *core, const Docket *docket, Time now) {
  if (fast_core(core)->packed_queues && hand_over(fast, core, docket, now)) return true;
  queues_unpack(fast, core);
  return false;
}

// The planes know only the last two cycles' reads, so a core that is ahead first waits for the floor.
static bool begin_dockets(FastBand *fast, Core *core, const Docket *docket, Time now) {
  FastCore *own = fast_core(core);
  own->awaits_docket = now > fast->lockstep->clock;
  if (own->awaits_docket) {
    schedule_defer(&fast->schedule, &own->actor, now - 1);
    return true;
  }
  for (unsigned queues = core->program->inputs; queues; queues &= queues - 1)
    if (can_be_packed(core->inputs[__builtin_ctz(queues)])) pack_queue(fast, core, __builtin_ctz(queues));
  if (!own->packed_queues) try_again_later(own->readers);
  return hand_over_or_unpack(fast, core, docket, now);
}

// A core that is behind must have nothing to read yet.
bool docket_offer(FastBand *fast, Core *core, const FastOp *op, Ring *ring, Time now) {
  FastCore *own = fast_core(core);
  if (own->packed_queues)
    return hand_over_or_unpack(fast, core, now >= fast->lockstep->clock ? op->docket : NULL, now);
  return op->docket && fast_ring(ring)->producer->kind == ACTOR_PLANES && dockets_are_due(fast, own) &&
         later(now, ring_arrival(ring)) >= fast->lockstep->clock &&
         begin_dockets(fast, core, op->docket, now);
}

bool docket_keeps_asleep(FastBand *fast, Core *core) {
  FastCore *own = fast_core(core);
  if (own->readers->docket) return true;
  return own->awaits_docket && begin_dockets(fast, core, fast_op(core, core->pc)->docket, own->actor.clock);
}

// ---- Finishing

// On a large fabric none of a core's state is in the host's cache when its docket ends. So we ask for that a
// few cores ahead, in three rounds, each of which needs what the one before has fetched.
enum { CORES_A_ROUND = 3 };

static inline void fetch_core(const Core *core) {
  for (const char *line = (const char *)fast_core(core); line < (const char *)(core->outputs + 2);
       line += POOL_LINE)
    host_fetch(line);
  host_fetch(core->outputs + 1);
}

static inline void fetch_state(const Core *core) {
  const char *readers = (const char *)fast_core(core)->readers;
  for (size_t offset = 0; offset < sizeof(Readers); offset += POOL_LINE) host_fetch(readers + offset);
  const HotSpots *hot = fast_op(core, core->pc)->docket->hot;
  for (int i = 0; i < hot->word_count; i++) host_fetch(core->memory + hot->words[i]);
  if (hot->expects && core->extras) host_fetch(&core->extras->loaded);
  for (unsigned queues = hot->outputs; queues; queues &= queues - 1) {
    const char *ring = (const char *)core->outputs[__builtin_ctz(queues)];
    host_fetch(ring);
    host_fetch(ring + POOL_LINE);
  }
}

static inline void fetch_data(const Core *core) {
  const Readers *readers = fast_core(core)->readers;
  for (const Reader *reader = readers->of; reader < readers->of + QUEUE_COUNT; reader++)
    if (reader->log) host_fetch(reader->log + (reader->next + 1) % LOG_WORDS);
  const HotSpots *hot = readers->docket->hot;
  for (int i = 0; hot->expects && core->extras && i < core->program->loaded_count; i++)
    host_fetch(&core->extras->loaded[i].bounds);
  for (int i = 0; i < hot->iterator_count; i++)
    host_fetch(core->memory + core->memory[hot->iterators[i] + CURSOR_ADDRESS]);
  for (const DocketCheck *check = readers->docket->checks;
       check < readers->docket->checks + readers->docket->check_count; check++) {
    if (!check->is_iterator) continue;
    const uint16_t *place = core->memory + check->at, *element = core->memory + place[CURSOR_ADDRESS];
    host_fetch(element + cursor_stride(place, 0) * (ptrdiff_t)(check->count / 2));
    host_fetch(element + cursor_stride(place, 0) * (ptrdiff_t)(check->count - 1));
  }
}

// It usually comes straight to its next docket.
static inline void finish(FastBand *fast, Core *core, Time now) {
  FastCore *own = fast_core(core);
  const void *reading = own->readers->docket->reading;
  own->readers->docket = NULL;
  NativeEnd end = own->program->native->run(fast, core, reading, now, fast->limit, fast->limit);
  const FastOp *op = &own->program->ops[end.op];
  core->pc = op->op;
  own->actor.clock = core->free_at = end.now;
  if (end.ring && hand_over(fast, core, op->docket, end.now)) return;
  if (!op->op) queues_unpack(fast, core);
  ahead_run_core(fast, core);
}

void dockets_finish(FastBand *fast, Core *const *cores, size_t count, Time now) {
  size_t lead = fast->lockstep->is_large ? CORES_A_ROUND : 0;
  for (size_t i = 0; i < count + 3 * lead; i++) {
    if (lead && i < count) fetch_core(cores[i]);
    if (lead && i - lead < count) fetch_state(cores[i - lead]);
    if (lead && i - 2 * lead < count) fetch_data(cores[i - 2 * lead]);
    if (i >= 3 * lead) finish(fast, cores[i - 3 * lead], now);
  }
}
