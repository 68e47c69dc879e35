// A kernel's syntax tree, repaired if need be, with each name linked to its declaration.
#pragma once

#include "syntax/ast.h"
#include "tungsten/kernels.h"

CompileOptions kernel_options(Study *study, Arena *arena, const Project *project);
// Also sets the study's `parses` and `succeeded`. NULL if no repair gives a tree.
AstNode *kernel_tree(Study *study, Arena *arena, const Project *project, const Source *source);

// The parts of a statement `socket[] <- value`, or zeroed for any other node.
typedef struct Send {
  const AstNode *value;
  const char *socket;
} Send;

Send send_of(const AstNode *node);
// NULL unless the expression is the name of a socket that Paint binds.
const char *bound_socket(const AstNode *node);
bool is_declaration(const AstNode *node);
Meaning meaning_of(const AstNode *declaration);
// As it is written, without any body.
const char *declaration_text(Arena *arena, const AstNode *declaration);
const char *builtin_text(Arena *arena, const TungstenBuiltin *builtin);

// ---- Members (members.c)

// What the declarations say of a value, with no need of any parameter.
typedef struct Shape {
  AstNode *record; // that it is, or is an array of; or NULL
  int rank;
  DeclRole role; // of the name that it starts with
} Shape;

Shape shape_of(const AstNode *expression);
// Those of a nameless struct or union inside it too.
void add_members(Arena *arena, const AstNode *record, AstNodes *members);
// Gives each `a.b` and each `.b = value` its record, as `group`, and the member, as `declaration`.
void link_members(Arena *arena, AstNode *kernel);
