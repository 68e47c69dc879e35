// Turns what the engine does in each cycle into the events of a trace.
//
// Each thread of a tile, its router included, is a *track*: one row of the viewer's time line. A *slice* is a
// bar on a track, for a task, a transfer or a wait. The engine tells of a task's or a transfer's start and
// end apart, so the slice stays *open* between them, and is written at its end. A wavelet is an *arrow* from
// its send to its receive, so each send is remembered by the wavelet's identity. When the file nears its size
// limit, the run is stopped while there is still room to close every open slice.
//
// Perfetto joins an end of an arrow to the slice that was last opened on its track, and points the arrow from
// the slice that starts first. Were those the long slices of two transfers, a receiver that began to wait
// before its sender began would seem to be the sender. So each send and each receive is a short slice of its
// own.
#include "observe/trace.h"

#include "base/file.h"
#include "base/table.h"
#include "seconds.h"

#include <inttypes.h>

enum { DEFAULT_TILES = 1024, DEFAULT_SIDE = 32 };
// Room that is kept for each slice that is open when the trace stops, and for each wavelet in a buffer.
enum { SLICE_BYTES = 300, STAY_BYTES = 160 };
// Scalar code changes its line every few cycles. So that this does not crowd out the rest, a trace has one
// LineRun at most for so many bytes of its limit.
enum { LIMIT_BYTES_FOR_A_LINE_RUN = 4 * TRACE_LINE_RUN_BYTES };
// Whoever interrupts a run that hangs wants to see why, so its trace still gets this long.
static const double SECONDS_DESPITE_INTERRUPT = 1;

typedef struct Slice {
  bool open;
  uint16_t instruction;
  uint64_t start;
  bool is_guessed; // it seemed to be under way at the checkpoint from which the run was resumed
} Slice;

// A thread or a router.
typedef struct Track {
  uint32_t tile, number;
  bool named;
  Slice task, transfer;
  uint64_t busy_until;
  LineRuns lines;  // of the open task
  Slice line;      // the run that follows those
  TracePoint free; // the first quarter of a cycle that no send or receive has taken
} Track;

typedef struct Process {
  bool named;
  Track tracks[TRACE_THREAD_COUNT];
} Process;

typedef struct Send {
  TracePoint point;
  uint8_t color;
} Send;

// How an instruction is shown: the names of its slices, and its line. Each is printable.
typedef struct Wording {
  const char *task, *transfer, *source_line;
  bool joins; // it is a `wait`, which holds the main thread until microthreads end
} Wording;

typedef struct Tracer {
  Arena arena;
  const Ending *ending;
  TraceChoice choice; // `to` comes down if the trace is cut short
  const atomic_bool *interrupt;
  double started;
  TraceFile file;
  uint64_t open_slices, line_runs, unwritten_line_runs;
  bool truncated;
  Process **processes;
  Table sends, wordings;
  Stays stays;
} Tracer;

// ---- Writing

static Process **process_at(const Tracer *tracer, uint32_t tile) {
  const TraceChoice *choice = &tracer->choice;
  uint32_t x = tile % tracer->ending->image->width - choice->x,
           y = tile / tracer->ending->image->width - choice->y;
  return x < choice->width && y < choice->height ? &tracer->processes[y * choice->width + x] : NULL;
}

// NULL for a tile that is not traced.
static Track *track_of(Tracer *tracer, uint32_t tile, uint32_t number) {
  Process **process = process_at(tracer, tile);
  if (!process) return NULL;
  if (!*process) {
    *process = ARENA_NEW(&tracer->arena, Process);
    for (uint32_t i = 0; i < TRACE_THREAD_COUNT; i++)
      (*process)->tracks[i] = (Track){.tile = tile, .number = i};
  }
  return &(*process)->tracks[number];
}

static TracePoint point_on(const Track *track, uint64_t cycle) {
  return (TracePoint){track->tile, track->number, .cycle = cycle};
}

static void introduce(Tracer *tracer, Track *track) {
  if (track->named) return;
  Arena *arena = &tracer->arena;
  Process *process = *process_at(tracer, track->tile);
  const Kernel *kernel = ending_kernel(tracer->ending, track->tile);
  if (!process->named)
    trace_file_name_tile(&tracer->file, track->tile,
                         arena_printf(arena, "%s %s", tile_text(arena, tracer->ending->image, track->tile),
                                      kernel ? kernel->name : "router"));
  trace_file_name_thread(&tracer->file, track->tile, track->number);
  process->named = track->named = true;
}

