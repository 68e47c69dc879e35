// Reads a snapshot: first its ports, since they decide which buffers there are, and then the rest into an
// engine's bands.
#include "inspect/findings.h"
#include "machine/core/record.h"
#include "machine/fabric/gate.h"
#include "snapshot/records.h"
#include "snapshot/snapshot.h"

typedef struct Reader {
  Codec codec;
  Arena arena;
  // A wafer may have ten million buffers, so a first pass counts each tile's, and they are read into place.
  Buffer *buffers;
  size_t *starts, *ends; // by tile: its first buffer, and the end of those read so far
  uint32_t ports;        // read so far
  // Only while it reads for the host:
  Script *script;
  Harvest *harvest;
} Reader;

// Keeps its tile's buffers in order. No two may have one name.
static void take_buffer(Reader *reader) {
  Codec *codec = &reader->codec;
  Buffer buffer = {0};
  code_record(&codec->coder, &buffer, code_buffer);
  if (codec->coder.failed) return;
  uint32_t key = buffer_key(buffer.name);
  Buffer *first = reader->buffers + reader->starts[buffer.name.tile],
         *place = reader->buffers + reader->ends[buffer.name.tile]++;
  for (; place > first && buffer_key(place[-1].name) > key; place--) *place = place[-1];
  codec_require(codec, place == first || buffer_key(place[-1].name) != key);
  *place = buffer;
}

static void take_traffic(Codec *codec, bool is_spill) {
  Traffic traffic = {0};
  code_record(&codec->coder, &traffic, code_traffic);
  codec_require(codec, !is_spill || traffic.port < PORT_C);
  Band *band = bands_find(codec->bands, traffic.tile);
  if (band && is_spill) VEC_PUSH(&band->arena, band->ledger.spills, traffic);
  if (band && !is_spill && band->observer->profile) VEC_PUSH(&band->arena, band->ledger.traffic, traffic);
}

static void take_event(Codec *codec) {
  Event event = {0};
  code_record(&codec->coder, &event, code_event);
  Band *band = bands_find(codec->bands, event.tile);
  if (band) VEC_PUSH(&band->arena, band->ledger.events, event);
}

static void take_port_counts(Reader *reader) {
  PortEnd end = {0};
  code_record(&reader->codec.coder, &end, code_port);
  const OpenPort *open = reader->codec.layout->edge->ports.items[reader->ports++];
  VEC_EACH (band, reader->codec.bands) {
    Gate *gate = band_gate(*band, open);
    if (!gate) continue;
    gate->wavelets = end.wavelets;
    gate->words = end.words;
  }
}

// They are sums over all tiles, so only one band takes them.
static void take_instructions(Codec *codec) {
  SavedInstructions saved = {0};
  code_record(&codec->coder, &saved, code_instructions);
  Band *band = bands_find(codec->bands, 0);
  if (!band || !band->observer->profile || codec->coder.failed) return;
  for (size_t place = 0; place < program_places(&codec->layout->programs[saved.kernel]); place++)
    band->ledger.instructions[saved.kernel][place] = saved.cycles[place];
}

static void no_fields(Coder *coder, void *record) {
  (void)coder, (void)record;
}

static void count_buffer(Reader *reader, RecordKind kind) {
  uint32_t tile = 0;
  code_record(&reader->codec.coder, &tile, kind == RECORD_BUFFER ? code_tile_number : no_fields);
  reader->starts[tile + 1] += kind == RECORD_BUFFER;
}

static void take_for_machine(Reader *reader, RecordKind kind) {
  Codec *codec = &reader->codec;
  switch (kind) {
  case RECORD_TILE: code_record(&codec->coder, &(uint32_t){0}, code_tile); break;
  case RECORD_BUFFER: take_buffer(reader); break;
  case RECORD_TRAFFIC:
  case RECORD_SPILL: take_traffic(codec, kind == RECORD_SPILL); break;
  case RECORD_EVENT: take_event(codec); break;
  case RECORD_INSTRUCTIONS: take_instructions(codec); break;
  case RECORD_PORT: take_port_counts(reader); break;
  case RECORD_TURN: code_record(&codec->coder, &(uint32_t){0}, code_turn); break;
  default: code_record(&codec->coder, NULL, no_fields);
  }
}

// ---- For the host

static void take_port(Reader *reader) {
  Codec *codec = &reader->codec;
  PortEnd end = {0};
  code_record(&codec->coder, &end, code_port);
  codec_require(codec, !edge_conflict(codec->layout->edge, &end.port));
  if (codec->coder.failed) return;
  script_open_port(reader->script, end.port, 0, end.wavelets);
  reader->script->feeds.items[reader->ports++].had_more = end.has_more;
  harvest_open_port(reader->harvest, end);
}

