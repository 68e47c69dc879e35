// Brings the bands' ledgers together, and then the ranks' findings.
#include "inspect/findings.h"

#include "base/text.h"
#include "machine/core/record.h"
#include "machine/fabric/gate.h"
#include "machine/fabric/router.h"

#include <stdlib.h>
#include <string.h>

#define APPEND(arena, to, from)                                                                              \
  VEC_EACH (item_, from) VEC_PUSH(arena, to, *item_)

static void add_instructions(const Layout *layout, Findings *findings, size_t kernel, const Cycles *cycles) {
  for (size_t place = 0; place < program_places(&layout->programs[kernel]); place++)
    cycles_add(&findings->instructions[kernel][place], cycles[place]);
}

static void collect_stage(Findings *findings, const Stage *stage, bool profiled) {
  for (Port port = PORT_L; stage->given && port < PORT_NONE; port++) {
    Traffic traffic = {stage->router->tile, port, stage->color, stage->given[port]};
    if (traffic.wavelets && profiled) VEC_PUSH(findings->arena, findings->traffic, traffic);
    if (traffic.wavelets && stage->spills >> port & 1) VEC_PUSH(findings->arena, findings->spills, traffic);
  }
}

static void collect_band(Findings *findings, const Band *band) {
  const Ledger *ledger = &band->ledger;
  APPEND(findings->arena, findings->outcome.events, ledger->events);
  APPEND(findings->arena, findings->traffic, ledger->traffic);
  APPEND(findings->arena, findings->spills, ledger->spills);
  bool profiled = band->observer->profile;
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++)
    EACH_STAGE (stage, band_router(band, tile)) collect_stage(findings, stage, profiled);
  VEC_EACH (gate, band->gates) {
    if (!*gate || !(*gate)->lost) continue;
    EdgePort exit = (*gate)->open->port.exit;
    VEC_PUSH(findings->arena, findings->spills, (Traffic){exit.tile, exit.side, exit.color, (*gate)->lost});
  }
  for (size_t kernel = 0; profiled && kernel < band->layout->image->kernels.count; kernel++)
    add_instructions(band->layout, findings, kernel, ledger->instructions[kernel]);
}

typedef struct Collector {
  Findings *findings;
  BufferVisitor caller;
} Collector;

static void pass_buffer_on(void *context, const Buffer *buffer) {
  const BufferVisitor *caller = &((Collector *)context)->caller;
  caller->buffer(caller->context, buffer);
}

static void add_traffic(void *context, Traffic traffic) {
  Findings *findings = ((Collector *)context)->findings;
  VEC_PUSH(findings->arena, findings->traffic, traffic);
}

void findings_collect(Findings *findings, Engine *engine, Time now, BufferVisitor visitor) {
  bool profiled = engine->setup.observer->profile;
  engine->methods->each_buffer(
      engine, now,
      &(BufferVisitor){pass_buffer_on, add_traffic, &(Collector){findings, visitor}, visitor.skips_empty});
  if (profiled) findings->instructions = instruction_cycles_new(engine->setup.layout, findings->arena);
  VEC_EACH (band, engine->bands) collect_band(findings, *band);
}

// ---- Between ranks, which run one build. Each list travels as its count and then its items.

// Packs the lists, or unpacks them onto the ends of those that are there.
typedef struct Packer {
  Text *out; // NULL when unpacking
  const char *next;
  Arena *arena;
} Packer;

static void move_bytes(Packer *packer, void *bytes, size_t length) {
  if (packer->out) {
    text_add_bytes(packer->out, bytes, length);
  } else {
    memcpy(bytes, packer->next, length);
    packer->next += length;
  }
}

#define MOVE_LIST(packer, vec)                                                                               \
  do {                                                                                                       \
    size_t count_ = (vec).count, first_ = (packer)->out ? 0 : count_;                                        \
    move_bytes(packer, &count_, sizeof count_);                                                              \
    while ((vec).count < first_ + count_) VEC_PUSH((packer)->arena, vec, (__typeof__(*(vec).items)){0});     \
    if (count_) move_bytes(packer, (vec).items + first_, count_ * sizeof *(vec).items);                      \
  } while (0)