static const char *mnemonic_at(const Kernel *kernel, uint16_t address) {
  Instruction instruction;
  return kernel_instruction(kernel, address, &instruction) ? isa_ops[instruction.opcode].mnemonic : "?";
}

static const Wording *wording_of(Tracer *tracer, uint32_t tile, uint16_t address) {
  Arena *arena = &tracer->arena;
  const Kernel *kernel = ending_kernel(tracer->ending, tile);
  uint64_t key = (uint64_t)(kernel - tracer->ending->image->kernels.items) << 16 | address;
  Wording *wording = table_get(&tracer->wordings, &key, sizeof key);
  if (wording) return wording;
  const CodeBlock *block = kernel_block(kernel, address);
  const char *at = place_text(arena, instruction_place(kernel, address));
  wording = ARENA_NEW(arena, Wording);
  const char *mnemonic = mnemonic_at(kernel, address);
  *wording = (Wording){diag_printable(arena, block ? block->name : "task"),
                       diag_printable(arena, arena_printf(arena, "%s %s", mnemonic, at)),
                       diag_printable(arena, at), mnemonic == isa_ops[OP_WAIT].mnemonic};
  table_put(arena, &tracer->wordings, &key, sizeof key, wording);
  return wording;
}

// How many of the cycles from `*start` up to `end` are chosen. Moves `*start` to the first.
static uint64_t clip(const Tracer *tracer, uint64_t *start, uint64_t end) {
  if (*start < tracer->choice.from) *start = tracer->choice.from;
  if (end > tracer->choice.to) end = tracer->choice.to;
  return *start < end ? end - *start : 0;
}

static TraceSlice start_slice(Tracer *tracer, Track *track, uint64_t cycle, uint16_t instruction) {
  introduce(tracer, track);
  return (TraceSlice){.start = point_on(track, cycle),
                      .source_line = wording_of(tracer, track->tile, instruction)->source_line,
                      .address = instruction};
}

// Writes the part of a slice that lies in the chosen cycles.
static void emit_slice(Tracer *tracer, Track *track, const char *category, const char *name,
                       const Slice *slice, uint64_t end) {
  uint64_t start = slice->start, cycles = clip(tracer, &start, end);
  if (!cycles) return;
  TraceSlice part = start_slice(tracer, track, start, slice->instruction);
  part.category = category;
  part.name = name;
  part.cycles = cycles;
  if (slice == &track->task) part.lines = track->lines;
  trace_file_add_slice(&tracer->file, part);
}

static bool takes_line_runs(const Tracer *tracer) {
  return tracer->line_runs < tracer->choice.byte_limit / LIMIT_BYTES_FOR_A_LINE_RUN;
}

static void end_line_run(Tracer *tracer, Track *track, uint64_t end) {
  uint64_t cycles = clip(tracer, &track->line.start, end);
  if (!cycles || !takes_line_runs(tracer)) return;
  VEC_PUSH(&tracer->arena, track->lines, (LineRun){cycles, track->line.instruction});
  tracer->line_runs++;
  tracer->unwritten_line_runs++;
}

// A `wait` has a run of its own, so that a reader can tell when the task is held.
static void follow_line(Tracer *tracer, Track *track, const TraceEvent *issue) {
  if (issue->instruction == track->line.instruction || !takes_line_runs(tracer)) return;
  const Wording *last = wording_of(tracer, track->tile, track->line.instruction),
                *next = wording_of(tracer, track->tile, issue->instruction);
  if (!last->joins && !next->joins && string_equal(last->source_line, next->source_line)) return;
  end_line_run(tracer, track, issue->cycle);
  track->line = (Slice){.instruction = issue->instruction, .start = issue->cycle};
}

static void emit_wait(Tracer *tracer, Track *track, bool to_send, Slice slice, uint64_t end) {
  emit_slice(tracer, track, "wait", to_send ? "wait to send" : "wait to receive", &slice, end);
}

