// Tables of numbers in text, as people and spreadsheets save them.
#pragma once

#include "data/data.h"

bool table_text_parse(Data *data, Arena *arena, Diagnostics *diagnostics, const char *path, ScalarType type,
                      const void *bytes, size_t length);
void table_text_write(const DataArray *array, char separator, FILE *stream);
