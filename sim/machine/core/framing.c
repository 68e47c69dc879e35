// Counts a core's wavelets into messages, and checks each header.
#include "machine/core/framing.h"

#include "machine/core/record.h"
#include "machine/fabric/crossbar.h"

// The last tile of the bank that a message reaches on its way from one tile towards another.
static int32_t furthest_tile(const Layout *layout, uint8_t color, const Crossbar *from, uint32_t x,
                             uint32_t y) {
  int32_t tile = image_tile_at(layout->image, from->x, from->y);
  for (int64_t at_x = from->x, at_y = from->y; at_x != x || at_y != y;) {
    if (at_x != x)
      at_x += at_x < x ? 1 : -1;
    else
      at_y += at_y < y ? 1 : -1;
    int32_t next = image_tile_at(layout->image, at_x, at_y);
    if (next == NO_INDEX || !layout_routes_messages(layout, (uint32_t)next, color)) break;
    tile = next;
  }
  return tile;
}

static void check_header(const Step *step, const Crossbar *crossbar, uint8_t color, Wavelet header) {
  const Layout *layout = step->band->layout;
  uint32_t x = bits_get(HEADER_X, header.bits), y = bits_get(HEADER_Y, header.bits);
  int32_t last = furthest_tile(layout, color, crossbar, x, y);
  Event event = {.kind = EVENT_BAD_HEADER, .color = color, .symbol = last, .value = header.bits};
  if (header.mark != MARK_DATA)
    event.index = header.mark == MARK_HALF ? HEADER_IS_HALF : HEADER_IS_CONTROL;
  else if (bits_get(HEADER_LENGTH, header.bits) == 0)
    event.index = HEADER_HAS_NO_LENGTH;
  else if (last != image_tile_at(layout->image, x, y))
    event.index = HEADER_LEAVES_BANK;
  else if (bits_get(HEADER_DOWN, header.bits) != (y < crossbar->y) ||
           bits_get(HEADER_UP, header.bits) != (y > crossbar->y))
    event.index = HEADER_HAS_WRONG_DIRECTION;
  else
    return;
  record_fault(step, event);
}

void framing_follow(Band *band, Core *core, const Op *op, const Ring *ring, uint32_t count) {
  Crossbar *crossbar = band_router(band, core->tile)->stages[ring->name.color]->crossbar;
  Outgoing *outgoing = &crossbar->outgoing;
  while (count > outgoing->left) {
    count -= outgoing->left;
    uint16_t slot = ring_slot(ring, ring->tail + ring->capacity - count--);
    Wavelet header = ring_wavelet(ring, slot);
    *outgoing = (Outgoing){header.bits, op->address, (uint8_t)bits_get(HEADER_LENGTH, header.bits)};
    Step step = {.band = band, .core = core, .op = op, .now = ring->stamps[slot] - ring->latency};
    check_header(&step, crossbar, ring->name.color, header);
  }
  outgoing->left -= count;
}
