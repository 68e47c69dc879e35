// The grammar's actions: they make nodes, and hold them to the limits on nesting and length.
#include "syntax/parser.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static TextSpan span_of(const AstNode *node) {
  return (TextSpan){node->at.offset, node->at.offset + node->at.length};
}

AstNode *parser_node(FileParser *parser, AstKind kind, TextSpan span) {
  return ast_new(parser->unit->arena, kind, parser_at(parser, span));
}

AstNode *parser_named(FileParser *parser, AstKind kind, TextSpan name) {
  AstNode *node = parser_node(parser, kind, name);
  node->name = parser_text(parser, name);
  return node;
}

AstNode *parser_spanning(FileParser *parser, AstNode *node, TextSpan extent) {
  node->extent = parser_at(parser, extent);
  return node;
}

AstNodes parser_append(FileParser *parser, AstNodes nodes, AstNode *node) {
  VEC_PUSH(parser->unit->arena, nodes, node);
  return nodes;
}

AstNodes parser_join(FileParser *parser, AstNodes first, AstNodes second) {
  if (first.count + second.count > MAX_LENGTH) {
    parser_fail(parser, CODE_OVER_LIMIT, span_of(first.count ? first.items[0] : second.items[0]),
                "too long: more than %d attributes in one place", MAX_LENGTH);
    return first;
  }
  VEC_EACH (node, second) VEC_PUSH(parser->unit->arena, first, *node);
  return first;
}

// ---- Expressions

AstNode *parser_number(FileParser *parser, TextSpan span) {
  const char *text = parser_text(parser, span);
  bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
  AstNode *node = parser_node(parser, strpbrk(text, is_hex ? ".pP" : ".eE") ? AST_FLOAT : AST_INTEGER, span);
  errno = 0;
  if (node->kind == AST_FLOAT)
    node->real = strtod(text, NULL);
  else
    node->integer = strtoll(text, NULL, is_hex ? 16 : 10);
  if (node->kind == AST_FLOAT ? isinf(node->real) : errno == ERANGE)
    parser_fail(parser, CODE_DOES_NOT_FIT, span,
                "%.80s does not fit in the 64 bits that constants are computed in", text);
  return node;
}

AstNode *parser_string(FileParser *parser, TextSpan span) {
  Text text = {.arena = parser->unit->arena};
  const char *end = parser->source->text + span.end - 1;
  for (const char *c = parser->source->text + span.start + 1; c < end; c++) {
    if (*c != '\\' || *++c == '"' || *c == '\\')
      text_add_byte(&text, *c);
    else if (*c == 'n' || *c == 't')
      text_add(&text, *c == 'n' ? "\n" : "\t");
    else
      parser_fail(parser, CODE_SYNTAX_ERROR, span,
                  "syntax error: after \\ in a string, expected \", \\, n or t");
  }
  AstNode *node = parser_node(parser, AST_STRING, span);
  node->name = text_string(&text);
  return node;
}

static bool is_postfix(const AstNode *node) {
  return node->kind == AST_INDEX || node->kind == AST_NEXT || node->kind == AST_MEMBER ||
         node->kind == AST_CALL;
}

static void add_operand(const AstNode *operand, int *depth, int *length) {
  if (!operand) return;
  if (operand->depth > *depth) *depth = operand->depth;
  if (*length <= MAX_LENGTH) *length += operand->length;
}

AstNode *parser_measured(FileParser *parser, AstNode *node) {
  if (parser->failed) return node;
  int depth = 0, length = 0, suffixes = 0;
  add_operand(node->condition, &depth, &length);
  add_operand(node->left, &depth, &length);
  add_operand(node->right, &depth, &length);
  VEC_EACH (item, node->items) add_operand(*item, &depth, &length);
  for (const AstNode *inner = node; is_postfix(inner); inner = inner->left) suffixes++;
  depth += node->kind == AST_UNARY || node->kind == AST_CAST || node->kind == AST_SUM;
  length += node->kind == AST_UNARY || node->kind == AST_BINARY || node->kind == AST_CHOICE;
  if (depth > AST_MAX_NESTING || suffixes > AST_MAX_NESTING)
    parser_fail(parser, CODE_OVER_LIMIT, span_of(node),
                "nested too deeply: more than %d operators, one inside another", AST_MAX_NESTING);
  if (length > MAX_LENGTH)
    parser_fail(parser, CODE_OVER_LIMIT, span_of(node),
                "too long: more than %d operators in one expression; split it", MAX_LENGTH);
  node->depth = (uint16_t)depth;
  node->length = (uint16_t)length;
  return node;
}

