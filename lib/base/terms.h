// Command lines of `key=value` terms and bare words. One table gives a tool its parser, help and man page.
#pragma once

#include "base/diagnostics.h"

enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

typedef struct TermSpec {
  const char *key;
  const char *value; // what help shows after `=`; NULL for a bare word
  const char *help;
  bool required, repeatable;
  const char *unless; // a term that may stand in place of this required one, and not beside it
  bool may_be_bare;   // `profile` as well as `profile=F`; alone, its value is ""
  int words;          // written without `=`, it takes this many following arguments, as in `set N=4`
} TermSpec;

typedef struct ToolSpec {
  const char *name, *summary, *description, *example;
  const TermSpec *terms; // ends with a NULL key
} ToolSpec;

typedef struct Term {
  const char *key, *value, *second; // `second` is for a term of two words
} Term;

typedef struct Terms {
  VEC(Term) given; // in order
} Terms;

// Also serves `help`, `version`, `help=man` and `diagnostics=json`, for every tool.
// Returns true to go on; otherwise the tool exits with `*status`.
bool terms_parse(Terms *terms, Arena *arena, Diagnostics *diagnostics, const ToolSpec *tool, int argc,
                 char **argv, int *status);
// The last value given, "" for a bare word, or NULL.
const char *terms_get(const Terms *terms, const char *key);
// Whether `vendor` was asked for, by its term or in the environment. Every tool takes the term.
bool terms_vendor(const Terms *terms);
// Leaves `*value` alone if the term is absent. False after a usage error.
bool terms_integer(const Terms *terms, Diagnostics *diagnostics, const char *key, int64_t low, int64_t high,
                   int64_t *value);
