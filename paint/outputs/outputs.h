// The files that Paint writes.
#pragma once

#include "driver/fabric.h"

// A finished build.
typedef struct FinishedBuild {
  Paint *paint;
  const Fabric *fabric;
  const Image *image;
} FinishedBuild;

// Writes all that the options ask for. If one cannot be opened or the image cannot be written, none appears.
bool outputs_write(const FinishedBuild *product);

// artefacts.c
void artefacts_choose_paths(const FinishedBuild *product);
bool artefacts_write(const FinishedBuild *product);

// Each gives one file's text. docs/paint.md describes them.
const char *listing_text(const FinishedBuild *product);
const char *regiondump_text(const FinishedBuild *product);
const char *entrymap_text(const FinishedBuild *product);
const char *note_text(const FinishedBuild *product);
const char *depend_text(const FinishedBuild *product);
const char *picture_text(const FinishedBuild *product);