static void close_slice(Tracer *tracer, Track *track, Slice *slice, uint64_t end) {
  if (!slice->open) return;
  const Wording *wording = wording_of(tracer, track->tile, slice->instruction);
  bool is_task = slice == &track->task;
  if (is_task && (track->lines.count || track->line.instruction != slice->instruction))
    end_line_run(tracer, track, end);
  emit_slice(tracer, track, is_task ? "task" : "transfer", is_task ? wording->task : wording->transfer, slice,
             end);
  if (is_task) {
    tracer->unwritten_line_runs -= track->lines.count;
    track->lines.count = 0;
  }
  slice->open = false;
  tracer->open_slices--;
}

static void open_slice(Tracer *tracer, Track *track, Slice *slice, const TraceEvent *event) {
  // A start with no end before it shows that the guess was wrong.
  close_slice(tracer, track, slice, slice->is_guessed ? slice->start : event->cycle);
  *slice = (Slice){.open = true, .instruction = event->instruction, .start = event->cycle};
  if (slice == &track->task) track->line = *slice;
  tracer->open_slices++;
  if (event->cycle > track->busy_until) track->busy_until = event->cycle;
}

// Gives the point for that end of an arrow.
static TracePoint emit_wavelet(Tracer *tracer, Track *track, ArrowEnd end, const TraceEvent *event) {
  if (track->free.cycle != event->cycle) track->free = point_on(track, event->cycle);
  TraceSlice slice = start_slice(tracer, track, event->cycle, event->instruction);
  slice.start.quarter = track->free.quarter;
  if (track->free.quarter < TRACE_QUARTERS - 1) track->free.quarter++;
  trace_file_add_wavelet(&tracer->file, end, slice, event->color);
  return slice.start;
}

static void emit_stay(void *context, Stay stay) {
  Tracer *tracer = context;
  bool is_left_at_end = stay.end == STAYS_FOR_GOOD && tracer->choice.to == tracer->ending->outcome->cycles;
  uint64_t cycles = clip(tracer, &stay.start, stay.end);
  if (!cycles && !is_left_at_end) return;
  if (!is_left_at_end) stay.end = stay.start + cycles;
  introduce(tracer, track_of(tracer, stay.tile, TRACE_ROUTER_THREAD));
  trace_file_add_stay(&tracer->file, stay);
}

static void trace_wavelet(Tracer *tracer, Track *track, const TraceEvent *event) {
  stays_follow(&tracer->stays, event);
  if (event->cycle < tracer->choice.from || event->cycle >= tracer->choice.to) return;
  if (event->kind == TRACE_SEND) {
    Send send = {emit_wavelet(tracer, track, ARROW_TAIL, event), event->color};
    table_put(&tracer->arena, &tracer->sends, &event->wavelet, sizeof event->wavelet,
              arena_copy(&tracer->arena, &send, sizeof send));
  } else if (event->kind == TRACE_RECEIVE) {
    TracePoint head = emit_wavelet(tracer, track, ARROW_HEAD, event);
    const Send *send = table_get(&tracer->sends, &event->wavelet, sizeof event->wavelet);
    if (!send) return;
    trace_file_add_arrow(&tracer->file, ARROW_TAIL, send->point, send->color);
    trace_file_add_arrow(&tracer->file, ARROW_HEAD, head, send->color);
  } else if (event->kind == TRACE_HOP) {
    introduce(tracer, track);
    trace_file_add_hop(&tracer->file, point_on(track, event->cycle), event->color, event->port);
  }
}

// ---- Following the run

static void check_size(Tracer *tracer, uint64_t cycle) {
  uint64_t needed = trace_file_bytes(&tracer->file) + tracer->unwritten_line_runs * TRACE_LINE_RUN_BYTES +
                    tracer->stays.held * STAY_BYTES +
                    2 * (TRACE_END_BYTES + tracer->open_slices * SLICE_BYTES);
  if (tracer->truncated || cycle < tracer->choice.from || needed < tracer->choice.byte_limit) return;
  tracer->truncated = true;
  if (cycle < tracer->choice.to) tracer->choice.to = cycle + 1;
}

static bool goes_on(void *context, Simulation *simulation) {
  (void)simulation;
  const Tracer *tracer = context;
  return !tracer->truncated &&
         !(*tracer->interrupt && seconds_now() > tracer->started + SECONDS_DESPITE_INTERRUPT);
}

