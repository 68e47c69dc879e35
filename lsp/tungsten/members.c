// Finds the struct that a member belongs to. The compiler knows that only when it lowers the code, which it
// never does in a function that is not called yet or in a text with a mistake. So this follows the
// declarations.
#include "tungsten/tree.h"

// Of typedefs and views that name one another, and of nameless structs.
enum { LONGEST_CHAIN = 2 * AST_MAX_NESTING };

static Shape shape_within(const AstNode *node, int steps) {
  if (!node || !steps--) return (Shape){0};
  Shape shape;
  switch (node->kind) {
  case AST_RECORD: return (Shape){.record = (AstNode *)node};
  case AST_NAME:
  case AST_TAG:
  case AST_MEMBER: return shape_within(node->declaration, steps);
  case AST_VIEW: return shape_within(node->right, steps);
  case AST_FUNCTION: return shape_within(node->type, steps);
  case AST_DECLARATOR:
    shape = shape_within(node->group->type, steps);
    return (Shape){shape.record, shape.rank + (int)node->items.count, node->role};
  case AST_INDEX:
  case AST_NEXT:
    shape = shape_within(node->left, steps);
    return (Shape){shape.record, shape.rank - (shape.rank > 0), DECL_VARIABLE};
  case AST_CALL:
    if (node->left->kind != AST_MEMBER) return shape_within(node->left, steps);
    shape = shape_within(node->left->left, steps);
    shape.rank += string_equal(node->left->name, tungsten_builtins[BUILTIN_WINDOWS].name);
    return shape;
  default: return (Shape){0};
  }
}

Shape shape_of(const AstNode *expression) {
  return shape_within(expression, LONGEST_CHAIN);
}

void add_members(Arena *arena, const AstNode *record, AstNodes *members) {
  VEC_EACH (group, record->items) {
    const AstNode *type = (*group)->type;
    if (!(*group)->items.count && type && type->kind == AST_RECORD && !type->name)
      add_members(arena, type, members);
    VEC_EACH (member, (*group)->items) VEC_PUSH(arena, *members, *member);
  }
}

typedef struct Linker {
  Arena *arena;
  Table records; // for each, a table of its members
} Linker;

static void link_member(Linker *linker, AstNode *use, AstNode *record) {
  use->group = record;
  if (!record) return;
  Table *members = table_get(&linker->records, (const void *)&record, sizeof record);
  if (!members) {
    members = ARENA_NEW(linker->arena, Table);
    table_put(linker->arena, &linker->records, (const void *)&record, sizeof record, members);
    AstNodes all = {0};
    add_members(linker->arena, record, &all);
    VEC_EACH (member, all) table_set(linker->arena, members, (*member)->name, *member);
  }
  use->declaration = table_find(members, use->name);
}

// A list in a list is an array's element, unless it is a member that is given by its position.
static void link_fields(Linker *linker, AstNode *list, Shape shape) {
  if (!list || list->kind != AST_LIST) return;
  VEC_EACH (each, list->items) {
    AstNode *item = *each;
    if (shape.rank) link_fields(linker, item, (Shape){shape.record, shape.rank - 1, shape.role});
    if (item->kind != AST_FIELD) continue;
    link_member(linker, item, shape.record);
    link_fields(linker, item->left, shape_of(item->declaration));
  }
}

// In `a.b.c`, the owner of `c` is known only once `b` is linked.
static void link_chain(Linker *linker, AstNode *node) {
  if (!node || node->group) return;
  if (node->kind == AST_MEMBER || node->kind == AST_INDEX || node->kind == AST_NEXT || node->kind == AST_CALL)
    link_chain(linker, node->left);
  if (node->kind != AST_MEMBER) return;
  Shape owner = shape_of(node->left);
  link_member(linker, node, owner.rank ? NULL : owner.record);
}

static bool link_node(AstNode *node, void *linker) {
  if (node->kind == AST_MEMBER) link_chain(linker, node);
  if (node->kind == AST_DECLARATOR) link_fields(linker, node->right, shape_of(node));
  if (node->kind == AST_ASSIGN && node->right->kind == AST_LIST) {
    link_chain(linker, node->left);
    link_fields(linker, node->right, shape_of(node->left));
  }
  return false;
}

void link_members(Arena *arena, AstNode *kernel) {
  ast_find(kernel, link_node, &(Linker){.arena = arena});
}
