// Opens and closes a session, and answers the questions that all its parts ask.
#include "debugger.h"

#include "base/file.h"
#include "image/region.h"
#include "run/search.h"

#include <string.h>

const ToolSpec *fabdb_spec(void) {
  static const char *const borrowed[] = {"elf",    "resume", "feed",    "drain", "wire",
                                         "replay", "cycles", "threads", "engine"};
  static TermSpec terms[COUNT_OF(borrowed) + 3] = {
      [COUNT_OF(borrowed)] = {"history", "MB",
                              .help = "the memory for snapshots to go back to; by default 512"},
      {"dap", .help = "speak the Debug Adapter Protocol on standard input and output"}};
  static const ToolSpec spec = {"fabdb", "debug a run at its source, forward and backward",
                                "Takes gdb's commands from the terminal, or a script of them from standard "
                                "input; `help` lists them. It "
                                "stops by itself at a fault, a failed `assert` and a deadlock. Build with "
                                "`paint debug` to keep every local.",
                                "fabdb elf=bench.elf\nfabdb elf=bench.elf feed=L0/2:in.bin < commands.txt",
                                terms};
  for (size_t k = 0; k < COUNT_OF(borrowed); k++)
    for (const TermSpec *term = SIMFABRIC.terms; term->key; term++)
      if (string_equal(term->key, borrowed[k])) terms[k] = *term;
  terms[0].required = false;
  return &spec;
}

// ---- The run

static void log_event(void *context, const Event *event, const uint32_t *values) {
  Debugger *debugger = context;
  if (debugger->search) search_hear(debugger->search, event, values);
}

// Once the drains are written, the feeds have given all that the run will take.
static bool tend(void *context, Simulation *simulation) {
  Debugger *debugger = context;
  journal_flush(&debugger->job.journal);
  if (!debugger->has_drained && !port_files_tend(&debugger->job.files, simulation)) return false;
  if (debugger->timeline.simulation) timeline_tend(&debugger->timeline);
  return !debugger->search || search_goes_on(debugger->search);
}

// A live host's run is made once to its end, which leaves all that the host did in the simulation.
static bool replay_host(Debugger *debugger, const char *path) {
  Job *job = &debugger->job;
  if (!job_serve_host(job, path, true)) return false;
  if (simulation_cycle(job->simulation) < debugger->last_cycle)
    debugger->last_cycle = simulation_cycle(job->simulation);
  simulation_return(job->simulation, &(Bookmark){0}, NULL);
  return true;
}

static bool open_machine(Debugger *debugger) {
  Job *job = &debugger->job;
  RunOptions *options = &job->options;
  debugger->log_print = options->observer.log;
  job->journal.out = debugger->out;
  job->journal.progress = NULL;
  options->observer.log = log_event;
  options->tend = tend;
  options->observer.log_context = options->tend_context = debugger;
  options->may_be_repeated = true;
  debugger->last_cycle = job->cycle_limit;
  const char *replay = terms_get(&job->terms, "replay");
  bool is_open = job_open_machine(job) && (!replay || replay_host(debugger, replay));
  debugger->timeline = (Timeline){job->simulation, .budget = options->history_bytes};
  if (is_open) timeline_start(&debugger->timeline);
  return is_open;
}

int debugger_open(Debugger *debugger) {
  Job *job = &debugger->job;
  if (!terms_get(&job->terms, "elf") == !terms_get(&job->terms, "resume")) {
    say_error(&job->diagnostics, CODE_MISSING_TERM, (Location){0},
              "give either elf=FILE, the image to debug, or resume=FILE, a checkpoint");
    return EXIT_USAGE;
  }
  int status = job_prepare(job);
  if (status != EXIT_OK) return status;
  const Image *image = job->image;
  debugger->patches = image_patch_grid(image, &job->arena);
  debugger->codes = ARENA_ARRAY(&job->arena, Code, image->kernels.count);
  for (size_t k = 0; k < image->kernels.count; k++)
    debugger->codes[k] = code_of_kernel(&job->arena, &image->kernels.items[k]);
  uint32_t tiles = (uint32_t)image->width * image->height;
  while (debugger->tile < tiles && !debugger_code(debugger, debugger->tile)) debugger->tile++;
  if (debugger->tile == tiles) {
    say_file_error(&job->diagnostics, CODE_NOTHING_TO_DEBUG, job->path,
                   "nothing to debug: no tile has a kernel");
    return EXIT_FAILED;
  }
  if (!open_machine(debugger)) return EXIT_FAILED;
  debugger->moment = (Moment){timeline_now(&debugger->timeline), NO_INDEX, NO_INDEX, 0};
  return EXIT_OK;
}

