// Writes JSON straight to a stream, for outputs too large to build in memory first. Use jansson for the rest.
//
// The writer adds the commas, quotes and escapes. Each call that starts a value takes its key, which is NULL
// in an array and at the top:
//
//   JsonWriter json = {.out = stream};
//   json_begin_object(&json, NULL);
//   json_put_string(&json, "name", "k");
//   json_begin_array(&json, "sizes");
//   json_put_integer(&json, NULL, 4);
//   json_break_line(&json);
//   json_put_integer(&json, NULL, 8);       {"name":"k","sizes":[4,
//   json_end_array(&json);                  8]}
//   json_end_object(&json);
//
// A line end follows the outermost object or array, so a writer can go on to write one more on each line. A
// failed write shows in the stream's error flag. Only one thread may use the stream meanwhile. It has
// all that was written so far after the outermost bracket closes, and after json_break_line.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct JsonWriter {
  FILE *out;      // NULL only counts the bytes
  int indent;     // 0 writes no spaces; otherwise each value has its own line, this much deeper at each level
  uint64_t bytes; // written so far

  // The writer's own.
  int depth;
  bool needs_comma, breaks_line;
  size_t held_count;
  char held[1024];
} JsonWriter;

void json_begin_object(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_begin_array(JsonWriter *json, const char *key);
void json_end_array(JsonWriter *json);

// NULL gives `null`. A byte that is not UTF-8 becomes U+FFFD.
void json_put_string(JsonWriter *json, const char *key, const char *text);
void json_put_integer(JsonWriter *json, const char *key, int64_t number);
void json_put_unsigned(JsonWriter *json, const char *key, uint64_t number);
// It must be finite.
void json_put_real(JsonWriter *json, const char *key, double number);
void json_put_bool(JsonWriter *json, const char *key, bool value);

// Starts a new line before the next value, after its comma, or else before the next closing bracket.
void json_break_line(JsonWriter *json);