static void on_event(void *context, const TraceEvent *event) {
  Tracer *tracer = context;
  Track *track = track_of(tracer, event->tile,
                          trace_is_of_router(event) ? TRACE_ROUTER_THREAD : trace_thread(event->microthread));
  switch (event->kind) {
  case TRACE_TASK_START: open_slice(tracer, track, &track->task, event); break;
  case TRACE_TASK_END: close_slice(tracer, track, &track->task, event->cycle); break;
  case TRACE_TRANSFER_START: open_slice(tracer, track, &track->transfer, event); break;
  case TRACE_TRANSFER_END: close_slice(tracer, track, &track->transfer, event->cycle); break;
  case TRACE_ISSUE:
    track->busy_until = event->cycle + event->cycles;
    if (track->task.open) follow_line(tracer, track, event);
    check_size(tracer, event->cycle);
    break;
  case TRACE_RECEIVE_WAIT:
  case TRACE_SEND_WAIT:
    emit_wait(tracer, track, event->kind == TRACE_SEND_WAIT,
              (Slice){.instruction = event->instruction, .start = event->cycle},
              event->cycle + event->cycles);
    break;
  default: trace_wavelet(tracer, track, event); check_size(tracer, event->cycle);
  }
}

// A run ends with the last cycle in which anything happens, so the last wait of a deadlock has no cycles.
static void emit_unfinished(Tracer *tracer, const ThreadEnd *thread) {
  static const char *const names[] = {[THREAD_RUNNING] = "running",
                                      [THREAD_RECEIVING] = "wait to receive",
                                      [THREAD_SENDING] = "wait to send",
                                      [THREAD_FIFO_EMPTY] = "wait to pop",
                                      [THREAD_FIFO_FULL] = "wait to push",
                                      [THREAD_JOINING] = "wait for microthreads",
                                      [THREAD_AWAITING] = "wait for a condition"};
  Track *track = track_of(tracer, thread->tile, trace_thread(thread->microthread));
  if (!track) return;
  TraceSlice mark = start_slice(tracer, track, tracer->choice.to, thread->instruction);
  mark.name = names[thread->state];
  trace_file_add_unfinished(&tracer->file, mark);
}

// The waits that never ended are the ones most worth seeing.
static void close_everything(Tracer *tracer, const Outcome *outcome) {
  uint64_t end = tracer->choice.to;
  VEC_EACH (thread, outcome->threads) {
    Track *track = track_of(tracer, thread->tile, trace_thread(thread->microthread));
    if (track && (thread->state == THREAD_RECEIVING || thread->state == THREAD_SENDING))
      emit_wait(tracer, track, thread->state == THREAD_SENDING,
                (Slice){.instruction = thread->instruction, .start = track->busy_until}, end);
  }
  for (size_t i = 0; i < (size_t)tracer->choice.width * tracer->choice.height; i++)
    for (int number = 0; tracer->processes[i] && number < TRACE_THREAD_COUNT; number++) {
      Track *track = &tracer->processes[i]->tracks[number];
      close_slice(tracer, track, &track->transfer, end);
      close_slice(tracer, track, &track->task, end);
    }
  VEC_EACH (backlog, outcome->backlogs) stays_end_with(&tracer->stays, backlog, outcome->cycles);
  if (end < tracer->ending->outcome->cycles) return;
  VEC_EACH (thread, outcome->threads) emit_unfinished(tracer, thread);
}

// A large fabric would fill the file in its first cycles, so only its corner is traced.
static void choose_default_tiles(TraceChoice *choice, const Image *image, FILE *log) {
  uint32_t rows = image->height < DEFAULT_SIDE ? image->height : DEFAULT_SIDE;
  choice->width = image->width < DEFAULT_TILES / rows ? image->width : DEFAULT_TILES / rows;
  choice->height =
      image->height < DEFAULT_TILES / choice->width ? image->height : DEFAULT_TILES / choice->width;
  if (choice->width < image->width || choice->height < image->height)
    fprintf(log, "The trace has only the %u by %u tiles from (%u, %u); trace_tiles= chooses others\n",
            choice->width, choice->height, image->left, image->bottom);
}

