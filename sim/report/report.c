// Makes the report of a run, and puts its messages in order.
#include "report/stories.h"

#include <stdlib.h>

const MessageStyle message_styles[MESSAGE_KIND_COUNT] = {
    [MESSAGE_FAULT] = {"fault", "fault", SEVERITY_ERROR},
    [MESSAGE_WARNING] = {"warning", "warning", SEVERITY_WARNING},
    [MESSAGE_RUNNING] = {"running", "still running", SEVERITY_NOTE},
    [MESSAGE_DEADLOCK] = {"deadlock", "deadlock", SEVERITY_WARNING},
    [MESSAGE_STUCK] = {"stuck", "stuck", SEVERITY_WARNING},
    [MESSAGE_ORPHAN] = {"orphan", "orphan", SEVERITY_WARNING},
};

const char *stop_name(Stop stop) {
  static const char *const names[] = {[STOP_IDLE] = "IDLE",
                                      [STOP_CYCLE_LIMIT] = "CYCLE LIMIT",
                                      [STOP_INTERRUPT] = "INTERRUPT",
                                      [STOP_FAULT] = "FAULT"};
  return names[stop];
}

typedef struct Numbered {
  Message *message;
  size_t number;
} Numbered;

static int compare_messages(const void *a, const void *b) {
  const Numbered *left = a, *right = b;
  if (left->message->kind != right->message->kind) return left->message->kind < right->message->kind ? -1 : 1;
  if (left->message->rank != right->message->rank) return left->message->rank < right->message->rank ? -1 : 1;
  return left->number < right->number ? -1 : 1;
}

// Messages of equal rank keep their order, which is that of their first tiles.
static void sort_messages(Report *report) {
  size_t count = report->messages.count;
  Numbered *numbered = ARENA_ARRAY(report->ending.arena, Numbered, count);
  for (size_t i = 0; i < count; i++) numbered[i] = (Numbered){report->messages.items[i], i};
  qsort(numbered, count, sizeof *numbered, compare_messages);
  for (size_t i = 0; i < count; i++) report->messages.items[i] = numbered[i].message;
}

Report report_new(Arena *arena, const Image *image, const Outcome *outcome) {
  return report_of_tile(arena, image, outcome, NOWHERE);
}

Report report_of_tile(Arena *arena, const Image *image, const Outcome *outcome, uint32_t tile) {
  Report report = {.ending = ending_new(arena, image, outcome),
                   .focus = tile,
                   .clean = outcome->backlogs.count == 0 && outcome->spills.count == 0};
  VEC_EACH (end, outcome->ports) report.clean &= !port_has_backlog(end);
  report.clean &= outcome->transits.count == 0;
  report.fails_strict = outcome->stop != STOP_IDLE || !report.clean;
  report_events(&report);
  Waits waits = waits_new(&report.ending);
  if (outcome->stop == STOP_IDLE) report_rings(&report, &waits);
  report_threads(&report, &waits);
  report_orphans(&report, &waits);
  sort_messages(&report);
  return report;
}
