// A listing as parsed. The grammar knows shapes only: what each word means is decided when it is assembled.
#pragma once

#include "base/diagnostics.h"
#include "base/table.h"
#include "isa/isa.h"

// A float, or a sum of numbers with at most one name and one register.
typedef struct AsmValue {
  Location at;
  const char *name; // or a float's text
  int64_t number;
  uint32_t repeat; // in a list of words
  char letter;     // the register's, or 0
  uint8_t register_number;
  bool is_float : 1, has_number : 1, is_decimal : 1, bracketed : 1;
} AsmValue;

typedef VEC(AsmValue) AsmValues;

// `name`, `name(values)`, a field `.name=value`, a dimension `[name=size]`, or a probe's `type value`.
typedef struct AsmAttribute {
  Location at;
  const char *name;
  AsmValues values;
} AsmAttribute;

typedef VEC(AsmAttribute) AsmAttributes;

typedef enum StatementKind {
  STATEMENT_KERNEL,
  STATEMENT_VARIABLE,
  STATEMENT_QUEUE,
  STATEMENT_DESCRIPTOR,
  STATEMENT_BLOCK,
  STATEMENT_ASIDE,
  STATEMENT_LABEL,
  STATEMENT_INSTRUCTION,
  STATEMENT_WORDS,
  STATEMENT_PROBE,
  STATEMENT_CUE,
  STATEMENT_SCOPE,
  STATEMENT_FABRIC, // from here on, no part of a kernel
  STATEMENT_REGION,
  STATEMENT_ROUTES,
  STATEMENT_ROUTE,
  STATEMENT_PATCH,
  STATEMENT_BLOB,
  STATEMENT_ATTACHMENT,
} StatementKind;

typedef struct Statement Statement;
typedef VEC(Statement *) Statements;

struct Statement {
  StatementKind kind;
  const char *keyword;
  Location at;   // of the keyword or mnemonic
  Location last; // of the token that a `//@file:line` would follow
  AsmValue name; // or a probe's text
  AsmAttributes attributes;
  AsmAttributes parts; // dimensions, fields or a probe's values
  AsmValues values;    // operands or words
  Statements body;
  Statements cues;   // that stand before an instruction
  AsmAttribute type; // of a variable
  AsmValue region;   // of a blob; or the kind of a cue or of a scope's line
  Opcode opcode;
  AsmValue guard;
  bool negated, has_destination;
  uint64_t length; // the words of code that it takes, once measured
};

typedef struct SourceMark {
  const char *file;
  uint32_t line;
} SourceMark;

typedef struct Listing {
  const Source *source;
  Statements statements;
  Table marks; // from the offset of a token to the SourceMark after it
} Listing;

// False after an error.
bool listing_parse(Listing *listing, Arena *arena, Diagnostics *diagnostics, const Source *source);
