// The grammar's actions: they make nodes, and hold them to the limits on nesting and length.
#include "syntax/parser.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static Span span_of(const Node *node) {
  return (Span){node->at.offset, node->at.offset};
}

Node *parser_node(Parser *parser, NodeKind kind, Span span) {
  return ast_new(parser->unit->arena, kind, parser_at(parser, span));
}

Node *parser_named(Parser *parser, NodeKind kind, Span name) {
  Node *node = parser_node(parser, kind, name);
  node->name = parser_text(parser, name);
  return node;
}

Nodes parser_append(Parser *parser, Nodes nodes, Node *node) {
  VEC_PUSH(parser->unit->arena, nodes, node);
  return nodes;
}

Nodes parser_join(Parser *parser, Nodes first, Nodes second) {
  if (first.count + second.count > MAX_LENGTH) {
    parser_error(parser, span_of(first.count ? first.items[0] : second.items[0]),
                 "too long: more than %d attributes in one place", MAX_LENGTH);
    return first;
  }
  VEC_EACH (node, second) VEC_PUSH(parser->unit->arena, first, *node);
  return first;
}

// ---- Expressions

Node *parser_number(Parser *parser, Span span) {
  const char *text = parser_text(parser, span);
  bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
  Node *node = parser_node(parser, strpbrk(text, is_hex ? ".pP" : ".eE") ? NODE_FLOAT : NODE_INTEGER, span);
  errno = 0;
  if (node->kind == NODE_FLOAT)
    node->real = strtod(text, NULL);
  else
    node->integer = strtoll(text, NULL, is_hex ? 16 : 10);
  if (node->kind == NODE_FLOAT ? isinf(node->real) : errno == ERANGE)
    parser_error(parser, span, "%.80s does not fit in the 64 bits that constants are computed in", text);
  return node;
}

Node *parser_string(Parser *parser, Span span) {
  Text text = {.arena = parser->unit->arena};
  const char *end = parser->source->text + span.end - 1;
  for (const char *c = parser->source->text + span.start + 1; c < end; c++) {
    if (*c != '\\' || *++c == '"' || *c == '\\')
      text_add_bytes(&text, c, 1);
    else if (*c == 'n' || *c == 't')
      text_add(&text, *c == 'n' ? "\n" : "\t");
    else
      parser_error(parser, span, "syntax error: after \\ in a string, expected \", \\, n or t");
  }
  Node *node = parser_node(parser, NODE_STRING, span);
  node->name = text_string(&text);
  return node;
}

static bool is_postfix(const Node *node) {
  return node->kind == NODE_INDEX || node->kind == NODE_NEXT || node->kind == NODE_MEMBER ||
         node->kind == NODE_CALL;
}

static void add_operand(const Node *operand, int *depth, int *length) {
  if (!operand) return;
  if (operand->depth > *depth) *depth = operand->depth;
  if (*length <= MAX_LENGTH) *length += operand->length;
}

Node *parser_measured(Parser *parser, Node *node) {
  if (parser->failed) return node;
  int depth = 0, length = 0, suffixes = 0;
  add_operand(node->condition, &depth, &length);
  add_operand(node->left, &depth, &length);
  add_operand(node->right, &depth, &length);
  VEC_EACH (item, node->items) add_operand(*item, &depth, &length);
  for (const Node *inner = node; is_postfix(inner); inner = inner->left) suffixes++;
  depth += node->kind == NODE_UNARY || node->kind == NODE_CAST || node->kind == NODE_SUM;
  length += node->kind == NODE_UNARY || node->kind == NODE_BINARY || node->kind == NODE_CHOICE;
  if (depth > MAX_NESTING || suffixes > MAX_NESTING)
    parser_error(parser, span_of(node), "nested too deeply: more than %d operators, one inside another",
                 MAX_NESTING);
  if (length > MAX_LENGTH)
    parser_error(parser, span_of(node), "too long: more than %d operators in one expression; split it",
                 MAX_LENGTH);
  node->depth = (uint16_t)depth;
  node->length = (uint16_t)length;
  return node;
}

