#include "run/breakpoints.h"

#include "base/file.h"
#include "debugger.h"

#include <stdlib.h>
#include <string.h>

#define EACH_CODE(code, debugger)                                                                            \
  for (const Code *(code) = (debugger)->codes;                                                               \
       (code) < (debugger)->codes + (debugger)->job.image->kernels.count; (code)++)

// ---- Files

static const char *without_dots(const char *path) {
  while (string_starts_with(path, "./") || string_starts_with(path, "../")) path = strchr(path, '/') + 1;
  return path;
}

static bool ends_with_path(const char *path, const char *end) {
  size_t before = strlen(path) - strlen(end);
  return string_ends_with(path, end) && (!before || path[before - 1] == '/');
}

// How surely the two mean one file, from 0 for not at all.
static int likeness(Debugger *debugger, const char *known, const char *given) {
  if (string_equal(known, given)) return 3;
  const char *found = debugger_find_file(debugger, known);
  if (found && file_is_same(found, given)) return 2;
  return ends_with_path(known, without_dots(given)) || ends_with_path(given, without_dots(known));
}

const char *find_source_file(Debugger *debugger, const char *given) {
  Arena *arena = &debugger->scratch;
  const char *best = NULL, *rival = NULL;
  int surest = 0;
  Nearest nearest = {.word = given};
  Table seen = {0};
  given = string_nfc(arena, given, strlen(given));
  EACH_CODE(code, debugger)
  VEC_EACH (file, code->scopes.files) {
    if (!table_add(arena, &seen, *file)) continue;
    int sure = likeness(debugger, string_nfc(arena, *file, strlen(*file)), given);
    nearest_offer(&nearest, *file);
    if (sure && sure >= surest) rival = sure == surest ? *file : NULL;
    if (sure > surest) best = *file;
    if (sure > surest) surest = sure;
  }
  if (rival)
    debugger_fail(debugger, "`%s` may be %s or %s; give more of its path", given, best, rival);
  else if (!best)
    debugger_fail(debugger, "No source file named %s.%s", given,
                  nearest.best ? arena_printf(arena, " Did you mean %s?", nearest.best) : "");
  return rival ? NULL : best;
}

// ---- Sites

static void add_site(const Debugger *debugger, Breakpoint *breakpoint, const Code *code,
                     const ScopePoint *point) {
  if (!breakpoint->sites.count) {
    breakpoint->file = code_file(code, point->at);
    breakpoint->line = point->at.line;
  }
  VEC_PUSH(&breakpoint->arena, breakpoint->sites,
           (Site){(uint32_t)(code - debugger->codes), (int32_t)(point - code->scopes.points.items)});
}

static bool is_in_file(const Code *code, const ScopePoint *point, const char *file) {
  return point->at.line && point->kind != POINT_INSIDE && string_equal(code_file(code, point->at), file);
}

// How well a point stands for its line. A loop that is all on one line is met at each turn, and not at its
// start. A line with no statement of its own, such as the second of a long one, is met where its code starts.
static int fitness(const Code *code, const ScopePoint *point) {
  if (point->stop) return 1 + (int)point->stop;
  const SourceLine *before = point == code->scopes.points.items ? NULL : &point[-1].at;
  return !before || before->line != point->at.line || before->file != point->at.file;
}

static void add_line_sites(const Debugger *debugger, Breakpoint *breakpoint, const Code *code,
                           const char *file, uint32_t line) {
  int best = 1;
  VEC_EACH (point, code->scopes.points)
    if (point->at.line == line && is_in_file(code, point, file) && fitness(code, point) > best)
      best = fitness(code, point);
  VEC_EACH (point, code->scopes.points)
    if (point->at.line == line && is_in_file(code, point, file) && fitness(code, point) == best)
      add_site(debugger, breakpoint, code, point);
}

static bool runs_on(const Debugger *debugger, const Code *code, int64_t tile) {
  return tile == NO_INDEX || debugger_code(debugger, (uint32_t)tile) == code;
}

