// The wavelets that a run left in queues and routers, or lost over the edge.
#include "report/stories.h"

#include <inttypes.h>

static uint32_t node_of(const Waits *waits, const Backlog *backlog) {
  return waits->of_backlogs[backlog - waits->ending->outcome->backlogs.items];
}

static const Queue *backlog_socket(const Ending *ending, const Backlog *backlog) {
  if (backlog->port < PORT_C) return NULL;
  return kernel_queue(ending_kernel(ending, backlog->tile), backlog->port == PORT_C, backlog->queue);
}

static bool is_lone_half(const Backlog *backlog) {
  return backlog->port == PORT_NONE && backlog->wavelets == 1 && backlog->halves == 1;
}

// The line of the dispatch that reads an input queue, if it has a wavelet handler, or else of the socket.
static Place backlog_place(const Ending *ending, const Backlog *backlog) {
  const Kernel *kernel = ending_kernel(ending, backlog->tile);
  const Queue *socket = backlog_socket(ending, backlog);
  if (!socket) return NO_PLACE;
  VEC_EACH (block, kernel->blocks)
    if (backlog->dispatched && block->task == backlog->queue && block->at.line)
      return kernel_place(kernel, block->at);
  return kernel_place(kernel, socket->at);
}

static const char *buffer_text(const Ending *ending, const Backlog *backlog) {
  Arena *arena = ending->arena;
  bool output = backlog->port == PORT_C;
  if (backlog->port < PORT_C) return arena_printf(arena, "the router's port %c", port_letter(backlog->port));
  if (backlog->queue >= QUEUE_COUNT) return "an output queue that has since changed its color";
  return arena_printf(arena, "%s queue %u (%s)", output ? "output" : "input", backlog->queue,
                      socket_text(arena, ending_kernel(ending, backlog->tile), output, backlog->queue));
}

static const char *wavelets_text(Arena *arena, const Backlog *backlog) {
  if (is_lone_half(backlog)) return "1 wavelet, a lone half-wavelet,";
  const char *all = counted(arena, backlog->wavelets, "wavelet");
  return backlog->controls ? arena_printf(arena, "%s (%u control)", all, backlog->controls) : all;
}

static const char *input_queue_hint(const Ending *ending, const Backlog *backlog) {
  if (backlog->dispatched && is_lone_half(backlog))
    return "a dispatch needs a whole wavelet: send with `wv:`, or send an even number of 16-bit values";
  if (ending_stuck_thread(ending, backlog->tile)) return NULL;
  if (backlog->dispatched) return "plain data needs a `wavelet` handler in the dispatch";
  return "more is sent than this tile receives: compare the two counts";
}

// Wavelets that queue up behind a full input queue say nothing that its own entry does not.
static bool is_behind_queue(const Waits *waits, const Backlog *backlog, Way way) {
  return backlog->port != PORT_NONE && way.first_obstacle != NOWHERE &&
         waits->nodes.items[way.first_obstacle].obstacle == OBSTACLE_QUEUE;
}

static void word_backlog(const Report *report, Waits *waits, Message *message, const Backlog *backlog) {
  const Ending *ending = &report->ending;
  Way way = waits_way(waits, node_of(waits, backlog));
  message->at = backlog_place(ending, backlog);
  message->text =
      arena_printf(ending->arena, "%s: %s of color %u in %s", message_tiles(report, message),
                   wavelets_text(ending->arena, backlog), backlog->color, buffer_text(ending, backlog));
  text_printf(&message->fields, ",\"color\":%u,\"wavelets\":%u", backlog->color, backlog->wavelets);
  if (backlog->port == PORT_NONE) {
    text_printf(&message->fields, ",\"queue\":%u", backlog->queue);
    message->hint = input_queue_hint(ending, backlog);
  } else {
    text_printf(&message->fields, ",\"port\":\"%c\"", port_letter(backlog->port));
    if (!is_behind_queue(waits, backlog, way)) explain_way(report, message, waits, way);
  }
  show_switches(report, message, waits, way, backlog->port, backlog->color);
  message->rank = is_behind_queue(waits, backlog, way);
  if (message->rank)
    message->text =
        arena_printf(ending->arena, "%s, behind the full queue at %s", message->text,
                     tile_text(ending->arena, ending->image, waits->nodes.items[way.first_obstacle].tile));
}

