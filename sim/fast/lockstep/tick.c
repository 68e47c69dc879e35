// One cycle of the stages in lockstep. It does what router_tick does, for a span at a time:
//
// 1. Each stage *requests* the outputs that lack its first wavelet and have room.
// 2. Where several ports ask for a link, the one whose turn it is wins.
// 3. The stages give their wavelets, and those that have no output left free theirs.
//
// A packed buffer's two ends may lie in different spans. So once every span has done that,
//
// 4. each packed buffer takes what its sender gave, and counts.
#include "fast/lockstep/alarms.h"
#include "isa/host.h"

typedef struct Requests {
  Bits has_wavelet;
  Bits outputs[PORT_NONE];
} Requests;

// By link, and then by the port that asks for it or has won it.
typedef struct Ports {
  Bits of[PORT_C][PORT_NONE];
} Ports;

// ---- Crossbars, which are few here, and go by the book

static void ask_for_crossbars(FastBand *fast, const Planes *planes, Ports *asking, Time now) {
  EACH_SEAT (seat, planes->messages) {
    Pairing pairing = crossbar_pair(&fast->band, planes_stage(fast, planes, seat), now);
    for (Port link = PORT_L; link < PORT_C; link++)
      if (pairing.inputs[link] != PORT_NONE) seat_set(&asking->of[link][pairing.inputs[link]], seat, true);
  }
}

static void move_crossbars(FastBand *fast, Planes *planes, const Ports *winners, Time now) {
  EACH_SEAT (seat, planes->messages) {
    Stage *stage = planes_stage(fast, planes, seat);
    Pairing pairing = crossbar_pair(&fast->band, stage, now);
    for (Port output = PORT_L; output < PORT_NONE; output++) {
      Port input = pairing.inputs[output];
      if (input != PORT_NONE && (output == PORT_C || seat_has(&winners->of[output][input], seat)))
        crossbar_move(&fast->band, stage, input, output, now);
    }
    lockstep_review(fast, stage, LONG_AGO);
  }
  planes->messages = (Bits){0};
  planes->has_crossbars = false;
}

// ---- 1 and 2

// False if no stage has a wavelet.
SPECIALIZED bool request(const Lockstep *lockstep, Planes *planes, Requests *requests, Ports *asking,
                         Time now) {
  const Bits *on_the_way = planes_moved(planes, MOVE_IN, now - 1);
  Bits has = on_the_way ? planes->held[1] | (planes->held[0] & ~*on_the_way) : planes->held[0];
  if (!bits_any(has)) return false;
  requests->has_wavelet = has;
  const Bits *accepts = &lockstep->sheets[planes->color].accepts[planes->span];
#pragma GCC unroll 5
  for (Port output = PORT_L; output < PORT_NONE; output++) {
    Bits room = planes->room[output];
    if (output < PORT_C) room |= planes->direct[output] & bits_shifted(accepts, &lockstep->shifts[output]);
    Bits asks = requests->outputs[output] = has & planes->wants[output] & ~planes->taken[output] & room;
#pragma GCC unroll 5
    for (Port port = PORT_L; port < PORT_NONE; port++)
      if (output < PORT_C) asking->of[output][port] |= asks & planes->from[port];
  }
  return true;
}

// As router_choose_winner. It leaves only the winners in `ports`, and is false if those are all that asked.
SPECIALIZED bool choose_winners(Bits ports[PORT_NONE], Bits after[PORT_NONE - 1]) {
  Bits any = ports[0], several = {0}, any_after = {0}, chosen = {0};
  for (Port port = PORT_R; port < PORT_NONE; port++) {
    several |= any & ports[port];
    any |= ports[port];
    any_after |= ports[port] & after[port - 1];
  }
  if (!bits_any(several)) return false;
  chosen = ports[0] &= ~any_after;
  for (Port port = PORT_R; port < PORT_NONE; port++) {
    ports[port] &= (after[port - 1] | ~any_after) & ~chosen;
    after[port - 1] = (several & chosen) | (~several & after[port - 1]);
    chosen |= ports[port];
  }
  return true;
}

// ---- 3

// A span's cells that give to their queues, or that take from their senders.
typedef struct Cells {
  uint32_t *end;
  uint32_t numbers[COLOR_COUNT * SPAN_SEATS + SEATS_AT_ONCE];
} Cells;

