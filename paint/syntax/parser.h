// The state that the scanner and the grammar share, and their actions.
//
// A file is scanned whole before it is parsed, so that a repair can be tried on the tokens after an error.
#pragma once

#include "base/repair.h"
#include "syntax/syntax.h"

typedef uint32_t Offset; // in the source

// What the brackets round a token hold. It decides whether `a -b` is one expression or two.
typedef enum Surroundings { AMONG_STATEMENTS, AMONG_ARGUMENTS, IN_PARENTHESES } Surroundings;

// It is said when the grammar comes to it, so that messages are in the order of the file.
typedef struct ScanMistake {
  DiagnosticCode code;
  Location at;
  const char *text;
} ScanMistake;

typedef struct PaintToken {
  int kind;
  Location at;
  PaintNode *node;
  const ScanMistake *mistake; // with one, the kind is PAINT_YYUNDEF or the end of the file
} PaintToken;

typedef VEC(PaintToken) PaintTokens;

typedef struct PaintParser {
  Paint *paint;
  const Source *source;
  Offset start, end; // of the token being scanned
  int previous;      // the token before it
  Offset previous_end;
  int prefix_operators; // how many stand just before it
  Surroundings open[PAINT_MAX_NESTING];
  int open_count;
  int comment_depth;
  Location comment_start;
  const ScanMistake *mistake;

  PaintTokens tokens; // ends with PAINT_YYEOF
  size_t next;
  VEC(const PaintToken *) unclosed; // the brackets that the grammar is inside
  Recovery recovery;
  bool failed; // an error that allows no recovery has been reported
  PaintNode *file;
} PaintParser;

// The span of the token being scanned.
static inline Location current_token(const PaintParser *parser) {
  return (Location){parser->source, parser->start, parser->end - parser->start};
}

extern const Grammar PAINT_GRAMMAR;

void paint_scan_tokens(PaintParser *parser);
int paint_next_token(PaintParser *parser, PaintNode **node, Location *at);

// Frees the error. Parsing goes on, unless a limit has been passed.
void paint_parser_say(PaintParser *parser, Diagnostic *error);
void paint_parser_error(PaintParser *parser, DiagnosticCode code, Location at, const char *format, ...)
    PRINTF_LIKE(4);
// `closer` is the closing bracket that could also have come, or NULL.
void paint_parser_unexpected(PaintParser *parser, Location at, const char *found, const char *wanted,
                             const char *closer);
void paint_parser_extension(PaintParser *parser, Location at, const char *what);

// Each finishes the token from `start` to `end`, and returns its kind.
int paint_scan_mistake(PaintParser *parser, DiagnosticCode code, Location at, const char *format, ...)
    PRINTF_LIKE(4);
int paint_scan_integer(PaintParser *parser, PaintNode **node);
int paint_scan_float(PaintParser *parser, PaintNode **node);
int paint_scan_string(PaintParser *parser, PaintNode **node);
int paint_scan_route(PaintParser *parser, PaintNode **node);
// `mark` is the length of a leading `'` or `@`.
int paint_scan_word(PaintParser *parser, PaintNode **node, PaintNodeKind kind, size_t mark);
int paint_scan_operator(PaintParser *parser, PaintNode **node, PaintOperator operation);
int paint_scan_minus(PaintParser *parser, PaintNode **node);
int paint_scan_open(PaintParser *parser);
int paint_scan_close(PaintParser *parser);
int paint_scan_stray(PaintParser *parser, Offset at);
int paint_scan_end(PaintParser *parser);

PaintNode *paint_node_new(PaintParser *parser, PaintNodeKind kind, Location at);
PaintNodes paint_nodes_append(PaintNodes nodes, PaintNode *node);
// Gives a token's node its final kind and its children.
PaintNode *paint_node_with(PaintNode *node, PaintNodeKind kind, PaintNodes children);
PaintNode *paint_node_over(PaintNode *node, PaintNodeKind kind, PaintNode *child);
PaintNode *paint_node_operation(PaintParser *parser, PaintNode *left, PaintNode *operation, PaintNode *right,
                                Location right_at);
PaintNode *paint_node_brackets(PaintParser *parser, Location at, PaintNodes items);
PaintNode *paint_node_define(PaintParser *parser, PaintNode *name, PaintNodes parameters, PaintNode *body);
PaintNode *paint_node_update(PaintParser *parser, PaintNode *name, PaintNode *function, PaintNodes arguments);
