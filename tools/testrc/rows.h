// The rows of a test.rc file: bare words, the last of them the label, and then VAR=value terms.
#pragma once

#include "base/diagnostics.h"

typedef struct RowSetting {
  const char *name, *value;
  Location at; // nowhere for one from the command line
} RowSetting;

typedef VEC(RowSetting) Settings;

typedef struct Row {
  const char *label;
  Strings words; // the tags and the label, in NFC
  Settings settings;
} Row;

typedef VEC(Row) Rows;

// False after an error.
bool rows_parse(Rows *rows, Arena *arena, Diagnostics *diagnostics, const Source *source);
// Whether the row's label or one of its tags is, or matches, a shell pattern in NFC.
bool row_matches(const Row *row, const char *pattern);