static void move_findings(Packer *packer, const Layout *layout, Findings *findings) {
  Outcome *outcome = &findings->outcome;
  MOVE_LIST(packer, outcome->threads);
  MOVE_LIST(packer, outcome->backlogs);
  MOVE_LIST(packer, outcome->routes);
  MOVE_LIST(packer, outcome->queue_colors);
  MOVE_LIST(packer, outcome->armed);
  MOVE_LIST(packer, outcome->transits);
  MOVE_LIST(packer, outcome->events);
  MOVE_LIST(packer, findings->spills);
  MOVE_LIST(packer, findings->traffic);
  MOVE_LIST(packer, findings->tiles);
  for (size_t kernel = 0; findings->instructions && kernel < layout->image->kernels.count; kernel++) {
    for (size_t place = 0; place < program_places(&layout->programs[kernel]); place++) {
      Cycles *sum = &findings->instructions[kernel][place], cycles = *sum;
      move_bytes(packer, &cycles, sizeof cycles);
      if (!packer->out) cycles_add(sum, cycles);
    }
  }
}

static void join_ranks(Findings *findings, const EngineSetup *setup, Audience audience) {
  Arena scratch = {0};
  Text own = {.arena = &scratch};
  move_findings(&(Packer){.out = &own}, setup->layout, findings);
  const Parcel *parcels = ranks_gather(setup->ranks, (Parcel){own.chars, own.length}, audience, &scratch);
  *findings = (Findings){.arena = findings->arena};
  if (setup->observer->profile)
    findings->instructions = instruction_cycles_new(setup->layout, findings->arena);
  for (size_t rank = 0; rank < ranks_count(setup->ranks); rank++) {
    if (parcels[rank].length == 0) continue;
    move_findings(&(Packer){.next = parcels[rank].bytes, .arena = findings->arena}, setup->layout, findings);
  }
  arena_free(&scratch);
}

// ---- Order

static uint64_t traffic_key(const Traffic *traffic) {
  return (uint64_t)traffic->tile << 16 | (uint64_t)traffic->color << 8 | traffic->port;
}

static int by_link(const void *a, const void *b) {
  return compare_numbers(traffic_key(a), traffic_key(b));
}

static void merge_traffic(TrafficList *list) {
  if (list->count) qsort(list->items, list->count, sizeof *list->items, by_link);
  size_t kept = 0;
  for (size_t i = 0; i < list->count;) {
    Traffic merged = list->items[i];
    for (i++; i < list->count && by_link(&merged, &list->items[i]) == 0; i++)
      merged.wavelets += list->items[i].wavelets;
    if (merged.wavelets) list->items[kept++] = merged;
  }
  list->count = kept;
}

int compare_events(const void *a, const void *b) {
  const Event *first = *(const Event *const *)a, *second = *(const Event *const *)b;
  if (first->cycle != second->cycle) return compare_numbers(first->cycle, second->cycle);
  return first->tile != second->tile ? compare_numbers(first->tile, second->tile)
                                     : (first > second) - (first < second);
}

static void sort_events(Arena *arena, Outcome *outcome) {
  size_t count = outcome->events.count;
  const Event **order = ARENA_ARRAY(arena, const Event *, count);
  for (size_t i = 0; i < count; i++) order[i] = &outcome->events.items[i];
  qsort(order, count, sizeof *order, compare_events);
  Event *sorted = ARENA_ARRAY(arena, Event, count);
  for (size_t i = 0; i < count; i++) sorted[i] = *order[i];
  outcome->events.items = sorted;
  outcome->events.capacity = count;
}

void findings_share(Findings *findings, const Engine *engine, Audience audience) {
  if (engine->setup.ranks) join_ranks(findings, &engine->setup, audience);
  merge_traffic(&findings->traffic);
  merge_traffic(&findings->spills);
  sort_events(findings->arena, &findings->outcome);
}
