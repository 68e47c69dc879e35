// The parser's state, and the work of the scanner that patterns cannot do.
#pragma once

#include "syntax.h"

typedef struct AsmParser {
  Arena *arena;
  Diagnostics *diagnostics;
  Listing *listing;
  void *scanner;
  Table mnemonics;    // to rows of isa_ops
  uint32_t offset;    // of the next character
  int previous_token; // 0 before the first
  Location previous_at;
  bool statement_start; // only there is a word a keyword, so none is reserved
} AsmParser;

union ASM_STYPE;

// Each of these takes a token's text and place, fills in its value and returns its kind.
int asm_scan_word(AsmParser *parser, union ASM_STYPE *value, const char *text, size_t length, Location at);
int asm_scan_string(AsmParser *parser, union ASM_STYPE *value, const char *text, size_t length, Location at);
int asm_scan_integer(AsmParser *parser, union ASM_STYPE *value, const char *text, Location at);
// Reports a character that starts no token.
int asm_scan_stray(AsmParser *parser, Location at);
// Records the text after `//@`, unless it is no `file:line` and so a plain comment. False after an error.
bool asm_scan_mark(AsmParser *parser, const char *text, size_t length, Location at);
