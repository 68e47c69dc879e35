// The files that Paint writes.
#pragma once

#include "driver/fabric.h"

// A finished build.
typedef struct Product {
  Paint *paint;
  const Fabric *fabric;
  const Image *image;
} Product;

// Writes all that the options ask for. If one cannot be opened or the image cannot be written, none appears.
bool outputs_write(const Product *product);

// artefacts.c
void artefacts_choose_paths(const Product *product);
bool artefacts_write(const Product *product);

// Each gives one file's text. docs/paint.md describes them.
const char *listing_text(const Product *product);
const char *regiondump_text(const Product *product);
const char *entrymap_text(const Product *product);
const char *note_text(const Product *product);
const char *depend_text(const Product *product);
const char *picture_text(const Product *product);