// Code that belongs to the line of a function's name only takes its arguments, which are not yet to be seen.
static bool has_code_to_stop_at(const Code *code, const ScopePoint *point) {
  return point->stop || (point->scope != NO_INDEX && code_entry(code, point->scope)->kind != ENTRY_FRAME) ||
         (point->scope != NO_INDEX && string_equal(code_entry(code, point->scope)->name, "main"));
}

// As in gdb, a line with no code stands for the next that has some.
static bool find_line(Debugger *debugger, Breakpoint *breakpoint, BreakRequest request) {
  const char *file = find_source_file(debugger, request.file);
  if (!file) return false;
  uint32_t line = UINT32_MAX;
  EACH_CODE(code, debugger)
  VEC_EACH (point, code->scopes.points)
    if (point->at.line >= request.line && point->at.line < line && is_in_file(code, point, file) &&
        has_code_to_stop_at(code, point) && runs_on(debugger, code, request.tile))
      line = point->at.line;
  EACH_CODE(code, debugger)
  if (runs_on(debugger, code, request.tile)) add_line_sites(debugger, breakpoint, code, file, line);
  return breakpoint->sites.count ||
         debugger_fail(debugger, "No code at or after line %u of %s%s.", request.line, file,
                       request.tile == NO_INDEX ? "" : " on that tile");
}

static const char *function_at(const Code *code, const ScopePoint *point) {
  int32_t frame = point->scope == NO_INDEX ? NO_INDEX : code->entries[point->scope].frame;
  return frame == NO_INDEX ? NULL : code_entry(code, frame)->name;
}

// Each copy of a function has a frame of its own, and is met at its statement with the lowest line. What has
// no statement, such as a function of the library, is met at its first instruction.
static void add_named_sites(Debugger *debugger, Breakpoint *breakpoint, const Code *code, const char *name) {
  uint32_t *first_lines = ARENA_ARRAY(&debugger->scratch, uint32_t, code->scopes.entries.count);
  size_t before = breakpoint->sites.count;
  for (int pass = 0; pass < 2; pass++)
    VEC_EACH (point, code->scopes.points) {
      if (point->stop != STOP_AT_STATEMENT || !string_equal(function_at(code, point), name)) continue;
      uint32_t *first = &first_lines[code->entries[point->scope].frame];
      if (!*first || point->at.line < *first) *first = point->at.line;
      if (pass && point->at.line == *first) add_site(debugger, breakpoint, code, point);
    }
  bool has_statements = breakpoint->sites.count > before;
  VEC_EACH (block, code->kernel->blocks) {
    int32_t instruction = code_instruction_at(code, block->address);
    if (has_statements || instruction == NO_INDEX || code->plain_point[instruction] == NO_INDEX) continue;
    const ScopePoint *point = code_point(code, code->plain_point[instruction]);
    bool is_named = string_equal(block->name, name) || (string_equal(function_at(code, point), name) &&
                                                        (!block->is_task || block->task != NO_INDEX));
    if (is_named && point->instruction == (uint32_t)instruction) add_site(debugger, breakpoint, code, point);
  }
}

static bool find_name(Debugger *debugger, Breakpoint *breakpoint, BreakRequest request) {
  Nearest nearest = {.word = string_nfc(&debugger->scratch, request.name, strlen(request.name))};
  EACH_CODE(code, debugger) {
    if (!runs_on(debugger, code, request.tile)) continue;
    add_named_sites(debugger, breakpoint, code, nearest.word);
    VEC_EACH (entry, code->scopes.entries)
      if (entry->kind == ENTRY_FRAME) nearest_offer(&nearest, entry->name);
  }
  return breakpoint->sites.count ||
         debugger_fail(debugger, "No handler or function named `%s` has any code%s.%s", request.name,
                       request.tile == NO_INDEX ? "" : " on that tile",
                       nearest.best && !string_equal(nearest.best, nearest.word)
                           ? arena_printf(&debugger->scratch, " Did you mean `%s`?", nearest.best)
                           : "");
}

