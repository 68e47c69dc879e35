// Writes a snapshot as a stream, so that it never has to be whole in memory.
#include "inspect/findings.h"
#include "machine/fabric/gate.h"
#include "snapshot/records.h"
#include "snapshot/snapshot.h"

enum { FLUSH_BYTES = 64 << 10, WORDS_IN_A_RECORD = 16384 };

typedef struct Writer {
  Codec codec;
  Text pending;
  FILE *out;
  const Ranks *ranks;
  bool shares; // the pending records are for other ranks too, so they wait for `share`
} Writer;

static bool is_of_use(const Writer *writer) {
  return writer->shares || (writer->out && !ferror(writer->out));
}

static void write_bytes(const Writer *writer, const void *bytes, size_t length) {
  if (writer->out && length) fwrite(bytes, 1, length, writer->out);
}

static void flush(Writer *writer) {
  write_bytes(writer, writer->pending.chars, writer->pending.length);
  writer->pending.length = 0;
}

static void put(Writer *writer, RecordKind kind, void *record, RecordCoder *fields) {
  if (!is_of_use(writer)) return;
  CODER_NUMBER(&writer->codec.coder, kind);
  if (fields) code_record(&writer->codec.coder, record, fields);
  if (!writer->shares && writer->pending.length >= FLUSH_BYTES) flush(writer);
}

// Each rank will write every rank's records from here up to `share`.
static void begin_sharing(Writer *writer) {
  flush(writer);
  writer->shares = writer->ranks != NULL;
}

static void share(Writer *writer, Audience audience) {
  Arena scratch = {0};
  Parcel own = {writer->pending.chars, writer->pending.length};
  const Parcel *parcels = ranks_gather(writer->ranks, own, audience, &scratch);
  for (size_t rank = 0; rank < ranks_count(writer->ranks); rank++)
    write_bytes(writer, parcels[rank].bytes, parcels[rank].length);
  arena_free(&scratch);
  writer->pending.length = 0;
  writer->shares = false;
}

static void put_buffer(void *writer, const Buffer *buffer) {
  Buffer copy = *buffer;
  put(writer, RECORD_BUFFER, &copy, code_buffer);
}

static void put_tiles(Writer *writer) {
  VEC_EACH (band, writer->codec.bands)
    for (uint32_t tile = (*band)->first_tile; tile < (*band)->end_tile && is_of_use(writer); tile++)
      if (tile_has_record(*band, tile)) put(writer, RECORD_TILE, &tile, code_tile);
  // An inlet's turn goes with the first of its gates.
  VEC_EACH (band, writer->codec.bands)
    VEC_EACH (inlet, (*band)->inlets) {
      uint32_t number = (*inlet)->gates[__builtin_ctz((*inlet)->colors)]->open->number;
      put(writer, RECORD_TURN, &number, code_turn);
    }
}

static void put_words(Writer *writer, uint32_t port, Mark mark, uint16_t *words, size_t count) {
  put(writer, RECORD_PORT_WORDS, &(SavedWords){port, mark, {words, count, count}}, code_port_words);
}

// A record ends only when it is full or the mark changes, so the bytes do not depend on how the words were
// fed.
static void put_queued(Writer *writer, Script *script, uint32_t port, uint64_t wavelet) {
  uint32_t bits[WORDS_IN_A_RECORD / 2];
  for (const Batch *batch = script_batch(script, port, wavelet); batch;) {
    Mark mark = batch->mark;
    size_t count = 0;
    while (batch && batch->mark == mark && count < COUNT_OF(bits)) {
      count += script_read(script, batch, wavelet + count, COUNT_OF(bits) - count, bits + count);
      batch = script_batch(script, port, wavelet + count);
    }
    put_words(writer, port, mark, (uint16_t *)bits, 2 * count);
    wavelet += count;
  }
}

static void put_waiting(Writer *writer, const Drain *drain, uint32_t port) {
  for (size_t at = drain->taken; at < drain->waiting.count; at += WORDS_IN_A_RECORD) {
    size_t left = drain->waiting.count - at;
    put_words(writer, port, MARK_DATA, drain->waiting.items + at,
              left < WORDS_IN_A_RECORD ? left : WORDS_IN_A_RECORD);
  }
}

static void put_ports(Writer *writer, const HostSide *host, SnapshotScope scope) {
  for (uint32_t number = 0; number < host->ports.count; number++) {
    PortEnd *end = &host->ports.items[number];
    put(writer, RECORD_PORT, end, code_port);
    if (scope != SCOPE_WHOLE || end->port.is_streamed) continue;
    put_queued(writer, host->script, number, end->wavelets);
    put_waiting(writer, &host->harvest->drains.items[number], number);
  }
}

static void put_findings(Writer *writer, const Findings *findings) {
  VEC_EACH (traffic, findings->traffic) put(writer, RECORD_TRAFFIC, traffic, code_traffic);
  VEC_EACH (spill, findings->spills) put(writer, RECORD_SPILL, spill, code_traffic);
  VEC_EACH (event, findings->outcome.events) put(writer, RECORD_EVENT, event, code_event);
  for (uint32_t kernel = 0; findings->instructions && kernel < writer->codec.layout->image->kernels.count;
       kernel++)
    put(writer, RECORD_INSTRUCTIONS, &(SavedInstructions){kernel, findings->instructions[kernel]},
        code_instructions);
}

// A rank needs the buffers of other ranks' tiles too, since a ring may reach into them.
void snapshot_write(Engine *engine, Time now, Stop stop, const HostSide *host, SnapshotScope scope,
                    FILE *out) {
  const EngineSetup *setup = &engine->setup;
  Audience audience = scope == SCOPE_WHOLE ? FOR_FIRST_RANK : FOR_EVERY_RANK;
  Arena arena = {0};
  Writer writer = {.pending = {.arena = &arena}, .out = out, .ranks = setup->ranks};
  writer.codec = (Codec){{.out = &writer.pending}, setup->layout, engine->bands, .now = now};
  SnapshotHeader header = {SNAPSHOT_VERSION, setup->layout->image->build_id,
                           band_cycle(engine->bands.items[0], now), stop, setup->observer->profile};
  put(&writer, RECORD_HEADER, &header, code_header);
  put_ports(&writer, host, scope);

  Findings findings = {.arena = &arena};
  begin_sharing(&writer);
  findings_collect(&findings, engine, now, (BufferVisitor){.buffer = put_buffer, .context = &writer});
  share(&writer, audience);

  if (scope == SCOPE_WHOLE) begin_sharing(&writer);
  put_tiles(&writer);
  if (scope == SCOPE_WHOLE) share(&writer, audience);

  findings_share(&findings, engine, audience);
  put_findings(&writer, &findings);
  put(&writer, RECORD_END, NULL, NULL);
  flush(&writer);
  arena_free(&arena);
}
