// One cycle of the stages in lockstep. It does what router_tick does, for a span at a time:
//
// 1. Each stage *requests* the outputs that lack its first wavelet and have room.
// 2. Where several ports ask for a link, the one whose turn it is wins.
// 3. The stages give their wavelets, and those that have no output left free theirs.
//
// A packed buffer's two ends may lie in different spans. So once every span has done that,
//
// 4. each packed buffer counts what its sender gave, and copies that unless it borrows;
// 5. the cores that have dockets read from their packed queues.
#include "fast/lockstep/alarms.h"

#ifndef TICK
#define TICK tick_portable
#endif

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
#pragma GCC unroll 5
  for (Port output = PORT_L; output < PORT_NONE; output++) {
    Bits room = planes->room[output];
    if (output < PORT_C)
      room |= planes->direct[output] & bits_shifted(planes->accepts, &lockstep->shifts[output]);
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
  Ring *rings[COUNT_OF(givers->numbers)];
  size_t notable = 0;
  for (const uint32_t *number = givers->numbers; number < givers->end; number++)
    host_fetch(cells[*number].queue);
  Time stamp = now + fast->band.machine->ramp_in.latency;
  for (const uint32_t *number = givers->numbers, *end = givers->end; number < end; number++) {
    Cell *cell = &cells[*number];
    Ring *ring = rings[notable] = cell->queue;
    size_t capacity = ring->capacity, tail = ring->tail;
    uint16_t held = ring->count + 1U;
    ring->stamps[tail] = stamp;
    ring_bits(ring)[tail] = cell->log[cell->next[PORT_C]++ % LOG_WORDS];
    tail = (tail + 1) & (capacity - 1);
    ring->tail = (uint16_t)tail;
    ring->count = held;
    // It is notable if it is awaited, or has no room in the next cycle.
    int32_t slack = (fast_ring(ring)->awaited - 1 - held) | ((int32_t)capacity - 1 - held) |
                    (now + 1 - ring->stamps[tail]);
    notable += slack < 0;
  }
  for (size_t i = 0; i < notable; i++) {
    Ring *ring = rings[i];
    ring_announce(fast, ring);
    if (ring_room(ring) > now + 1) watch_output(fast->lockstep, producer_place(ring), PORT_C, ring);
  }
}

// To anything that is not direct.
static void give_by_the_book(FastBand *fast, Place place, Port port, Time now) {
  Stage *stage = place_stage(fast, place);
  Ring *ring = stage->outputs[port];
  if (PLACE_HAS(place, by_the_book)) {
    stage_give(&fast->band, stage, port, now);
    if (ring) fast_ring(ring)->plain_run = 0;
    return;
  }
  stage_put(&fast->band, stage, port,
            (Wavelet){.bits = place.cell->log[place.cell->next[port]++ % LOG_WORDS]}, now);
  review_output(fast, stage, port);
  if (!ring || port == PORT_C || fast_ring(ring)->plain_run == WAVELETS_BEFORE_PACKING) return;
  if (++fast_ring(ring)->plain_run == WAVELETS_BEFORE_PACKING) lockstep_review(fast, stage, LONG_AGO);
}

static void count_traffic(FastBand *fast, const Planes *planes, const Bits *seats, Port port) {
  EACH_SEAT (seat, *seats) planes_stage(fast, planes, seat)->given[port]++;
}

static void free_by_the_book(FastBand *fast, Stage *stage, Time now) {
  stage_finish(&fast->band, stage, now);
  lockstep_review(fast, stage, LONG_AGO);
}

// Each number is of a color and a seat. Most of these too miss the cache, twice over.
SPECIALIZED void free_from_rings(FastBand *fast, const Span *span, const Cells *freers, Time now) {
  for (const uint32_t *number = freers->numbers; number < freers->end; number++) {
    const Cell *cell = &span->planes[*number / SPAN_SEATS]->cells[*number % SPAN_SEATS];
    host_fetch(cell->input);
    host_fetch((char *)cell->input + POOL_LINE);
    host_fetch(&cell->log[cell->tail % LOG_WORDS]);
  }
  for (const uint32_t *number = freers->numbers; number < freers->end; number++) {
    Place place = place_at(span->planes[*number / SPAN_SEATS], *number % SPAN_SEATS);
    Ring *ring = place.cell->input;
    if (__builtin_expect(!ring, 0)) {
      free_by_the_book(fast, place_stage(fast, place), now);
      continue;
    }
    ring_pop_data(fast, ring, now);
    watch_input(fast, place, ring);
  }
}

