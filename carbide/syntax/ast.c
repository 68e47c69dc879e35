// Making, searching and printing syntax trees.
#include "syntax/ast.h"

#include <inttypes.h>
#include <string.h>

Node *ast_new(Arena *arena, NodeKind kind, Location at) {
  Node *node = ARENA_NEW(arena, Node);
  node->kind = kind;
  node->at = at;
  return node;
}

Node *ast_attribute(Arena *arena, Location at, const char *text) {
  static const char separators[] = " \t\r\f\v.=(),";
  const char *words[3] = {"", "", ""};
  size_t count = 0;
  for (text += strspn(text, separators); *text && count < COUNT_OF(words); text += strspn(text, separators)) {
    size_t length = strcspn(text, separators);
    words[count++] = string_nfc(arena, text, length);
    text += length;
  }
  Node *attribute = ast_new(arena, NODE_ATTRIBUTE, at);
  attribute->name = count == 3 ? arena_printf(arena, "%s.%s", words[0], words[1]) : words[0];
  if (count < 2) return attribute;
  Node *value = attribute->left = ast_new(arena, NODE_INTEGER, at);
  if (!string_to_integer(words[count - 1], &value->integer)) {
    value->kind = NODE_NAME;
    value->name = words[count - 1];
  }
  return attribute;
}

static Node *find_among(Nodes nodes, NodeTest *test, void *data) {
  VEC_EACH (node, nodes) {
    Node *found = ast_find(*node, test, data);
    if (found) return found;
  }
  return NULL;
}

Node *ast_find(Node *node, NodeTest *test, void *data) {
  if (!node || test(node, data)) return node;
  Node *children[] = {node->type, node->condition, node->left, node->right, node->body, node->otherwise};
  Node *found = find_among((Nodes){.items = children, .count = COUNT_OF(children)}, test, data);
  if (!found) found = find_among(node->items, test, data);
  return found ? found : find_among(node->extras, test, data);
}

const char *operator_text(Operator op) {
  static const char *const texts[] = {
      [OPERATOR_NONE] = "",
      [OPERATOR_ADD] = "+",
      [OPERATOR_SUBTRACT] = "-",
      [OPERATOR_MULTIPLY] = "*",
      [OPERATOR_DIVIDE] = "/",
      [OPERATOR_MIN] = "min",
      [OPERATOR_MAX] = "max",
      [OPERATOR_REMAINDER] = "%",
      [OPERATOR_BIT_AND] = "&",
      [OPERATOR_BIT_OR] = "|",
      [OPERATOR_BIT_XOR] = "^",
      [OPERATOR_SHIFT_LEFT] = "<<",
      [OPERATOR_SHIFT_RIGHT] = ">>",
      [OPERATOR_EQUAL] = "==",
      [OPERATOR_NOT_EQUAL] = "!=",
      [OPERATOR_LESS] = "<",
      [OPERATOR_LESS_EQUAL] = "<=",
      [OPERATOR_GREATER] = ">",
      [OPERATOR_GREATER_EQUAL] = ">=",
      [OPERATOR_AND] = "&&",
      [OPERATOR_OR] = "||",
      [OPERATOR_NOT] = "!",
      [OPERATOR_COMPLEMENT] = "~",
      [OPERATOR_ADDRESS] = "&",
      [OPERATOR_ABS] = "abs",
  };
  return texts[op];
}

const char *role_text(Role role) {
  static const char *const texts[] = {
      [ROLE_VARIABLE] = "variable", [ROLE_CONST] = "const",       [ROLE_PARAM] = "param",
      [ROLE_TYPEDEF] = "typedef",   [ROLE_SOCKET] = "socket",     [ROLE_FIFO] = "fifo",
      [ROLE_STREAM] = "stream",     [ROLE_ITERATOR] = "iterator", [ROLE_FILTER] = "filter",
      [ROLE_FUNCTION] = "function",
  };
  return texts[role];
}

static void dump_heading(const Node *node, Text *out) {
  static const char *const words[] = {
#define KIND(name, word) word,
      NODE_KINDS(KIND)
#undef KIND
  };
  text_add(out, words[node->kind]);
  if (node->is_union) text_add(out, " union");
  if (node->is_forever) text_add(out, " forever");
  if (node->is_inline) text_add(out, " inline");
  if (node->kind == NODE_DECLARATION) text_printf(out, " %s", role_text(node->role));
  if (node->op) text_printf(out, " %s", operator_text(node->op));
  if (node->name) text_printf(out, " %s", node->name);
  if (node->kind == NODE_INTEGER) text_printf(out, " %" PRId64, node->integer);
  if (node->kind == NODE_FLOAT) text_printf(out, " %.17g", node->real);
  text_printf(out, "  @%d\n", location_line(node->at));
}

static void dump_node(const Node *node, int depth, Text *out) {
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

void ast_dump(const Node *node, Text *out) {
  dump_node(node, 0, out);
}
