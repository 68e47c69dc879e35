// The messages about PEs that wait for one another: `deadlock` and `never started`.
#include "report/queue_uses.h"
#include "report/rings.h"
#include "report/stories.h"

#include <inttypes.h>

// How many of a long ring's PEs are named in its first line, in its remarks and in its JSON.
enum { MAX_IN_LINE = 32, MAX_REMARKS = 8, MAX_IN_JSON = 4096 };

static bool is_stuck(const Ending *ending, uint32_t tile) {
  return ending_stuck_thread(ending, tile);
}

static bool never_started(const Ending *ending, uint32_t tile) {
  size_t count = 0;
  const ThreadEnd *threads = ending_threads(ending, tile, &count);
  for (size_t i = 0; i < count; i++)
    if (threads[i].state == THREAD_RECEIVING && threads[i].has_received) return false;
  return count && !is_stuck(ending, tile);
}

// The thread by which a ring's node `at` waits for the next; NULL if that node is no PE.
static const ThreadEnd *ring_thread(const Waits *waits, const WaitRing *ring, uint32_t at) {
  const Node *node = &waits->nodes.items[ring->nodes[at]];
  size_t count = 0;
  const ThreadEnd *threads = node->kind == NODE_PE ? ending_threads(waits->ending, node->tile, &count) : NULL;
  const ThreadEnd *found = NULL;
  for (size_t i = 0; i < count; i++)
    if (waits_of_thread(waits, &threads[i]) == ring->nodes[(at + 1) % ring->count] &&
        (!found || thread_is_stuck(waits->ending, &threads[i])))
      found = &threads[i];
  return found;
}

static Story ring_story(const Waits *waits, const WaitRing *ring) {
  Story story = {0};
  for (uint32_t at = 0; at < ring->count; at++) {
    const ThreadEnd *thread = ring_thread(waits, ring, at);
    if (thread) story.plot = plot_place(story.plot, thread_place(waits->ending, thread));
    if (waits_is_wire(waits, ring->nodes[at])) story.plot = plot_number(story.plot, PORT_WIRE);
  }
  return story;
}

static void add_member(const Report *report, Waits *waits, Message *message, const ThreadEnd *thread,
                       uint32_t number) {
  const Ending *ending = &report->ending;
  Arena *arena = ending->arena;
  Place at = thread_place(ending, thread);
  const char *queue = full_queue_text(waits, waits_way(waits, waits_of_thread(waits, thread)));
  if (number < MAX_REMARKS)
    message_remark(report, message, thread->tile, at, "%s at %s: %s%s%s",
                   tile_text(arena, ending->image, thread->tile), place_text(arena, at),
                   thread_activity(ending, thread), queue ? "; " : "", queue ? queue : "");
  int32_t kernel = (int32_t)(ending_kernel(ending, thread->tile) - ending->image->kernels.items);
  VEC_PUSH(arena, message->details.ring, (RingMember){thread->tile, kernel, at, thread->color});
}

static void name_wires(const Report *report, const Waits *waits, Message *message, const WaitRing *ring) {
  uint32_t first = NOWHERE, count = 0;
  for (uint32_t at = 0; at < ring->count; at++)
    if (waits_is_wire(waits, ring->nodes[at]) && count++ == 0) first = ring->nodes[at];
  if (count)
    message_remark(report, message, waits->nodes.items[first].tile, NO_PLACE, "the cycle goes through %s",
                   wires_text(waits, first, count));
}

// Describes each PE of the ring, and returns the ring as `(0, 0) -> (1, 0) -> (0, 0)`.
static const char *describe_ring(const Report *report, Waits *waits, Message *message, const WaitRing *ring) {
  Arena *arena = report->ending.arena;
  Text line = {.arena = arena};
  uint32_t length = 0;
  message_locate_thread(report, message, ring_thread(waits, ring, 0));
  for (uint32_t at = 0; at < ring->count; at++) {
    const ThreadEnd *thread = ring_thread(waits, ring, at);
    if (!thread) continue;
    if (length < MAX_IN_LINE)
      text_printf(&line, "%s -> ", tile_text(arena, report->ending.image, thread->tile));
    if (length < MAX_IN_JSON) add_member(report, waits, message, thread, length);
    length++;
  }
  name_wires(report, waits, message, ring);
  message->details.ring_length = length;
  if (length > MAX_IN_LINE) text_printf(&line, "%u more -> ", length - MAX_IN_LINE);
  text_add(&line, tile_text(arena, report->ending.image, waits->nodes.items[*ring->nodes].tile));
  if (message->tile_count > 1) text_printf(&line, ", the first of %u such cycles", message->tile_count);
  return text_string(&line);
}

