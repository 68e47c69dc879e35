// Finds channels, and works out afterwards where their wavelets would have been.
#include "fabric/channel.h"

#include "core/core.h"
#include "fabric/crossing.h"
#include "fabric/router.h"

enum { MAX_HOPS = 8000 }; // keeps the sums within 16 bits

// One of a path's buffers, as a Backlog names it, and the sums over those before it.
typedef struct Place {
  uint32_t tile;
  Port port;
  uint8_t color, queue;
  Port exit; // the output by which the path came here
  uint32_t depth;
  Delay delay;
  uint32_t depths, latencies, credits;
} Place;

static Place first_place(const Band *band, uint32_t tile, uint8_t color) {
  return (Place){.tile = tile,
                 .port = PORT_C,
                 .color = color,
                 .depth = band->machine->output_queue_depth,
                 .delay = band->machine->ramp_out};
}

// The one output of the route that takes from the place, or PORT_NONE if its router must be simulated.
static Port plain_exit(const Band *band, const Place *place, const Program *program, uint8_t *color) {
  const Painted *painted = layout_painted(band->layout, place->tile);
  const Route *route = routes_taker(painted->routes, place->port, place->color);
  if (!route || route->position_count > 1 || route->pop == POP_ALWAYS) return PORT_NONE;
  if (program && (program->reroutes || band->caution.any_tile_reroutes)) return PORT_NONE;
  unsigned outputs = position_outputs(route->positions[0]);
  if (painted->rivals[route->color] || outputs == 0 || (outputs & (outputs - 1))) return PORT_NONE;
  *color = route->color;
  return (Port)__builtin_ctz(outputs);
}

// Goes on to the next buffer. False if the path is no channel.
static bool follow(const Band *band, Place *place) {
  const Machine *machine = band->machine;
  const Program *program = layout_program(band->layout, place->tile);
  place->exit = plain_exit(band, place, program, &place->color);
  place->depths += place->depth;
  place->latencies += place->delay.latency;
  place->credits += place->delay.credit;
  if (place->exit < PORT_C) {
    place->tile = layout_neighbour(band->layout, place->tile, place->exit);
    place->port = port_opposite(place->exit);
    place->depth = machine->port_depth;
    place->delay = machine->hop;
    return place->tile != NO_TILE;
  }
  if (place->exit == PORT_NONE || !program) return false;
  place->port = PORT_NONE;
  place->queue = program_input_for(program, program->input_colors, place->color);
  if (place->queue == NO_QUEUE || program->filters[place->queue].present) return false;
  place->depth = machine->input_queue_depth[place->queue];
  place->delay = machine->ramp_in;
  return true;
}

// Leaves the place at the path's input queue. False if the path is no channel.
static bool follow_to_end(const Band *band, Place *place) {
  for (int hops = 0; place->port != PORT_NONE; hops++)
    if (hops == MAX_HOPS || !follow(band, place)) return false;
  return true;
}

// It is attached to its receiver, if that is in the band.
static Ring *make_channel(Band *band, uint32_t source, uint8_t color, const Place *end, bool is_short) {
  Ring *ring = ring_new(band, is_short ? SHORT_CAPACITY : end->depths + end->depth,
                        end->latencies + end->delay.latency, end->credits + end->delay.credit);
  ring_name(ring, source, PORT_C, color);
  ring->is_channel = true;
  if (band_holds(band, end->tile)) core_attach_input(band_core(band, end->tile), end->queue, ring);
  return ring;
}

Ring *channel_connect(Band *band, Core *core, uint8_t color, bool may_be_short) {
  Place end = first_place(band, core->tile, color);
  Ring *ring = NULL;
  if (band->is_reference || band->caution.routed_colors >> color & 1 || !follow_to_end(band, &end)) {
    ring = router_arrivals(band, router_at(band, core->tile), PORT_C, color);
  } else {
    ring = make_channel(band, core->tile, color, &end, may_be_short && band_holds(band, end.tile));
    if (!band_holds(band, end.tile)) crossing_send_from(band, ring, end.tile);
  }
  ring->producer = &core->actor;
  return ring;
}

Ring *channel_accept(Band *band, uint32_t source, uint8_t color) {
  Place end = first_place(band, source, color);
  follow_to_end(band, &end);
  return make_channel(band, source, color, &end, false);
}

