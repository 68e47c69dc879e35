// What an outline lists and what completion offers. Both are made afresh for each request, from a syntax
// tree.
#pragma once

#include "study/study.h"

typedef struct Item Item;
typedef VEC(Item) Items;

struct Item {
  const char *name, *detail; // the latter may be NULL
  Meaning meaning;
  Location at, extent; // in an outline: its name, and all of it
  Items inner;
};

// Completion parses the text with this name in place of the word at the cursor, so that the grammar says what
// may stand there even if nothing has been typed.
#define CURSOR_NAME "scheelite_lsp_cursor"

// Of two with one name, the later is meant.
typedef struct Offers {
  Items items;
  bool wants_handlers;
  const char *socket; // that they would be called through, or NULL if only the compiler can tell
} Offers;

// Adds the stem of each file of a language in the folders.
void offer_files(const Workspace *workspace, Arena *arena, Strings folders, Language language,
                 Offers *offers);
