// The records of a snapshot, but for the insides of cores and routers.
#include "snapshot/records.h"

#include "machine/core/core.h"

void code_header(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  SnapshotHeader *header = record;
  CODER_NUMBER(coder, header->version);
  CODER_NUMBER(coder, header->build_id);
  CODEC_FIELD(codec, header->cycle, INT64_MAX);
  CODEC_FIELD(codec, header->stop, STOP_FAULT);
  code_flag(coder, &header->has_profile);
}

bool tile_has_record(const Band *band, uint32_t tile) {
  return band_core(band, tile) || router_has_record(band_router(band, tile));
}

void code_tile_number(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  CODEC_FIELD(codec, *(uint32_t *)record, codec->layout->tile_count - 1);
}

void code_tile(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  uint32_t *tile = record;
  code_tile_number(coder, tile);
  Band *band = bands_find(codec->bands, *tile);
  if (!band) return;
  if (band_core(band, *tile)) code_core(codec, band, band_core(band, *tile));
  code_router(codec, band, *tile);
}

// Whether a wavelet could ever be in a buffer of that name.
static bool buffer_exists(const Layout *layout, BufferName name) {
  const Program *program = layout_program(layout, name.tile);
  if (name.port == PORT_NONE) return program && program->inputs >> name.color & 1;
  if (name.port == PORT_C) return program != NULL;
  if (name.port < PORT_C && layout_neighbour(layout, name.tile, name.port) != NO_TILE) return true;
  const OpenPort *open = buffer_port(layout, name);
  return open && (name.port < PORT_C || open->port.kind == PORT_WIRE);
}

void code_buffer(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  Buffer *buffer = record;
  uint32_t tile = buffer->name.tile, port = buffer->name.port, color = buffer->name.color;
  code_tile_number(coder, &tile);
  CODEC_FIELD(codec, port, BUFFER_WIRE + PORT_D);
  CODEC_FIELD(codec, color, COLOR_COUNT - 1);
  buffer->name = (BufferName){tile, port, color};
  codec_require(codec, buffer_exists(codec->layout, buffer->name));
  if (coder->failed) return;
  BufferShape shape = buffer_shape(codec->layout, buffer->name);
  buffer->depth = shape.depth;
  if (codec_reads(codec)) buffer->slots = pool_alloc(&codec->slots, shape.depth * sizeof(BufferSlot));
  CODEC_FIELD(codec, buffer->count, shape.depth);
  bool has_flips = port == PORT_C && !layout_routes_messages(codec->layout, tile, color);
  for (int i = 0; i < shape.depth; i++) {
    CODEC_FIELD(codec, buffer->slots[i].wait, i < buffer->count ? shape.latency : shape.credit);
    if (i >= buffer->count) continue;
    CODEC_FIELD(codec, buffer->slots[i].mark, has_flips ? MARK_FLIP : MARK_CONTROL);
    CODER_NUMBER(coder, buffer->slots[i].bits);
  }
}

void code_traffic(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  Traffic *traffic = record;
  CODEC_FIELD(codec, traffic->tile, codec->layout->tile_count - 1);
  CODEC_FIELD(codec, traffic->port, PORT_C);
  CODEC_FIELD(codec, traffic->color, COLOR_COUNT - 1);
  CODER_NUMBER(coder, traffic->wavelets);
}

static bool is_none_or_below(int32_t index, size_t count) {
  return index == NO_INDEX || (size_t)index < count;
}

static bool finding_fits(const Kernel *kernel, const Event *event) {
  if (event->kind == EVENT_RACE) return is_none_or_below(event->symbol, kernel->symbols.count);
  if (event->kind == EVENT_UNSET &&
      (!is_none_or_below(event->index, kernel->probes.count) || event->value > kernel->cues.count))
    return false;
  return (event->kind == EVENT_NOT_FINITE && event->symbol == NO_INDEX) ||
         (size_t)event->symbol < kernel->cues.count;
}

// Whether the symbol, the probe or the cue that it names is one of its tile's.
static bool event_fits(const Layout *layout, const Event *event) {
  const Program *program = layout_program(layout, event->tile);
  if (!program) return false;
  if (event_is_finding(event)) return finding_fits(program->kernel, event);
  const Kernel *owner;
  if (event_names_probe(event)) return kernel_probe(program->kernel, (size_t)event->index, &owner);
  if (event->kind == EVENT_BAD_HEADER)
    return (uint32_t)event->index <= HEADER_HAS_WRONG_DIRECTION &&
           (uint32_t)event->symbol < layout->tile_count;
  if (event->kind < EVENT_OUT_OF_BOUNDS) return false;
  return event->kind != EVENT_OUT_OF_BOUNDS || (size_t)event->symbol < program->kernel->symbols.count;
}

void code_event(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  Event *event = record;
  CODER_NUMBER(coder, event->cycle);
  CODEC_FIELD(codec, event->tile, codec->layout->tile_count - 1);
  CODEC_FIELD(codec, event->kind, EVENT_KIND_COUNT - 1);
  CODER_NUMBER(coder, event->instruction);
  CODER_NUMBER(coder, event->address);
  CODER_NUMBER(coder, event->color);
  CODER_NUMBER(coder, event->symbol);
  CODER_NUMBER(coder, event->index);
  CODER_NUMBER(coder, event->value);
  codec_require(codec, event_fits(codec->layout, event));
}

void code_cycles(Codec *codec, Cycles *cycles) {
  CODER_NUMBER(&codec->coder, cycles->issuing);
  CODER_NUMBER(&codec->coder, cycles->receiving);
  CODER_NUMBER(&codec->coder, cycles->sending);
}

void code_instructions(Coder *coder, void *record) {
  Codec *codec = (Codec *)coder;
  SavedInstructions *saved = record;
  CODER_NUMBER(coder, saved->kernel);
  codec_require(codec, saved->kernel < codec->layout->image->kernels.count);
  size_t places = coder->failed ? 0 : program_places(&codec->layout->programs[saved->kernel]);
  if (codec_reads(codec)) saved->cycles = ARENA_ARRAY(coder->arena, Cycles, places);
  for (size_t place = 0; place < places; place++) code_cycles(codec, &saved->cycles[place]);
  for (Stall stall = 0; stall < STALL_KINDS; stall++)
    for (size_t place = 0; place < places; place++) CODER_NUMBER(coder, saved->cycles[place].stalls[stall]);
}