static Stories gather(Report *report, const Waits *waits, MessageKind kind, DiagnosticCode code,
                      WaitRings rings) {
  Stories stories = {.report = report, .kind = kind, .code = code};
  VEC_EACH (ring, rings) {
    uint32_t tile = waits->nodes.items[*ring->nodes].tile;
    for (uint32_t at = 0; at < ring->count; at++)
      if (waits->nodes.items[ring->nodes[at]].tile == report->focus) tile = report->focus;
    stories_add(&stories, ring_story(waits, ring), tile, ring);
  }
  return stories;
}

static bool drains_outbox(const Ending *ending, const ThreadEnd *thread) {
  const Queue *queue = kernel_queue(ending_kernel(ending, thread->tile), true, thread->queue);
  return thread->state == THREAD_SENDING && queue && queue->has_outbox;
}

static const char *deadlock_hint(const Waits *waits, const WaitRing *ring) {
  const Ending *ending = waits->ending;
  bool receives = false, has_full_queue = false, handler_sends = false, drains = false;
  const ThreadEnd *ran_short = NULL;
  for (uint32_t at = 0; at < ring->count; at++) {
    const ThreadEnd *thread = ring_thread(waits, ring, at);
    has_full_queue |= waits->nodes.items[ring->nodes[at]].obstacle == OBSTACLE_QUEUE;
    if (!thread) continue;
    receives |= thread->state == THREAD_RECEIVING;
    handler_sends |= thread->state == THREAD_SENDING && thread_handler(ending, thread);
    drains |= drains_outbox(ending, thread);
    if (thread->state == THREAD_RECEIVING && thread_progress(ending, thread).done) ran_short = thread;
  }
  if (handler_sends)
    return "a handler that waits to send takes no more messages: send through a FIFO, as in "
           "`fifo pending = {.mem=store, .socket=tx};`";
  if (drains && !receives)
    return "each FIFO on the way is full: give them larger arrays, or send less at once";
  if (!receives) return "each sends more than the queues hold before it receives: do both in `parallel`";
  if (has_full_queue)
    return "receive from the full queue sooner: reorder the transfers, or put them in `parallel`";
  if (ran_short)
    return widths_hint(ending, ran_short->tile, ran_short->color,
                       "a receive got only part of its range: compare its count with its sender's");
  return "each waits for the next to send: let one send first, or send and receive in `parallel`";
}

void report_rings(Report *report, Waits *waits) {
  const Ending *ending = &report->ending;
  WaitRings rings = rings_find(waits, is_stuck);
  // A PE that is held up in several ways is then said to wait for the next of its ring.
  VEC_EACH (ring, rings)
    for (uint32_t at = 0; at < ring->count; at++)
      waits->nodes.items[ring->nodes[at]].next = ring->nodes[(at + 1) % ring->count];
  Stories deadlocks = gather(report, waits, MESSAGE_DEADLOCK, CODE_DEADLOCK, rings);
  VEC_EACH (draft, deadlocks.drafts) {
    draft->message->text = describe_ring(report, waits, draft->message, draft->subject);
    draft->message->hint = deadlock_hint(waits, draft->subject);
  }
  Stories unstarted =
      gather(report, waits, MESSAGE_WARNING, CODE_NEVER_STARTED, rings_find(waits, never_started));
  VEC_EACH (draft, unstarted.drafts) {
    Message *message = draft->message;
    message->rank = ending->outcome->cycles;
    message->text =
        arena_printf(ending->arena, "never started: at cycle %" PRIu64 " these wait for one another: %s",
                     message->rank, describe_ring(report, waits, message, draft->subject));
    message->hint = "none of these receives has ever had a wavelet: let one tile send before its loop";
    message->details.cycle = detail_of(message->rank);
  }
}