Node *parser_expression(Parser *parser, NodeKind kind, Span span, Node *left, Node *right) {
  Node *node = parser_node(parser, kind, span);
  node->left = left;
  node->right = right;
  return parser_measured(parser, node);
}

Node *parser_binary(Parser *parser, Operator op, Span span, Node *left, Node *right) {
  Node *node = parser_expression(parser, NODE_BINARY, span, left, right);
  node->op = op;
  return node;
}

Node *parser_unary(Parser *parser, Operator op, Span span, Node *operand) {
  Node *node = parser_expression(parser, NODE_UNARY, span, operand, NULL);
  node->op = op;
  return node;
}

// ---- Statements. The braces of a body are no level of their own, and an `else if` is as deep as its `if`.

static int depth_of_body(const Node *body) {
  return body->depth - (body->kind == NODE_BLOCK && body->depth > 0);
}

static Node *with_depth(Parser *parser, Node *node, int depth) {
  if (depth > MAX_NESTING)
    parser_error(parser, span_of(node),
                 "nested too deeply: more than %d statements, one inside another; move some to a function",
                 MAX_NESTING);
  node->depth = (uint16_t)depth;
  return node;
}

Node *parser_compound(Parser *parser, NodeKind kind, Span span, Node *body) {
  Node *node = parser_node(parser, kind, span);
  node->body = body;
  return with_depth(parser, node, depth_of_body(body) + 1);
}

Node *parser_if(Parser *parser, Span span, Node *condition, Node *body, Node *otherwise) {
  Node *node = parser_compound(parser, NODE_IF, span, body);
  node->condition = condition;
  node->otherwise = otherwise;
  node->length = 1;
  if (!otherwise) return node;
  bool chained = otherwise->kind == NODE_IF;
  if (chained) node->length += otherwise->length;
  if (node->length > MAX_LENGTH)
    parser_error(parser, span, "too long: more than %d arms in one 'else if' chain; use a table", MAX_LENGTH);
  int depth = chained ? otherwise->depth : depth_of_body(otherwise) + 1;
  return depth > node->depth ? with_depth(parser, node, depth) : node;
}

Node *parser_block(Parser *parser, NodeKind kind, Span span, Nodes statements) {
  Node *node = parser_node(parser, kind, span);
  node->items = statements;
  int depth = 0;
  VEC_EACH (statement, statements) {
    if ((*statement)->depth > depth) depth = (*statement)->depth;
  }
  // Whether a block counts is known only to the statement around it.
  if (kind != NODE_BLOCK) return with_depth(parser, node, depth + 1);
  with_depth(parser, node, depth)->depth++;
  return node;
}

// ---- Declarations

void parser_add_type(Parser *parser, Node *declaration, Node *type) {
  if (declaration->type)
    parser_error(parser, span_of(type), "syntax error: a second type; expected a name or ';'");
  declaration->type = type;
}

void parser_add_role(Parser *parser, Node *declaration, Span word) {
  const char *text = parser_text(parser, word);
  Role role = ROLE_CONST;
  while (!string_equal(role_text(role), text)) role++;
  if (declaration->role > ROLE_CONST && role > ROLE_CONST)
    parser_error(parser, word, "syntax error: '%s' after '%s'; expected a name", text,
                 role_text(declaration->role));
  if (role > declaration->role) declaration->role = role;
}

Node *parser_declaration(Parser *parser, Node *declaration, Nodes declarators) {
  if (!declaration->type && declaration->role <= ROLE_TYPEDEF)
    parser_error(parser, span_of(declaration), "syntax error: expected a type, as in 'xp %s'",
                 role_text(declaration->role));
  bool names_record =
      declaration->type && (declaration->type->kind == NODE_RECORD || declaration->type->kind == NODE_TAG);
  if (!declarators.count && !names_record)
    parser_error(parser, parser->tokens.items[parser->next - 1].span,
                 "syntax error: expected a name to declare");
  declaration->items = declarators;
  VEC_EACH (declarator, declarators) {
    (*declarator)->group = declaration;
    (*declarator)->role = declaration->role;
    parser_declare(parser, (*declarator)->name, declaration->role == ROLE_TYPEDEF);
  }
  return declaration;
}
