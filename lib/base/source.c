// Turns a file's bytes into clean UTF-8 lines, and maps offsets to lines and columns.
#include "base/source.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { INVALID = -1, BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd };

typedef enum Encoding { UTF8, UTF16_LITTLE, UTF16_BIG } Encoding;

typedef struct Decoder {
  const uint8_t *next, *end;
  Encoding encoding;
} Decoder;

// Without a byte-order mark, UTF-16 shows in the zero halves of its first two characters.
static Encoding encoding_of(const uint8_t *bytes, size_t length) {
  if (length >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe) return UTF16_LITTLE;
  if (length >= 2 && bytes[0] == 0xfe && bytes[1] == 0xff) return UTF16_BIG;
  if (length < 4 || length % 2) return UTF8;
  if (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) return UTF16_LITTLE;
  if (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]) return UTF16_BIG;
  return UTF8;
}

static int32_t next_utf16_unit(Decoder *decoder) {
  if (decoder->end - decoder->next < 2) {
    decoder->next = decoder->end;
    return INVALID;
  }
  int32_t first = *decoder->next++, second = *decoder->next++;
  return decoder->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static int32_t next_utf16(Decoder *decoder) {
  int32_t high = next_utf16_unit(decoder);
  if (high < 0xd800 || high > 0xdfff) return high;
  int32_t low = high < 0xdc00 ? next_utf16_unit(decoder) : INVALID;
  return low < 0xdc00 || low > 0xdfff ? INVALID : 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static int32_t next_character(Decoder *decoder) {
  if (decoder->encoding != UTF8) return next_utf16(decoder);
  if (*decoder->next < 0x80) return *decoder->next++;
  int32_t code = INVALID;
  utf8proc_ssize_t length = utf8proc_iterate(decoder->next, decoder->end - decoder->next, &code);
  decoder->next += length > 0 ? length : 1;
  return length > 0 ? code : INVALID;
}

static int32_t plain_form(int32_t code) {
  if (code == '\r') return '\n';
  if (code == 0x00a0 || code == 0x2007 || code == 0x202f) return ' ';
  return code <= 0 ? REPLACEMENT : code;
}

// Fills in the text, with a replacement for each bad character. Returns the first one's byte, or NULL.
static const uint8_t *convert(Arena *arena, Decoder decoder, Source *source, uint32_t *bad_offset) {
  // No byte gives more than three; pages that are never written cost nothing.
  uint8_t *text = arena_alloc(arena, 3 * (size_t)(decoder.end - decoder.next) + 2);
  const uint8_t *bad = NULL;
  size_t length = 0;
  for (int32_t previous = 0; decoder.next < decoder.end;) {
    const uint8_t *start = decoder.next;
    int32_t code = next_character(&decoder);
    if (code <= 0 && !bad) {
      bad = start;
      *bad_offset = (uint32_t)length;
    }
    // Files joined with `cat` have a mark at the start of each.
    bool dropped = (code == '\n' && previous == '\r') ||
                   (code == BYTE_ORDER_MARK && (length == 0 || text[length - 1] == '\n'));
    if (!dropped) length += (size_t)utf8proc_encode_char(plain_form(code), text + length);
    previous = code;
  }
  if (length && text[length - 1] != '\n') text[length++] = '\n';
  source->text = (const char *)text;
  source->length = length;
  return bad;
}

static void index_lines(Arena *arena, Source *source) {
  VEC_PUSH(arena, source->line_starts, 0);
  for (size_t i = 1; i < source->length; i++)
    if (source->text[i - 1] == '\n') VEC_PUSH(arena, source->line_starts, (uint32_t)i);
}

static Source *decode(Arena *arena, Diagnostics *diagnostics, const char *path, const void *bytes,
                      size_t length, size_t limit) {
  Source *source = ARENA_NEW(arena, Source);
  source->path = arena_strdup(arena, path);
  source->text = "";
  if (length > limit) {
    index_lines(arena, source);
    diag_error(diagnostics, (Location){.source = source}, "file too large: the limit is %zu MiB (%zu bytes)",
               limit >> 20, limit);
    return NULL;
  }
  const uint8_t *start = length ? bytes : "";
  Decoder decoder = {start, start + length, encoding_of(start, length)};
  Location at = {.source = source};
  const uint8_t *bad = convert(arena, decoder, source, &at.offset);
  index_lines(arena, source);
  if (!bad) return source;
  if (decoder.encoding != UTF8)
    diag_error(diagnostics, at,
               "invalid UTF-8: this looks like UTF-16 or UTF-32, but is not valid UTF-16; %s",
               "save the file as UTF-8");
  else
    diag_error(diagnostics, at, "invalid UTF-8: byte 0x%02x is not text; save the file as UTF-8", *bad);
  return NULL;
}

Source *source_from_bytes(Arena *arena, Diagnostics *diagnostics, const char *path, const void *bytes,
                          size_t length) {
  return decode(arena, diagnostics, path, bytes, length, SOURCE_MAX_BYTES);
}

Source *source_from_large_bytes(Arena *arena, Diagnostics *diagnostics, const char *path, const void *bytes,
                                size_t length) {
  // Decoding at most triples the length, so offsets still fit 32 bits.
  return decode(arena, diagnostics, path, bytes, length, 1U << 30);
}

static const char *find_on_disk(void *context, Arena *arena, const char *folder, const char *name) {
  (void)context;
  return file_find(arena, folder, name);
}

static const void *read_from_disk(void *context, Arena *arena, const char *path, size_t limit,
                                  size_t *length) {
  (void)context;
  return file_read_start(arena, path, limit, length);
}

static const char *identify_on_disk(void *context, Arena *arena, const char *path) {
  (void)context;
  char *real = realpath(*path ? path : ".", NULL);
  const char *identity = arena_strdup(arena, real ? real : path);
  free(real);
  return identity;
}

const SourceProvider DISK_SOURCES = {
    .find = find_on_disk, .read = read_from_disk, .identify = identify_on_disk};

const char *source_find(Arena *arena, const SourceProvider *provider, const char *folder, const char *name) {
  if (!provider) provider = &DISK_SOURCES;
  return provider->find(provider->context, arena, folder, name);
}

const char *source_identity(Arena *arena, const SourceProvider *provider, const char *path) {
  if (!provider) provider = &DISK_SOURCES;
  return provider->identify(provider->context, arena, path);
}

Source *source_read(Arena *arena, Diagnostics *diagnostics, const char *path, Location from) {
  return source_load(arena, diagnostics, &DISK_SOURCES, path, from);
}

Source *source_load(Arena *arena, Diagnostics *diagnostics, const SourceProvider *provider, const char *path,
                    Location from) {
  if (!provider) provider = &DISK_SOURCES;
  Arena scratch = {0};
  size_t length = 0;
  Source *source = NULL;
  const void *bytes =
      provider->read(provider->context, &scratch, path, (size_t)SOURCE_MAX_BYTES + 1, &length);
  if (bytes)
    source = source_from_bytes(arena, diagnostics, path, bytes, length);
  else if (from.source)
    diag_error(diagnostics, from, "cannot %s %s: %s", errno == ENOENT ? "find" : "read", path,
               strerror(errno));
  else
    file_report_unread(diagnostics, path);
  arena_free(&scratch);
  return source;
}

int location_line(Location at) {
  if (!at.source) return 0;
  size_t low = 0, high = at.source->line_starts.count;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (at.source->line_starts.items[middle] <= at.offset)
      low = middle;
    else
      high = middle;
  }
  return (int)low + 1;
}

static bool starts_character(char byte) {
  return ((unsigned char)byte & 0xc0) != 0x80;
}

int location_column(Location at) {
  if (!at.source) return 0;
  const char *text = at.source->text;
  int column = 1;
  for (size_t i = at.source->line_starts.items[location_line(at) - 1];
       i < at.offset && text[i] && text[i] != '\n'; i++)
    column += starts_character(text[i]);
  return column;
}

Location location_end(Location at) {
  return (Location){at.source, at.offset + at.length, 0};
}

Location location_join(Location first, Location last) {
  return (Location){first.source, first.offset, last.offset + last.length - first.offset};
}

static bool has_line(const Source *source, int line) {
  return source && line >= 1 && (size_t)line <= source->line_starts.count;
}

Location source_location(const Source *source, int line, int column) {
  if (!source) return (Location){0};
  if (!has_line(source, line)) return (Location){source, line < 1 ? 0 : (uint32_t)source->length, 0};
  uint32_t offset = source->line_starts.items[line - 1];
  for (; column > 1 && source->text[offset] && source->text[offset] != '\n'; column--) {
    offset++;
    while (!starts_character(source->text[offset])) offset++;
  }
  return (Location){source, offset, 0};
}
