// What the parts of the report share: they gather tiles by their stories, and then word each message once.
//
// When a program goes wrong, it often does so on thousands of tiles in the same way, and the log should say
// so once. What happened on a tile is its *story*, such as "stuck at k.w:3 on socket rx, with 2 of 8 moved".
// The story's *plot* is a hash of all of that but its numbers. Tiles with equal stories share a message,
// which is worded from the first of them after all are gathered. Past a few stories of one plot, the rest
// share a message too, "with various numbers".
#pragma once

#include "base/table.h"
#include "report/origins.h"
#include "report/report.h"
#include "report/waits.h"

// Stories of one plot differ only in a number, such as how far a transfer came.
typedef struct Story {
  uint64_t plot, number;
} Story;

// A message that has its tiles but not yet its words.
typedef struct Draft {
  Message *message;
  const void *subject; // what happened on its first tile
} Draft;

typedef struct Stories {
  Report *report;
  MessageKind kind; // with `code`, what each of its messages starts with
  DiagnosticCode code;
  bool once_a_tile; // a tile's later stories of a plot are dropped
  Table plots;
  VEC(Draft) drafts;
} Stories;

// Of the orphans, these come after those with a reason of their own, and those behind a full queue.
enum { RANK_UNDER_WAY = 2 };

// Each mixes one more fact into a plot.
uint64_t plot_number(uint64_t plot, uint64_t number);
uint64_t plot_text(uint64_t plot, const char *text);
uint64_t plot_place(uint64_t plot, Place place);
uint64_t plot_origin(uint64_t plot, Origin origin);

// Tiles must come in ascending order.
Message *stories_add(Stories *stories, Story story, uint32_t tile, const void *subject);
// `(2, 0)`, or `12 tiles, first (2, 0)`.
const char *message_tiles(const Report *report, const Message *message);
// `tile` may be NOWHERE.
void message_remark(const Report *report, Message *message, uint32_t tile, Place at, const char *format, ...)
    PRINTF_LIKE(5);
// Gives the message its first tile's kernel, the instruction, and that instruction's line.
void message_locate(const Report *report, Message *message, uint16_t instruction);
// The same for the instruction and the line at which a thread waits.
void message_locate_thread(const Report *report, Message *message, const ThreadEnd *thread);
// `1 wavelet`, `2 wavelets`
const char *counted(Arena *arena, uint64_t count, const char *noun);

// Each adds its messages to the report.
void report_events(Report *report);
void report_rings(Report *report, Waits *waits);
void report_threads(Report *report, Waits *waits);
void report_orphans(Report *report, Waits *waits);
void report_port_orphans(Report *report, Waits *waits, const Origins *origins);
void report_moving_ports(Report *report, const Waits *waits);

// `sending on socket tx (color 5), 3 of 4`
const char *thread_activity(const Ending *ending, const ThreadEnd *thread);
// The kinds of things that lie on a way, and the line at which its PE is stuck.
uint64_t plot_way(uint64_t plot, const Waits *waits, Way way);
// `queue full at (1, 0), socket rx`, or NULL if the way ends otherwise.
const char *full_queue_text(const Waits *waits, Way way);
// Adds a remark for each reason, and a hint. `receiver` is the thread whose way it is, if that waits to
// receive.
void explain_way(const Report *report, Message *message, const Waits *waits, Way way,
                 const ThreadEnd *receiver);
// The same for an orphan that has its text. It also gives the message its rank.
void explain_hold_up(const Report *report, const Waits *waits, Message *message, Way way);
// Adds a remark if they came from a feed. `subject` is `they` or `some`.
void explain_origin(const Report *report, Message *message, const char *subject, Origin origin);
// `6 words in 3 wavelets`
const char *given_text(Arena *arena, const PortEnd *feed);
// `wire R0/3:L0/5`, or `wire R0/3:L1/5 and 2 more`. `first` is a node.
const char *wires_text(const Waits *waits, uint32_t first, uint32_t count);
// Adds a remark if a receive that is at rest waits on a feed that is used up.
void explain_rest(const Report *report, Message *message, Waits *waits, const ThreadEnd *thread);
// Adds a remark for each switch on the paths through a buffer, named as for ending_backlog but with the
// color even for an input queue. The one that is in the way comes first.
void show_switches(const Report *report, Message *message, const Waits *waits, Way way, Port port,
                   uint8_t color);
