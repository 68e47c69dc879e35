// The threads that a run left unfinished: stuck, partly through a receive, or still running.
#include "report/queue_uses.h"
#include "report/stories.h"

#include <inttypes.h>

static const char *fifo_name(const Kernel *kernel, uint16_t address) {
  VEC_EACH (symbol, kernel->symbols)
    if (symbol->address == address) return symbol->name;
  return "a FIFO";
}

static void add_progress(Text *text, Progress progress) {
  if (progress.count == COUNT_ENDLESS)
    text_printf(text, ", %u of an endless transfer moved", progress.done);
  else
    text_printf(text, ", %u of %u moved", progress.done, progress.count);
}

const char *thread_activity(const Ending *ending, const ThreadEnd *thread) {
  const Kernel *kernel = ending_kernel(ending, thread->tile);
  Text text = {.arena = ending->arena};
  bool sends = thread->state == THREAD_SENDING;
  const char *verb = sends                           ? "sending"
                     : thread_is_in_dispatch(thread) ? "in a dispatch that awaits a message"
                                                     : "receiving";
  if (thread->state == THREAD_AWAITING)
    text_add(&text, "in an `await` whose condition is false");
  else if (sends || thread->state == THREAD_RECEIVING)
    text_printf(&text, "%s on %s (color %u)", verb, socket_text(ending->arena, kernel, sends, thread->queue),
                thread->color);
  else
    text_printf(&text, "%s %s", thread->state == THREAD_FIFO_FULL ? "pushing to" : "popping from",
                fifo_name(kernel, thread->fifo));
  if (thread->microthread != SUSPENDED_THREAD) add_progress(&text, thread_progress(ending, thread));
  const char *handler = thread_handler(ending, thread);
  if (handler) text_printf(&text, ", in handler %s", handler);
  return text_string(&text);
}

static Story thread_story(const Ending *ending, const ThreadEnd *thread) {
  uint64_t plot = plot_place(thread->state, thread_place(ending, thread));
  if (thread->state == THREAD_SENDING || thread->state == THREAD_RECEIVING) {
    const Queue *queue =
        kernel_queue(ending_kernel(ending, thread->tile), thread->state == THREAD_SENDING, thread->queue);
    plot = plot_number(plot_text(plot, queue ? queue->socket : NULL), thread->color);
  }
  Progress progress = thread_progress(ending, thread);
  return (Story){plot_text(plot, thread_handler(ending, thread)),
                 (uint64_t)progress.count << 32 | progress.done};
}

// ---- Stuck

// The queue whose outbox has its block at that address, or NULL.
static const Queue *outbox_queue(const Kernel *kernel, uint16_t address) {
  VEC_EACH (queue, kernel->queues)
    if (queue->has_outbox && kernel->symbols.items[queue->outbox].address == address) return queue;
  return NULL;
}

// Another thread that is stuck on its PE is nearer to the cause.
static void explain_await(const Report *report, Message *message, const ThreadEnd *thread) {
  const Ending *ending = &report->ending;
  const ThreadEnd *first = ending_stuck_thread(ending, thread->tile);
  message->rank = first->state != THREAD_AWAITING;
  if (!message->rank)
    message->hint =
        "nothing is left to make it true: check that the message or the thread that should has come, "
        "and that nothing has made it false again";
}

static void explain_fifo(const Report *report, Waits *waits, Message *message, const ThreadEnd *thread) {
  bool full = thread->state == THREAD_FIFO_FULL;
  const Queue *drained = outbox_queue(ending_kernel(&report->ending, thread->tile), thread->fifo);
  if (drained) {
    message_remark(report, message, thread->tile, NO_PLACE, "fifo is full, and cannot drain to socket %s",
                   drained->socket);
    message->rank = 1;
    return;
  }
  message_remark(report, message, thread->tile, NO_PLACE, "fifo is %s", full ? "full" : "empty");
  message->hint = full ? "pop in parallel with the pushes, or give the FIFO a larger array"
                       : "more is popped than was pushed: compare the two counts";
  // Whatever would have pushed is likely among the receives at rest, which have no entry of their own.
  const Ending *ending = &report->ending;
  size_t count = 0;
  const ThreadEnd *others = ending_threads(ending, thread->tile, &count);
  for (const ThreadEnd *other = others; !full && other < others + count; other++) {
    if (other->state != THREAD_RECEIVING || thread_is_stuck(ending, other)) continue;
    Place at = thread_place(ending, other);
    message_remark(report, message, thread->tile, at, "at rest at %s: %s", place_text(ending->arena, at),
                   thread_activity(ending, other));
    explain_rest(report, message, waits, other);
  }
}

