// The streaming JSON writer. A trace has millions of numbers, so nothing here goes through printf.
#include "base/json_writer.h"

#include "base/text.h"

#include <jansson.h>
#include <string.h>

static void flush(JsonWriter *json) {
  if (json->out) fwrite_unlocked(json->held, 1, json->held_count, json->out);
  json->held_count = 0;
}

static inline void put_char(JsonWriter *json, char c) {
  if (json->held_count == sizeof json->held) flush(json);
  json->held[json->held_count++] = c;
  json->bytes++;
}

// For a few bytes, such as a number.
static void put_bytes(JsonWriter *json, const char *bytes, size_t length) {
  if (length > sizeof json->held - json->held_count) flush(json);
  memcpy(json->held + json->held_count, bytes, length);
  json->held_count += length;
  json->bytes += length;
}

static bool needs_escape(char c) {
  return (unsigned char)c < ' ' || c == '"' || c == '\\';
}

static void put_escape(JsonWriter *json, unsigned char c) {
  static const char named[] = "\"\\\b\f\n\r\t", names[] = "\"\\bfnrt", digits[] = "0123456789ABCDEF";
  const char *found = strchr(named, c);
  if (found)
    put_bytes(json, (char[]){'\\', names[found - named]}, 2);
  else
    put_bytes(json, (char[]){'\\', 'u', '0', '0', digits[c / 16], digits[c % 16]}, 6);
}

static void put_escaped(JsonWriter *json, const char *text) {
  Arena arena = {0};
  for (text = string_repaired(&arena, text); *text; text++) {
    if (needs_escape(*text))
      put_escape(json, (unsigned char)*text);
    else
      put_char(json, *text);
  }
  arena_free(&arena);
}

// Keys and most values are short and plain ASCII, and need neither repair nor escapes.
static void put_quoted(JsonWriter *json, const char *text) {
  put_char(json, '"');
  char *to = json->held + json->held_count;
  size_t room = sizeof json->held - json->held_count, length = 0;
  for (; length < room && (signed char)text[length] >= ' ' && !needs_escape(text[length]); length++)
    to[length] = text[length];
  json->held_count += length;
  json->bytes += length;
  if (text[length]) put_escaped(json, text + length);
  put_char(json, '"');
}

static void put_line_break(JsonWriter *json) {
  put_char(json, '\n');
  for (int i = 0; i < json->depth * json->indent; i++) put_char(json, ' ');
  json->breaks_line = false;
}

static inline void begin_value(JsonWriter *json, const char *key) {
  if (json->needs_comma) put_char(json, ',');
  if (json->breaks_line || (json->indent && json->depth)) put_line_break(json);
  json->needs_comma = true;
  if (!key) return;
  put_quoted(json, key);
  put_char(json, ':');
  if (json->indent) put_char(json, ' ');
}

static void begin_bracket(JsonWriter *json, const char *key, char bracket) {
  begin_value(json, key);
  put_char(json, bracket);
  json->depth++;
  json->needs_comma = false;
}

static void end_bracket(JsonWriter *json, char bracket) {
  json->depth--;
  if (json->breaks_line || (json->indent && json->needs_comma)) put_line_break(json);
  put_char(json, bracket);
  json->needs_comma = json->depth > 0;
  if (json->depth) return;
  put_char(json, '\n');
  flush(json);
}

void json_begin_object(JsonWriter *json, const char *key) {
  begin_bracket(json, key, '{');
}

void json_end_object(JsonWriter *json) {
  end_bracket(json, '}');
}

void json_begin_array(JsonWriter *json, const char *key) {
  begin_bracket(json, key, '[');
}

void json_end_array(JsonWriter *json) {
  end_bracket(json, ']');
}

void json_put_string(JsonWriter *json, const char *key, const char *text) {
  begin_value(json, key);
  if (text)
    put_quoted(json, text);
  else
    put_bytes(json, "null", strlen("null"));
}

static void put_digits(JsonWriter *json, uint64_t number) {
  char digits[DECIMAL_BYTES], *end = digits + sizeof digits, *first = decimal_before(end, number);
  put_bytes(json, first, (size_t)(end - first));
}

void json_put_integer(JsonWriter *json, const char *key, int64_t number) {
  begin_value(json, key);
  if (number < 0) put_char(json, '-');
  put_digits(json, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void json_put_unsigned(JsonWriter *json, const char *key, uint64_t number) {
  begin_value(json, key);
  put_digits(json, number);
}

void json_put_real(JsonWriter *json, const char *key, double number) {
  begin_value(json, key);
  char digits[32];
  json_t *real = json_real(number);
  put_bytes(json, digits, json_dumpb(real, digits, sizeof digits, JSON_ENCODE_ANY));
  json_decref(real);
}

void json_put_bool(JsonWriter *json, const char *key, bool value) {
  begin_value(json, key);
  const char *word = value ? "true" : "false";
  put_bytes(json, word, strlen(word));
}

void json_break_line(JsonWriter *json) {
  json->breaks_line = true;
  flush(json);
}