Ring *channel_lengthen(Band *band, Ring *ring) {
  Place end = first_place(band, ring->tile, ring->color);
  follow_to_end(band, &end);
  Ring *longer = make_channel(band, ring->tile, ring->color, &end, false);
  longer->producer = ring->producer;
  longer->consumer_waits = ring->consumer_waits;
  longer->count = ring->count;
  longer->laps = (uint32_t)(ring_taken(ring) / longer->capacity);
  longer->head = (uint16_t)(ring_taken(ring) % longer->capacity);
  longer->tail = ring_slot(longer, longer->head + longer->count);
  // The slots that were freed last lie just before the head. Older ones can no longer matter.
  for (size_t slot = 0; slot < longer->capacity; slot++) longer->stamps[slot] = LONG_AGO;
  for (uint32_t i = 0; i < ring->capacity; i++) {
    uint32_t from = ring_slot(ring, ring->head + i);
    uint32_t to =
        ring_slot(longer, longer->head + (i < ring->count ? i : i + longer->capacity - ring->capacity));
    longer->stamps[to] = ring->stamps[from];
    ring_bits(longer)[to] = ring_bits(ring)[from];
  }
  Core *sender = (Core *)ring->producer;
  for (int queue = 0; queue < QUEUE_COUNT; queue++)
    if (sender->outputs[queue] == ring) sender->outputs[queue] = longer;
  ring->count = 0;
  ring->consumer = &band->nobody;
  return longer;
}

// When the ring's wavelet number `index` enters a place: once it has crossed the buffers before that place,
// and word has come back of room in those from there on.
static Time entry_time(const Ring *ring, const Place *place, int32_t index) {
  Time crossed =
      ring->stamps[ring_slot(ring, ring->head + (uint32_t)index)] - ring->latency + (Time)place->latencies;
  int32_t made_room = index - (int32_t)(ring->capacity - place->depths);
  if (made_room >= 0) return NEVER;
  // If that wavelet's slot has been filled again, word of it has long since come by.
  if (made_room < ring->count - ring->capacity) return crossed;
  Time freed = ring->stamps[ring_slot(ring, (uint32_t)(ring->head + ring->capacity + made_room))];
  return later(crossed, freed - (Time)place->credits);
}

Time channel_last_move(const Band *band, const Ring *ring) {
  Time last = LONG_AGO;
  Place place = first_place(band, ring->tile, ring->color);
  while (ring->count > 0 && place.port != PORT_NONE && follow(band, &place)) {
    int32_t fitting = (int32_t)(ring->capacity - place.depths);
    last = later(last, entry_time(ring, &place, (ring->count < fitting ? ring->count : fitting) - 1) + 1);
  }
  return last;
}

// The ring's wavelets from `first` up to `end_index` are in the place.
static void add_backlog(Band *band, const Ring *ring, const Place *place, int32_t first, int32_t end_index,
                        Time end) {
  Backlog backlog = {.tile = place->tile,
                     .port = place->port,
                     .queue = place->queue,
                     .color = place->color,
                     .wavelets = (uint16_t)(end_index - first),
                     .full = (uint32_t)(end_index - first) == place->depth,
                     .moving = entry_time(ring, place, end_index - 1) + place->delay.latency >= end};
  for (int32_t i = first; i < end_index; i++) {
    Mark mark = ring_marks(ring)[ring_slot(ring, ring->head + (uint32_t)i)];
    backlog.halves += mark == MARK_HALF;
    backlog.controls += mark == MARK_CONTROL;
  }
  VEC_PUSH(&band->arena, band->outcome.backlogs, backlog);
}

void channel_survey(Band *band, const Ring *ring, Time end) {
  Place place = first_place(band, ring->tile, ring->color), next = place;
  int32_t entered = ring->count; // how many have reached `place`
  while (entered > 0 || band->observer->profile) {
    bool is_last = place.port == PORT_NONE || !follow(band, &next);
    int32_t passed = is_last ? 0 : entered;
    while (passed > 0 && entry_time(ring, &next, passed - 1) >= end) passed--;
    if (passed < entered) add_backlog(band, ring, &place, passed, entered, end);
    if (is_last) return;
    Traffic traffic = {place.tile, next.exit, next.color, ring_taken(ring) + (uint64_t)passed};
    if (band->observer->profile && traffic.wavelets) VEC_PUSH(&band->arena, band->traffic, traffic);
    place = next;
    entered = passed;
  }
}
