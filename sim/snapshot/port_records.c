// The host's ports in a snapshot.
#include "machine/fabric/gate.h"
#include "snapshot/records.h"

static void code_end(Codec *codec, EdgePort *end) {
  CODEC_FIELD(codec, end->tile, codec->layout->tile_count - 1);
  CODEC_FIELD(codec, end->side, PORT_D);
  CODEC_FIELD(codec, end->color, COLOR_COUNT - 1);
  codec_require(codec, layout_neighbour(codec->layout, end->tile, end->side) == NO_TILE);
}

void code_port(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  PortEnd *end = record;
  HostPort *port = &end->port;
  CODEC_FIELD(codec, port->kind, PORT_WIRE);
  if (port_has_exit(port)) code_end(codec, &port->exit);
  if (port_has_entry(port)) code_end(codec, &port->entry);
  if (port->kind == PORT_WIRE) {
    CODEC_FIELD(codec, port->cycles, WIRE_MOST_CYCLES);
    codec_require(codec, port->cycles > 0);
  } else {
    code_flag(coder, &port->is_streamed);
  }
  CODEC_FIELD(codec, end->wavelets, INT64_MAX);
  CODEC_FIELD(codec, end->words, INT64_MAX);
  code_flag(coder, &end->has_more);
}

void code_port_words(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  SavedWords *saved = record;
  CODER_NUMBER(coder, saved->port);
  CODEC_FIELD(codec, saved->mark, MARK_CONTROL);
  code_word_list(coder, &saved->words);
}

void code_turn(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  uint32_t *number = record;
  CODER_NUMBER(coder, *number);
  codec_require(codec, *number < codec->layout->edge->ports.count);
  VEC_EACH (band, codec->bands) {
    Gate *gate = coder->failed ? NULL : band_gate(*band, codec->layout->edge->ports.items[*number]);
    if (gate && gate->inlet) CODEC_FIELD(codec, gate->inlet->first, COLOR_COUNT);
  }
}
