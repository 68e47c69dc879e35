// The commands that set and change breakpoints and watches.
#include "console/commands.h"
#include "console/tell.h"
#include "report/stories.h"

#include <ctype.h>
#include <string.h>

// Cuts `*text` at a word that stands by itself, and returns what follows that, or NULL.
static const char *cut_at(Arena *arena, const char **text, const char *word) {
  for (const char *at = *text; (at = strstr(at, word)); at++) {
    const char *rest = at;
    if ((at > *text && !isspace((unsigned char)at[-1])) || !string_take_word(&rest, word) || *rest == '.')
      continue;
    while (at > *text && isspace((unsigned char)at[-1])) at--;
    *text = arena_strndup(arena, *text, (size_t)(at - *text));
    return rest;
  }
  return NULL;
}

bool run_break(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  Arena *arena = &debugger->scratch;
  BreakRequest request = {.tile = NO_INDEX, .condition = cut_at(arena, &arguments, "if")};
  const char *where = cut_at(arena, &arguments, "tile");
  uint32_t tile = 0;
  if ((where && !read_tile(debugger, where, &tile)) || !read_location(debugger, arguments, &request))
    return false;
  if (where) request.tile = tile;
  Breakpoint *breakpoint = breakpoint_add(debugger, request);
  if (!breakpoint) return false;
  breakpoint->is_temporary = command->variant == BREAK_TEMPORARY;
  tell_line(debugger, "Breakpoint %d at %s%s", breakpoint->number,
            place_text(arena, (Place){breakpoint->file, breakpoint->line}),
            where ? arena_printf(arena, ", on tile %s", tile_name(debugger, tile)) : "");
  return true;
}

bool run_watch(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  const char *condition = cut_at(&debugger->scratch, &arguments, "if");
  if (!*arguments) return debugger_fail(debugger, "Write `%s %s`.", command->name, command->arguments);
  Sight sight = debugger_sight(debugger, debugger->tile);
  StackFrame frame;
  debugger_frame(debugger, &sight, debugger->thread, debugger->depth, &frame);
  const Breakpoint *watch = watch_add(debugger, &frame, arguments, condition);
  if (watch)
    tell_line(debugger, "Watchpoint %d: %s, on tile %s", watch->number, arguments,
              tile_name(debugger, debugger->tile));
  return watch != NULL;
}

static Breakpoint *take_breakpoint(Debugger *debugger, const Command *command, const char **arguments) {
  int64_t number;
  if (!take_number(arguments, &number)) {
    debugger_fail(debugger, "Write `%s %s`, with a number from `info breakpoints`.", command->name,
                  command->arguments);
    return NULL;
  }
  Breakpoint *breakpoint = breakpoint_numbered(&debugger->breakpoints, number);
  if (!breakpoint) debugger_fail(debugger, "No breakpoint number %lld.", (long long)number);
  return breakpoint;
}

static void change(Breakpoints *breakpoints, Breakpoint *breakpoint, int how) {
  breakpoint->is_disabled = how == CHANGE_DISABLE;
  if (how == CHANGE_DELETE) breakpoint_delete(breakpoints, breakpoint);
}

bool run_change_breakpoints(Console *console, const Command *command, const char *arguments) {
  Breakpoints *breakpoints = &console->debugger->breakpoints;
  string_take_word(&arguments, "breakpoints");
  for (size_t k = *arguments ? 0 : breakpoints->list.count; k-- > 0;)
    change(breakpoints, breakpoints->list.items[k], command->variant);
  while (*arguments) {
    Breakpoint *breakpoint = take_breakpoint(console->debugger, command, &arguments);
    if (!breakpoint) return false;
    change(breakpoints, breakpoint, command->variant);
  }
  return true;
}

bool run_condition(Console *console, const Command *command, const char *arguments) {
  Breakpoint *breakpoint = take_breakpoint(console->debugger, command, &arguments);
  return breakpoint && breakpoint_set_condition(console->debugger, breakpoint, *arguments ? arguments : NULL);
}
