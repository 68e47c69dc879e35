// The seal: the ELF note that gives an image file's version, its length and the checksum of its tables.
// It lies right after the ELF header in every version, so that any release can tell damage from a newer file.
#pragma once

#include "base/diagnostics.h"

#include <elf.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "images are mapped as they lie in the file");

// No machine has this number in the ELF registry.
enum { IMAGE_ELF_MACHINE = 0x5c57, SEAL_OFFSET = sizeof(Elf64_Ehdr) };

// How a checkpoint starts. It holds an image, and is easily given in place of one.
#define CHECKPOINT_MARK "Scheelite saved\n"

typedef struct Seal {
  Elf64_Nhdr note;
  char owner[12];
  uint64_t version;
  uint64_t file_length;
  uint64_t data_offset;     // the tables lie between the seal and here
  uint64_t tables_checksum; // of those bytes
  uint64_t header_checksum; // of the file up to this field
} Seal;

Seal seal_new(unsigned version, uint64_t file_length, uint64_t data_offset);
// Sets both checksums of the seal in a file's first `length` bytes. Tests and fuzzers use it too, to carry a
// change past the checksums. Does nothing if those bytes stop short of the data.
void seal_update(void *bytes, size_t length);
// Whether the file is an image, or what is left of one.
bool seal_marks_image(const uint8_t *bytes, size_t length);
// Checks all that the seal vouches for.
bool seal_read(Seal *seal, Diagnostics *diagnostics, const char *path, const uint8_t *bytes, size_t length);
