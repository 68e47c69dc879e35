// Reads an Outcome off the machine: which threads have not ended and what each lacks, which buffers still
// hold wavelets, and which routes have changed. It changes nothing, so the run can go on afterwards.
#include "inspect/survey.h"

#include "inspect/transits.h"
#include "machine/core/memory.h"
#include "machine/core/record.h"
#include "machine/core/transfer.h"
#include "machine/fabric/router.h"

#include <stdlib.h>

typedef struct Survey {
  const Engine *engine;
  Time end;
  Findings findings;
} Survey;

#define FIND(survey, list, ...)                                                                              \
  VEC_PUSH((survey)->findings.arena, (survey)->findings.outcome.list, __VA_ARGS__)

static void note_lack(const Core *core, const Transfer *transfer, Time end, ThreadEnd *thread) {
  Slot fifo = transfer->plan->has_fifo ? transfer_blocked_fifo(core, transfer) : SLOT_COUNT;
  if (fifo != SLOT_COUNT) {
    thread->state = fifo == SLOT_D ? THREAD_FIFO_FULL : THREAD_FIFO_EMPTY;
    thread->fifo = (uint16_t)transfer->values[fifo];
  }
  for (Slot slot = SLOT_A; slot <= SLOT_B && thread->state != THREAD_FIFO_EMPTY; slot++) {
    const Ring *input = transfer_input(core, transfer, slot);
    if (!input || ring_arrival(input) <= end) continue;
    thread->state = THREAD_RECEIVING;
    thread->queue = transfer->queues[slot];
    thread->color = core_input_color(core, thread->queue);
    thread->has_received = core_has_received(core, thread->queue);
    return;
  }
}

static void note_room(const Core *core, uint8_t queue, const Transfer *sender, Time end, ThreadEnd *thread) {
  if (thread->state != THREAD_RUNNING || queue == NO_QUEUE) return;
  Holdup holdup = queue_is_gated(core, queue) ? outbox_holdup(core, queue, sender) : HOLDUP_NONE;
  if (holdup == HOLDUP_OUTBOX_FULL || holdup == HOLDUP_OUTBOX_EMPTY) {
    thread->state = holdup == HOLDUP_OUTBOX_FULL ? THREAD_FIFO_FULL : THREAD_FIFO_EMPTY;
    thread->fifo = core->program->outboxes[queue];
  } else if (reaches_queue(core, queue, sender) && ring_room(core->outputs[queue]) > end) {
    thread->state = THREAD_SENDING;
    thread->queue = queue;
    thread->color = core_output_color(core, queue);
  }
}

// False for a thread that has nothing to do.
static bool describe_thread(const Band *band, Core *core, int thread, Time end, ThreadEnd *found) {
  if (core->live >> thread & 1) {
    const Transfer *transfer = &core->transfers[thread];
    found->instruction = transfer->plan->op->address;
    found->done = transfer->done;
    found->count = transfer->count;
    note_lack(core, transfer, end, found);
    note_room(core, transfer->queues[SLOT_D], transfer, end, found);
  } else if (core->joined) {
    found->state = THREAD_JOINING;
    found->instruction = core->wait_address;
  } else if (core->pc) {
    found->instruction = core->pc->address;
    if (core->pc->class == CLASS_COMMAND) note_room(core, core_command_queue(core), NULL, end, found);
  } else {
    const Op *entry = core_next_entry(band, core, end);
    if (!entry) return false;
    found->instruction = entry->address;
  }
  return true;
}

static const Op *op_of(const Core *core, int thread) {
  return core->live >> thread & 1 ? core->transfers[thread].plan->op : core->pc;
}

// Adds to the profile what the core's last cycles will count as if the run ends here.
static void charge(Survey *survey, const Core *core, const Op *op, Cycles cycles) {
  const Program *program = core->program;
  Findings *findings = &survey->findings;
  cycles_add(&findings->tiles.items[core->tile - survey->engine->first_tile], cycles);
  cycles_add(&findings->instructions[program->index][program_place(program, op)], cycles);
}

static void survey_threads(Survey *survey, Band *band, Core *core) {
  Time end = survey->end;
  bool charged = !band->observer->profile || core->free_at >= end;
  for (unsigned threads = core->live | MAIN_BIT; threads; threads &= threads - 1) {
    int thread = __builtin_ctz(threads);
    ThreadEnd found = {
        .tile = core->tile, .microthread = (int8_t)(thread - 1), .since = core_free_since(band, core)};
    if (!describe_thread(band, core, thread, end, &found)) continue;
    const Note *note = kernel_note(core->program->kernel, found.instruction);
    if (note) {
      bool is_pair =
          note->range > UINT16_MAX && (note->left.kind != OPERAND_REGISTER || note->left.number % 2 == 0);
      found.left = operand_peek(band, core, note->left, is_pair ? 2 : 1, end);
      found.turns = operand_peek(band, core, note->turns, 1, end);
    }
    FIND(survey, threads, found);
    if (charged || (found.state != THREAD_RECEIVING && found.state != THREAD_SENDING)) continue;
    uint64_t waited = band_cycle(band, end) - found.since;
    charge(survey, core, op_of(core, thread),
           found.state == THREAD_RECEIVING ? (Cycles){.receiving = waited} : (Cycles){.sending = waited});
    charged = true;
  }
}

