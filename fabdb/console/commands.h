// gdb's commands. Each is a row of one table, which also gives `help` and the completions.
#pragma once

#include "debugger.h"

typedef struct Command Command;

// Set `debugger`, and zero the rest.
typedef struct Console {
  Debugger *debugger;
  bool wants_to_quit;
  bool stands_still; // an editor moves the machine and keeps the breakpoints, so no command may
  unsigned values;   // that `print` has numbered
  // Where a bare `list` goes on; line 0 is around the current one.
  const char *list_file;
  uint32_t list_line;
} Console;

struct Command {
  const char *name, *alias, *arguments, *help;
  bool (*run)(Console *console, const Command *command, const char *arguments);
  int variant;
  bool is_backward;
  bool changes; // the machine's cycle, or the breakpoints
  bool repeats; // on an empty line, without its arguments
};

// A row with no name ends it.
extern const Command COMMANDS[];

// The command that the line starts with, by its name, its alias or a start that only it has. NULL after
// debugger_fail.
const Command *command_find(Debugger *debugger, const char *line, const char **arguments);
// False after debugger_fail. A line that is empty or starts with `#` does nothing.
bool command_run(Console *console, const char *line);

// ---- What the files of commands share

// Takes a whole number off the front. False, with nothing taken, if there is none.
bool take_number(const char **text, int64_t *number);
// Reads `X Y`, `X,Y` or `(X, Y)`, which is all of the text. False after debugger_fail.
bool read_tile(Debugger *debugger, const char *text, uint32_t *tile);
// Reads `FILE:LINE` or `LINE` into the request, or else takes it for a name. Nothing is the current line.
bool read_location(Debugger *debugger, const char *text, BreakRequest *request);
bool expect_no_more(Debugger *debugger, const Command *command, const char *arguments);

typedef bool CommandRun(Console *console, const Command *command, const char *arguments);
// breaking.c, moving.c and looking.c
CommandRun run_break, run_watch, run_change_breakpoints, run_condition;
CommandRun run_motion, run_goto, run_restart;
CommandRun run_tile, run_thread, run_frame, run_backtrace, run_print, run_list, run_disassemble, run_info,
    run_why;

// The variants of run_break, run_change_breakpoints and run_print.
enum { BREAK_TEMPORARY = 1 };
enum { CHANGE_DELETE, CHANGE_DISABLE, CHANGE_ENABLE };
enum { PRINT_VALUE, PRINT_TYPE };
