// Surveys one band: its threads, its rings and its routes.
#include "finish/survey.h"

#include "core/memory.h"
#include "core/record.h"
#include "core/transfer.h"
#include "engine/shortcuts.h"
#include "fabric/channel.h"
#include "fabric/router.h"

// A ring that crosses to another band is surveyed there.
static bool is_consumed_here(const Ring *ring) {
  return ring->consumer->kind != ACTOR_CROSSING;
}

Time survey_last_cycle(Band *band) {
  Time last = 0;
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++) {
    const Core *core = band_core(band, tile);
    if (core) last = later(last, core->free_at);
    for (unsigned queues = core ? core->program->inputs : 0; queues; queues &= queues - 1) {
      Ring *ring = core->inputs[__builtin_ctz(queues)];
      if (ring->count > 0 && ring->capacity == SHORT_CAPACITY) ring = channel_lengthen(band, ring);
      if (ring->count > 0 && ring->is_channel) last = later(last, channel_last_move(band, ring));
    }
    const Router *router = band_router(band, tile);
    for (uint32_t colors = router ? router->colors : 0; colors; colors &= colors - 1)
      last = later(last, router->stages[__builtin_ctz(colors)]->acted + 1);
  }
  return last;
}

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
    thread->has_received = ring_taken(input) > 0;
    return;
  }
}

static void note_room(const Core *core, uint8_t queue, Time end, ThreadEnd *thread) {
  if (thread->state != THREAD_RUNNING || queue == NO_QUEUE || ring_room(core->outputs[queue]) <= end) return;
  thread->state = THREAD_SENDING;
  thread->queue = queue;
  thread->color = core_output_color(core, queue);
}

