// Finds and makes channels.
#include "fast/routers/channel.h"

#include "fast/bands/crossing.h"
#include "fast/routers/pacing.h"

enum { MAX_HOPS = 8000 }; // keeps the sums within 16 bits

SPECIALIZED void arrive(const FastBand *fast, PathStep *step, uint32_t tile, uint32_t port, uint32_t number) {
  step->tile = tile;
  step->port = port;
  step->number = number;
  step->shape = buffer_shape(fast->band.layout, (BufferName){tile, port, number});
}

PathStep path_start(const FastBand *fast, BufferName source) {
  return (PathStep){source.tile, source.port, source.color, .color = source.color,
                    .shape = buffer_shape(fast->band.layout, source)};
}

// The route that takes from the buffer, if it has one output and its router need not be simulated.
static const Route *plain_route(const FastBand *fast, const PathStep *step) {
  const Painted *painted = layout_painted(fast->band.layout, step->tile);
  const Route *route = routes_taker(painted->routes, (Port)step->port, (uint8_t)step->number);
  if (!route || route->position_count > 1 || route->pop == POP_ALWAYS) return NULL;
  unsigned outputs = position_outputs(route->positions[0]);
  bool has_one_output = outputs != 0 && (outputs & (outputs - 1)) == 0;
  return has_one_output && is_left_alone(fast, step->tile, route->color) ? route : NULL;
}

bool path_follow(const FastBand *fast, PathStep *step) {
  uint32_t tile = step->tile;
  const Program *program = layout_program(fast->band.layout, tile);
  const Route *route = step->port == PORT_NONE ? NULL : plain_route(fast, step);
  if (!route) return false;
  step->exit = (Port)__builtin_ctz(position_outputs(route->positions[0]));
  step->color = route->color;
  step->depths += step->shape.depth;
  step->latencies += step->shape.latency;
  step->credits += step->shape.credit;
  if (step->exit < PORT_C) {
    tile = layout_neighbour(fast->band.layout, tile, step->exit);
    if (tile == NO_TILE) return false;
    arrive(fast, step, tile, port_opposite(step->exit), route->color);
    return true;
  }
  uint8_t queue = program ? program_input_for(program, program->input_colors, route->color) : NO_QUEUE;
  if (queue == NO_QUEUE || program->filters[queue].present) return false;
  arrive(fast, step, tile, PORT_NONE, queue);
  return true;
}

bool path_end(const FastBand *fast, BufferName source, PathStep *end) {
  if (fast->caution.routed_colors >> source.color & 1) return false;
  // As path_start, but in place: copying the step costs a wafer a few percent of its run.
  *end = (PathStep){.color = source.color};
  arrive(fast, end, source.tile, source.port, source.color);
  for (int hops = 0; end->port != PORT_NONE; hops++)
    if (hops == MAX_HOPS || !path_follow(fast, end)) return false;
  return true;
}

static Ring *make_channel(FastBand *fast, BufferName source, const PathStep *end, uint32_t capacity) {
  Band *band = &fast->band;
  Ring *ring =
      ring_new(band, source, capacity, end->latencies + end->shape.latency, end->credits + end->shape.credit);
  fast_ring(ring)->is_channel = true;
  if (!band_holds(band, end->tile)) return ring;
  Core *receiver = band_core(band, end->tile);
  receiver->inputs[end->number] = ring;
  ring_set_consumer(ring, &fast_core(receiver)->actor);
  return ring;
}

Ring *channel_new(FastBand *fast, BufferName source, const PathStep *end) {
  return make_channel(fast, source, end, end->depths + end->shape.depth);
}

Ring *channel_connect(FastBand *fast, uint32_t tile, uint8_t color) {
  BufferName source = {tile, PORT_C, color};
  PathStep end;
  if (!path_end(fast, source, &end)) return NULL;
  fast->taken[SHORTCUT_CHANNEL]++;
  if (!band_holds(&fast->band, end.tile)) return crossing_ring(fast, source);
  if (!(fast_core(band_core(&fast->band, tile))->program->trickles >> color & 1))
    return channel_new(fast, source, &end);
  fast->taken[SHORTCUT_SHORT_CHANNEL]++;
  return make_channel(fast, source, &end, SHORT_CAPACITY);
}

Ring *channel_lengthen(FastBand *fast, Ring *ring) {
  PathStep end;
  if (!path_end(fast, ring->name, &end)) return ring;
  Ring *longer = channel_new(fast, ring->name, &end);
  fast_ring(longer)->producer = fast_ring(ring)->producer;
  fast_ring(longer)->awaited = fast_ring(ring)->awaited;
  longer->count = ring->count;
  longer->laps = (uint32_t)(ring_taken(ring) / longer->capacity);
  longer->head = (uint16_t)(ring_taken(ring) % longer->capacity);
  longer->tail = ring_slot(longer, longer->head + longer->count);
  // The slots that were freed last lie just before the head. Older ones can no longer matter.
  for (uint32_t i = 0; i < ring->capacity; i++) {
    uint32_t from = ring_slot(ring, ring->head + i);
    uint32_t to =
        ring_slot(longer, longer->head + (i < ring->count ? i : i + longer->capacity - ring->capacity));
    longer->stamps[to] = ring->stamps[from];
    ring_bits(longer)[to] = ring_bits(ring)[from];
  }
  Core *sender = band_core(&fast->band, ring->name.tile);
  for (int queue = 0; queue < QUEUE_COUNT; queue++)
    if (sender->outputs[queue] == ring) sender->outputs[queue] = longer;
  return longer;
}