// Most of these miss the host's cache. The loops have no branch that depends on what they load, so that the
// host can wait for many at once.
SPECIALIZED void give_to_queues(FastBand *fast, const Cells *givers, Time now) {
  Cell *cells = fast->lockstep->cells;
  Ring *rings[COUNT_OF(givers->numbers)], **notable = rings;
  Time stamp = now + fast->band.machine->ramp_in.latency;
  for (const uint32_t *number = givers->numbers, *end = givers->end; number < end; number++) {
    Cell *cell = &cells[*number];
    Ring *ring = *notable = cell->queue;
    size_t capacity = ring->capacity, tail = ring->tail;
    uint16_t held = ring->count + 1U;
    ring->stamps[tail] = stamp;
    ring_bits(ring)[tail] = cell->bits[cell->to_queue++ % CELL_SLOTS];
    tail = (tail + 1) & (capacity - 1);
    ring->tail = (uint16_t)tail;
    ring->count = held;
    // It is notable if it is awaited, or has no room in the next cycle.
    int32_t slack = (fast_ring(ring)->awaited - 1 - held) | ((int32_t)capacity - 1 - held) |
                    (now + 1 - ring->stamps[tail]);
    notable += (uint32_t)slack >> 31;
  }
  for (Ring **ring = rings; ring < notable; ring++) {
    ring_announce(fast, *ring);
    if (ring_room(*ring) > now + 1) watch_output(fast->lockstep, producer_place(*ring), PORT_C, *ring);
  }
}

// To anything that is not direct.
static void give_by_the_book(FastBand *fast, Place place, Port port, Time now) {
  Stage *stage = planes_stage(fast, place.planes, place.seat);
  Ring *ring = stage->outputs[port];
  if (PLACE_HAS(place, by_the_book)) {
    stage_give(&fast->band, stage, port, now);
    if (ring) fast_ring(ring)->plain_run = 0;
    return;
  }
  stage_put(&fast->band, stage, port, (Wavelet){.bits = place.cell->bits[place_head(place) % CELL_SLOTS]},
            now);
  review_output(fast, stage, port);
  if (ring && port < PORT_C && ++fast_ring(ring)->plain_run == WAVELETS_BEFORE_PACKING)
    lockstep_review(fast, stage, LONG_AGO);
}

static void count_traffic(FastBand *fast, const Planes *planes, const Bits *seats, Port port) {
  EACH_SEAT (seat, *seats) planes_stage(fast, planes, seat)->given[port]++;
}

SPECIALIZED void free_from_rings(FastBand *fast, Planes *planes, Bits seats, Time now) {
  EACH_SEAT (seat, seats) {
    Place place = place_at(planes, seat);
    Ring *ring = planes->inputs[seat];
    if (__builtin_expect(ring != NULL, 1)) {
      ring_pop_data(fast, ring, now);
      watch_input(fast, place, ring);
    } else {
      Stage *stage = planes_stage(fast, planes, seat);
      stage_finish(&fast->band, stage, now);
      lockstep_review(fast, stage, LONG_AGO);
    }
  }
}

// `contested` has a bit for each link that some port has lost. Returns whether a packed buffer has changed.
SPECIALIZED bool give(FastBand *fast, Planes *planes, Requests *requests, const Ports *winners,
                      unsigned contested, Cells *givers, Time now) {
  const Sheet *sheet = &fast->lockstep->sheets[planes->color];
  Bits *gives = requests->outputs, lacking = {0}, packed = {0}, indirect = {0};
#pragma GCC unroll 5
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    if (port < PORT_C && contested >> port & 1) {
      Bits won = {0};
      for (Port input = PORT_L; input < PORT_NONE; input++)
        won |= winners->of[port][input] & planes->from[input];
      gives[port] &= won;
    }
    lacking |= planes->wants[port] & ~(planes->taken[port] | gives[port]);
    indirect |= gives[port] & ~planes->direct[port];
    if (port < PORT_C) packed |= sheet->gave[port][planes->span] = gives[port] & planes->direct[port];
  }
  Bits finished = requests->has_wavelet & ~lacking, freed = finished & planes->packed;
  for (Port port = PORT_L; port < PORT_NONE; port++)
    planes->taken[port] = (planes->taken[port] | gives[port]) & ~finished;
  planes->has_given = true;
  if (!bits_any(packed | indirect | finished | gives[PORT_C])) return false;
  fast->lockstep->last_move = now;
  planes_wake(fast->lockstep, planes);
  planes->moved[MOVE_OUT].seats[now & 1] = freed;
  planes->moved_at[MOVE_OUT][now & 1] = now;
  givers->end = bits_list(givers->end, gives[PORT_C] & planes->direct[PORT_C], planes->first_cell);
  for (Port port = PORT_L; port < PORT_NONE && (fast->band.observed || bits_any(indirect)); port++) {
    Bits direct = gives[port] & planes->direct[port], others = gives[port] & ~direct;
    if (fast->band.observed) count_traffic(fast, planes, &direct, port);
    EACH_SEAT (seat, others) give_by_the_book(fast, place_at(planes, seat), port, now);
  }
  free_from_rings(fast, planes, finished & ~freed, now);
  return bits_any(packed | freed);
}