__attribute__((noinline)) static void give_one_by_one(FastBand *fast, Planes *planes,
                                                      const Bits gives[PORT_NONE], Time now) {
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    Bits direct = gives[port] & planes->direct[port], others = gives[port] & ~direct;
    if (fast->band.is_profiled) count_traffic(fast, planes, &direct, port);
    EACH_SEAT (seat, others) give_by_the_book(fast, place_at(planes, seat), port, now);
  }
}

SPECIALIZED void record(Planes *planes, Move move, Bits seats, Time now) {
  planes->moved[move].seats[now & 1] = seats;
  planes->moved_at[move][now & 1] = now;
}

// What the stages of a span have left to do one by one.
typedef struct Chores {
  Cells givers, freers;
  uint32_t moving;   // a bit for each color that has moved
  uint32_t stirring; // and for each that has changed a packed port
} Chores;

SPECIALIZED void give(FastBand *fast, Planes *planes, Requests *requests, const Ports *winners,
                      Chores *chores, Time now) {
  Bits *gives = requests->outputs, lacking = {0}, packed = {0}, indirect = {0}, taken[PORT_NONE];
  const Lockstep *lockstep = fast->lockstep;
  size_t sheet_length = lockstep->sheet_length;
#pragma GCC unroll 5
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    if (port < PORT_C && winners) {
      Bits won = {0};
      for (Port input = PORT_L; input < PORT_NONE; input++)
        won |= winners->of[port][input] & planes->from[input];
      gives[port] &= won;
    }
    taken[port] = planes->taken[port] | gives[port];
    lacking |= planes->wants[port] & ~taken[port];
    indirect |= gives[port] & ~planes->direct[port];
    if (port < PORT_C) packed |= planes->gave[port * sheet_length] = gives[port] & planes->direct[port];
  }
  Bits finished = requests->has_wavelet & ~lacking, freed = finished & planes->packed;
  for (Port port = PORT_L; port < PORT_NONE; port++) planes->taken[port] = taken[port] & ~finished;
  planes->has_given = true;
  if (!bits_any(packed | indirect | finished | gives[PORT_C])) return;
  chores->moving |= 1U << planes->color;
  chores->stirring |= (uint32_t)bits_any(packed | freed) << planes->color;
  record(planes, MOVE_OUT, freed, now);
  record(planes, MOVE_QUEUED, gives[PORT_C] & planes->queue_is_packed, now);
  Bits to_rings = gives[PORT_C] & planes->direct[PORT_C] & ~planes->queue_is_packed;
  if (bits_any(to_rings))
    chores->givers.end = bits_list(chores->givers.end, to_rings, (uint32_t)(planes->cells - lockstep->cells));
  if (bits_any(finished & ~freed))
    chores->freers.end = bits_list(chores->freers.end, finished & ~freed, planes->color * SPAN_SEATS);
  if (fast->band.is_profiled || bits_any(indirect)) give_one_by_one(fast, planes, gives, now);
}

