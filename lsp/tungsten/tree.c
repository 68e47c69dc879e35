#include "tungsten/tree.h"

#include "check/check.h"
#include "syntax/import.h"

CompileOptions kernel_options(Study *study, Arena *arena, const Project *project) {
  return (CompileOptions){.sources = &study->sources,
                          .library_paths = project->libraries,
                          .installed_library = installed_folder(study->workspace, arena, "tungsten"),
                          .vendor = project->vendor,
                          .portable = project->portable};
}

AstNode *kernel_tree(Study *study, Arena *arena, const Project *project, const Source *source) {
  Diagnostics diagnostics = study_diagnostics(study), muted = {0};
  CompileOptions options = kernel_options(study, arena, project);
  options.takes_repairs = true;
  options.cursor_name = CURSOR_NAME;
  Unit unit = {.arena = arena, .diagnostics = &diagnostics, .options = &options};
  AstNode *kernel = parse_kernel(&unit, source);
  if (!kernel) return NULL;
  study->parses = !diagnostics.errors;
  // A repair may have dropped a declaration, so what `check` then finds is not worth saying.
  if (!study->parses) unit.diagnostics = &muted;
  study->succeeded = check_kernel(&unit, kernel, &(Checked){0}) && study->parses;
  link_members(arena, kernel);
  return kernel;
}

const char *bound_socket(const AstNode *node) {
  const AstNode *declaration = node->kind == AST_NAME ? node->declaration : NULL;
  return declaration && declaration->role == DECL_SOCKET && declaration->is_global ? declaration->name : NULL;
}

Send send_of(const AstNode *node) {
  if (node->kind != AST_ASSIGN) return (Send){0};
  const AstNode *target = node->left->kind == AST_TAGGED ? node->left->left : node->left;
  return target->kind == AST_NEXT ? (Send){node->right, bound_socket(target->left)} : (Send){0};
}

bool is_declaration(const AstNode *node) {
  switch (node->kind) {
  case AST_DECLARATOR:
  case AST_RECORD:
  case AST_RANGE:
  case AST_VIEW:
  case AST_GENERIC:
  case AST_FUNCTION:
  case AST_HANDLER: return node->name && *node->name;
  default: return false;
  }
}

Meaning meaning_of(const AstNode *declaration) {
  if (declaration->kind == AST_HANDLER) return MEANS_HANDLER;
  if (declaration->kind == AST_FUNCTION || declaration->role == DECL_FUNCTION) return MEANS_FUNCTION;
  if (declaration->kind == AST_RECORD || declaration->kind == AST_GENERIC ||
      declaration->role == DECL_TYPEDEF)
    return MEANS_TYPE;
  if (declaration->role == DECL_PARAM) return MEANS_PARAMETER;
  if (declaration->role == DECL_SOCKET && declaration->is_global) return MEANS_SOCKET;
  return declaration->role == DECL_CONST ? MEANS_CONSTANT : MEANS_VARIABLE;
}

static const char *declarator_text(Arena *arena, const AstNode *declarator) {
  const AstNode *type = declarator->group->type;
  Text text = {.arena = arena};
  if (declarator->role == DECL_TYPEDEF) text_add(&text, "typedef ");
  if (type && type->extent.length) text_printf(&text, "%s ", text_of_span(arena, type->extent));
  if (declarator->role != DECL_VARIABLE && declarator->role != DECL_TYPEDEF)
    text_printf(&text, "%s ", role_text(declarator->role));
  text_add(&text, declarator->extent.source ? text_of_span(arena, declarator->extent) : declarator->name);
  return text_string(&text);
}

const char *declaration_text(Arena *arena, const AstNode *declaration) {
  if (declaration->kind == AST_DECLARATOR) return declarator_text(arena, declaration);
  Location head = declaration->extent.source ? declaration->extent : declaration->at;
  if (declaration->body) head.length = declaration->body->extent.offset - head.offset;
  return arena_printf(arena, "%s%s", declaration->kind == AST_VIEW ? "let " : "", text_of_span(arena, head));
}

const char *builtin_text(Arena *arena, const TungstenBuiltin *builtin) {
  return builtin->kind == BUILTIN_TYPE ? builtin->name
                                       : arena_printf(arena, "%s(%s)", builtin->name, builtin->parameters);
}