bool find_named_line(Debugger *debugger, BreakRequest *request) {
  Breakpoint trial = {0};
  bool is_found = find_name(debugger, &trial, *request);
  request->file = trial.file;
  request->line = trial.line;
  arena_free(&trial.arena);
  return is_found;
}

// ---- The list

// A site at which the condition's names are not in scope never stops, but one of them must have them all.
bool breakpoint_set_condition(Debugger *debugger, Breakpoint *breakpoint, const char *condition) {
  Expression parsed = condition ? expression_parse(&breakpoint->arena, condition) : (Expression){0};
  if (parsed.problem) return debugger_fail(debugger, "%s", parsed.problem);
  const char *unknown = NULL;
  if (parsed.tree && breakpoint->watched)
    unknown = expression_unknown_name(&parsed, debugger_code(debugger, (uint32_t)breakpoint->tile),
                                      breakpoint->watched->scope);
  for (size_t k = 0; parsed.tree && k < breakpoint->sites.count && (!k || unknown); k++) {
    const Code *code = &debugger->codes[breakpoint->sites.items[k].kernel];
    unknown =
        expression_unknown_name(&parsed, code, code_point(code, breakpoint->sites.items[k].point)->scope);
  }
  if (unknown) return debugger_fail(debugger, "No symbol \"%s\" in scope there.", unknown);
  breakpoint->condition = parsed;
  return true;
}

static Breakpoint *new_breakpoint(int64_t tile) {
  Breakpoint *breakpoint = calloc(1, sizeof *breakpoint);
  if (!breakpoint) out_of_memory(sizeof *breakpoint);
  breakpoint->tile = tile;
  return breakpoint;
}

static void free_breakpoint(Breakpoint *breakpoint) {
  arena_free(&breakpoint->arena);
  free(breakpoint);
}

static Breakpoint *keep_if_sound(Debugger *debugger, Breakpoint *breakpoint, bool is_found,
                                 const char *condition) {
  if (!is_found || !breakpoint_set_condition(debugger, breakpoint, condition)) {
    free_breakpoint(breakpoint);
    return NULL;
  }
  breakpoint->number = ++debugger->breakpoints.last_number;
  VEC_PUSH(&debugger->breakpoints.arena, debugger->breakpoints.list, breakpoint);
  return breakpoint;
}

Breakpoint *breakpoint_add(Debugger *debugger, BreakRequest request) {
  Breakpoint *breakpoint = new_breakpoint(request.tile);
  return keep_if_sound(debugger, breakpoint,
                       (request.name ? find_name : find_line)(debugger, breakpoint, request),
                       request.condition);
}

Breakpoint *watch_add(Debugger *debugger, const StackFrame *frame, const char *subject,
                      const char *condition) {
  Breakpoint *watch = new_breakpoint(debugger->tile);
  Sight sight = debugger_sight(debugger, debugger->tile);
  const char *problem = NULL;
  watch->watched = watched_new(&watch->arena, &sight, frame, subject, &problem);
  if (problem) debugger_fail(debugger, "%s", problem);
  return keep_if_sound(debugger, watch, !problem, condition);
}

Breakpoint *breakpoint_numbered(const Breakpoints *breakpoints, int64_t number) {
  VEC_EACH (breakpoint, breakpoints->list)
    if ((*breakpoint)->number == number) return *breakpoint;
  return NULL;
}

void breakpoint_delete(Breakpoints *breakpoints, Breakpoint *breakpoint) {
  size_t kept = 0;
  VEC_EACH (other, breakpoints->list)
    if (*other != breakpoint) breakpoints->list.items[kept++] = *other;
  breakpoints->list.count = kept;
  free_breakpoint(breakpoint);
}

void breakpoints_free(Breakpoints *breakpoints) {
  VEC_EACH (breakpoint, breakpoints->list) free_breakpoint(*breakpoint);
  arena_free(&breakpoints->arena);
}
