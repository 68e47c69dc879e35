// Opens a checkpoint, and tells it from another file, a damaged one, a short one and a newer one.
#include "checkpoint/checkpoint.h"
#include "checkpoint/format.h"
#include "image/checksum.h"

#include <inttypes.h>
#include <string.h>

enum { FRAME_BYTES = sizeof(CheckpointHeader) + sizeof(CheckpointTrailer) };

typedef struct Reader {
  const Mapping *file;
  Arena *arena;
  Diagnostics *diagnostics;
  const char *path;
} Reader;

static bool refuse_corrupt(const Reader *reader, const char *problem) {
  say_file_error(reader->diagnostics, CODE_CORRUPT_FILE, reader->path,
                 "corrupt checkpoint: %s; copy it again, or go on from an earlier one", problem);
  return false;
}

static bool refuse_truncated(const Reader *reader) {
  say_file_error(reader->diagnostics, CODE_TRUNCATED_FILE, reader->path,
                 "truncated checkpoint: its end is missing after %zu bytes; copy it again, or go on from an "
                 "earlier one",
                 reader->file->length);
  return false;
}

static CheckpointTrailer trailer_at(const uint8_t *bytes) {
  CheckpointTrailer trailer;
  memcpy(&trailer, bytes, sizeof trailer);
  return trailer;
}

// Either of the trailer's two signs is enough, so that damage to one is not taken for a lost end.
static bool ends_in_trailer(const Mapping *file) {
  if (file->length < FRAME_BYTES) return false;
  CheckpointTrailer trailer = trailer_at(file->bytes + file->length - sizeof trailer);
  return trailer.file_length == file->length ||
         !memcmp(trailer.mark, CHECKPOINT_END_MARK, sizeof trailer.mark);
}

// Where the file should end, if more has been added after its trailer; or 0.
static size_t end_of_inner_trailer(const Mapping *file) {
  const uint8_t *end = file->bytes + file->length;
  for (const uint8_t *at = file->bytes;
       (at = memmem(at, (size_t)(end - at), CHECKPOINT_END_MARK, strlen(CHECKPOINT_END_MARK))); at++) {
    size_t length = (size_t)(at - file->bytes) + sizeof(CheckpointTrailer);
    if (length <= file->length && trailer_at(at).file_length == length) return length;
  }
  return 0;
}

// NULL if the file is a checkpoint, or what is left of one.
static const char *why_not_a_checkpoint(const Mapping *file) {
  size_t marked = file->length < strlen(CHECKPOINT_MARK) ? file->length : strlen(CHECKPOINT_MARK);
  if (file->length == 0) return "the file is empty";
  if (memcmp(file->bytes, CHECKPOINT_MARK, marked) == 0 || ends_in_trailer(file)) return NULL;
  return seal_marks_image(file->bytes, file->length) ? "it is an image or a core file; `elf=` runs one from "
                                                       "power-on, and `checkpoint=` writes a checkpoint"
                                                     : "`simfabric checkpoint=FILE` writes one";
}

static bool check_header(const Reader *reader) {
  const char *why = why_not_a_checkpoint(reader->file);
  if (why) {
    say_file_error(reader->diagnostics, CODE_NOT_A_CHECKPOINT, reader->path, "not a checkpoint: %s", why);
    return false;
  }
  CheckpointHeader header;
  if (reader->file->length < sizeof header) return refuse_truncated(reader);
  memcpy(&header, reader->file->bytes, sizeof header);
  if (header.checksum != checksum_of(&header, offsetof(CheckpointHeader, checksum)))
    return refuse_corrupt(reader, "the header fails its checksum");
  if (header.version <= CHECKPOINT_FORMAT_VERSION) return true;
  say_file_error(reader->diagnostics, CODE_NEWER_VERSION, reader->path,
                 "the checkpoint is of a newer version: it has format version %" PRIu64
                 ", and these tools read up to version %d; upgrade them",
                 header.version, CHECKPOINT_FORMAT_VERSION);
  return false;
}

static bool check_trailer(const Reader *reader, CheckpointTrailer *trailer) {
  const Mapping *file = reader->file;
  bool has_trailer = ends_in_trailer(file);
  size_t end = has_trailer ? 0 : end_of_inner_trailer(file);
  if (!has_trailer && !end) return refuse_truncated(reader);
  if (has_trailer) {
    *trailer = trailer_at(file->bytes + file->length - sizeof *trailer);
    end = trailer->file_length;
  }
  if (end != file->length)
    return refuse_corrupt(
        reader, arena_printf(reader->arena, "it has %zu bytes, and should have %zu", file->length, end));
  if (trailer->checksum != checksum_of_mapped(file, 0, end - sizeof trailer->checksum))
    return refuse_corrupt(reader, "it fails its checksum");
  return trailer->image_length <= end - FRAME_BYTES ||
         refuse_corrupt(reader, "the length of its image is out of range");
}

static bool parse(Checkpoint *checkpoint, Arena *arena, Diagnostics *diagnostics, const char *path) {
  Reader reader = {&checkpoint->file, arena, diagnostics, path};
  CheckpointTrailer trailer = {0};
  if (!check_header(&reader) || !check_trailer(&reader, &trailer)) return false;
  const uint8_t *image = checkpoint->file.bytes + sizeof(CheckpointHeader);
  checkpoint->checksum = trailer.checksum;
  checkpoint->snapshot =
      (Snapshot){image + trailer.image_length, trailer.file_length - FRAME_BYTES - trailer.image_length};
  return image_parse(&checkpoint->image, arena, diagnostics, path, image, trailer.image_length);
}

bool checkpoint_parse(Checkpoint *checkpoint, Arena *arena, Diagnostics *diagnostics, const char *path,
                      const void *bytes, size_t length) {
  *checkpoint = (Checkpoint){.file = {.bytes = bytes, .length = length}};
  return parse(checkpoint, arena, diagnostics, path);
}

bool checkpoint_read(Checkpoint *checkpoint, Arena *arena, Diagnostics *diagnostics, const char *path) {
  *checkpoint = (Checkpoint){0};
  if (mapping_open(&checkpoint->file, arena, diagnostics, path) &&
      parse(checkpoint, arena, diagnostics, path))
    return true;
  checkpoint_close(checkpoint);
  return false;
}

void checkpoint_close(Checkpoint *checkpoint) {
  image_close(&checkpoint->image);
  mapping_close(&checkpoint->file);
}
