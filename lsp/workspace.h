// The files as the editor sees them: its open *documents*, and the disk for all others.
//
// Every path here is *canonical*: absolute, with no link among its folders. So two paths name one file
// exactly if they are equal.
#pragma once

#include "base/diagnostics.h"
#include "base/text.h"

typedef enum Language { LANGUAGE_OTHER, LANGUAGE_TUNGSTEN, LANGUAGE_PAINT } Language;

typedef struct Document {
  Arena arena, text_arena; // the latter is replaced with each edit
  const char *uri, *path, *text;
  size_t length;
  Language language;
  int64_t version;  // the client's
  uint64_t stamp;   // no other text of any document has had it
  bool is_reported; // the messages for this text have been published
  struct Document *next;
} Document;

typedef struct WorkspaceOptions {
  const char *installed; // the folder `share`
  bool vendor;
  int64_t withheld_steps; // of those that Paint allows, for a fuzzer that has no time for all
} WorkspaceOptions;

typedef struct Workspace {
  WorkspaceOptions options;
  Document *documents;
  uint64_t last_stamp;
  uint64_t openings; // counts each opening and closing of a document
  Arena scratch;     // freed after each message
  struct Study *studies;
  uint64_t sweeps;
} Workspace;

void workspace_free(Workspace *workspace);

const char *canonical_path(Arena *arena, const char *path);
Language language_of_path(const char *path);
const char *installed_folder(const Workspace *workspace, Arena *arena, const char *name);

// NULL if it is not open.
Document *document_at(const Workspace *workspace, const char *path);
Document *document_open(Workspace *workspace, const char *uri, const char *path);
void document_set_text(Workspace *workspace, Document *document, const char *text, size_t length);
void document_close(Workspace *workspace, Document *document);

// It changes whenever the file or folder does, and is 0 if there is none.
uint64_t workspace_stamp(const Workspace *workspace, const char *path);
// As a SourceProvider's `read`.
const void *workspace_read(const Workspace *workspace, Arena *arena, const char *path, size_t limit,
                           size_t *length);
// Adds the files of a language in a folder, open or on disk, unless `paths` has them.
void workspace_list(const Workspace *workspace, Arena *arena, const char *folder, Language language,
                    Strings *paths);
// Adds a copy, unless `strings` has it.
void add_string(Arena *arena, Strings *strings, const char *string);
