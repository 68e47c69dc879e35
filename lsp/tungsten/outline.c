// A kernel's outline: its top-level names, with members inside their struct, and each dispatch with its
// handlers inside whatever has it.
#include "tungsten/tree.h"

static Item item_of(Arena *arena, const AstNode *node) {
  return (Item){node->name, declaration_text(arena, node), meaning_of(node), node->at, node->extent, {0}};
}

static void add_dispatches(Arena *arena, const AstNode *node, Items *items) {
  if (!node) return;
  if (node->kind != AST_DISPATCH) {
    add_dispatches(arena, node->body, items);
    add_dispatches(arena, node->otherwise, items);
    if (node->kind == AST_BLOCK || node->kind == AST_PARALLEL)
      VEC_EACH (statement, node->items) add_dispatches(arena, *statement, items);
    return;
  }
  const char *head = arena_printf(arena, "dispatch(%s)", text_of_span(arena, node->left->at));
  Item dispatch = {
      node->name && *node->name ? node->name : head, head, MEANS_DISPATCH, node->at, node->extent, {0}};
  VEC_EACH (handler, node->items) {
    Item item = item_of(arena, *handler);
    add_dispatches(arena, (*handler)->body, &item.inner);
    VEC_PUSH(arena, dispatch.inner, item);
  }
  VEC_PUSH(arena, *items, dispatch);
}

static Items member_items(Arena *arena, const AstNode *record) {
  AstNodes members = {0};
  add_members(arena, record, &members);
  Items items = {0};
  VEC_EACH (member, members) {
    Item item = item_of(arena, *member);
    item.meaning = MEANS_MEMBER;
    VEC_PUSH(arena, items, item);
  }
  return items;
}

static void add_declared(Arena *arena, const AstNode *statement, Items *items) {
  const AstNode *record = statement->type && statement->type->kind == AST_RECORD ? statement->type : NULL;
  if (record && record->name) {
    Item item = item_of(arena, record);
    item.inner = member_items(arena, record);
    VEC_PUSH(arena, *items, item);
  }
  VEC_EACH (declared, statement->items) {
    Item item = item_of(arena, *declared);
    // A struct with no name is listed under the first that is declared with it.
    if (record && !record->name && declared == statement->items.items) {
      item.inner = member_items(arena, record);
      item.extent = statement->extent;
    }
    VEC_PUSH(arena, *items, item);
  }
}

Items kernel_outline(Study *study, const Source *source) {
  Arena *arena = &study->arena;
  const AstNode *kernel = kernel_tree(study, arena, project_of(study, study->path), source);
  Items items = {0};
  if (!kernel) return items;
  VEC_EACH (each, kernel->items) {
    const AstNode *node = *each;
    if (node->kind == AST_DECLARATION || node->kind == AST_LET) {
      add_declared(arena, node, &items);
    } else if (node->kind == AST_FUNCTION || node->kind == AST_MAIN) {
      Item item = node->name ? item_of(arena, node)
                             : (Item){"main", NULL, MEANS_FUNCTION, node->at, node->extent, {0}};
      add_dispatches(arena, node->body, &item.inner);
      VEC_PUSH(arena, items, item);
    } else {
      add_dispatches(arena, node, &items);
    }
  }
  return items;
}
