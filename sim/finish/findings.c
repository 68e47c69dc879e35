// Brings the bands' findings together. Each list travels as its count and then its items.
#include "base/text.h"
#include "core/record.h"
#include "finish/survey.h"

#include <stdlib.h>
#include <string.h>

static void pack(Text *text, const void *items, size_t count, size_t size) {
  text_add_bytes(text, &count, sizeof count);
  if (count) text_add_bytes(text, items, count * size);
}
#define PACK(text, vec) pack(text, (vec).items, (vec).count, sizeof *(vec).items)

void findings_pack(const Band *band, Text *text) {
  const Outcome *outcome = &band->outcome;
  PACK(text, outcome->threads);
  PACK(text, outcome->backlogs);
  PACK(text, outcome->routes);
  PACK(text, outcome->queue_colors);
  PACK(text, outcome->spills);
  PACK(text, outcome->events);
  PACK(text, outcome->values);
  if (band->observer->profile) {
    const Image *image = band->layout->image;
    PACK(text, band->traffic);
    for (size_t i = 0; i < band->end_tile - band->first_tile; i++)
      text_add_bytes(text, &band->tile_cycles[i].cycles, sizeof(Cycles));
    for (size_t i = 0; i < image->kernels.count; i++)
      text_add_bytes(text, band->instruction_cycles[i],
                     image->kernels.items[i].code.count / 2 * sizeof(Cycles));
  }
}

static void take(const char **next, void *to, size_t bytes) {
  memcpy(to, *next, bytes);
  *next += bytes;
}

#define UNPACK(next, arena, vec)                                                                             \
  do {                                                                                                       \
    size_t count_ = 0;                                                                                       \
    for (take(next, &count_, sizeof count_); count_ > 0; count_--) {                                         \
      __typeof__(*(vec).items) item_;                                                                        \
      take(next, &item_, sizeof item_);                                                                      \
      VEC_PUSH(arena, vec, item_);                                                                           \
    }                                                                                                        \
  } while (0)

static const char *add_profile(const char *next, const Layout *layout, size_t band, Arena *arena,
                               Profile *profile) {
  const Image *image = layout->image;
  if (band == 0) {
    *profile = (Profile){.tiles = ARENA_ARRAY(arena, Cycles, layout->tile_count),
                         .instructions = ARENA_ARRAY(arena, Cycles *, image->kernels.count)};
    for (size_t i = 0; i < image->kernels.count; i++)
      profile->instructions[i] = ARENA_ARRAY(arena, Cycles, image->kernels.items[i].code.count / 2);
  }
  UNPACK(&next, arena, profile->traffic);
  const uint32_t *starts = &layout->band_starts[band];
  take(&next, profile->tiles + starts[0], (starts[1] - starts[0]) * sizeof(Cycles));
  for (size_t i = 0; i < image->kernels.count; i++) {
    for (size_t place = 0; place < image->kernels.items[i].code.count / 2; place++) {
      Cycles cycles;
      take(&next, &cycles, sizeof cycles);
      cycles_add(&profile->instructions[i][place], cycles);
    }
  }
  return next;
}

const char *findings_add(const char *next, const Layout *layout, size_t band, Arena *arena, Outcome *outcome,
                         Profile *profile) {
  size_t first_event = outcome->events.count, first_value = outcome->values.count;
  UNPACK(&next, arena, outcome->threads);
  UNPACK(&next, arena, outcome->backlogs);
  UNPACK(&next, arena, outcome->routes);
  UNPACK(&next, arena, outcome->queue_colors);
  UNPACK(&next, arena, outcome->spills);
  UNPACK(&next, arena, outcome->events);
  UNPACK(&next, arena, outcome->values);
  for (size_t i = first_event; i < outcome->events.count; i++)
    if (outcome->events.items[i].kind == EVENT_PRINT) outcome->events.items[i].value += (uint32_t)first_value;
  return profile ? add_profile(next, layout, band, arena, profile) : next;
}

static int compare(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static uint64_t backlog_key(const Backlog *backlog) {
  return (uint64_t)backlog->tile << 16 | backlog->port << 8 |
         (backlog->port == PORT_NONE ? backlog->queue : backlog->color);
}

static int by_place(const void *a, const void *b) {
  return compare(backlog_key(a), backlog_key(b));
}

static uint64_t traffic_key(const Traffic *traffic) {
  return (uint64_t)traffic->tile << 16 | (uint64_t)traffic->color << 8 | traffic->port;
}

static int by_link(const void *a, const void *b) {
  return compare(traffic_key(a), traffic_key(b));
}

// A tile's events are in order already, so their addresses break ties.
static int by_cycle(const void *a, const void *b) {
  const Event *first = *(const Event *const *)a, *second = *(const Event *const *)b;
  if (first->cycle != second->cycle) return compare(first->cycle, second->cycle);
  return first->tile != second->tile ? compare(first->tile, second->tile)
                                     : (first > second) - (first < second);
}

static void sort_events(Arena *arena, Outcome *outcome) {
  size_t count = outcome->events.count;
  const Event **order = ARENA_ARRAY(arena, const Event *, count);
  for (size_t i = 0; i < count; i++) order[i] = &outcome->events.items[i];
  qsort(order, count, sizeof *order, by_cycle);
  Event *sorted = ARENA_ARRAY(arena, Event, count);
  for (size_t i = 0; i < count; i++) sorted[i] = *order[i];
  outcome->events.items = sorted;
  outcome->events.capacity = count;
}

static int by_tile(const void *tile, const void *colors) {
  return compare(*(const uint32_t *)tile, ((const QueueColors *)colors)->tile);
}

static uint8_t output_queue_of(const Layout *layout, const Outcome *outcome, const Backlog *backlog) {
  const Program *program = layout_program(layout, backlog->tile);
  const QueueColors *changed = outcome->queue_colors.count
                                   ? bsearch(&backlog->tile, outcome->queue_colors.items,
                                             outcome->queue_colors.count, sizeof *changed, by_tile)
                                   : NULL;
  const uint8_t *colors = changed ? changed->output : program->output_colors;
  uint8_t queue = 0;
  while (queue < NO_QUEUE && !(program->outputs >> queue & 1 && colors[queue] == backlog->color)) queue++;
  return queue;
}

static void merge_backlogs(const Layout *layout, Outcome *outcome) {
  Backlog *backlogs = outcome->backlogs.items;
  size_t count = outcome->backlogs.count, kept = 0;
  if (count) qsort(backlogs, count, sizeof *backlogs, by_place);
  for (size_t i = 0; i < count;) {
    Backlog merged = backlogs[i];
    for (i++; i < count && by_place(&merged, &backlogs[i]) == 0; i++) {
      merged.full |= backlogs[i].full;
      merged.moving |= backlogs[i].moving;
      merged.dispatched |= backlogs[i].dispatched;
      merged.wavelets += backlogs[i].wavelets;
      merged.halves += backlogs[i].halves;
      merged.controls += backlogs[i].controls;
    }
    if (merged.port == PORT_C) merged.queue = output_queue_of(layout, outcome, &merged);
    if (merged.wavelets > 0) backlogs[kept++] = merged;
  }
  outcome->backlogs.count = kept;
}

void findings_sort(const Layout *layout, Arena *arena, Outcome *outcome, Profile *profile) {
  merge_backlogs(layout, outcome);
  sort_events(arena, outcome);
  if (profile && profile->traffic.count)
    qsort(profile->traffic.items, profile->traffic.count, sizeof(Traffic), by_link);
}