SPECIALIZED void move_span(FastBand *fast, uint32_t index, Time now) {
  Lockstep *lockstep = fast->lockstep;
  Span *span = lockstep->spans[index];
  Requests requests[COLOR_COUNT];
  Ports ports = {0};
  uint32_t asking = 0, crossing = 0, changed = 0;
  for (uint32_t colors = span->awake; colors; colors &= colors - 1) {
    int color = __builtin_ctz(colors);
    Planes *planes = span->planes[color];
    if (planes->has_crossbars) {
      ask_for_crossbars(fast, planes, &ports, now);
      crossing |= 1U << color;
    }
    if (request(lockstep, planes, &requests[color], &ports, now)) {
      asking |= 1U << color;
    } else if (planes->has_given) {
      for (Port link = PORT_L; link < PORT_C; link++) lockstep->sheets[color].gave[link][index] = (Bits){0};
      planes->has_given = false;
    }
  }
  span->awake = 0;
  if (!(asking | crossing)) return;
  unsigned contested = 0;
  for (Port link = PORT_L; link < PORT_C; link++)
    contested |= (unsigned)choose_winners(ports.of[link], span->after[link]) << link;
  fast->taken[SHORTCUT_LOCKSTEP]++;
  if (contested) {
    fast->taken[SHORTCUT_TIE]++;
    span->awake = asking;
  }
  for (; crossing; crossing &= crossing - 1)
    move_crossbars(fast, span->planes[__builtin_ctz(crossing)], &ports, now);
  Cells givers;
  givers.end = givers.numbers;
  for (; asking; asking &= asking - 1) {
    int color = __builtin_ctz(asking);
    changed |= (uint32_t)give(fast, span->planes[color], &requests[color], &ports, contested, &givers, now)
               << color;
  }
  give_to_queues(fast, &givers, now);
  if (changed) planes_stir(lockstep, index, changed);
}

// ---- 4

SPECIALIZED void count(const Lockstep *lockstep, Planes *planes, Cells *takers, Time now) {
  const Sheet *sheet = &lockstep->sheets[planes->color];
  Bits in = {0}, out = {0}, *held = planes->held;
#pragma GCC unroll 4
  for (Port link = PORT_L; link < PORT_C; link++)
    in |= bits_shifted(&sheet->gave[link][planes->span], &lockstep->shifts[port_opposite(link)]);
  if (planes_moved(planes, MOVE_OUT, now)) out = planes->moved[MOVE_OUT].seats[now & 1];
  Bits more = in & ~out, fewer = out & ~in, below = ~(Bits){0};
#pragma GCC unroll 4
  for (int i = 0; i < CELL_SLOTS; i++) {
    Bits before = held[i];
    held[i] = (before & ~fewer) | (below & more) | (i + 1 < CELL_SLOTS ? held[i + 1] : (Bits){0});
    below = before;
  }
  sheet->accepts[planes->span] = ~(held[CELL_SLOTS - 1] | (held[CELL_SLOTS - 2] & out));
  if (!bits_any(in)) return;
  planes->moved[MOVE_IN].seats[now & 1] = in;
  planes->moved_at[MOVE_IN][now & 1] = now;
  takers->end = bits_list(takers->end, in, planes->first_cell);
}

// A change to a packed buffer is felt at its other end two cycles later.
SPECIALIZED bool count_span(const Lockstep *lockstep, Span *span, Time now) {
  Cells takers;
  takers.end = takers.numbers;
  for (uint32_t colors = span->lingering | span->stirred; colors; colors &= colors - 1)
    count(lockstep, span->planes[__builtin_ctz(colors)], &takers, now);
  Cell *cells = lockstep->cells;
  for (const uint32_t *number = takers.numbers; number < takers.end; number++) {
    Cell *cell = &cells[*number];
    uint32_t bits = cell[cell->source].bits[cell->from_source++ % CELL_SLOTS];
    cell->bits[cell->tail++ % CELL_SLOTS] = bits;
  }
  span->awake |= span->stirred | span->lingering;
  span->lingering = span->stirred;
  span->stirred = 0;
  return span->awake != 0;
}

SPECIALIZED void tick(FastBand *fast, Time now) {
  Lockstep *lockstep = fast->lockstep;
  uint32_t words = (lockstep->span_count + 63) / 64;
  for (uint32_t word = 0; word < words; word++)
    for (uint64_t spans = lockstep->is_awake[word]; spans; spans &= spans - 1)
      move_span(fast, word * 64 + (uint32_t)__builtin_ctzll(spans), now);
  lockstep->any_is_awake = false;
  for (uint32_t word = 0; word < words; word++) {
    for (uint64_t spans = lockstep->is_awake[word]; spans; spans &= spans - 1)
      if (!count_span(lockstep, lockstep->spans[word * 64 + (uint32_t)__builtin_ctzll(spans)], now))
        lockstep->is_awake[word] &= ~(spans & -spans);
    lockstep->any_is_awake |= lockstep->is_awake[word] != 0;
  }
}

void tick_portable(FastBand *fast, Time now) {
  tick(fast, now);
}

WIDE_HOST void tick_wide(FastBand *fast, Time now) {
  tick(fast, now);
}