// The engine does not tell of the tasks and transfers that began before a checkpoint. Its threads show them,
// but one that is about to start looks the same.
static void open_resumed_slices(Tracer *tracer, Simulation *simulation) {
  Outcome outcome;
  simulation_inspect(simulation, &tracer->arena, &outcome, NULL);
  VEC_EACH (thread, outcome.threads) {
    Track *track = track_of(tracer, thread->tile, trace_thread(thread->microthread));
    if (!track) continue;
    Slice slice = {true, thread->instruction, outcome.cycles, .is_guessed = true};
    if (thread->microthread == MAIN_THREAD) track->task = slice;
    if (thread->count > 0) track->transfer = slice;
    tracer->open_slices += track->task.open + track->transfer.open;
    track->line = track->task;
  }
  VEC_EACH (backlog, outcome.backlogs) stays_start_with(&tracer->stays, backlog, outcome.cycles);
}

// The default engine takes a traced tile more slowly than the reference one does. It keeps no snapshots,
// which would forget the wavelets' identities.
static RunOptions repeat_options(Tracer *tracer, const RunOptions *original) {
  enum { UNTRACED_TILES_FOR_ONE = 3 };
  uint32_t tiles = tracer->ending->image->width * tracer->ending->image->height;
  uint32_t chosen = tracer->choice.width * tracer->choice.height;
  bool *traced = ARENA_ARRAY(&tracer->arena, bool, tiles);
  for (uint32_t tile = 0; tile < tiles; tile++) traced[tile] = process_at(tracer, tile) != NULL;
  tracer->stays.traced = traced;

  return (RunOptions){.reference = original->reference || tiles - chosen < chosen * UNTRACED_TILES_FOR_ONE,
                      .threads = original->threads,
                      .observer = {.traced = traced, .trace = on_event, .context = tracer},
                      .tend = goes_on,
                      .tend_context = tracer};
}

static bool repeat_run(Tracer *tracer, const Simulation *original) {
  RunOptions options = repeat_options(tracer, simulation_options(original));
  Simulation *simulation = simulation_open_repeat(original, &options);
  if (!simulation) return false;
  uint64_t start = simulation_cycle(simulation);
  if (start > tracer->choice.from) tracer->choice.from = start;
  if (start > 0) open_resumed_slices(tracer, simulation);
  tracer->started = seconds_now();
  simulation_run(simulation, tracer->choice.to);
  Outcome outcome;
  simulation_inspect(simulation, &tracer->arena, &outcome, NULL);
  bool failed = simulation_has_failed(simulation);
  simulation_close(simulation);
  if (outcome.cycles < tracer->choice.to) tracer->choice.to = outcome.cycles;
  close_everything(tracer, &outcome);
  return !failed;
}

bool trace_write(const Simulation *original, const Ending *ending, TraceChoice choice,
                 const atomic_bool *interrupt, Diagnostics *diagnostics, const char *path, FILE *log) {
  Output output;
  if (!output_open(&output, diagnostics, path)) return false;
  if (!choice.width) choose_default_tiles(&choice, ending->image, log);
  if (choice.to > ending->outcome->cycles) choice.to = ending->outcome->cycles;
  Tracer tracer = {.ending = ending, .choice = choice, .interrupt = interrupt};
  tracer.processes = ARENA_ARRAY(&tracer.arena, Process *, (size_t)choice.width * choice.height);
  tracer.stays =
      (Stays){&tracer.arena, ending, machine_find(ending->image->arch), emit_stay, .context = &tracer};
  trace_file_begin(&tracer.file, &tracer.arena, output.stream, choice.byte_limit);
  bool ran = choice.from >= choice.to || repeat_run(&tracer, original);
  bool ends_too_soon = tracer.choice.from > choice.from && tracer.choice.from >= choice.to;
  if (tracer.choice.from > tracer.choice.to) tracer.choice.from = tracer.choice.to;
  trace_file_end(&tracer.file, ending->image, ending->outcome->cycles, tracer.choice, tracer.truncated);
  arena_free(&tracer.arena);
  if (!ran) {
    output_abandon(&output);
    return false;
  }
  if (choice.from > choice.to) fputs("The trace is empty: the run ended before trace_from=\n", log);
  if (ends_too_soon) fputs("The trace is empty: its cycles all lie before the checkpoint\n", log);
  if (tracer.truncated)
    fprintf(log,
            "The trace stops at cycle %" PRIu64
            ", at its size limit; raise trace_limit=, or choose less with "
            "trace_tiles=, trace_from= and trace_to=\n",
            tracer.choice.to);
  else if (tracer.choice.to < choice.to)
    fprintf(log, "The trace stops at cycle %" PRIu64 ", because of the interrupt\n", tracer.choice.to);
  return output_commit(&output, diagnostics);
}
