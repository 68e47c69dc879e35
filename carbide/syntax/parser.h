// What the scanner (lex.l), the grammar (parse.y) and their helpers share.
//
// A file is scanned whole before it is parsed, so that tokens.c can look ahead to tell a keyword from a name.
#pragma once

#include "syntax/syntax.h"

enum { MAX_LENGTH = 4096, MAX_OPEN_FILES = 64, MAX_TOKENS = 4 << 20 };

typedef struct Span {
  uint32_t start, end;
} Span;

typedef struct Token {
  int kind; // a TOKEN_ of parse.h, or a character
  Operator op;
  Span span;
} Token;

// The names in scope, kept only to tell `(real) - x` from `(a) - x`, and `sum(x)` from a sum.
typedef struct KnownName {
  const char *name;
  bool is_type;
  struct KnownName *shadowed;
} KnownName;

typedef struct KnownNames {
  Table innermost;
  VEC(KnownName *) declared;
} KnownNames;

typedef struct Bracket {
  size_t token;
  bool holds_members;
} Bracket;

typedef struct Parser {
  Unit *unit;
  const Source *source;
  KnownNames *names; // shared with the files that it imports
  int open_files;
  VEC(Token) tokens; // ends with the kind 0
  size_t next;
  uint32_t scanned;
  VEC(Bracket) open;
  bool failed; // the error has been reported
  Nodes statements;
} Parser;

// lex.l
void scan_tokens(Parser *parser);

// tokens.c
Location parser_at(const Parser *parser, Span span);
void parser_error(Parser *parser, Span span, const char *format, ...) PRINTF_LIKE(3);
const char *parser_text(const Parser *parser, Span span);
void parser_add_token(Parser *parser, int kind, Operator op, Span span);
// Settles what the next token is, and moves past it.
const Token *parser_next_token(Parser *parser);
void parser_declare(Parser *parser, const char *name, bool is_type);
// Forgets the names that were declared since `names->declared` had `count`.
void parser_close_scope(Parser *parser, size_t count);

// nodes.c: each checks the limits on nesting and length.
Node *parser_node(Parser *parser, NodeKind kind, Span span);
Node *parser_named(Parser *parser, NodeKind kind, Span name);
Node *parser_number(Parser *parser, Span span);
Node *parser_string(Parser *parser, Span span);
Node *parser_expression(Parser *parser, NodeKind kind, Span span, Node *left, Node *right);
Node *parser_binary(Parser *parser, Operator op, Span span, Node *left, Node *right);
Node *parser_unary(Parser *parser, Operator op, Span span, Node *operand);
Node *parser_measured(Parser *parser, Node *node);
Node *parser_compound(Parser *parser, NodeKind kind, Span span, Node *body);
Node *parser_if(Parser *parser, Span span, Node *condition, Node *body, Node *otherwise);
Node *parser_block(Parser *parser, NodeKind kind, Span span, Nodes statements);
Nodes parser_append(Parser *parser, Nodes nodes, Node *node);
Nodes parser_join(Parser *parser, Nodes first, Nodes second);
void parser_add_type(Parser *parser, Node *declaration, Node *type);
void parser_add_role(Parser *parser, Node *declaration, Span word);
Node *parser_declaration(Parser *parser, Node *declaration, Nodes declarators);

// syntax_error.c. `expected` holds the grammar's names for the tokens that could have come.
void parser_syntax_error(Parser *parser, const char *const *expected, size_t count);

// import.c
Node *parser_import(Parser *parser, Span name);
