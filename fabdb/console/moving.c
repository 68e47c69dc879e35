// The commands that move the machine.
#include "console/commands.h"
#include "console/tell.h"

static bool tell_stop(Console *console, const Motion *motion, const Halt *halt) {
  Debugger *debugger = console->debugger;
  if (halt->kind == HALT_FAILED) {
    console->wants_to_quit = true;
    return debugger_fail(debugger, "The run cannot go on without its ports' files.");
  }
  tell_halt(debugger, halt);
  Sight sight = debugger_sight(debugger, debugger->tile);
  StackFrame frame;
  if (motion->goal.kind == GOAL_INSTRUCTION && debugger_frame(debugger, &sight, debugger->thread, 0, &frame))
    tell_code(debugger, sight.code, frame.address, false, frame.address);
  return true;
}

// A count of steps ends early at anything but a step's own goal, and a count of `continue` at anything but a
// breakpoint.
bool run_motion(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  int64_t count = 1;
  if (*command->arguments && !take_number(&arguments, &count)) count = 1;
  if (!expect_no_more(debugger, command, arguments)) return false;
  if (count < 1) return debugger_fail(debugger, "A count must be at least 1.");
  Motion motion;
  Halt halt;
  do {
    if (!motion_plan(debugger, &motion, (GoalKind)command->variant, command->is_backward)) return false;
    halt = motion_make(debugger, &motion);
  } while (--count &&
           (command->variant == GOAL_BREAKPOINT ? halt.kind <= HALT_WATCH : halt.kind == HALT_GOAL));
  return tell_stop(console, &motion, &halt);
}

bool run_goto(Console *console, const Command *command, const char *arguments) {
  Debugger *debugger = console->debugger;
  int64_t cycle;
  if (!take_number(&arguments, &cycle) || cycle < 0)
    return debugger_fail(debugger, "Write `goto CYCLE`, with a number from 0.");
  if (!expect_no_more(debugger, command, arguments)) return false;
  Motion motion = {.cycle = (uint64_t)cycle};
  Halt halt = motion_make(debugger, &motion);
  return tell_stop(console, &motion, &halt);
}

bool run_restart(Console *console, const Command *command, const char *arguments) {
  if (!expect_no_more(console->debugger, command, arguments)) return false;
  motion_make(console->debugger, &(Motion){.cycle = 0});
  return command_run(console, "continue");
}
