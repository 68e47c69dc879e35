// A walk over a Paint program that finds what each name means, without evaluating it. So it also reaches a
// branch that is not taken, a function that is not called, and a text that had to be repaired.
#pragma once

#include "language/evaluator.h"
#include "paint/layouts.h"
#include "study/project.h"

// A *definition* is a `let`, a `define`, a parameter, or a variable of the project.
typedef struct Definition {
  const char *key, *name;
  const PaintNode *node; // NULL for the project's
  Place at;
  struct Definition *hides;
  bool in_library;
} Definition;

typedef struct Walk Walk;

// Each may be NULL.
typedef struct Visitor {
  void (*define)(Walk *walk, const Definition *definition);
  void (*use)(Walk *walk, const PaintNode *node, const Definition *definition); // NULL if it has none
  void (*name_file)(Walk *walk, const PaintNode *node, const char *path);       // NULL if there is none
  void (*bind)(Walk *walk, const PaintNode *key, const Study *kernel);          // in the map of a `code`
} Visitor;

struct Walk {
  Study *study;
  const Project *project;
  PaintOptions options;
  Paint paint;
  const Visitor *visitor;
  void *context;
  Table innermost, files;
  VEC(Definition *) in_scope; // oldest first
  VEC(const PaintNode *) bodies;
};

// The options that `paint` would get. They have no settings for values that are unknown.
PaintOptions layout_options(Study *study, Arena *arena, const Project *project);
// Sets the study's `parses`, and says syntax errors to it.
void walk_layout(Study *study, Arena *arena, const Source *source, const Visitor *visitor, void *context);

// NULL if no built-in has the name.
const Builtin *paint_builtin(const char *name);
const char *paint_builtin_text(Arena *arena, const Builtin *builtin);
// A `let` as it is written, or the head of a `define`.
const char *definition_text(Arena *arena, const PaintNode *node);
Meaning meaning_of_definition(const PaintNode *node);
