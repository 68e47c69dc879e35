// What the scanner (lex.l), the grammar (parse.y) and their helpers share.
//
// A file is scanned whole before it is parsed, so that tokens.c can look ahead to tell a keyword from a name.
#pragma once

#include "base/repair.h"
#include "syntax/import.h"

enum { MAX_LENGTH = 4096, MAX_OPEN_FILES = 64, MAX_TOKENS = 4 << 20 };

typedef struct TextSpan {
  uint32_t start, end;
} TextSpan;

typedef struct Token {
  int kind; // a TOKEN_ of parse.h, or a character
  AstOp op;
  TextSpan span;
  int scanned; // its kind before it was settled
} Token;

typedef VEC(Token) Tokens;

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

typedef struct UnclosedBracket {
  size_t token;
  bool holds_members;
} UnclosedBracket;

typedef struct FileParser {
  Unit *unit;
  const Source *source;
  KnownNames *names; // shared with the files that it imports
  int open_files;
  Tokens tokens; // ends with the kind 0
  size_t next;
  uint32_t scanned;
  VEC(UnclosedBracket) open;
  Recovery recovery;
  bool is_cut_short; // a comment that is never closed hides the rest of the file
  bool failed;       // an error that allows no recovery has been reported
  AstNodes statements;
} FileParser;

// lex.l
void scan_tokens(FileParser *parser);

// parse.y
extern const Grammar TUNGSTEN_GRAMMAR;

// recover.c
// False if no repair gave a tree.
bool parse_tokens(FileParser *parser);
// Frees the error. Parsing goes on, unless a limit has been passed.
void parser_say(FileParser *parser, Diagnostic *error);

// tokens.c
Location parser_at(const FileParser *parser, TextSpan span);
void parser_fail(FileParser *parser, DiagnosticCode code, TextSpan span, const char *format, ...)
    PRINTF_LIKE(4);
const char *parser_text(const FileParser *parser, TextSpan span);
void parser_add_token(FileParser *parser, int kind, AstOp op, TextSpan span);
// Settles what the next token is, and moves past it.
const Token *parser_next_token(FileParser *parser);
// Settles up to `count` more tokens as best it can, with the names that are in scope now.
void parser_settle_ahead(FileParser *parser, size_t count);
void parser_declare(FileParser *parser, const char *name, bool is_type);
// Forgets the names that were declared since `names->declared` had `count`.
void parser_close_scope(FileParser *parser, size_t count);

// nodes.c: each checks the limits on nesting and length.
AstNode *parser_node(FileParser *parser, AstKind kind, TextSpan span);
AstNode *parser_named(FileParser *parser, AstKind kind, TextSpan name);
AstNode *parser_number(FileParser *parser, TextSpan span);
AstNode *parser_string(FileParser *parser, TextSpan span);
AstNode *parser_expression(FileParser *parser, AstKind kind, TextSpan span, AstNode *left, AstNode *right);
AstNode *parser_binary(FileParser *parser, AstOp op, TextSpan span, AstNode *left, AstNode *right);
AstNode *parser_unary(FileParser *parser, AstOp op, TextSpan span, AstNode *operand);
AstNode *parser_measured(FileParser *parser, AstNode *node);
AstNode *parser_compound(FileParser *parser, AstKind kind, TextSpan span, AstNode *body);
AstNode *parser_if(FileParser *parser, TextSpan span, AstNode *condition, AstNode *body, AstNode *otherwise);
AstNode *parser_block(FileParser *parser, AstKind kind, TextSpan span, AstNodes statements);
AstNode *parser_spanning(FileParser *parser, AstNode *node, TextSpan extent);
AstNodes parser_append(FileParser *parser, AstNodes nodes, AstNode *node);
AstNodes parser_join(FileParser *parser, AstNodes first, AstNodes second);
void parser_add_type(FileParser *parser, AstNode *declaration, AstNode *type);
void parser_add_role(FileParser *parser, AstNode *declaration, TextSpan word);
AstNode *parser_declaration(FileParser *parser, AstNode *declaration, AstNodes declarators);

// syntax_error.c. `expected` holds the grammar's names for the tokens that could have come.
void parser_syntax_error(FileParser *parser, const char *const *expected, size_t count);

// import.c
AstNode *parser_import(FileParser *parser, TextSpan name);
