// How editors talk to their helpers, in both the Language Server Protocol and the Debug Adapter Protocol. A
// *frame* is some header lines, an empty line, and one JSON object:
//
//   Content-Length: 17\r\n
//   \r\n
//   {"method":"exit"}
#pragma once

#include "base/arena.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

enum { FRAME_MAX_BYTES = 64 << 20, FRAME_MAX_HEADER = 1024 };

typedef enum FrameStatus {
  FRAME_READ,
  FRAME_BAD_BODY,   // it is not a JSON object, but the next frame can be read
  FRAME_BAD_STREAM, // nobody can tell where the next one starts
  FRAME_END,        // the input ended between two frames
} FrameStatus;

typedef struct Frame {
  FrameStatus status;
  json_t *body;        // of one that was read; the caller frees it
  const char *problem; // of a bad one
  bool is_json;        // a bad body is JSON, though no object
} Frame;

// Waits for the next frame. Its strings may hold NULs, and have U+FFFD for what was no Unicode.
Frame frame_read(Arena *arena, FILE *in);
// Whether more input has come. The stream must be unbuffered.
bool frame_is_waiting(FILE *in);
// Frees the body. False if the other side has gone.
bool frame_write(FILE *out, json_t *body);
