// Data files: raw little-endian words, NumPy's .npy, or numbers in text. docs/data.md describes them.
#pragma once

#include "data/mapping.h"
#include "data/shape.h"
#include "isa/isa.h"

typedef enum DataFormat { DATA_RAW, DATA_NPY, DATA_TEXT, DATA_CSV } DataFormat;

// By the name's ending, in either case.
DataFormat data_format_of(const char *path);

static inline bool data_format_is_text(DataFormat format) {
  return format == DATA_TEXT || format == DATA_CSV;
}

static inline size_t data_value_bytes(ScalarType type) {
  return sizeof(uint16_t) * (size_t)type_words(type);
}

// For a file that is named as raw: the format that its first bytes look like, in words; or NULL.
const char *data_raw_hint(const void *bytes, size_t length);
// For a file whose size cannot show that it was misread.
void data_warn_misread(Diagnostics *diagnostics, const char *path, const char *hint);

// What a file holds, in the host's byte order and with its last axis innermost.
typedef struct Data {
  const uint16_t *words;
  uint64_t bytes;   // a raw file's may be odd
  Shape shape;      // of a .npy file
  const char *hint; // if the size turns out to be wrong, the likeliest cause; or NULL
  Mapping file;
} Data;

// The format comes from `path`. `words` may point into `bytes`, which are aligned for them.
bool data_parse(Data *data, Arena *arena, Diagnostics *diagnostics, const char *path, ScalarType type,
                const void *bytes, size_t length);
// Call data_close afterwards, whatever the result.
bool data_read(Data *data, Arena *arena, Diagnostics *diagnostics, const char *path, ScalarType type);
void data_close(Data *data);

// Values to be written. Text has a line for each run of the innermost axis, if there are several axes.
typedef struct DataArray {
  const uint16_t *words;
  ScalarType type;
  Shape shape; // in values
  bool hex;    // text shows the bits
} DataArray;

// The caller looks for errors on the stream.
void data_write(const DataArray *array, DataFormat format, FILE *stream);
