// What the log says of a run: its faults, warnings, stuck PEs and orphans. docs/messages/run.md lists them.
#pragma once

#include "report/ending.h"
#include "report/json.h"

// In the order of the log.
typedef enum MessageKind {
  MESSAGE_FAULT,
  MESSAGE_WARNING,
  MESSAGE_RUNNING,
  MESSAGE_DEADLOCK,
  MESSAGE_STUCK,
  MESSAGE_ORPHAN,
  MESSAGE_KIND_COUNT
} MessageKind;

// A further line of a message.
typedef struct Remark {
  const char *text;
  uint32_t tile;
  Place at;
} Remark;

// One entry, for all the tiles that have its story. The details are those of the first.
typedef struct Message {
  MessageKind kind;
  uint64_t rank; // the lowest of a kind comes first
  uint32_t tile, tile_count;
  VEC(TileRun) tiles;
  bool varies; // the tiles differ in their numbers
  Place at;
  const char *text, *hint;
  VEC(Remark) remarks;
  Text fields; // what its JSON has besides, as `,"key":value`
} Message;

typedef struct Report {
  Ending ending;
  VEC(Message *) messages;
  bool clean;        // there is no orphan
  bool fails_strict; // the run broke one of the rules of `strict`
} Report;

Report report_new(Arena *arena, const Image *image, const Outcome *outcome);
// `IDLE`, `CYCLE LIMIT`, `INTERRUPT` or `FAULT`
const char *stop_name(Stop stop);
// Prints the stop line and the messages. With `diagnostics=json`, the messages go to its stream instead.
void report_print(const Report *report, const Diagnostics *diagnostics, FILE *out, bool color);
// The core file's attachment `outcome`.
const char *report_json(const Report *report);
// Appends its key `routes`.
void report_add_routes(Text *json, const Outcome *outcome);
