// The commands that choose what to look at, and show it.
#include "console/commands.h"
#include "console/info.h"
#include "console/tell.h"
#include "source/show.h"

#include <string.h>

enum { LINES_LISTED = 10 };

bool run_tile(Console *console, const Command *command, const char *arguments) {
  (void)command;
  Debugger *debugger = console->debugger;
  uint32_t tile = 0;
  if (*arguments && !read_tile(debugger, arguments, &tile)) return false;
  if (*arguments) debugger_choose_tile(debugger, tile);
  tell_position(debugger, "");
  return true;
}

bool run_thread(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  Sight sight = debugger_sight(debugger, debugger->tile);
  int64_t number = 0;
  bool chooses = take_number(&arguments, &number);
  if (!expect_no_more(debugger, command, arguments)) return false;
  if (chooses && (number < 1 || !debugger_frame(debugger, &sight, (size_t)number - 1, 0, &(StackFrame){0})))
    return debugger_fail(debugger, "Tile %s has no thread %lld; `info threads` lists them.",
                         tile_name(debugger, debugger->tile), (long long)number);
  if (chooses) {
    debugger->thread = (size_t)number - 1;
    debugger->depth = 0;
  }
  tell_position(debugger, arena_printf(&debugger->scratch, "Thread %zu, ", debugger->thread + 1));
  return true;
}

static bool find_frame(Debugger *debugger, const Sight *sight, int depth, StackFrame *frame) {
  if (debugger_frame(debugger, sight, debugger->thread, depth, frame)) return true;
  return depth ? debugger_fail(debugger, "No frame at level %d.", depth)
               : debugger_fail(debugger, "No stack: tile %s runs no thread.",
                               tile_name(debugger, debugger->tile));
}

// The variant is the direction of `up` or `down`, or 0 for `frame`.
bool run_frame(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  Sight sight = debugger_sight(debugger, debugger->tile);
  int64_t number;
  if (!take_number(&arguments, &number)) number = command->variant ? 1 : debugger->depth;
  if (!expect_no_more(debugger, command, arguments)) return false;
  if (number < 0 || number > MOST_FRAMES) return debugger_fail(debugger, "No such frame.");
  int depth = command->variant ? debugger->depth + command->variant * (int)number : (int)number;
  StackFrame frame;
  if (depth < 0) return debugger_fail(debugger, "The innermost frame is chosen already.");
  if (!find_frame(debugger, &sight, depth, &frame)) return false;
  debugger->depth = depth;
  tell_frame(debugger, &sight, &frame);
  if (frame.at.line) tell_source(debugger, code_file(sight.code, frame.at), frame.at.line, frame.at.line);
  return true;
}

bool run_backtrace(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  Sight sight = debugger_sight(debugger, debugger->tile);
  StackFrame frame;
  if (!expect_no_more(debugger, command, arguments) || !find_frame(debugger, &sight, 0, &frame)) return false;
  do tell_frame(debugger, &sight, &frame);
  while (frame_up(&sight, &frame));
  return true;
}

bool run_print(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  Arena *arena = &debugger->scratch;
  bool is_hex = false;
  if (*arguments == '/') {
    arguments++;
    is_hex = string_take_word(&arguments, "x");
    if (!is_hex && !string_take_word(&arguments, "d"))
      return debugger_fail(debugger, "The only format is /x, for a value's bits.");
  }
  if (!*arguments) return debugger_fail(debugger, "Write `%s %s`.", command->name, command->arguments);
  Expression expression = expression_parse(arena, arguments);
  if (!expression.tree) return debugger_fail(debugger, "%s", expression.problem);
  Sight sight = debugger_sight(debugger, debugger->tile);
  Evaluation evaluation = debugger_evaluation(debugger, &sight);
  Value value = evaluate(&evaluation, &expression);
  if (value.kind == VALUE_FAILED) return debugger_fail(debugger, "%s", evaluation.problem);
  if (command->variant == PRINT_TYPE)
    tell_line(debugger, "type = %s", show_type(arena, sight.code, value));
  else
    tell_line(debugger, "$%u = %s", ++console->values,
              show_value(arena, &sight, value, is_hex, USUALLY_SHOWN));
  return true;
}

// A name's line is where a breakpoint on it would be.
static bool find_listed(Debugger *debugger, const char *text, BreakRequest *request) {
  if (!read_location(debugger, text, request)) return false;
  if (request->name) return find_named_line(debugger, request);
  request->file = find_source_file(debugger, request->file);
  return request->file != NULL;
}

bool run_list(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  const char *comma = strrchr(arguments, ','), *rest = comma ? comma + 1 : "";
  int64_t last = 0;
  if ((comma && !take_number(&rest, &last)) || *rest || last < 0)
    return expect_no_more(debugger, command, arguments);
  if (*arguments || !console->list_line) {
    BreakRequest place = {.tile = NO_INDEX};
    if (!find_listed(debugger,
                     comma ? arena_strndup(&debugger->scratch, arguments, (size_t)(comma - arguments))
                           : arguments,
                     &place))
      return false;
    console->list_file = place.file;
    console->list_line = comma                           ? place.line
                         : place.line > LINES_LISTED / 2 ? place.line - LINES_LISTED / 2
                                                         : 1;
  }
  if (!comma) last = (int64_t)console->list_line + LINES_LISTED - 1;
  if (last >= UINT32_MAX) last = UINT32_MAX - 1;
  if (!tell_source(debugger, console->list_file, console->list_line, (uint32_t)last)) return false;
  console->list_line = (uint32_t)last + 1;
  return true;
}

bool run_disassemble(Console *console, const Command *command, const char *arguments) {
  (void)command;
  Debugger *debugger = console->debugger;
  Sight sight = debugger_sight(debugger, debugger->tile);
  StackFrame frame;
  bool has_frame = debugger_frame(debugger, &sight, debugger->thread, debugger->depth, &frame),
       is_found = false;
  VEC_EACH (block, sight.code->kernel->blocks) {
    bool is_wanted = *arguments
                         ? string_equal(block->name, arguments) || string_equal(block->handler, arguments)
                         : !has_frame || kernel_block(sight.code->kernel, frame.address) == block;
    if (is_wanted) tell_code(debugger, sight.code, block->address, true, frame.address);
    is_found |= is_wanted;
  }
  return is_found ||
         debugger_fail(debugger, "This tile has no task, handler or function `%s` of its own.", arguments);
}

bool run_info(Console *console, const Command *command, const char *arguments) {
  (void)command;
  Debugger *debugger = console->debugger;
  const InfoTopic *found = NULL;
  Text names = {.arena = &debugger->scratch};
  size_t count = 0;
  if (string_equal(arguments, "args")) arguments = "locals";
  if (string_starts_with(arguments, "watch")) arguments = "breakpoints";
  for (const InfoTopic *topic = INFO_TOPICS; topic->name; topic++) {
    text_printf(&names, "%s%s", names.length ? ", " : "", topic->name);
    if (!string_starts_with(topic->name, arguments)) continue;
    found = topic;
    count++;
  }
  if (count != 1) return debugger_fail(debugger, "`info` takes one of %s.", text_string(&names));
  found->tell(debugger);
  return true;
}

bool run_why(Console *console, const Command *command, const char *arguments) {
  if (!expect_no_more(console->debugger, command, arguments)) return false;
  tell_why(console->debugger);
  return true;
}