// The handlers of one dispatch stand for one thread.
static void survey_suspended(Survey *survey, const Band *band, const Core *core) {
  const Op *entries[TASK_COUNT];
  unsigned queues = 0;
  for (uint64_t tasks = core_waiters(core, entries); tasks; tasks &= tasks - 1) {
    const CodeBlock *waiter = entries[__builtin_ctzll(tasks)]->waiter;
    ThreadEnd found = {.tile = core->tile,
                       .state = THREAD_AWAITING,
                       .microthread = SUSPENDED_THREAD,
                       .instruction = waiter->address,
                       .count = waiter->waits == RESTS_ON_CONDITION ? COUNT_ENDLESS : 1,
                       .since = core_free_since(band, core)};
    if (waiter->waits == WAITS_FOR_MESSAGE) {
      if (queues >> waiter->queue & 1) continue;
      queues |= 1U << waiter->queue;
      found.state = THREAD_RECEIVING;
      found.queue = waiter->queue;
      found.color = core_input_color(core, waiter->queue);
      found.has_received = core_has_received(core, waiter->queue);
    }
    FIND(survey, threads, found);
  }
}

// An input queue's backlog says more than its buffer knows.
static Backlog input_backlog(const Core *core, uint8_t queue) {
  return (Backlog){core->tile, PORT_NONE, queue, core_input_color(core, queue),
                   .dispatched = core_dispatched(core) >> queue & 1};
}

static void survey_buffer(void *context, const Buffer *buffer) {
  Survey *survey = context;
  BufferName name = buffer->name;
  if (name.port >= BUFFER_WIRE) return; // its PortEnd has it
  Backlog backlog = {.tile = name.tile, .port = (Port)name.port, .color = name.color};
  if (name.port == PORT_NONE)
    backlog = input_backlog(band_core(bands_find(survey->engine->bands, name.tile), name.tile), name.color);
  backlog.full = buffer->count == buffer->depth;
  for (int i = 0; i < buffer->count; i++) {
    backlog.wavelets += buffer->slots[i].mark != MARK_FLIP;
    backlog.halves += buffer->slots[i].mark == MARK_HALF;
    backlog.controls += buffer->slots[i].mark == MARK_CONTROL;
    backlog.moving = buffer->slots[i].wait > 0;
  }
  if (backlog.wavelets > 0) FIND(survey, backlogs, backlog);
}

// The core's words that are not in wavelets count as halves. merge_backlogs adds them to their buffers'.
static void survey_queues(Survey *survey, const Core *core) {
  QueueColors colors = {.tile = core->tile};
  bool recolored = false;
  for (uint8_t queue = 0; queue < (uint8_t)QUEUE_COUNT; queue++) {
    colors.input[queue] = core_input_color(core, queue);
    colors.output[queue] = core_output_color(core, queue);
    recolored |= colors.input[queue] != core->program->input_colors[queue] ||
                 colors.output[queue] != core->program->output_colors[queue];
    Backlog spare = input_backlog(core, queue),
            held = {.tile = core->tile, .port = PORT_C, .color = colors.output[queue], .held_back = true};
    spare.wavelets = spare.halves = held.wavelets = held.halves = 1;
    if (queue_has_spare(core, queue)) FIND(survey, backlogs, spare);
    if (queue_holds_back(core, queue)) FIND(survey, backlogs, held);
  }
  if (recolored) FIND(survey, queue_colors, colors);
}

static void survey_core(Survey *survey, Band *band, Core *core) {
  Time end = survey->end;
  const Op *last = band->observer->profile ? band->ledger.tiles[core->tile - band->first_tile].last : NULL;
  // The run may end inside a step. The sums wrap, so this takes away.
  if (last && core->free_at > end)
    charge(survey, core, last, (Cycles){.issuing = (uint64_t)(int64_t)(end - core->free_at)});
  if (!core->faulted && (core->live || core->pc || core->joined || core_task_time(band, core) <= end))
    survey_threads(survey, band, core);
  if (!core->faulted) survey_suspended(survey, band, core);
  if (core_dispatched(core)) FIND(survey, armed, (Armed){core->tile, (uint8_t)core_dispatched(core)});
  if (core->extras) survey_queues(survey, core);
}

