// A crossbar's moves.
#include "machine/fabric/crossbar.h"

Crossbar *crossbar_new(Band *band, uint32_t tile, uint8_t color) {
  const Layout *layout = band->layout;
  Crossbar *crossbar = band_allocate(band, PART_CROSSBAR, tile, sizeof *crossbar);
  *crossbar = (Crossbar){
      .exits = 1U << PORT_C, .x = image_tile_x(layout->image, tile), .y = image_tile_y(layout->image, tile)};
  for (Port link = PORT_L; link < PORT_C; link++) {
    uint32_t neighbour = layout_neighbour(layout, tile, link);
    if (neighbour != NO_TILE && layout_routes_messages(layout, neighbour, color))
      crossbar->exits |= 1U << link;
  }
  return crossbar;
}

void crossbar_move(Band *band, Stage *stage, Port input, Port output, Time now) {
  Crossbar *crossbar = stage->crossbar;
  Wavelet wavelet = ring_first(stage->inputs[input]);
  stage_put(band, stage, output, wavelet, now);
  router_pop(band, stage->inputs[input], now);
  if (crossbar->passages[input].left)
    crossbar_note_payload(crossbar, input, 1);
  else
    crossbar_note_header(crossbar, input, output, wavelet.bits);
}

Pairing crossbar_pair(Band *band, Stage *stage, Time now) {
  uint8_t asking[PORT_NONE] = {0};
  for (Port input = PORT_L; input < PORT_NONE; input++) {
    Port output = crossbar_output(stage, input);
    if (output != PORT_NONE && crossbar_ready(band, stage, input, output) <= now)
      asking[output] |= 1U << input;
  }
  Pairing pairing;
  for (Port output = PORT_L; output < PORT_NONE; output++)
    pairing.inputs[output] =
        asking[output] ? crossbar_winner(stage->crossbar, output, asking[output]) : PORT_NONE;
  return pairing;
}

Time crossbar_next_time(Band *band, Stage *stage) {
  Time next = NEVER;
  for (Port input = PORT_L; input < PORT_NONE; input++) {
    Port output = crossbar_output(stage, input);
    if (output != PORT_NONE) next = earlier(next, crossbar_ready(band, stage, input, output));
  }
  return next;
}
