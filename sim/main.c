// simfabric: runs an image.
#include "base/terms.h"
#include "base/text.h"
#include "simulation.h"

#include <inttypes.h>

static const TermSpec term_specs[] = {
    {.key = "elf", .value = "FILE", .help = "the image to run", .required = true},
    {.key = "core", .value = "FILE", .help = "where to write the memory as the run leaves it"},
    {.key = "cycles", .value = "N", .help = "stop after this many cycles"},
    {.key = "threads", .value = "N", .help = "use at most this many threads"},
    {.key = "engine", .value = "NAME", .help = "`reference` runs cycle by cycle"},
    {.key = "json", .value = "0|1", .help = "accepted"},
    {.key = "strict", .help = "fail unless the run ends clean"},
    {0}};

static int run(const Terms *terms, Ranks *ranks, Arena *arena, Diagnostics *diagnostics) {
  static const char *const stops[] = {"IDLE", "CYCLE LIMIT", "CYCLE LIMIT", "FAULT"};
  int64_t cycles = -1, threads = 0;
  if (!terms_integer(terms, diagnostics, "cycles", 0, INT64_MAX, &cycles) ||
      !terms_integer(terms, diagnostics, "threads", 1, 4096, &threads))
    return EXIT_USAGE;
  Image image;
  if (!image_read(&image, arena, diagnostics, terms_get(terms, "elf"))) return EXIT_FAILED;
  RunOptions options = {.reference = string_equal(terms_get(terms, "engine"), "reference"),
                        .cycle_limit = (uint64_t)cycles,
                        .threads = (int)threads,
                        .ranks = ranks};
  Outcome outcome;
  Simulation *simulation = simulate(&image, &options, arena, diagnostics, &outcome);
  const char *core = terms_get(terms, "core");
  bool ok = simulation && (!core || simulation_write_core(simulation, core, NULL, diagnostics));
  if (ok && ranks_is_first(ranks)) {
    printf("simfabric stopped: %s after %" PRIu64 " cycles\n", stops[outcome.stop], outcome.cycles);
    if (outcome.backlogs.count + outcome.spills.count == 0) puts("All router state is clean");
    VEC_EACH (left, outcome.backlogs)
      printf("orphan: %d wavelets, tile %u port %d color %d\n", left->wavelets, left->tile, left->port,
             left->color);
    VEC_EACH (thread, outcome.threads)
      printf("thread %d of tile %u: state %d at 0x%04x, %u of %u\n", thread->microthread, thread->tile,
             thread->state, thread->instruction, thread->done, thread->count);
    VEC_EACH (event, outcome.events)
      printf("event %d: cycle %" PRIu64 " tile %u at 0x%04x, address 0x%04x\n", event->kind, event->cycle,
             event->tile, event->instruction, event->address);
  }
  simulation_free(simulation);
  image_close(&image);
  return ok && outcome.stop != STOP_FAULT ? EXIT_OK : EXIT_FAILED;
}

int main(int argc, char **argv) {
  const ToolSpec spec = {"simfabric", "run an image", "Runs the machine code of every tile.",
                         "simfabric elf=bench.elf core=bench.elf-core", term_specs};
  Arena arena = {0};
  Diagnostics diagnostics = diagnostics_open(spec.name);
  Terms terms = {0};
  Ranks *ranks = NULL;
  int status = EXIT_FAILED;
  if (terms_parse(&terms, &arena, &diagnostics, &spec, argc, argv, &status))
    status =
        ranks_open(&ranks, &arena, &diagnostics) ? run(&terms, ranks, &arena, &diagnostics) : EXIT_FAILED;
  ranks_close(ranks);
  arena_free(&arena);
  return status;
}