// A program may write any input port, and those past the last all mean none.
static Route as_in_an_image(Route route) {
  for (int i = 0; i < SWITCH_POSITIONS; i++)
    if (position_input(route.positions[i]) > PORT_NONE)
      route.positions[i] = position_of(PORT_NONE, position_outputs(route.positions[i]));
  return route;
}

// There may be dozens for each tile, so their list is made at its full size.
static void make_room_for_routes(Survey *survey) {
  Outcome *outcome = &survey->findings.outcome;
  VEC_EACH (band, survey->engine->bands)
    for (uint32_t tile = (*band)->first_tile; tile < (*band)->end_tile; tile++)
      EACH_STAGE (stage, band_router(*band, tile)) outcome->routes.capacity += stage->changed;
  outcome->routes.items = ARENA_ARRAY(survey->findings.arena, RouteEnd, outcome->routes.capacity);
}

static void survey_band(Survey *survey, Band *band) {
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++) {
    if (band_core(band, tile)) survey_core(survey, band, band_core(band, tile));
    EACH_STAGE (stage, band_router(band, tile)) {
      transits_find(&survey->findings, stage);
      if (stage->changed)
        FIND(survey, routes,
             (RouteEnd){tile, as_in_an_image(stage->route), stage->in_teardown, stage->moved_by,
                        stage->moved_at});
    }
  }
}

// ---- Once every rank's findings are in

static uint32_t backlog_key(const Backlog *backlog) {
  return buffer_key((BufferName){backlog->tile, backlog->port,
                                 backlog->port == PORT_NONE ? backlog->queue : backlog->color});
}

static int by_place(const void *a, const void *b) {
  return compare_numbers(backlog_key(a), backlog_key(b));
}

static int by_tile(const void *tile, const void *colors) {
  return compare_numbers(*(const uint32_t *)tile, ((const QueueColors *)colors)->tile);
}

static uint8_t output_queue_of(const Layout *layout, const Outcome *outcome, const Backlog *backlog) {
  const Program *program = layout_program(layout, backlog->tile);
  const QueueColors *changed = outcome->queue_colors.count
                                   ? bsearch(&backlog->tile, outcome->queue_colors.items,
                                             outcome->queue_colors.count, sizeof *changed, by_tile)
                                   : NULL;
  const uint8_t *colors = changed ? changed->output : program->output_colors;
  uint8_t queue = 0;
  while (queue < NO_QUEUE && !(program->outputs >> queue & 1 && colors[queue] == backlog->color)) queue++;
  return queue;
}

static void merge_backlogs(const Layout *layout, Outcome *outcome) {
  Backlog *backlogs = outcome->backlogs.items;
  size_t count = outcome->backlogs.count, kept = 0;
  if (count) qsort(backlogs, count, sizeof *backlogs, by_place);
  for (size_t i = 0; i < count;) {
    Backlog merged = backlogs[i];
    for (i++; i < count && by_place(&merged, &backlogs[i]) == 0; i++) {
      merged.held_back &= backlogs[i].held_back;
      merged.full |= backlogs[i].full;
      merged.moving |= backlogs[i].moving;
      merged.wavelets += backlogs[i].wavelets;
      merged.halves += backlogs[i].halves;
      merged.controls += backlogs[i].controls;
    }
    if (merged.port == PORT_C) merged.queue = output_queue_of(layout, outcome, &merged);
    backlogs[kept++] = merged;
  }
  outcome->backlogs.count = kept;
}

void survey(Engine *engine, Time now, Arena *arena, Outcome *outcome, Profile *profile) {
  const EngineSetup *setup = &engine->setup;
  Survey survey = {engine, now, {.arena = arena}};
  Findings *findings = &survey.findings;
  findings_collect(findings, engine, now, (BufferVisitor){survey_buffer, NULL, &survey, true});
  VEC_EACH (band, engine->bands)
    for (uint32_t i = 0; setup->observer->profile && i < (*band)->end_tile - (*band)->first_tile; i++)
      VEC_PUSH(arena, findings->tiles, (*band)->ledger.tiles[i].cycles);
  make_room_for_routes(&survey);
  VEC_EACH (band, engine->bands) survey_band(&survey, *band);
  findings_share(findings, engine, FOR_FIRST_RANK);
  merge_backlogs(setup->layout, &findings->outcome);
  VEC_EACH (spill, findings->spills)
    FIND(&survey, spills, (Spill){spill->tile, (Port)spill->port, spill->color, spill->wavelets});
  *outcome = findings->outcome;
  outcome->cycles = band_cycle(engine->bands.items[0], now);
  if (!setup->observer->profile) return;
  *profile = (Profile){findings->instructions, findings->tiles.items, findings->traffic};
}
