// The records of a snapshot. As in an image's tables, one function describes each for writing and reading.
#pragma once

#include "image/coder.h"
#include "machine/fabric/buffer.h"

enum { SNAPSHOT_VERSION = 1 };

// The header is first and the end is last. The others may come in any order.
// Checkpoints store these values, so add only at the end.
typedef enum RecordKind {
  RECORD_HEADER = 1,
  RECORD_TILE,
  RECORD_BUFFER,
  RECORD_TRAFFIC,
  RECORD_EVENT,
  RECORD_INSTRUCTIONS,
  RECORD_SPILL,
  RECORD_PORT,       // numbered in their order
  RECORD_PORT_WORDS, // after its port's, and in their order
  RECORD_TURN,
  RECORD_END,
  RECORD_KIND_COUNT
} RecordKind;

// What a RecordCoder of a snapshot is given as its Coder.
typedef struct Codec {
  Coder coder;
  const Layout *layout;
  Bands bands;
  Time now;           // the snapshot's cycle
  bool ends_in_fault; // when reading
  Pool slots;         // likewise: holds the slots of the buffers
} Codec;

static inline bool codec_reads(const Codec *codec) {
  return !codec->coder.out;
}

// As code_value, but quick to read a number of one byte, as nearly all are.
static inline uint64_t code_at_most(Codec *codec, uint64_t value, uint64_t most) {
  Coder *coder = &codec->coder;
  if (!coder->out && coder->next < coder->end && *coder->next < 0x80 && *coder->next <= most)
    return *coder->next++;
  return code_value(coder, value, most);
}

// Writes `value`, which is what matters of `field`; or reads into `field`.
#define CODEC_AS(codec, field, value, most)                                                                  \
  (codec_reads(codec) ? (void)((field) = code_at_most(codec, 0, most))                                       \
                      : (void)code_at_most(codec, value, most))
#define CODEC_FIELD(codec, field, most) CODEC_AS(codec, field, field, most)

// Says whether an optional part follows.
static inline bool code_presence(Codec *codec, bool present) {
  return code_at_most(codec, present, 1);
}

static inline void codec_require(Codec *codec, bool holds) {
  codec->coder.failed |= !holds;
}

typedef struct SnapshotHeader {
  uint32_t version;
  uint64_t build_id, cycle;
  Stop stop;
  bool has_profile;
} SnapshotHeader;

// What waits at a port: a drain's words, or a feed's wavelets of one kind with two words each.
typedef struct SavedWords {
  uint32_t port;
  Mark mark;
  VEC(uint16_t) words;
} SavedWords;

typedef struct SavedInstructions {
  uint32_t kernel;
  Cycles *cycles; // by program_place
} SavedInstructions;

// Each takes the struct that its name suggests. What is read lies in the coder's arena.
RecordCoder code_header, code_buffer, code_traffic, code_event, code_instructions;
// They take a PortEnd, a SavedWords, and the number of a port whose inlet's turn is read or written.
RecordCoder code_port, code_port_words, code_turn;
// The number with which the record of a tile or of a buffer begins.
RecordCoder code_tile_number;
// Takes a tile's number, and reads from the tile or writes to it. Another process's tile is skipped.
RecordCoder code_tile;
// False if the tile needs no record.
bool tile_has_record(const Band *band, uint32_t tile);

// The two halves of a tile.
void code_core(Codec *codec, Band *band, Core *core);
void code_router(Codec *codec, Band *band, uint32_t tile);
bool router_has_record(const Router *router);
void code_cycles(Codec *codec, Cycles *cycles);
