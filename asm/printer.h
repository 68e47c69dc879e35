// What the two halves of the disassembler share: text that leaves for its stream as it grows.
#pragma once

#include "base/text.h"
#include "image/kernel.h"

#include <stdio.h>

typedef struct Printer {
  Text text; // what has not yet left
  FILE *out;
  uint64_t written;
} Printer;

// Only between lines.
void printer_flush(Printer *printer);
// ` = { 0x0001, 0x0000*7 }`
void print_words(Printer *printer, const uint16_t *words, uint64_t count);
void print_kernel(Printer *printer, const Kernel *kernel);
