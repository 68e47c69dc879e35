// Scopes: which declaration each name means.
#include "check/checker.h"

static Scope *global_scope(Checker *checker, Location at) {
  return unit_in_library(checker->unit, at) ? &checker->library : &checker->globals;
}

// Tags are a namespace of their own.
static const char *key_of(Checker *checker, const Node *node) {
  bool is_tag = node->kind == NODE_RECORD || node->kind == NODE_TAG;
  return is_tag ? arena_printf(checker->unit->arena, " %s", node->name) : node->name;
}

static Entry *enter(Checker *checker, Scope *scope, Node *node) {
  Arena *arena = checker->unit->arena;
  Entry *entry = ARENA_NEW(arena, Entry);
  *entry = (Entry){key_of(checker, node), node, node->kind == NODE_FUNCTION};
  table_set(arena, &scope->by_name, entry->name, entry);
  VEC_PUSH(arena, scope->entries, entry);
  return entry;
}

void scope_open(Checker *checker) {
  Scope *scope = ARENA_NEW(checker->unit->arena, Scope);
  scope->outer = checker->position.scope;
  checker->position.scope = scope;
}

bool scope_is_global(const Checker *checker) {
  return checker->position.scope == &checker->globals || checker->position.scope == &checker->library;
}

static void enter_global(Checker *checker, Node *node) {
  Scope *scope = global_scope(checker, node->at);
  node->is_global = true;
  if (node->name && !table_find(&scope->by_name, key_of(checker, node))) enter(checker, scope, node);
}

void scope_enter_globals(Checker *checker, Nodes statements) {
  VEC_EACH (each, statements) {
    Node *node = *each;
    if (node->kind == NODE_IMPORT) scope_enter_globals(checker, node->items);
    if (node->kind == NODE_FUNCTION) enter_global(checker, node);
    if (node->kind != NODE_DECLARATION && node->kind != NODE_LET) continue;
    if (node->type && node->type->kind == NODE_RECORD) enter_global(checker, node->type);
    VEC_EACH (item, node->items) enter_global(checker, *item);
  }
}

// A range may be named again, and two files may both ask for a parameter.
static bool may_repeat(const Node *first, const Node *second) {
  return (first->kind == NODE_RANGE && second->kind == NODE_RANGE) ||
         (first->role == ROLE_PARAM && second->role == ROLE_PARAM && first->at.source != second->at.source);
}

void scope_declare(Checker *checker, Node *node) {
  Scope *scope = checker->position.scope;
  node->is_global = scope_is_global(checker);
  node->owner = checker->position.owner;
  Entry *entry = table_find(&scope->by_name, key_of(checker, node));
  if (entry && entry->node != node && !may_repeat(entry->node, node)) {
    if (unit_error(checker->unit, node->at, "'%s' is already declared in this scope; rename one of them",
                   node->name))
      diag_note(checker->unit->diagnostics, entry->node->at, "it was declared here");
    return;
  }
  if (!entry) entry = enter(checker, scope, node);
  entry->node = node;
  entry->reached = true;
}

Node *scope_find(Checker *checker, const Node *use) {
  const char *key = key_of(checker, use);
  for (Scope *scope = checker->position.scope; scope; scope = scope->outer) {
    const Entry *entry = table_find(&scope->by_name, key);
    if (entry && (entry->reached || checker->position.owner)) return entry->node;
  }
  return NULL;
}

static const char *nearest_name(Checker *checker, const Node *use) {
  static const char *const builtins[] = {"xp",      "u16",   "i32",    "u32",   "hp",  "sp",
                                         "wv",      "u64",   "min",    "max",   "abs", "bitcast",
                                         "control", "print", "assert", "socket"};
  bool is_tag = use->kind == NODE_TAG;
  Nearest nearest = {.word = use->name};
  for (Scope *scope = checker->position.scope; scope; scope = scope->outer) {
    VEC_EACH (entry, scope->entries) {
      if (((*entry)->node->kind == NODE_RECORD) == is_tag) nearest_offer(&nearest, (*entry)->node->name);
    }
  }
  for (size_t i = 0; !is_tag && i < COUNT_OF(builtins); i++) nearest_offer(&nearest, builtins[i]);
  return nearest.best;
}

static void report_undeclared(Checker *checker, const Node *use) {
  Unit *unit = checker->unit;
  const char *key = key_of(checker, use);
  if (table_find(&checker->undeclared, key) || diag_gave_up(unit->diagnostics)) return;
  table_set(unit->arena, &checker->undeclared, key, checker);
  const char *kind = use->kind != NODE_TAG ? "" : use->is_union ? "union " : "struct ";
  const Entry *later = table_find(&global_scope(checker, use->at)->by_name, key);
  const char *nearest = later ? NULL : nearest_name(checker, use);
  if (nearest)
    unit_error(unit, use->at, "'%s%s' is not declared; did you mean '%s'?", kind, use->name, nearest);
  else if (unit_error(unit, use->at, "'%s%s' is not declared", kind, use->name) && later)
    diag_note(unit->diagnostics, later->node->at, "its declaration comes later; move it up");
}

// A range's bounds are read where a loop starts, so a handler that loops over it uses their names too.
static bool capture(Node *node, void *data) {
  Node *declaration = node->declaration;
  if (!declaration || declaration->is_captured) return false;
  declaration->is_captured = true;
  if (declaration->kind == NODE_RANGE) ast_find(declaration, capture, data);
  return false;
}

void scope_resolve(Checker *checker, Node *use) {
  use->declaration = scope_find(checker, use);
  if (!use->declaration)
    report_undeclared(checker, use);
  else if (use->declaration->owner != checker->position.owner)
    capture(use, NULL);
}