static void report_backlogs(Report *report, Waits *waits) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = MESSAGE_ORPHAN};
  VEC_EACH (backlog, ending->outcome->backlogs) {
    uint32_t node = node_of(waits, backlog);
    if (waits->nodes.items[node].alive) continue;
    const Queue *socket = backlog_socket(ending, backlog);
    uint64_t plot = plot_number(plot_number(backlog->port, backlog->color), is_lone_half(backlog));
    plot = plot_text(plot_place(plot, backlog_place(ending, backlog)), socket ? socket->socket : NULL);
    Story story = {plot_way(plot, waits, waits_way(waits, node)), backlog->wavelets | backlog->controls << 8};
    stories_add(&stories, story, backlog->tile, backlog);
  }
  VEC_EACH (draft, stories.drafts) word_backlog(report, waits, draft->message, draft->subject);
}

// A run that is cut short leaves wavelets that were merely on their way. One line serves each color.
static void report_in_flight(Report *report, const Waits *waits, MessageKind kind) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = kind};
  uint64_t totals[UINT8_MAX + 1] = {0};
  VEC_EACH (backlog, ending->outcome->backlogs) {
    if (!waits->nodes.items[node_of(waits, backlog)].alive) continue;
    totals[backlog->color] += backlog->wavelets;
    stories_add(&stories, (Story){backlog->color, 0}, backlog->tile, backlog);
  }
  VEC_EACH (draft, stories.drafts) {
    uint8_t color = ((const Backlog *)draft->subject)->color;
    Message *message = draft->message;
    const char *tiles = message_tiles(report, message);
    message->rank = 2;
    message->text =
        kind == MESSAGE_RUNNING
            ? arena_printf(ending->arena, "color %u still moves, on %s", color, tiles)
            : arena_printf(ending->arena, "%s: %s of color %u in all, under way when the run stopped", tiles,
                           counted(ending->arena, totals[color], "wavelet"), color);
    text_printf(&message->fields, ",\"color\":%u,\"wavelets\":%" PRIu64, color, totals[color]);
  }
}

static void report_spills(Report *report) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = MESSAGE_ORPHAN};
  VEC_EACH (spill, ending->outcome->spills)
    stories_add(&stories, (Story){plot_number(plot_number(0, spill->port), spill->color), spill->wavelets},
                spill->tile, spill);
  VEC_EACH (draft, stories.drafts) {
    const Spill *spill = draft->subject;
    Message *message = draft->message;
    message->text =
        arena_printf(ending->arena, "%s: %s of color %u went outside the fabric by port %c",
                     message_tiles(report, message), counted(ending->arena, spill->wavelets, "wavelet"),
                     spill->color, port_letter(spill->port));
    message->hint = "take that output out of the last tile's route";
    text_printf(&message->fields, ",\"color\":%u,\"wavelets\":%" PRIu64 ",\"port\":\"%c\",\"outside\":true",
                spill->color, spill->wavelets, port_letter(spill->port));
  }
}

static bool has_running_thread(const Outcome *outcome) {
  VEC_EACH (thread, outcome->threads)
    if (thread->state == THREAD_RUNNING) return true;
  return false;
}

void report_orphans(Report *report, Waits *waits) {
  const Outcome *outcome = report->ending.outcome;
  report_backlogs(report, waits);
  report_spills(report);
  report_in_flight(report, waits, MESSAGE_ORPHAN);
  if (outcome->stop != STOP_FAULT && !has_running_thread(outcome))
    report_in_flight(report, waits, MESSAGE_RUNNING);
}