SPECIALIZED void move_span(FastBand *fast, uint32_t index, Time now) {
  Lockstep *lockstep = fast->lockstep;
  Span *span = lockstep->spans[index];
  Requests requests[COLOR_COUNT];
  Ports ports;
#pragma GCC unroll 20
  for (int i = 0; i < PORT_C * PORT_NONE; i++) ports.of[i / PORT_NONE][i % PORT_NONE] = (Bits){0};
  uint32_t asking = 0, crossing = 0;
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
      for (Port link = PORT_L; link < PORT_C; link++) planes->gave[link * lockstep->sheet_length] = (Bits){0};
      planes->has_given = false;
    }
  }
  span->ticking = span->awake;
  span->awake = 0;
  if (!(asking | crossing)) return;
  bool is_contested = false;
  for (Port link = PORT_L; link < PORT_C; link++)
    is_contested |= choose_winners(ports.of[link], span->after[link]);
  fast->taken[SHORTCUT_LOCKSTEP]++;
  fast->taken[SHORTCUT_TIE] += is_contested;
  for (; crossing; crossing &= crossing - 1)
    move_crossbars(fast, span->planes[__builtin_ctz(crossing)], &ports, now);
  Chores chores;
  chores.givers.end = chores.givers.numbers;
  chores.freers.end = chores.freers.numbers;
  chores.moving = chores.stirring = 0;
  for (uint32_t colors = asking; colors; colors &= colors - 1)
    give(fast, span->planes[__builtin_ctz(colors)], &requests[__builtin_ctz(colors)],
         is_contested ? &ports : NULL, &chores, now);
  give_to_queues(fast, &chores.givers, now);
  free_from_rings(fast, span, &chores.freers, now);
  span->awake |= is_contested ? asking : chores.moving;
  span->stirred |= chores.moving & span->with_queues;
  if (chores.moving) lockstep->last_move = now;
  if (chores.stirring) planes_stir(lockstep, index, chores.stirring);
}

// ---- 4

SPECIALIZED Bits moved(Planes *planes, Move move, Time at) {
  static const Bits none = {0};
  const Bits *seats = planes_moved(planes, move, at);
  return *(seats ? seats : &none);
}

SPECIALIZED void count_ports(const Lockstep *lockstep, Planes *planes, Cells *copiers, Time now) {
  Bits in = {0}, out = moved(planes, MOVE_OUT, now), *held = planes->held;
#pragma GCC unroll 4
  for (Port link = PORT_L; link < PORT_C; link++)
    in |= bits_shifted(&planes->gave[link * lockstep->sheet_length], &lockstep->shifts[port_opposite(link)]);
  Bits more = in & ~out, fewer = out & ~in, below = ~(Bits){0};
#pragma GCC unroll 4
  for (int i = 0; i < PORT_SLOTS; i++) {
    Bits before = held[i];
    held[i] = (before & ~fewer) | (below & more) | (i + 1 < PORT_SLOTS ? held[i + 1] : (Bits){0});
    below = before;
  }
  *planes->accepts = ~(held[PORT_SLOTS - 1] | (held[PORT_SLOTS - 2] & out));
  if (!bits_any(in)) return;
  record(planes, MOVE_IN, in, now);
  if (bits_any(in & planes->copies))
    copiers->end = bits_list(copiers->end, in & planes->copies, (uint32_t)(planes->cells - lockstep->cells));
}

SPECIALIZED void copy_wavelets(Cell *cells, const Cells *copiers) {
  for (const uint32_t *number = copiers->numbers, *end = copiers->end; number < end; number++) {
    Cell *cell = &cells[*number];
    uint32_t bits = cell->source[cell->from_source++ % LOG_WORDS];
    cell->log[cell->tail++ % LOG_WORDS] = bits;
  }
}

// ---- 5

// Adds 1 at the seats of `more`, and takes it from those of `fewer`.
SPECIALIZED void count_in_binary(Bits *planes, int bits, Bits more, Bits fewer) {
  Bits carry = more | fewer;
#pragma GCC unroll 4
  for (int i = 0; i < bits; i++) {
    Bits before = planes[i];
    planes[i] = before ^ carry;
    carry &= before ^ fewer;
  }
}

// Returns the seats that read. `last` has those whose line ends with its next wavelet.
SPECIALIZED Bits read_queues(Planes *planes, Bits last, Time now) {
  Bits *queued = planes->queued, in = moved(planes, MOVE_QUEUED, now), deep = planes->queue_is_deep;
  Bits out = planes->is_read &
             (queued[3] | queued[2] | queued[1] | (queued[0] & ~moved(planes, MOVE_QUEUED, now - 1)));
  planes->is_read &= ~(out & last);
  count_in_binary(queued, QUEUE_COUNT_BITS, in & ~out, out & ~in);
  Bits full = queued[3] | (queued[2] & ~deep), one_short = queued[0] & queued[1] & (queued[2] | ~deep);
  Bits room = ~(full | (one_short & out)), *rooms = &planes->room[PORT_C];
  *rooms ^= (*rooms ^ room) & planes->queue_is_packed;
  return out;
}