static void word_stuck(const Report *report, Waits *waits, Message *message, const ThreadEnd *thread) {
  message_locate_thread(report, message, thread);
  message->text = arena_printf(report->ending.arena, "%s: %s", message_tiles(report, message),
                               thread_activity(&report->ending, thread));
  if (thread->state == THREAD_FIFO_FULL || thread->state == THREAD_FIFO_EMPTY) {
    explain_fifo(report, waits, message, thread);
    return;
  }
  if (thread->state == THREAD_AWAITING) {
    explain_await(report, message, thread);
    return;
  }
  message->details.color = detail_of(thread->color);
  if (thread_is_in_dispatch(thread) &&
      ending_backlog(&report->ending, thread->tile, PORT_NONE, thread->queue)) {
    message_remark(report, message, thread->tile, NO_PLACE, "what has come has started none of its handlers");
    message->rank = 1;
    return;
  }
  Way way = waits_way(waits, waits_of_thread(waits, thread));
  explain_way(report, message, waits, way, thread->state == THREAD_RECEIVING ? thread : NULL);
  const Queue *queue = kernel_queue(ending_kernel(&report->ending, thread->tile), false, thread->queue);
  if (thread->state == THREAD_RECEIVING && queue && queue->filtered)
    message_remark(report, message, thread->tile, NO_PLACE, "its filter passes only some of the wavelets");
  show_switches(report, message, waits, way, thread->state == THREAD_SENDING ? PORT_C : PORT_NONE,
                thread->color);
  // A PE that only waits for another has no hint, and is of less interest than the cause.
  message->rank = !message->hint;
}

static void report_stuck(Report *report, Waits *waits) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = MESSAGE_STUCK, .code = CODE_STUCK};
  VEC_EACH (thread, ending->outcome->threads) {
    if (!thread_is_stuck(ending, thread) || waits_thread_is_alive(waits, thread)) continue;
    Story story = thread_story(ending, thread);
    story.plot = plot_way(story.plot, waits, waits_way(waits, waits_of_thread(waits, thread)));
    stories_add(&stories, story, thread->tile, thread);
    report->fails_strict = true;
  }
  VEC_EACH (draft, stories.drafts) word_stuck(report, waits, draft->message, draft->subject);
}

// ---- At rest, but in the middle of a range

static void report_partly_received(Report *report, Waits *waits) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = MESSAGE_WARNING, .code = CODE_PARTLY_RECEIVED};
  VEC_EACH (thread, ending->outcome->threads) {
    if (thread->state != THREAD_RECEIVING || thread_is_stuck(ending, thread)) continue;
    Progress progress = thread_progress(ending, thread);
    if (progress.done && progress.count != COUNT_ENDLESS)
      stories_add(&stories, thread_story(ending, thread), thread->tile, thread);
  }
  VEC_EACH (draft, stories.drafts) {
    const ThreadEnd *thread = draft->subject;
    Message *message = draft->message;
    message_locate_thread(report, message, thread);
    message->rank = ending->outcome->cycles;
    message->text =
        arena_printf(ending->arena, "partly received: %s, on %s at cycle %" PRIu64,
                     thread_activity(ending, thread), message_tiles(report, message), message->rank);
    message->hint = widths_hint(ending, thread->tile, thread->color,
                                "the sender's total is not a multiple of this range: compare the two counts");
    explain_rest(report, message, waits, thread);
    message->details.color = detail_of(thread->color);
    message->details.cycle = detail_of(message->rank);
  }
}

// ---- Cut short

static void word_running(const Report *report, Message *message, const ThreadEnd *thread) {
  const Ending *ending = &report->ending;
  message_locate_thread(report, message, thread);
  message->text = message_tiles(report, message);
  message->rank = thread->state != THREAD_RUNNING;
  if (thread->state != THREAD_RUNNING)
    message->text = arena_printf(ending->arena, "%s: %s", message->text, thread_activity(ending, thread));
  else if (ending->outcome->stop == STOP_CYCLE_LIMIT)
    message->hint = "raise cycles= if the run needs longer; if not, check the condition that ends this loop";
}

static void report_running(Report *report, const Waits *waits) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = MESSAGE_RUNNING, .code = CODE_CYCLE_LIMIT};
  VEC_EACH (thread, ending->outcome->threads) {
    if (thread->state == THREAD_RUNNING)
      stories_add(&stories, (Story){plot_place(0, thread_place(ending, thread)), 0}, thread->tile, thread);
    else if (thread_is_stuck(ending, thread) && waits_thread_is_alive(waits, thread))
      stories_add(&stories, (Story){thread_story(ending, thread).plot, 0}, thread->tile, thread);
  }
  VEC_EACH (draft, stories.drafts) word_running(report, draft->message, draft->subject);
}

void report_threads(Report *report, Waits *waits) {
  Stop stop = report->ending.outcome->stop;
  report_stuck(report, waits);
  if (stop == STOP_IDLE) report_partly_received(report, waits);
  if (stop == STOP_CYCLE_LIMIT || stop == STOP_INTERRUPT) report_running(report, waits);
}