bool debugger_close(Debugger *debugger) {
  Job *job = &debugger->job;
  timeline_close(&debugger->timeline);
  breakpoints_free(&debugger->breakpoints);
  port_files_close(&job->files);
  checkpoint_close(&job->start);
  arena_free(&debugger->scratch);
  arena_free(&job->arena);
  return !job->files.has_failed;
}

bool debugger_fail(Debugger *debugger, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  debugger->problem = arena_vprintf(&debugger->scratch, format, arguments);
  va_end(arguments);
  return false;
}

// ---- Looking

const Code *debugger_code(const Debugger *debugger, uint32_t tile) {
  int32_t patch = debugger->patches[tile];
  int32_t kernel = patch == NO_INDEX ? NO_INDEX : debugger->job.image->patches.items[patch].kernel;
  return kernel == NO_INDEX ? NULL : &debugger->codes[kernel];
}

Sight debugger_sight(Debugger *debugger, uint32_t tile) {
  Sight sight = {.code = debugger_code(debugger, tile)};
  simulation_glimpse(debugger->timeline.simulation, tile, &sight.glimpse);
  return sight;
}

void debugger_threads(const Debugger *debugger, const Sight *sight, Threads *threads) {
  find_threads(sight, threads);
  const Moment *moment = &debugger->moment;
  if (moment->tile == glimpse_tile(&sight->glimpse) && moment->point != NO_INDEX && threads->count &&
      threads->list[0].kind == THREAD_ON_CORE && thread_at_point(sight, moment->point).trust == TRUST_ALL)
    threads->list[0] = thread_at_point(sight, moment->point);
}

bool debugger_frame(const Debugger *debugger, const Sight *sight, size_t thread, int depth,
                    StackFrame *frame) {
  Threads threads;
  debugger_threads(debugger, sight, &threads);
  bool is_found = thread < threads.count;
  if (is_found) *frame = thread_frame(sight, &threads.list[thread]);
  while (is_found && frame->depth < depth) is_found = frame_up(sight, frame);
  if (!is_found) *frame = NO_FRAME;
  return is_found;
}

Evaluation debugger_evaluation(const Debugger *debugger, const Sight *sight) {
  Evaluation evaluation = {.sight = sight};
  debugger_frame(debugger, sight, debugger->thread, debugger->depth, &evaluation.frame);
  return evaluation;
}

void debugger_choose_tile(Debugger *debugger, uint32_t tile) {
  debugger->tile = tile;
  debugger->thread = 0;
  debugger->depth = 0;
}

const Outcome *debugger_outcome(Debugger *debugger) {
  Outcome *outcome = ARENA_NEW(&debugger->scratch, Outcome);
  simulation_inspect(debugger->timeline.simulation, &debugger->scratch, outcome, &debugger->job.profile);
  if (outcome->stop == STOP_INTERRUPT) outcome->stop = STOP_CYCLE_LIMIT;
  return outcome;
}

// ---- Sources

// A path counts from the folder of the build, which is likely to be ours, the image's, or the one above that.
const char *debugger_find_file(Debugger *debugger, const char *path) {
  Arena *arena = &debugger->scratch;
  const char *beside = path_folder(arena, debugger->job.path);
  const char *const folders[] = {".", beside, path_join(arena, beside, "..")};
  for (size_t k = 0; *path && k < COUNT_OF(folders); k++)
    if (file_exists(path_join(arena, folders[k], path))) return path_join(arena, folders[k], path);
  return NULL;
}

const Source *debugger_source(Debugger *debugger, const char *path) {
  Arena *arena = &debugger->job.arena;
  Source *source = table_find(&debugger->sources, path);
  if (source) return source;
  const char *text =
      image_attachment(debugger->job.image, arena_printf(&debugger->scratch, "source/%s", path));
  const char *found = text ? NULL : debugger_find_file(debugger, path);
  if (text) source = source_from_bytes(arena, &(Diagnostics){0}, path, text, strlen(text));
  if (found) source = source_read(arena, &(Diagnostics){0}, found, (Location){0});
  if (source) table_set(arena, &debugger->sources, path, source);
  return source;
}
