// Reads a snapshot into an engine's bands.
#include "inspect/findings.h"
#include "machine/core/record.h"
#include "snapshot/records.h"
#include "snapshot/snapshot.h"

#include <stdlib.h>

typedef struct Reader {
  Codec codec;
  Arena arena;
  VEC(Buffer) buffers;
} Reader;

static void take_buffer(Reader *reader) {
  Buffer buffer = {0};
  code_record(&reader->codec.coder, &buffer, code_buffer);
  VEC_PUSH(&reader->arena, reader->buffers, buffer);
}

static void take_traffic(Codec *codec) {
  Traffic traffic = {0};
  code_record(&codec->coder, &traffic, code_traffic);
  Band *band = bands_find(codec->bands, traffic.tile);
  if (band && (band->observer->profile || traffic_spills(codec->layout, traffic)))
    VEC_PUSH(&band->arena, band->ledger.traffic, traffic);
}

static void take_event(Codec *codec) {
  SavedEvent saved = {0};
  code_record(&codec->coder, &saved, code_event);
  Band *band = bands_find(codec->bands, saved.event.tile);
  if (!band || codec->coder.failed) return;
  Ledger *ledger = &band->ledger;
  if (saved.event.kind == EVENT_PRINT) saved.event.value = (uint32_t)ledger->values.count;
  VEC_PUSH(&band->arena, ledger->events, saved.event);
  for (size_t i = 0; i < event_value_count(codec->layout, &saved.event); i++)
    VEC_PUSH(&band->arena, ledger->values, saved.values[i]);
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

// False at the end, and after a failure.
static bool take_record(Reader *reader) {
  Codec *codec = &reader->codec;
  Arena scratch = {0};
  codec->coder.arena = &scratch;
  RecordKind kind = (RecordKind)code_at_most(codec, 0, RECORD_END);
  switch (kind) {
  case RECORD_TILE: code_record(&codec->coder, &(uint32_t){0}, code_tile); break;
  case RECORD_BUFFER: take_buffer(reader); break;
  case RECORD_TRAFFIC: take_traffic(codec); break;
  case RECORD_EVENT: take_event(codec); break;
  case RECORD_INSTRUCTIONS: take_instructions(codec); break;
  default: codec_require(codec, kind == RECORD_END && codec->coder.next == codec->coder.end);
  }
  codec->coder.arena = NULL;
  arena_free(&scratch);
  return kind != RECORD_END && !codec->coder.failed;
}

static int by_name(const void *a, const void *b) {
  return compare_numbers(buffer_key(((const Buffer *)a)->name), buffer_key(((const Buffer *)b)->name));
}

// False if two have one name.
static bool sort_buffers(Reader *reader) {
  Buffer *buffers = reader->buffers.items;
  if (!buffers) return true;
  qsort(buffers, reader->buffers.count, sizeof *buffers, by_name);
  for (size_t i = 1; i < reader->buffers.count; i++)
    if (by_name(&buffers[i - 1], &buffers[i]) == 0) return false;
  return true;
}

static const char *take_header(Codec *codec, const EngineSetup *setup, SnapshotHeader *header) {
  codec_require(codec, code_at_most(codec, 0, RECORD_END) == RECORD_HEADER);
  code_record(&codec->coder, header, code_header);
  if (codec->coder.failed || header->version != SNAPSHOT_VERSION)
    return "it is not one that this release wrote";
  if (header->build_id != setup->layout->image->build_id) return "it is of another image";
  return setup->observer->profile && !header->has_profile ? "it holds no profile to go on with" : NULL;
}

Restored snapshot_restore(Engine *engine, Snapshot snapshot) {
  const uint8_t *bytes = snapshot.bytes;
  Reader reader = {
      .codec = {.coder = {.next = bytes, .end = bytes + snapshot.length}, .layout = engine->setup.layout}};
  SnapshotHeader header = {0};
  const char *problem = take_header(&reader.codec, &engine->setup, &header);
  if (problem) return (Restored){.problem = problem};
  engine->methods->load(engine, false);
  reader.codec.bands = engine->bands;
  VEC_EACH (band, engine->bands) (*band)->epoch = header.cycle;
  while (take_record(&reader)) continue;
  Restored restored = {.cycle = header.cycle, .stop = header.stop};
  if (ranks_least(engine->setup.ranks, !reader.codec.coder.failed && sort_buffers(&reader)))
    restored.standing =
        engine->methods->put_buffers(engine, (Buffers){reader.buffers.items, reader.buffers.count});
  else
    restored.problem = "it is cut short or damaged";
  arena_free(&reader.arena);
  return restored;
}