static void take_port_words(Reader *reader) {
  Codec *codec = &reader->codec;
  SavedWords saved = {0};
  code_record(&codec->coder, &saved, code_port_words);
  codec_require(codec, saved.port < reader->ports);
  if (codec->coder.failed) return;
  if (reader->harvest->ports.items[saved.port].port.kind == PORT_FEED)
    script_feed(reader->script, saved.port, saved.mark, saved.words.items, saved.words.count / 2, 0);
  else
    harvest_add_words(reader->harvest, saved.port, saved.words.items, saved.words.count);
}

static void take_for_host(Reader *reader, RecordKind kind) {
  if (kind == RECORD_PORT)
    take_port(reader);
  else if (kind == RECORD_PORT_WORDS)
    take_port_words(reader);
  else
    code_record(&reader->codec.coder, NULL, no_fields);
}

// ---- The whole

static const char DAMAGED[] = "it is cut short or damaged";

// False after a failure.
static bool take_records(Reader *reader, void (*take)(Reader *reader, RecordKind kind)) {
  Codec *codec = &reader->codec;
  while (!codec->coder.failed) {
    RecordKind kind = (RecordKind)code_at_most(codec, 0, RECORD_KIND_COUNT - 1);
    if (kind == RECORD_END) return codec->coder.next == codec->coder.end;
    if (kind <= RECORD_HEADER) return false;
    Arena scratch = {0};
    codec->coder.arena = &scratch;
    take(reader, kind);
    codec->coder.arena = NULL;
    arena_free(&scratch);
  }
  return false;
}

static bool take_machine(Reader *reader) {
  uint32_t tiles = reader->codec.layout->tile_count;
  reader->starts = ARENA_ARRAY(&reader->arena, size_t, tiles + 1);
  reader->ends = ARENA_ARRAY(&reader->arena, size_t, tiles);
  Coder at_first_record = reader->codec.coder;
  if (!take_records(reader, count_buffer)) return false;
  for (uint32_t tile = 0; tile < tiles; tile++)
    reader->starts[tile + 1] += reader->ends[tile] = reader->starts[tile];
  reader->codec.slots = (Pool){.arena = &reader->arena};
  reader->buffers = pool_alloc(&reader->codec.slots, reader->starts[tiles] * sizeof(Buffer));
  reader->codec.coder = at_first_record;
  return take_records(reader, take_for_machine);
}

static void read_header(Codec *codec, Snapshot snapshot, SnapshotHeader *header) {
  const uint8_t *bytes = snapshot.bytes;
  codec->coder = (Coder){.next = bytes, .end = bytes + snapshot.length};
  codec_require(codec, code_at_most(codec, 0, RECORD_KIND_COUNT - 1) == RECORD_HEADER);
  code_record(&codec->coder, header, code_header);
  codec->ends_in_fault = header->stop == STOP_FAULT;
}

// Returns NULL, or why the snapshot is of no use.
static const char *start_reading(Reader *reader, const Layout *layout, Snapshot snapshot,
                                 SnapshotHeader *header) {
  Codec *codec = &reader->codec;
  codec->layout = layout;
  read_header(codec, snapshot, header);
  if (codec->coder.failed || header->version != SNAPSHOT_VERSION)
    return "it is not one that this release wrote";
  return header->build_id == layout->image->build_id ? NULL : "it is of another image";
}

const char *snapshot_read_host(const Layout *layout, Snapshot snapshot, Script *script, Harvest *harvest) {
  Reader reader = {.script = script, .harvest = harvest};
  const char *problem = start_reading(&reader, layout, snapshot, &(SnapshotHeader){0});
  return problem || take_records(&reader, take_for_host) ? problem : DAMAGED;
}

Restored snapshot_restore(Engine *engine, Snapshot snapshot) {
  Reader reader = {0};
  SnapshotHeader header = {0};
  const char *problem = start_reading(&reader, engine->setup.layout, snapshot, &header);
  if (problem) return (Restored){.problem = problem};
  engine->methods->load(engine, false);
  reader.codec.bands = engine->bands;
  VEC_EACH (band, engine->bands) (*band)->epoch = header.cycle;
  Restored restored = {.cycle = header.cycle, .stop = header.stop};
  if (ranks_least(engine->setup.ranks, take_machine(&reader)))
    restored.standing = engine->methods->put_buffers(
        engine, (Buffers){reader.buffers, reader.starts[engine->setup.layout->tile_count], reader.starts});
  else
    restored.problem = DAMAGED;
  arena_free(&reader.arena);
  return restored;
}

bool snapshot_has_profile(Snapshot snapshot) {
  SnapshotHeader header = {0};
  read_header(&(Codec){0}, snapshot, &header);
  return header.has_profile;
}