// False for a thread that has nothing to do.
static bool describe_thread(const Band *band, Core *core, int thread, Time end, ThreadEnd *found) {
  if (core->live >> thread & 1) {
    const Transfer *transfer = &core->transfers[thread];
    found->instruction = transfer->plan->op->address;
    found->done = transfer->done;
    found->count = transfer->count;
    note_lack(core, transfer, end, found);
    note_room(core, transfer->queues[SLOT_D], end, found);
  } else if (core->joined) {
    found->state = THREAD_JOINING;
    found->instruction = core->wait_address;
  } else if (core->pc) {
    found->instruction = core->pc->address;
    if (core->pc->class == CLASS_COMMAND) note_room(core, core_command_queue(core), end, found);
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

static void survey_threads(Band *band, Core *core, Time end) {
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
    VEC_PUSH(&band->arena, band->outcome.threads, found);
    if (charged || (found.state != THREAD_RECEIVING && found.state != THREAD_SENDING)) continue;
    uint64_t waited = band_cycle(band, end) - found.since;
    record_cycles(band, core, op_of(core, thread),
                  found.state == THREAD_RECEIVING ? (Cycles){.receiving = waited}
                                                  : (Cycles){.sending = waited});
    charged = true;
  }
}

static void survey_ring(Band *band, const Ring *ring, Time end) {
  Backlog backlog = {.tile = ring->tile,
                     .port = (Port)ring->port,
                     .color = ring->color,
                     .full = ring->count == ring->capacity};
  if (ring->port == PORT_NONE) {
    backlog.queue = ring->color;
    backlog.color = core_input_color(band_core(band, ring->tile), backlog.queue);
  }
  for (uint32_t i = 0; i < ring->count; i++) {
    uint16_t slot = ring_slot(ring, ring->head + i);
    Mark mark = ring_marks(ring)[slot];
    backlog.wavelets += mark != MARK_FLIP;
    backlog.halves += mark == MARK_HALF;
    backlog.controls += mark == MARK_CONTROL;
    backlog.moving = ring->stamps[slot] >= end;
  }
  if (backlog.wavelets > 0) VEC_PUSH(&band->arena, band->outcome.backlogs, backlog);
}

// Its words that are not in wavelets count as halves. Input queues get their `dispatched` from here:
// findings_sort merges each entry with what the rings hold.
static void survey_queues(Band *band, const Core *core) {
  QueueColors colors = {.tile = core->tile};
  bool recolored = false;
  for (uint8_t queue = 0; queue < (uint8_t)QUEUE_COUNT; queue++) {
    colors.input[queue] = core_input_color(core, queue);
    colors.output[queue] = core_output_color(core, queue);
    recolored |= colors.input[queue] != core->program->input_colors[queue] ||
                 colors.output[queue] != core->program->output_colors[queue];
    uint16_t spare = queue_has_spare(core, queue), held = queue_holds_back(core, queue);
    if (spare || core->inputs[queue]->count > 0)
      VEC_PUSH(&band->arena, band->outcome.backlogs,
               (Backlog){core->tile, PORT_NONE, queue, colors.input[queue], .wavelets = spare,
                         .halves = spare, .dispatched = core_dispatched(core) >> queue & 1});
    if (held)
      VEC_PUSH(&band->arena, band->outcome.backlogs,
               (Backlog){core->tile, PORT_C, queue, colors.output[queue], .wavelets = 1, .halves = 1});
  }
  if (recolored) VEC_PUSH(&band->arena, band->outcome.queue_colors, colors);
}

static bool core_holds_wavelets(const Core *core) {
  for (unsigned queues = core->program->inputs; queues; queues &= queues - 1)
    if (core->inputs[__builtin_ctz(queues)]->count > 0) return true;
  return false;
}

static void survey_core(Band *band, Core *core, Time end) {
  if (core->gathers) shortcut_stop_gathering(band, core);
  const TileCycles *cycles =
      band->observer->profile ? &band->tile_cycles[core->tile - band->first_tile] : NULL;
  // The run may end inside a step. The sums wrap, so this takes away.
  if (cycles && cycles->last && core->free_at > end)
    record_cycles(band, core, cycles->last, (Cycles){.issuing = (uint64_t)(int64_t)(end - core->free_at)});
  if (!core->faulted && (core->live || core->pc || core->joined || core_task_time(band, core) <= end))
    survey_threads(band, core, end);
  if (core->extras || core_holds_wavelets(core)) survey_queues(band, core);
}

// A program may write any input port, and those past the last all mean none.
static Route as_in_an_image(Route route) {
  for (int i = 0; i < SWITCH_POSITIONS; i++)
    if (position_input(route.positions[i]) > PORT_NONE)
      route.positions[i] = (uint8_t)(PORT_NONE << 5 | position_outputs(route.positions[i]));
  return route;
}

static void survey_stage(Band *band, const Stage *stage) {
  uint32_t tile = stage->router->tile;
  uint8_t color = stage->route.color;
  if (stage->changed)
    VEC_PUSH(
        &band->arena, band->outcome.routes,
        (RouteEnd){tile, as_in_an_image(stage->route), stage->in_teardown, stage->moved_by, stage->moved_at});
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    if (stage->given[port] == 0) continue;
    if (stage->spills >> port & 1)
      VEC_PUSH(&band->arena, band->outcome.spills, (Spill){tile, port, color, stage->given[port]});
    if (band->observer->profile)
      VEC_PUSH(&band->arena, band->traffic, (Traffic){tile, port, color, stage->given[port]});
  }
}

void survey_band(Band *band, Time end) {
  band->synced = NEVER;
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++) {
    if (band_core(band, tile)) survey_core(band, band_core(band, tile), end);
    const Router *router = band_router(band, tile);
    for (uint32_t colors = router ? router->colors : 0; colors; colors &= colors - 1)
      survey_stage(band, router->stages[__builtin_ctz(colors)]);
  }
  EACH_RING (ring, band) {
    if ((ring->count == 0 && !band->observer->profile) || !is_consumed_here(ring)) continue;
    (ring->is_channel ? channel_survey : survey_ring)(band, ring, end);
  }
}
