// NumPy's .npy files, versions 1 to 3.
#pragma once

#include "data/data.h"

// NumPy's name for the type, such as `float32`.
const char *npy_type_name(ScalarType type);
bool npy_has_magic(const void *bytes, size_t length);
bool npy_parse(Data *data, Arena *arena, Diagnostics *diagnostics, const char *path, ScalarType type,
               const uint8_t *bytes, size_t length);
void npy_write_header(const DataArray *array, FILE *stream);
