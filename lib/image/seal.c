// Tells an image from another file, a damaged one, a short one and a newer one.
#include "image/seal.h"

#include "image/checksum.h"
#include "image/image.h"

#include <inttypes.h>
#include <string.h>

enum {
  SEAL_END = SEAL_OFFSET + sizeof(Seal),
  HEADER_CHECKSUM_OFFSET = SEAL_OFFSET + offsetof(Seal, header_checksum),
  SEAL_NOTE_TYPE = 0x5ea1,
};

static const char owner[] = "Scheelite";

Seal seal_new(unsigned version, uint64_t file_length, uint64_t data_offset) {
  Seal seal = {.note = {sizeof owner, sizeof(Seal) - offsetof(Seal, version), SEAL_NOTE_TYPE},
               .version = version,
               .file_length = file_length,
               .data_offset = data_offset};
  memcpy(seal.owner, owner, sizeof owner);
  return seal;
}

void seal_update(void *bytes, size_t length) {
  uint8_t *file = bytes;
  Seal seal;
  if (length < SEAL_END) return;
  memcpy(&seal, file + SEAL_OFFSET, sizeof seal);
  if (seal.data_offset < SEAL_END || seal.data_offset > length) return;
  seal.tables_checksum = checksum_of(file + SEAL_END, seal.data_offset - SEAL_END);
  memcpy(file + SEAL_OFFSET, &seal, sizeof seal);
  seal.header_checksum = checksum_of(file, HEADER_CHECKSUM_OFFSET);
  memcpy(file + SEAL_OFFSET, &seal, sizeof seal);
}

static bool has_at(const uint8_t *bytes, size_t length, size_t offset, const void *wanted, size_t size) {
  return length >= offset + size && memcmp(bytes + offset, wanted, size) == 0;
}

// NULL if the file is an image, or what is left of one. Either of its two marks is enough.
static const char *why_not_an_image(const uint8_t *bytes, size_t length) {
  const uint16_t machine = IMAGE_ELF_MACHINE;
  const size_t machine_offset = offsetof(Elf64_Ehdr, e_machine);
  if (length == 0) return "the file is empty";
  if (has_at(bytes, length, 0, CHECKPOINT_MARK, strlen(CHECKPOINT_MARK)))
    return "it is a checkpoint; `simfabric resume=FILE` goes on from one";
  bool is_elf = has_at(bytes, length, 0, ELFMAG, length < SELFMAG ? length : SELFMAG);
  if (has_at(bytes, length, SEAL_OFFSET + offsetof(Seal, owner), owner, sizeof owner))
    return is_elf ? NULL : "its first bytes are corrupt";
  if (!is_elf) return "it is not an ELF file; paint and asm make images";
  if (length < machine_offset + sizeof machine ||
      has_at(bytes, length, machine_offset, &machine, sizeof machine))
    return NULL;
  return "it is an ELF file for another machine";
}

bool seal_marks_image(const uint8_t *bytes, size_t length) {
  return !why_not_an_image(bytes, length);
}

static bool check_extent(const Seal *seal, Diagnostics *diagnostics, const char *path, size_t length) {
  if (length < seal->file_length)
    say_file_error(diagnostics, CODE_TRUNCATED_FILE, path,
                   "truncated image: it has %zu bytes of %" PRIu64 "; build or copy it again", length,
                   seal->file_length);
  else if (length > seal->file_length)
    say_file_error(diagnostics, CODE_CORRUPT_FILE, path,
                   "corrupt image: it has %zu bytes, and should end after %" PRIu64, length,
                   seal->file_length);
  else if (seal->version == 0 || seal->data_offset < SEAL_END || seal->data_offset > length)
    say_file_error(diagnostics, CODE_CORRUPT_FILE, path,
                   "corrupt image: a field of the header is out of range");
  else
    return true;
  return false;
}

bool seal_read(Seal *seal, Diagnostics *diagnostics, const char *path, const uint8_t *bytes, size_t length) {
  const char *why = why_not_an_image(bytes, length);
  if (why) {
    say_file_error(diagnostics, CODE_NOT_AN_IMAGE, path, "not an image: %s", why);
    return false;
  }
  if (length < SEAL_END) {
    say_file_error(diagnostics, CODE_TRUNCATED_FILE, path,
                   "truncated image: it has %zu bytes, and the header alone takes %d", length, SEAL_END);
    return false;
  }
  memcpy(seal, bytes + SEAL_OFFSET, sizeof *seal);
  if (seal->header_checksum != checksum_of(bytes, HEADER_CHECKSUM_OFFSET)) {
    say_file_error(diagnostics, CODE_CORRUPT_FILE, path,
                   "corrupt image: the header fails its checksum; build or copy it again");
    return false;
  }
  if (seal->version > IMAGE_FORMAT_VERSION) {
    say_file_error(diagnostics, CODE_NEWER_VERSION, path,
                   "the image is of a newer version: it has format version %" PRIu64
                   ", and these tools read up to version %d; upgrade them, or build it again",
                   seal->version, IMAGE_FORMAT_VERSION);
    return false;
  }
  if (!check_extent(seal, diagnostics, path, length)) return false;
  if (seal->tables_checksum == checksum_of(bytes + SEAL_END, seal->data_offset - SEAL_END)) return true;
  say_file_error(diagnostics, CODE_CORRUPT_FILE, path,
                 "corrupt image: the tables fail their checksum; build or copy it again");
  return false;
}
