// Finds functions that call themselves, through others or not. Passing a function counts as calling it.
#include "check/checker.h"

typedef struct Calls {
  AstNodes uses;
  bool on_path, finished;
} Calls;

static Calls *calls_of(Checker *checker, const AstNode *function) {
  uintptr_t key = (uintptr_t)function;
  Calls *calls = table_get(&checker->calls, &key, sizeof key);
  if (!calls) {
    calls = ARENA_NEW(checker->unit->arena, Calls);
    table_put(checker->unit->arena, &checker->calls, &key, sizeof key, calls);
  }
  return calls;
}

void note_function_use(Checker *checker, AstNode *use) {
  if (!checker->position.function || !use->declaration || use->declaration->kind != AST_FUNCTION) return;
  Calls *calls = calls_of(checker, checker->position.function);
  VEC_PUSH(checker->unit->arena, calls->uses, use);
}

// The last use on `path` closes the cycle.
static void report_cycle(Checker *checker, AstNodes path) {
  const AstNode *closing = path.items[path.count - 1], *caller = closing->declaration;
  size_t first = path.count - 1;
  while (first > 0 && path.items[first - 1]->declaration != caller) first--;
  Diagnostic error =
      diagnostic_error(CODE_RECURSION, closing->at,
                       "recursion: '%s' calls itself, but a PE has no stack; use a loop", caller->name);
  for (size_t i = first; i < path.count && first + 1 < path.count; i++) {
    diagnostic_note(&error, path.items[i]->at, "'%s' calls '%s' here", caller->name, path.items[i]->name);
    caller = path.items[i]->declaration;
  }
  unit_say(checker->unit, &error);
}

static void visit(Checker *checker, const AstNode *function, AstNodes *path) {
  Calls *calls = calls_of(checker, function);
  if (calls->finished) return;
  if (calls->on_path && path->count) {
    report_cycle(checker, *path);
    calls->finished = true;
    return;
  }
  calls->on_path = true;
  VEC_EACH (use, calls->uses) {
    VEC_PUSH(checker->unit->arena, *path, *use);
    visit(checker, (*use)->declaration, path);
    path->count--;
  }
  calls->finished = true;
}

void check_recursion(Checker *checker) {
  AstNodes path = {0};
  VEC_EACH (function, checker->functions) visit(checker, *function, &path);
}
