// Puts studies into the protocol's words.
#pragma once

#include "study/study.h"

// What the client can take, and what it has been told.
typedef struct Client {
  bool nests_symbols, reads_markdown;
  json_t *published; // by URI, the messages that it shows; NULL at first
} Client;

// An array of the parameters of each `publishDiagnostics` that is due.
json_t *changed_diagnostics(Workspace *workspace, Client *client);

// A request about a place in a file.
typedef struct Question {
  Workspace *workspace;
  const Client *client;
  const json_t *params;

  Arena *arena;
  Language language;
  const Source *source;
  Place at;
  Studies studies; // all that are related to the file
  bool has_layout; // one is among them
  bool has_routes; // and its routes have been followed
  VEC(const Link *) links;
  Table sources;
  Ruler ruler;
} Question;

// Start with the first three fields. False if the file is not text in one of our languages.
bool question_open(Question *question, const char *uri, Position position);
// Adds the names in the kernels beside the file.
void question_widen(Question *question);

// A mention, and the kernel or layout in which it was met.
typedef struct Met {
  const Mention *mention;
  const char *root;
} Met;

typedef VEC(Met) Mets;

// Those at the cursor. A file that two kernels import is met twice.
Mets mentions_here(Question *question);
// The declarations that they stand for, each once; for a file or a built-in, the mention itself.
Mets meant_by(Question *question, Mets mentions);
// Whether a send from `kernel` through `socket`, which may be NULL for any, reaches the handler.
bool is_linked(const Question *question, const char *kernel, const char *socket, const Mention *handler);
// Whether a mention stands for this declaration.
bool stands_for(const Question *question, Met met, const Mention *declaration);
Range range_of_place(Question *question, Place place);
json_t *location_json(Workspace *workspace, const char *file, Range range);

// NULL is the protocol's `null`.
typedef json_t *Answer(Question *question);
Answer answer_definition, answer_references, answer_hover, answer_completion, answer_outline;
