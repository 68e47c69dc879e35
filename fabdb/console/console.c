#include "console/console.h"

#include "console/commands.h"
#include "console/complete.h"
#include "console/tell.h"

#include <editline/readline.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1 << 16 };

// There is no end to a session's commands, so their errors do not count toward a limit.
static void say_problem(Debugger *debugger, size_t line_number) {
  Diagnostics own = debugger->job.diagnostics;
  own.errors = 0;
  fflush(debugger->out);
  say_error(&own, CODE_BAD_COMMAND, (Location){0}, "%s%s",
            line_number ? arena_printf(&debugger->scratch, "line %zu: ", line_number) : "",
            debugger->problem);
}

static void run_line(Console *console, const char *line, size_t number) {
  Debugger *debugger = console->debugger;
  if (!command_run(console, line)) say_problem(debugger, number);
  fflush(debugger->out);
  arena_free(&debugger->scratch);
}

// ---- A script

static void keep_problem(const Diagnostics *diagnostics, const Diagnostic *diagnostic) {
  debugger_fail(diagnostics->context, "%s", diagnostic->text);
}

// Each line is cleaned as a source is, and is run as soon as it has come, since a program may be on the other
// end of the pipe.
void console_on_script(Debugger *debugger, FILE *in) {
  Console console = {.debugger = debugger};
  Diagnostics cleaning = {.sink = keep_problem, .context = debugger};
  char *bytes = NULL;
  size_t capacity = 0;
  ssize_t length;
  tell_position(debugger, "");
  fflush(debugger->out);
  for (size_t number = 1;
       !console.wants_to_quit && !ferror(debugger->out) && (length = getline(&bytes, &capacity, in)) >= 0;
       number++) {
    cleaning.errors = 0;
    const Source *line = NULL;
    if (number == 1 && source_utf16_order((const uint8_t *)bytes, (size_t)length))
      console.wants_to_quit = !debugger_fail(debugger, "the script is in UTF-16; save it as UTF-8");
    else if (length > LONGEST_LINE)
      debugger_fail(debugger, "a command may have at most %d bytes", LONGEST_LINE);
    else
      line = source_from_bytes(&debugger->scratch, &cleaning, "", bytes, (size_t)length);
    if (line)
      run_line(&console, line->text, number);
    else
      say_problem(debugger, number);
  }
  free(bytes);
}

// ---- A terminal

// Neither a signal's handler nor the editor's callbacks can be given anything.
static volatile sig_atomic_t is_interrupted;
static Debugger *completing;
static Strings completions;

static void on_interrupt(int number) {
  (void)number;
  is_interrupted = true;
}

static bool was_interrupted(void *unused) {
  (void)unused;
  return is_interrupted;
}

static char *next_completion(const char *start, int index) {
  (void)start;
  return (size_t)index < completions.count ? strdup(completions.items[index]) : NULL;
}

static char **complete(const char *start, int from, int to) {
  (void)to;
  completions =
      complete_word(completing, arena_strndup(&completing->scratch, rl_line_buffer, (size_t)from), start);
  rl_attempted_completion_over = true;
  rl_completion_append_character =
      completions.count == 1 && string_ends_with(completions.items[0], ":") ? '\0' : ' ';
  return rl_completion_matches(start, next_completion);
}

// As in gdb, an empty line does the last step again.
void console_on_terminal(Debugger *debugger) {
  static char word_breaks[] = " \t(+-*%&|^~!<>=?,";
  Console console = {.debugger = completing = debugger};
  setlocale(LC_CTYPE, "");
  rl_readline_name = "fabdb";
  rl_completer_word_break_characters = word_breaks;
  rl_basic_word_break_characters = word_breaks;
  rl_attempted_completion_function = complete;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
  debugger->wants_pause = was_interrupted;
  tell_line(debugger, "`help` lists the commands.");
  tell_position(debugger, "");
  const Command *last = NULL;
  while (!console.wants_to_quit) {
    is_interrupted = false;
    char *line = readline("(fabdb) ");
    if (!line && !is_interrupted) break;
    const char *typed = line ? line + strspn(line, " \t") : "#";
    if (*typed && line) {
      add_history(line);
      last = command_find(debugger, typed, &(const char *){NULL});
    }
    is_interrupted = false;
    run_line(&console,
             *typed                  ? string_repaired(&debugger->scratch, typed)
             : last && last->repeats ? last->name
                                     : "",
             0);
    free(line);
  }
}