SPECIALIZED void follow_dockets(FastBand *fast, uint32_t index, uint32_t colors, Time now) {
  Lockstep *lockstep = fast->lockstep;
  Span *span = lockstep->spans[index];
  Bits last = ~(span->left[0] | span->left[1] | span->left[2]), read = {0};
  uint32_t reading = 0;
  for (; colors; colors &= colors - 1) {
    Planes *planes = span->planes[__builtin_ctz(colors)];
    Bits out = read_queues(planes, last, now);
    if (!bits_any(out)) continue;
    record(planes, MOVE_READ, out, now);
    reading |= colors & -colors;
    read |= out;
  }
  uint32_t seats[SPAN_SEATS + SEATS_AT_ONCE];
  for (const uint32_t *seat = seats, *end = bits_list(seats, span->read & ~read, 0); seat < end; seat++)
    span->dockets[*seat].time = span->read_at;
  span->read = read;
  span->read_at = now;
  if (!reading) return;
  lockstep->last_move = now;
  span->stirred |= reading;
  count_in_binary(span->left, LINE_COUNT_BITS, (Bits){0}, read & ~last);
  for (int i = 0; i < LINE_COUNT_BITS; i++) span->left[i] |= span->length[i] & read & last;
  uint32_t awake = 0;
  for (const uint32_t *seat = seats, *end = bits_list(seats, read & last, 0); seat < end; seat++) {
    uint64_t lines = span->dockets[*seat].lines >>= LINE_BITS;
    if (lines)
      awake |= 1U << docket_start_line(span, *seat, lines);
    else
      lockstep->finishers[lockstep->finisher_count++] = fast->band.cores[index * SPAN_SEATS + *seat];
  }
  span->awake |= awake;
}

// A change to a packed buffer is felt at its other end two cycles later.
SPECIALIZED bool count_span(FastBand *fast, uint32_t index, Time now) {
  Span *span = fast->lockstep->spans[index];
  Cells copiers;
  copiers.end = copiers.numbers;
  for (uint32_t colors = span->lingering | span->stirred; colors; colors &= colors - 1)
    count_ports(fast->lockstep, span->planes[__builtin_ctz(colors)], &copiers, now);
  copy_wavelets(fast->lockstep->cells, &copiers);
  if (span->ticking & span->with_queues) follow_dockets(fast, index, span->ticking & span->with_queues, now);
  span->awake |= span->stirred | span->lingering;
  span->lingering = span->stirred;
  span->stirred = span->ticking = 0;
  return span->awake != 0;
}

// The first span from `index` on that is awake, or else the count of spans.
SPECIALIZED uint32_t next_awake(const Lockstep *lockstep, uint32_t index) {
  for (; index < lockstep->span_count; index = (index / 64 + 1) * 64) {
    uint64_t spans = lockstep->is_awake[index / 64] >> index % 64;
    if (spans) return index + (uint32_t)__builtin_ctzll(spans);
  }
  return lockstep->span_count;
}

// A span counts as soon as its neighbours have moved, while it is still in the host's cache.
void TICK(FastBand *fast, Time now) {
  Lockstep *lockstep = fast->lockstep;
  bool any_is_awake = false;
  for (uint32_t moving = next_awake(lockstep, 0), counted = 0;; moving = next_awake(lockstep, moving + 1)) {
    bool is_last = moving == lockstep->span_count;
    for (uint32_t index; (index = next_awake(lockstep, counted)) + (is_last ? 0 : lockstep->reach) < moving;
         counted = index + 1) {
      bool stays_awake = count_span(fast, index, now);
      lockstep->is_awake[index / 64] &= ~((uint64_t)!stays_awake << index % 64);
      any_is_awake |= stays_awake;
    }
    if (is_last) break;
    move_span(fast, moving, now);
  }
  lockstep->any_is_awake = any_is_awake;
}
