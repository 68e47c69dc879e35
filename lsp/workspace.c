#include "workspace.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// A folder with more is no project, and to look through it would delay every answer.
enum { MOST_FILES_LISTED = 256 };

void workspace_free(Workspace *workspace) {
  while (workspace->documents) document_close(workspace, workspace->documents);
  arena_free(&workspace->scratch);
}

// The last part stays as it is: the tools look for a file's imports beside a link, not beside its target.
const char *canonical_path(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  char *real = slash ? realpath(path_folder(arena, path), NULL) : NULL;
  const char *canonical = real ? path_join(arena, real, slash + 1) : arena_strdup(arena, path);
  free(real);
  return canonical;
}

Language language_of_path(const char *path) {
  if (string_ends_with(path, ".w")) return LANGUAGE_TUNGSTEN;
  return string_ends_with(path, ".paint") ? LANGUAGE_PAINT : LANGUAGE_OTHER;
}

const char *installed_folder(const Workspace *workspace, Arena *arena, const char *name) {
  return source_identity(arena, NULL, path_join(arena, workspace->options.installed, name));
}

// ---- Documents

Document *document_at(const Workspace *workspace, const char *path) {
  Document *document = workspace->documents;
  while (document && !string_equal(document->path, path)) document = document->next;
  return document;
}

Document *document_open(Workspace *workspace, const char *uri, const char *path) {
  Arena arena = {0};
  Document *document = ARENA_NEW(&arena, Document);
  document->uri = arena_strdup(&arena, uri);
  document->path = arena_strdup(&arena, path);
  document->language = language_of_path(path);
  document->arena = arena;
  document->next = workspace->documents;
  workspace->documents = document;
  workspace->openings++;
  return document;
}

void document_set_text(Workspace *workspace, Document *document, const char *text, size_t length) {
  Arena old = document->text_arena;
  document->text_arena = (Arena){0};
  document->text = arena_strndup(&document->text_arena, text, length);
  document->length = length;
  document->stamp = ++workspace->last_stamp;
  document->is_reported = false;
  arena_free(&old);
}

void document_close(Workspace *workspace, Document *document) {
  Document **link = &workspace->documents;
  while (*link != document) link = &(*link)->next;
  *link = document->next;
  workspace->openings++;
  Arena arena = document->arena;
  arena_free(&document->text_arena);
  arena_free(&arena);
}

// ---- Reading

uint64_t workspace_stamp(const Workspace *workspace, const char *path) {
  const Document *document = document_at(workspace, path);
  if (document) return document->stamp;
  struct stat status;
  if (stat(path, &status) != 0) return 0;
  int64_t marks[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return hash_bytes(0, marks, sizeof marks) | 1;
}

// A Source drops the byte-order marks that start a line, but in a document each takes a column.
static const char *with_spaces_for_marks(Arena *arena, const Document *document, size_t *length) {
  static const char MARK[] = "\ufeff";
  char *text = arena_alloc(arena, document->length + 1), *to = text;
  bool starts_line = true;
  for (const char *next = document->text; next < document->text + document->length;) {
    if (starts_line && string_starts_with(next, MARK)) {
      *to++ = ' ';
      next += strlen(MARK);
    } else {
      starts_line = *next == '\n' || *next == '\r';
      *to++ = *next++;
    }
  }
  *length = (size_t)(to - text);
  return text;
}

const void *workspace_read(const Workspace *workspace, Arena *arena, const char *path, size_t limit,
                           size_t *length) {
  const Document *document = document_at(workspace, path);
  if (document) {
    const char *text = with_spaces_for_marks(arena, document, length);
    if (*length > limit) *length = limit;
    return text;
  }
  // A pipe could keep the server waiting for ever, and /dev/stdin is the editor's side of the talk.
  struct stat status;
  if (stat(path, &status) != 0) return NULL;
  errno = EINVAL;
  return S_ISREG(status.st_mode) ? file_read_start(arena, path, limit, length) : NULL;
}

void add_string(Arena *arena, Strings *strings, const char *string) {
  VEC_EACH (known, *strings)
    if (string_equal(*known, string)) return;
  VEC_PUSH(arena, *strings, arena_strdup(arena, string));
}

void workspace_list(const Workspace *workspace, Arena *arena, const char *folder, Language language,
                    Strings *paths) {
  for (const Document *document = workspace->documents; document; document = document->next)
    if (document->language == language && string_equal(path_folder(arena, document->path), folder))
      add_string(arena, paths, document->path);
  struct dirent **entries = NULL;
  int count = *folder == '/' ? scandir(folder, &entries, NULL, alphasort) : 0, listed = 0;
  for (int i = 0; i < count; i++) {
    if (language_of_path(entries[i]->d_name) == language && listed++ < MOST_FILES_LISTED)
      add_string(arena, paths, path_join(arena, folder, entries[i]->d_name));
    free(entries[i]);
  }
  free((void *)entries);
}
