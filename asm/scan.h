// The parser's state, and the work of the scanner that patterns cannot do.
#pragma once

#include "syntax.h"

typedef struct Parser {
  Arena *arena;
  Diagnostics *diagnostics;
  Listing *listing;
  void *scanner;
  Table mnemonics;    // to rows of isa_ops
  uint32_t offset;    // of the next character
  int previous_token; // 0 before the first
  Location previous_at;
  bool statement_start; // only there is a word a keyword, so none is reserved
} Parser;

union ASM_STYPE;

// Each of these takes a token's text and place, fills in its value and returns its kind.
int scan_word(Parser *parser, union ASM_STYPE *value, const char *text, size_t length, Location at);
int scan_string(Parser *parser, union ASM_STYPE *value, const char *text, size_t length, Location at);
int scan_integer(Parser *parser, union ASM_STYPE *value, const char *text, Location at);
// Reports a character that starts no token.
int scan_stray(Parser *parser, Location at);
// Records the text after `//@`, unless it is no `file:line` and so a plain comment. False after an error.
bool scan_mark(Parser *parser, const char *text, size_t length, Location at);
