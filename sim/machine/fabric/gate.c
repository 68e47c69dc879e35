// Opens gates, and moves wavelets through them.
#include "machine/fabric/gate.h"

#include "machine/fabric/router.h"

enum { DRAIN_SLOTS = 64 };

static uint32_t words_in(Mark mark) {
  return mark == MARK_DATA ? 2 : mark == MARK_HALF;
}

static Inlet *inlet_for(Band *band, EdgePort entry) {
  for (uint8_t color = 0; color < (uint8_t)COLOR_COUNT; color++) {
    const Gate *other =
        band_gate(band, edge_entering(band->layout->edge, (EdgePort){entry.tile, entry.side, color}));
    if (other) return other->inlet;
  }
  Inlet *inlet = band_allocate(band, PART_INLET, entry.tile, sizeof *inlet);
  *inlet = (Inlet){.tile = entry.tile, .side = entry.side, .acted = LONG_AGO};
  VEC_PUSH(&band->arena, band->inlets, inlet);
  return inlet;
}

static void open_entry(Band *band, Gate *gate) {
  EdgePort entry = gate->open->port.entry;
  gate->ring = gate->open->port.kind == PORT_WIRE
                   ? ring_for_buffer(band, edge_buffer(BUFFER_WIRE, entry))
                   : ring_new(band, (BufferName){entry.tile, BUFFER_FEED, entry.color}, FEED_SLOTS, 0, 0);
  gate->target = router_arrivals(band, router_at(band, entry.tile), entry.side, entry.color);
  gate->inlet = inlet_for(band, entry);
  gate->inlet->gates[entry.color] = gate;
  gate->inlet->colors |= 1U << entry.color;
}

// A stage that is made later finds the port by itself.
static void stop_spilling(Band *band, EdgePort exit) {
  Router *router = band_holds(band, exit.tile) ? band_router(band, exit.tile) : NULL;
  Stage *stage = router ? router->stages[exit.color] : NULL;
  if (!stage || !(stage->spills >> exit.side & 1)) return;
  stage->spills &= ~(1U << exit.side);
  VEC_PUSH(&band->arena, band->ledger.spills,
           (Traffic){exit.tile, exit.side, exit.color, stage->given[exit.side]});
  TELL(band, stage_changed, stage);
}

void gate_open(Band *band, const OpenPort *open) {
  const HostPort *port = &open->port;
  if (port_has_exit(port)) stop_spilling(band, port->exit);
  uint32_t tile = port_has_entry(port) ? port->entry.tile : port->exit.tile;
  if (!band_holds(band, tile)) return;
  Gate *gate = band_allocate(band, PART_GATE, tile, sizeof *gate);
  gate->open = open;
  if (port_has_entry(port))
    open_entry(band, gate);
  else
    gate->ring = ring_new(band, edge_buffer(BUFFER_DRAIN, port->exit), DRAIN_SLOTS, 0, 0);
  while (band->gates.count <= open->number) VEC_PUSH(&band->arena, band->gates, NULL);
  band->gates.items[open->number] = gate;
  TELL(band, gate_opened, gate);
}

void gate_enter(Band *band, Gate *gate, Time now) {
  Wavelet wavelet = ring_pop(band, gate->ring, now);
  if (band->witness && gate->open->port.kind == PORT_FEED && gate->open->port.is_streamed)
    wavelet.identity = IDENTITY_FROM_FILE;
  ring_push(band, gate->target, wavelet, now);
  gate_note_entries(gate, 1, words_in(wavelet.mark), now);
}

Time inlet_next_time(const Inlet *inlet) {
  Time next = NEVER;
  for (uint32_t colors = inlet->colors; colors; colors &= colors - 1)
    next = earlier(next, gate_ready(inlet->gates[__builtin_ctz(colors)]));
  return next;
}

void inlet_tick(Band *band, Inlet *inlet, Time now) {
  uint32_t ready = 0;
  for (uint32_t colors = inlet->colors; colors; colors &= colors - 1)
    if (gate_ready(inlet->gates[__builtin_ctz(colors)]) <= now) ready |= colors & -colors;
  if (ready) gate_enter(band, inlet_first_of(inlet, ready), now);
}

// Takes the whole data up to where the ring wraps.
static void drain_in_a_row(Band *band, Gate *gate) {
  Ring *ring = gate->ring;
  size_t count = ring->count < ring->capacity - ring->head ? ring->count : ring->capacity - ring->head;
  while (gate->drained.capacity < gate->drained.count + 2 * count)
    gate->drained.items = arena_grow(&band->arena, gate->drained.items, gate->drained.capacity,
                                     &gate->drained.capacity, sizeof(uint16_t));
  memcpy(gate->drained.items + gate->drained.count, ring_bits(ring) + ring->head, count * sizeof(uint32_t));
  for (size_t slot = ring->head; slot < ring->head + count; slot++) ring->stamps[slot] = LONG_AGO;
  gate->drained.count += 2 * count;
  gate->words += 2 * count;
  gate->wavelets += count;
  ring_move_head(ring, (uint32_t)count);
  TELL(band, popped, ring);
}

void gate_drain(Band *band, Gate *gate) {
  Ring *ring = gate->ring;
  while (ring->count > 0) {
    bool is_lost = band_cycle(band, ring_arrival(ring)) < gate->open->opened;
    if (!is_lost && !ring->marked) {
      drain_in_a_row(band, gate);
      continue;
    }
    Wavelet wavelet = ring_pop(band, ring, LONG_AGO);
    *(is_lost ? &gate->lost : &gate->wavelets) += 1;
    uint32_t words = is_lost ? 0 : words_in(wavelet.mark);
    for (uint32_t word = 0; word < words; word++)
      VEC_PUSH(&band->arena, gate->drained, (uint16_t)(wavelet.bits >> 16 * word));
    gate->words += words;
  }
}
