// What may stand at the cursor in a kernel. The tree has CURSOR_NAME there, unless a repair has dropped it or
// it is in a comment. Which names are in scope is told by the extents of the statements, so that works either
// way.
#include "base/file.h"
#include "syntax/import.h"
#include "tungsten/tree.h"

#include <string.h>

typedef struct Offerer {
  Arena *arena;
  Location cursor;
  Offers offers;
} Offerer;

static void offer(Offerer *offerer, const char *name, const char *detail, Meaning meaning) {
  VEC_PUSH(offerer->arena, offerer->offers.items, (Item){name, detail, .meaning = meaning});
}

static void offer_declaration(Offerer *offerer, const AstNode *node) {
  if (is_declaration(node))
    offer(offerer, node->name, declaration_text(offerer->arena, node), meaning_of(node));
}

static void offer_builtins(Offerer *offerer, BuiltinKind kind, Meaning meaning) {
  for (const TungstenBuiltin *builtin = tungsten_builtins; builtin < tungsten_builtins + BUILTIN_COUNT;
       builtin++)
    if (builtin->kind == kind) offer(offerer, builtin->name, builtin_text(offerer->arena, builtin), meaning);
}

static void offer_members(Offerer *offerer, const AstNode *use) {
  AstNodes members = {0};
  if (use->group) add_members(offerer->arena, use->group, &members);
  VEC_EACH (member, members)
    offer(offerer, (*member)->name, declaration_text(offerer->arena, *member), MEANS_MEMBER);
  Shape owner = use->kind == AST_MEMBER ? shape_of(use->left) : (Shape){0};
  if (owner.role == DECL_SOCKET)
    offer(offerer, "flip", "sends a wavelet that advances the switch", MEANS_MEMBER);
  if (owner.role == DECL_FIFO) offer(offerer, "len", "how many elements it holds", MEANS_MEMBER);
  if (!owner.rank) return;
  offer_builtins(offerer, BUILTIN_METHOD, MEANS_FUNCTION);
  offer(offerer, "base", "its address", MEANS_MEMBER);
  offer(offerer, "rank", "how many dimensions it has", MEANS_MEMBER);
}

// ---- Names in scope

static bool has_cursor(const Offerer *offerer, Location span) {
  Location cursor = offerer->cursor;
  return span.source == cursor.source && span.offset <= cursor.offset &&
         cursor.offset < span.offset + span.length;
}

static void offer_statements(Offerer *offerer, AstNodes statements, bool all) {
  VEC_EACH (each, statements) {
    const AstNode *node = *each;
    if (node->kind == AST_FUNCTION) offer_declaration(offerer, node);
    if (!all && node->extent.offset >= offerer->cursor.offset) continue;
    if (node->kind == AST_IMPORT) offer_statements(offerer, node->items, true);
    if (node->kind != AST_DECLARATION && node->kind != AST_LET) continue;
    if (node->type) offer_declaration(offerer, node->type);
    VEC_EACH (item, node->items)
      if (all || (*item)->at.offset < offerer->cursor.offset) offer_declaration(offerer, *item);
  }
}

// A function or the like sees the top-level names below it too.
static bool is_body_at_cursor(AstNode *node, void *offerer) {
  return (node->kind == AST_FUNCTION || node->kind == AST_MAIN || node->kind == AST_HANDLER ||
          node->is_teardown) &&
         has_cursor(offerer, node->extent);
}

// The walk goes from the outside in, so an inner name comes after any that it hides.
static bool offer_locals(AstNode *node, void *data) {
  Offerer *offerer = data;
  bool has_loops = node->kind == AST_SUM || node->kind == AST_WALK;
  if (!has_cursor(offerer, has_loops ? node->at : node->extent)) return false;
  if (node->kind == AST_BLOCK || node->kind == AST_PARALLEL) offer_statements(offerer, node->items, false);
  if (node->kind == AST_FOR) offer_declaration(offerer, node->left);
  if (has_loops)
    VEC_EACH (loop, node->items) offer_declaration(offerer, *loop);
  if (node->kind == AST_FUNCTION || node->kind == AST_HANDLER) {
    VEC_EACH (generic, node->extras) offer_declaration(offerer, *generic);
    VEC_EACH (parameter, node->items) offer_declaration(offerer, (*parameter)->items.items[0]);
  }
  Send send = send_of(node);
  if (send.value && send.value->at.offset == offerer->cursor.offset) {
    offerer->offers.wants_handlers = true;
    offerer->offers.socket = send.socket;
  }
  return false;
}

static void offer_names(Offerer *offerer, AstNode *kernel) {
  for (size_t i = 0; tungsten_keyword(i); i++) offer(offerer, tungsten_keyword(i), NULL, MEANS_KEYWORD);
  offer_builtins(offerer, BUILTIN_TYPE, MEANS_TYPE);
  offer_builtins(offerer, BUILTIN_FUNCTION, MEANS_FUNCTION);
  if (!kernel) return;
  offer_statements(offerer, kernel->items, ast_find(kernel, is_body_at_cursor, offerer));
  ast_find(kernel, offer_locals, offerer);
}

static bool is_cursor(AstNode *node, void *data) {
  (void)data;
  return string_equal(node->name, CURSOR_NAME);
}

// Or in a string.
static bool is_in_comment(const Source *source, uint32_t cursor) {
  const char *next = source->text, *end = next + cursor;
  while (next < end) {
    const char *closer = string_starts_with(next, "//")   ? "\n"
                         : string_starts_with(next, "/*") ? "*/"
                         : *next == '"'                   ? "\"\n"
                                                          : NULL;
    const char *past = !closer ? next : *next == '"' ? strpbrk(next + 1, closer) : strstr(next + 2, closer);
    if (!past || past >= end) return true;
    next = past + (closer && *closer == '*' ? 2 : 1);
  }
  return false;
}

Offers kernel_offers(Study *study, const Source *source, uint32_t cursor) {
  Arena *arena = &study->arena;
  Offerer offerer = {.arena = arena, .cursor = {source, cursor, 0}};
  const Project *project = project_of(study, study->path);
  AstNode *kernel = kernel_tree(study, arena, project, source), *node = ast_find(kernel, is_cursor, NULL);
  if (node && (node->kind == AST_MEMBER || node->kind == AST_FIELD)) {
    offer_members(&offerer, node);
  } else if (node && node->kind == AST_IMPORT) {
    Strings folders = {0};
    VEC_PUSH(arena, folders, path_folder(arena, study->path));
    VEC_EACH (library, project->libraries) VEC_PUSH(arena, folders, *library);
    VEC_PUSH(arena, folders, installed_folder(study->workspace, arena, "tungsten"));
    offer_files(study->workspace, arena, folders, LANGUAGE_TUNGSTEN, &offerer.offers);
  } else if (node || !(is_in_comment(source, cursor) || (cursor && strchr(".'", source->text[cursor - 1])))) {
    offer_names(&offerer, kernel);
  }
  return offerer.offers;
}