AstNode *parser_expression(FileParser *parser, AstKind kind, TextSpan span, AstNode *left, AstNode *right) {
  AstNode *node = parser_node(parser, kind, span);
  node->left = left;
  node->right = right;
  return parser_measured(parser, node);
}

AstNode *parser_binary(FileParser *parser, AstOp op, TextSpan span, AstNode *left, AstNode *right) {
  AstNode *node = parser_expression(parser, AST_BINARY, span, left, right);
  node->op = op;
  return node;
}

AstNode *parser_unary(FileParser *parser, AstOp op, TextSpan span, AstNode *operand) {
  AstNode *node = parser_expression(parser, AST_UNARY, span, operand, NULL);
  node->op = op;
  return node;
}

// ---- Statements. The braces of a body are no level of their own, and an `else if` is as deep as its `if`.

static int depth_of_body(const AstNode *body) {
  return body->depth - (body->kind == AST_BLOCK && body->depth > 0);
}

static AstNode *with_depth(FileParser *parser, AstNode *node, int depth) {
  if (depth > AST_MAX_NESTING)
    parser_fail(parser, CODE_OVER_LIMIT, span_of(node),
                "nested too deeply: more than %d statements, one inside another; move some to a function",
                AST_MAX_NESTING);
  node->depth = (uint16_t)depth;
  return node;
}

AstNode *parser_compound(FileParser *parser, AstKind kind, TextSpan span, AstNode *body) {
  AstNode *node = parser_node(parser, kind, span);
  node->body = body;
  return with_depth(parser, node, depth_of_body(body) + 1);
}

AstNode *parser_if(FileParser *parser, TextSpan span, AstNode *condition, AstNode *body, AstNode *otherwise) {
  AstNode *node = parser_compound(parser, AST_IF, span, body);
  node->condition = condition;
  node->otherwise = otherwise;
  node->length = 1;
  if (!otherwise) return node;
  bool chained = otherwise->kind == AST_IF;
  if (chained) node->length += otherwise->length;
  if (node->length > MAX_LENGTH)
    parser_fail(parser, CODE_OVER_LIMIT, span,
                "too long: more than %d arms in one 'else if' chain; use a table", MAX_LENGTH);
  int depth = chained ? otherwise->depth : depth_of_body(otherwise) + 1;
  return depth > node->depth ? with_depth(parser, node, depth) : node;
}

AstNode *parser_block(FileParser *parser, AstKind kind, TextSpan span, AstNodes statements) {
  AstNode *node = parser_node(parser, kind, span);
  node->items = statements;
  int depth = 0;
  VEC_EACH (statement, statements) {
    if ((*statement)->depth > depth) depth = (*statement)->depth;
  }
  // Whether a block counts is known only to the statement around it.
  if (kind != AST_BLOCK) return with_depth(parser, node, depth + 1);
  with_depth(parser, node, depth)->depth++;
  return node;
}

// ---- Declarations

void parser_add_type(FileParser *parser, AstNode *declaration, AstNode *type) {
  if (declaration->type)
    parser_fail(parser, CODE_SYNTAX_ERROR, span_of(type),
                "syntax error: a second type; expected a name or ';'");
  declaration->type = type;
}

void parser_add_role(FileParser *parser, AstNode *declaration, TextSpan word) {
  const char *text = parser_text(parser, word);
  DeclRole role = DECL_CONST;
  while (!string_equal(role_text(role), text)) role++;
  if (declaration->role > DECL_CONST && role > DECL_CONST)
    parser_fail(parser, CODE_SYNTAX_ERROR, word, "syntax error: '%s' after '%s'; expected a name", text,
                role_text(declaration->role));
  if (role > declaration->role) declaration->role = role;
}

AstNode *parser_declaration(FileParser *parser, AstNode *declaration, AstNodes declarators) {
  if (!declaration->type && declaration->role <= DECL_TYPEDEF) {
    parser_fail(parser, CODE_SYNTAX_ERROR, span_of(declaration),
                "syntax error: expected a type, as in 'xp %s'", role_text(declaration->role));
    declaration->type = parser_node(parser, AST_BUILTIN_TYPE, span_of(declaration));
    declaration->type->name = tungsten_builtins[BUILTIN_XP].name;
  }
  bool names_record =
      declaration->type && (declaration->type->kind == AST_RECORD || declaration->type->kind == AST_TAG);
  if (!declarators.count && !names_record)
    parser_fail(parser, CODE_SYNTAX_ERROR, parser->tokens.items[parser->next - 1].span,
                "syntax error: expected a name to declare");
  declaration->items = declarators;
  VEC_EACH (declarator, declarators) {
    (*declarator)->group = declaration;
    (*declarator)->role = declaration->role;
    parser_declare(parser, (*declarator)->name, declaration->role == DECL_TYPEDEF);
  }
  return declaration;
}
