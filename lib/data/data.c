// Chooses the reader or the writer of a data file.
#include "data/data.h"

#include "data/npy.h"
#include "data/table_text.h"

#include <string.h>
#include <strings.h>

DataFormat data_format_of(const char *path) {
  const char *ending = strrchr(path, '.');
  if (!ending) return DATA_RAW;
  if (strcasecmp(ending, ".npy") == 0) return DATA_NPY;
  if (strcasecmp(ending, ".txt") == 0) return DATA_TEXT;
  return strcasecmp(ending, ".csv") == 0 ? DATA_CSV : DATA_RAW;
}

static bool is_printable(const uint8_t *bytes, size_t length) {
  enum { SAMPLE_BYTES = 256 };
  for (size_t i = 0; i < length && i < SAMPLE_BYTES; i++)
    if (bytes[i] > '~' || (bytes[i] < ' ' && bytes[i] != '\n' && bytes[i] != '\r' && bytes[i] != '\t'))
      return false;
  return length > 0;
}

const char *data_raw_hint(const void *bytes, size_t length) {
  if (npy_has_magic(bytes, length))
    return "it looks like a NumPy file, and is read as one only if its name ends in .npy";
  if (is_printable(bytes, length))
    return "it looks like text, and is read as text only if its name ends in .txt or .csv";
  return NULL;
}

void data_warn_misread(Diagnostics *diagnostics, const char *path, const char *hint) {
  Diagnostic warning =
      diagnostic_warning(CODE_MAY_BE_MISREAD, (Location){0}, "this file may be misread: %s", hint);
  warning.path = path;
  say_diagnostic(diagnostics, &warning);
}

bool data_parse(Data *data, Arena *arena, Diagnostics *diagnostics, const char *path, ScalarType type,
                const void *bytes, size_t length) {
  *data = (Data){.words = bytes, .bytes = length};
  DataFormat format = data_format_of(path);
  if (format == DATA_NPY) return npy_parse(data, arena, diagnostics, path, type, bytes, length);
  if (format != DATA_RAW) return table_text_parse(data, arena, diagnostics, path, type, bytes, length);
  data->hint = data_raw_hint(bytes, length);
  return true;
}

bool data_read(Data *data, Arena *arena, Diagnostics *diagnostics, const char *path, ScalarType type) {
  Mapping file;
  *data = (Data){0};
  if (!mapping_open(&file, arena, diagnostics, path)) return false;
  bool ok = data_parse(data, arena, diagnostics, path, type, file.bytes, file.length);
  data->file = file;
  return ok;
}

void data_close(Data *data) {
  mapping_close(&data->file);
}

void data_write(const DataArray *array, DataFormat format, FILE *stream) {
  if (data_format_is_text(format)) {
    table_text_write(array, format == DATA_CSV ? ',' : ' ', stream);
    return;
  }
  if (format == DATA_NPY) npy_write_header(array, stream);
  uint64_t words = shape_count(&array->shape) * (uint64_t)type_words(array->type);
  if (words > 0) fwrite(array->words, sizeof *array->words, words, stream);
}
