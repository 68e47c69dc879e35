// Writes a checkpoint. The image and the snapshot each write themselves to a stream, so they are given one
// that sums its bytes on their way to the file.
#include "base/file.h"
#include "checkpoint/checkpoint.h"
#include "checkpoint/format.h"
#include "image/checksum.h"

#include <errno.h>
#include <string.h>

typedef struct Writer {
  Output output;
  Checksum checksum;
  FILE *summed;
  uint64_t image_length;
} Writer;

static ssize_t sum_and_write(void *context, const char *bytes, size_t length) {
  Writer *writer = context;
  checksum_add(&writer->checksum, bytes, length);
  return (ssize_t)fwrite(bytes, 1, length, writer->output.stream);
}

// Writes all that comes before the snapshot.
static bool begin(Writer *writer, const Image *image, Diagnostics *diagnostics, const char *path) {
  if (!output_open(&writer->output, diagnostics, path)) return false;
  writer->summed = fopencookie(writer, "w", (cookie_io_functions_t){.write = sum_and_write});
  if (!writer->summed) return file_report_unwritten(diagnostics, path, errno);
  setvbuf(writer->summed, NULL, _IONBF, 0);
  CheckpointHeader header = {.version = CHECKPOINT_FORMAT_VERSION};
  memcpy(header.mark, CHECKPOINT_MARK, sizeof header.mark);
  header.checksum = checksum_of(&header, offsetof(CheckpointHeader, checksum));
  fwrite(&header, sizeof header, 1, writer->summed);
  Image bare = *image;
  bare.blobs.count = 0;
  bool ok = image_put(&bare, diagnostics, path, NULL, writer->summed);
  writer->image_length = writer->checksum.length - sizeof header;
  return ok;
}

static bool end(Writer *writer, Diagnostics *diagnostics) {
  CheckpointTrailer trailer = {.image_length = writer->image_length,
                               .file_length = writer->checksum.length + sizeof trailer};
  memcpy(trailer.mark, CHECKPOINT_END_MARK, sizeof trailer.mark);
  checksum_add(&writer->checksum, &trailer, offsetof(CheckpointTrailer, checksum));
  trailer.checksum = checksum_value(&writer->checksum);
  fwrite(&trailer, sizeof trailer, 1, writer->output.stream);
  return output_commit(&writer->output, diagnostics);
}

bool checkpoint_write(Simulation *simulation, const Image *image, const Ranks *ranks,
                      Diagnostics *diagnostics, const char *path) {
  Writer writer = {0};
  bool first = ranks_is_first(ranks);
  bool ok = ranks_least(ranks, !first || begin(&writer, image, diagnostics, path));
  if (ok) simulation_snapshot(simulation, writer.summed);
  ok = ok && !simulation_has_failed(simulation); // words that it could not read would be saved as zeros
  if (ok && first) ok = end(&writer, diagnostics);
  if (writer.summed) fclose(writer.summed);
  output_abandon(&writer.output);
  return ranks_least(ranks, ok);
}
