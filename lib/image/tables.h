// The tables of an image file: one ELF section each.
#pragma once

#include "image/coder.h"

typedef struct ImageTable {
  const char *section;
  RecordCoder *fields; // its record is the Image
} ImageTable;

enum { IMAGE_TABLE_COUNT = 4 };

extern const ImageTable image_tables[IMAGE_TABLE_COUNT];
