// A *study* is what one run of a front end has found, as plain data that outlasts the run: the names in a
// kernel, say, or the messages of one of its variants. Answers are put together from studies alone.
//
// A study notes each file that it reads, and each other study that it uses. It is kept under a key until one
// of those changes. So an edit to `recv.w` studies that kernel and its layout again, and no other kernel:
//
//   Study *study = study_find(workspace, key);
//   if (!study) {
//     study = study_new(workspace, key, path);
//     ... run a front end on `study->sources` and `study_diagnostics(study)` ...
//   }
#pragma once

#include "protocol/positions.h"
#include "workspace.h"

// A span of a file's Source, in bytes. With no file, it is nowhere.
typedef struct Place {
  const char *file;
  uint32_t offset, length;
} Place;

// Its range is measured at once, since a file that is not text has no Source to measure in later.
typedef struct Remark {
  const char *file, *text;
  Range range;
} Remark;

typedef struct Message {
  DiagnosticCode code;
  Severity severity;
  const char *subject;
  Remark said;
  VEC(Remark) notes;
} Message;

// What a name stands for.
typedef enum Meaning {
  MEANS_VARIABLE,
  MEANS_CONSTANT,
  MEANS_PARAMETER, // one that a layout binds
  MEANS_SOCKET,
  MEANS_FUNCTION,
  MEANS_HANDLER,
  MEANS_DISPATCH,
  MEANS_TYPE,
  MEANS_MEMBER,
  MEANS_FILE,
  MEANS_KEYWORD,
} Meaning;

typedef enum MentionKind {
  MENTION_DECLARATION,
  MENTION_USE,
  MENTION_CALL,       // it may be of a handler, which only the routes can tell; `target` is for if it is not
  MENTION_FILE,       // an import, an include or a kernel's name
  MENTION_INNER_LOOP, // the head of a loop that is all of another's body, which is the `target`
} MentionKind;

typedef struct Mention {
  MentionKind kind;
  Meaning meaning; // of a declaration
  Place at, target;
  const char *name;
  const char *text;   // a declaration as it is written, or how a built-in is called
  const char *socket; // of a call or a handler; NULL if only the compiler can tell
  bool has_default;   // of a parameter
} Mention;

// What the compiler or Paint has made of a declaration or a loop, as in `Value` and `4`.
typedef struct Fact {
  Place at;
  const char *label; // NULL for a loop
  const char *text;
} Fact;

// The routes lead from a kernel's socket to this handler.
typedef struct Link {
  const char *kernel, *socket, *name;
  Place handler;
} Link;

typedef struct FileRead {
  const char *path;
  uint64_t stamp;
} FileRead;

typedef struct Study Study;
typedef VEC(Study *) Studies;

struct Study {
  const char *path; // the file that it starts from
  VEC(Message) messages;
  VEC(Mention) mentions;
  VEC(Fact) facts;
  VEC(Link) links;
  Studies parts;      // what these have found counts as its own
  bool parses;        // it met no syntax error
  bool succeeded;     // it met no error at all
  bool is_variant;    // it checks a kernel with one set of bindings
  bool has_routes;    // `links` is complete
  const void *result; // whatever else its kind has

  Workspace *workspace;
  SourceProvider sources;
  Arena arena;
  const char *key;
  VEC(FileRead) reads;
  Studies used;
  Table known_reads, known_facts;
  uint64_t checked; // one more than the workspace's count of sweeps when `is_stale` was last settled
  bool is_stale;
  Study *next;
};

// NULL if there is none that is still true.
Study *study_find(Workspace *workspace, const char *key);
// With no key it is never found, and the next sweep frees it.
Study *study_new(Workspace *workspace, const char *key, const char *path);
// Frees the studies that have not been found or made since the last sweep.
void studies_sweep(Workspace *workspace);
void studies_forget(Workspace *workspace);

// Each makes the study depend on another, and returns that. A part is shown with it, too.
Study *study_use(Study *study, Study *other);
Study *study_add_part(Study *study, Study *part);
// Makes it depend on a file or folder. Returns the study's own copy of the path.
const char *study_note_file(Study *study, const char *path);
// Whether it, or a part of it, has found this file.
bool study_has_file(const Study *study, const char *path);
// Adds the study and all its parts, unless `all` has them.
void study_flatten(Arena *arena, Study *study, Studies *all);

// ---- Findings (findings.c)

// What is said to these becomes the study's messages, and the facts about its loops.
Diagnostics study_diagnostics(Study *study);
void study_add_message(Study *study, const Message *message);
Place study_place(Study *study, Location at);
// These copy their strings.
void study_add_mention(Study *study, Mention mention);
void study_add_fact(Study *study, Fact fact);
bool study_has_fact(const Study *study, Fact fact);

// Whether they start at the same byte.
bool place_is(Place a, Place b);
// The source of a span, on one line and not too long to show.
const char *text_of_span(Arena *arena, Location at);
