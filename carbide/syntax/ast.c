// Making, searching and printing syntax trees.
#include "syntax/ast.h"

#include <inttypes.h>
#include <string.h>

AstNode *ast_new(Arena *arena, AstKind kind, Location at) {
  AstNode *node = ARENA_NEW(arena, AstNode);
  node->kind = kind;
  node->at = at;
  return node;
}

AstNode *ast_attribute(Arena *arena, Location at, const char *text) {
  static const char separators[] = " \t\r\f\v.=(),";
  const char *words[3] = {"", "", ""};
  size_t count = 0;
  for (text += strspn(text, separators); *text && count < COUNT_OF(words); text += strspn(text, separators)) {
    size_t length = strcspn(text, separators);
    words[count++] = string_nfc(arena, text, length);
    text += length;
  }
  AstNode *attribute = ast_new(arena, AST_ATTRIBUTE, at);
  attribute->name = count == 3 ? arena_printf(arena, "%s.%s", words[0], words[1]) : words[0];
  if (count < 2) return attribute;
  AstNode *value = attribute->left = ast_new(arena, AST_INTEGER, at);
  if (!string_to_integer(words[count - 1], &value->integer)) {
    value->kind = AST_NAME;
    value->name = words[count - 1];
  }
  return attribute;
}

static AstNode *find_among(AstNodes nodes, AstTest *test, void *data) {
  VEC_EACH (node, nodes) {
    AstNode *found = ast_find(*node, test, data);
    if (found) return found;
  }
  return NULL;
}

AstNode *ast_find(AstNode *node, AstTest *test, void *data) {
  if (!node || test(node, data)) return node;
  AstNode *children[] = {node->type, node->condition, node->left, node->right, node->body, node->otherwise};
  AstNode *found = find_among((AstNodes){.items = children, .count = COUNT_OF(children)}, test, data);
  if (!found) found = find_among(node->items, test, data);
  return found ? found : find_among(node->extras, test, data);
}

const char *operator_text(AstOp op) {
  static const char *const texts[] = {
      [AST_OP_NONE] = "",
      [AST_OP_ADD] = "+",
      [AST_OP_SUBTRACT] = "-",
      [AST_OP_MULTIPLY] = "*",
      [AST_OP_DIVIDE] = "/",
      [AST_OP_MIN] = "min",
      [AST_OP_MAX] = "max",
      [AST_OP_REMAINDER] = "%",
      [AST_OP_BIT_AND] = "&",
      [AST_OP_BIT_OR] = "|",
      [AST_OP_BIT_XOR] = "^",
      [AST_OP_SHIFT_LEFT] = "<<",
      [AST_OP_SHIFT_RIGHT] = ">>",
      [AST_OP_EQUAL] = "==",
      [AST_OP_NOT_EQUAL] = "!=",
      [AST_OP_LESS] = "<",
      [AST_OP_LESS_EQUAL] = "<=",
      [AST_OP_GREATER] = ">",
      [AST_OP_GREATER_EQUAL] = ">=",
      [AST_OP_AND] = "&&",
      [AST_OP_OR] = "||",
      [AST_OP_NOT] = "!",
      [AST_OP_COMPLEMENT] = "~",
      [AST_OP_ADDRESS] = "&",
      [AST_OP_ABS] = "abs",
  };
  return texts[op];
}

const char *role_text(DeclRole role) {
  static const char *const texts[] = {
      [DECL_VARIABLE] = "variable", [DECL_CONST] = "const",       [DECL_PARAM] = "param",
      [DECL_TYPEDEF] = "typedef",   [DECL_SOCKET] = "socket",     [DECL_FIFO] = "fifo",
      [DECL_STREAM] = "stream",     [DECL_ITERATOR] = "iterator", [DECL_FILTER] = "filter",
      [DECL_FUNCTION] = "function",
  };
  return texts[role];
}

static void dump_heading(const AstNode *node, Text *out) {
  static const char *const words[] = {
#define KIND(name, word) word,
      AST_KINDS(KIND)
#undef KIND
  };
  text_add(out, words[node->kind]);
  if (node->is_union) text_add(out, " union");
  if (node->is_forever) text_add(out, " forever");
  if (node->is_inline) text_add(out, " inline");
  if (node->kind == AST_DECLARATION) text_printf(out, " %s", role_text(node->role));
  if (node->op) text_printf(out, " %s", operator_text(node->op));
  if (node->name) text_printf(out, " %s", node->name);
  if (node->kind == AST_INTEGER) text_printf(out, " %" PRId64, node->integer);
  if (node->kind == AST_FLOAT) text_printf(out, " %.17g", node->real);
  text_printf(out, "  @%d\n", location_line(node->at));
}

static void dump_node(const AstNode *node, int depth, Text *out) {
  // A long chain of operators would otherwise take a page of spaces for each line.
  enum { MAX_INDENT = 64 };
  if (!node) return;
  text_printf(out, "%*s", 2 * (depth < MAX_INDENT ? depth : MAX_INDENT), "");
  dump_heading(node, out);
  VEC_EACH (attribute, node->attributes) dump_node(*attribute, depth + 1, out);
  dump_node(node->type, depth + 1, out);
  dump_node(node->condition, depth + 1, out);
  dump_node(node->left, depth + 1, out);
  VEC_EACH (item, node->items) dump_node(*item, depth + 1, out);
  VEC_EACH (extra, node->extras) dump_node(*extra, depth + 1, out);
  dump_node(node->right, depth + 1, out);
  dump_node(node->body, depth + 1, out);
  dump_node(node->otherwise, depth + 1, out);
}

void ast_dump(const AstNode *node, Text *out) {
  dump_node(node, 0, out);
}
