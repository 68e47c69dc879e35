// The grammar's actions: building the syntax tree, and reporting what does not parse.
#include "base/text.h"
#include "parse.h"

enum { MAX_TOKEN_SHOWN = 40 };

int parser_error(Parser *parser, Offset at, const char *format, ...) {
  if (parser->failed) return PAINT_YYerror;
  parser->failed = true;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vprintf(parser->paint->arena, format, arguments);
  va_end(arguments);
  diag_error(parser->paint->diagnostics, (Location){parser->source, at, 0}, "%s", message);
  return PAINT_YYerror;
}

void parser_unexpected(Parser *parser, Offset at, const char *found, const char *wanted, const char *closer) {
  if (parser->failed) return;
  Text message = {.arena = parser->paint->arena};
  const char *token = parser->source->text + at;
  int length = (int)(parser->end - at);
  bool is_end = parser->previous == PAINT_YYEOF;
  if (is_end || length > MAX_TOKEN_SHOWN)
    text_printf(&message, "syntax error: found %s", found);
  else
    text_printf(&message, "syntax error: found `%.*s`", length, token);
  text_printf(&message, ", expected %s", wanted);
  if (closer && !string_equal(closer, wanted)) text_printf(&message, " or %s", closer);
  if (string_starts_with(token, "//"))
    text_add(&message, "; `//` is floor division, and a comment is written (* like this *)");
  const Bracket *open = closer && parser->open_count ? &parser->open[parser->open_count - 1] : NULL;
  if (open && open->holds == IN_PARENTHESES && !is_end)
    text_add(&message, "; a call has no space before its `(`");
  parser_error(parser, at, "%s", text_string(&message));
  if (open && open->at < at && parser->previous != ')' && parser->previous != ']' && parser->previous != '}')
    diag_note(parser->paint->diagnostics, (Location){parser->source, open->at, 0},
              "this bracket is still open");
}

void parser_extension(Parser *parser, Offset at, const char *what) {
  paint_extension(parser->paint, (Location){parser->source, at, 0}, what);
}

Node *node_new(Parser *parser, NodeKind kind, Offset at) {
  Node *node = ARENA_NEW(parser->paint->arena, Node);
  node->kind = kind;
  node->at = (Location){parser->source, at, 0};
  return node;
}

Nodes nodes_append(Nodes nodes, Node *node) {
  if (nodes.last) nodes.last->next = node;
  return (Nodes){nodes.first ? nodes.first : node, node, nodes.count + 1};
}

static Nodes nodes_prepend(Node *node, Nodes nodes) {
  node->next = nodes.first;
  return (Nodes){node, nodes.last ? nodes.last : node, nodes.count + 1};
}

Node *node_with(Node *node, NodeKind kind, Nodes children) {
  node->kind = kind;
  node->children = children;
  return node;
}

Node *node_over(Node *node, NodeKind kind, Node *child) {
  node->operators = child->operators;
  return node_with(node, kind, nodes_append((Nodes){0}, child));
}

// A chain is evaluated from the left, so whatever chain stands on the left can simply go on.
Node *node_operation(Parser *parser, Node *left, Node *operation, Node *right) {
  if (left->kind != NODE_CHAIN)
    left = node_over(node_new(parser, NODE_CHAIN, left->at.offset), NODE_CHAIN, left);
  left->children = nodes_append(left->children, node_over(operation, NODE_OPERATOR, right));
  left->operators += 1 + right->operators;
  if (left->operators <= MAX_OPERATORS) return left;
  parser_error(parser, operation->at.offset,
               "expression too long: the limit is %d operators; name a part with `let`", MAX_OPERATORS);
  return NULL;
}

Node *node_brackets(Parser *parser, Offset at, Nodes items) {
  if (!items.first) parser_extension(parser, at, "an empty `[]`");
  bool is_map = items.first && items.first->kind == NODE_ENTRY;
  Table keys = {0};
  for (const Node *item = items.first; item; item = item->next) {
    if ((item->kind == NODE_ENTRY) != is_map) {
      parser_error(parser, item->at.offset,
                   "syntax error: expected %s, like the first item in these brackets",
                   is_map ? "`name:value`" : "a value with no key");
      return NULL;
    }
    if (!is_map) continue;
    if (table_find(&keys, item->text)) {
      parser_error(parser, item->at.offset, "`%s` is given twice in this map", item->text);
      return NULL;
    }
    table_set(parser->paint->arena, &keys, item->text, parser);
  }
  NodeKind kind = is_map ? NODE_MAP : NODE_LIST;
  return node_with(node_new(parser, kind, at), kind, items);
}

Node *node_define(Parser *parser, Node *name, Nodes parameters, Node *body) {
  Table seen = {0};
  for (const Node *parameter = parameters.first; parameter; parameter = parameter->next) {
    if (table_find(&seen, parameter->text)) {
      parser_error(parser, parameter->at.offset, "`%s` is given twice as a parameter", parameter->text);
      return NULL;
    }
    table_set(parser->paint->arena, &seen, parameter->text, parser);
  }
  return node_with(name, NODE_DEFINE, nodes_prepend(body, parameters));
}

Node *node_update(Parser *parser, Node *name, Node *function, Nodes arguments) {
  Node *update = node_new(parser, NODE_UPDATE, name->at.offset);
  update->text = name->text;
  return node_over(update, NODE_UPDATE, node_with(function, NODE_CALL, nodes_prepend(name, arguments)));
}
