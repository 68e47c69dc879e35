// Checkpoints, and what simfabric goes on to do with one that it has restored. An input is a whole file,
// whose checksums are first made good, or only an image's tables and then a snapshot.
#include "checkpoint/checkpoint.h"
#include "checkpoint/format.h"
#include "fuzz.h"
#include "image/checksum.h"
#include "observe/journal.h"
#include "observe/profile.h"
#include "report/report.h"
#include "tables.h"

#include <stdlib.h>
#include <string.h>

// A larger fabric or a longer run is as valid, and only slower.
enum { MAX_TILES = 64, CYCLES = 100, WINDOW = 30 };

static const uint8_t *with_good_checksums(Arena *arena, const uint8_t *bytes, size_t length) {
  uint8_t *file = arena_copy(arena, bytes, length);
  if (length < sizeof(CheckpointHeader) + sizeof(CheckpointTrailer)) return file;
  seal_update(file + sizeof(CheckpointHeader), length - sizeof(CheckpointHeader));
  const size_t sums[] = {offsetof(CheckpointHeader, checksum), length - sizeof(uint64_t)};
  for (size_t i = 0; i < COUNT_OF(sums); i++)
    memcpy(file + sums[i], &(uint64_t){checksum_of(file, sums[i])}, sizeof(uint64_t));
  return file;
}

static bool parse(Checkpoint *checkpoint, Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes,
                  size_t length) {
  if (length == 0 || bytes[0] == CHECKPOINT_MARK[0])
    return checkpoint_parse(checkpoint, arena, diagnostics, "fuzz.saved",
                            with_good_checksums(arena, bytes, length), length);
  const uint8_t *snapshot = parse_tables(&checkpoint->image, arena, diagnostics, bytes, length);
  if (snapshot) checkpoint->snapshot = (Snapshot){snapshot, (size_t)(bytes + length - snapshot)};
  return snapshot != NULL;
}

static void report(Simulation *simulation, const Image *image, Arena *arena, Diagnostics *diagnostics,
                   bool has_profile) {
  Outcome outcome;
  Profile profile = {0};
  simulation_inspect(simulation, arena, &outcome, &profile);
  Report told = report_new(arena, image, &outcome);
  report_print(&told, diagnostics, diagnostics->out, false);
  report_json(&told);
  if (!has_profile) return;
  ProfileSums sums = profile_sum(&told.ending, &profile);
  profile_print_hottest(&sums, diagnostics->out);
}

static void save_and_restore(Simulation *simulation, Arena *arena) {
  char *bytes = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&bytes, &length);
  simulation_snapshot(simulation, stream);
  fclose(stream);
  Snapshot snapshot = {arena_copy(arena, bytes, length), length};
  free(bytes);
  fuzz_require(simulation_restore(simulation, snapshot), "what a run has saved can be restored");
}

static bool resume(const Checkpoint *checkpoint, bool is_reference, Arena *arena, Diagnostics *diagnostics) {
  const Image *image = &checkpoint->image;
  RunOptions options = {.reference = is_reference,
                        .threads = 1,
                        .window = WINDOW,
                        .observer.profile = snapshot_has_profile(checkpoint->snapshot)};
  Journal journal;
  journal_start(&journal, &options.observer, arena, image, &(Watch){0}, diagnostics->out);
  Simulation *simulation = simulation_open(image, &options, diagnostics);
  bool restored = simulation && simulation_restore(simulation, checkpoint->snapshot);
  if (restored) {
    report(simulation, image, arena, diagnostics, options.observer.profile);
    simulation_run(simulation, simulation_cycle(simulation) + CYCLES);
    report(simulation, image, arena, diagnostics, options.observer.profile);
    save_and_restore(simulation, arena);
  }
  simulation_close(simulation);
  return restored;
}

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  Checkpoint checkpoint = {0};
  if (!parse(&checkpoint, arena, diagnostics, bytes, length)) return false;
  if ((uint32_t)checkpoint.image.width * checkpoint.image.height > MAX_TILES) return true;
  return resume(&checkpoint, true, arena, diagnostics) && resume(&checkpoint, false, arena, diagnostics);
}
