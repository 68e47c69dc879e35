// Keeps studies, tells which are still true, and gives the front ends their files.
#include "study/study.h"

#include "base/file.h"

const char *study_note_file(Study *study, const char *path) {
  char *known = table_find(&study->known_reads, path);
  if (known) return known;
  known = arena_strdup(&study->arena, path);
  table_set(&study->arena, &study->known_reads, path, known);
  VEC_PUSH(&study->arena, study->reads, (FileRead){known, workspace_stamp(study->workspace, path)});
  return known;
}

// A file that is missing is noted too, since making it would change the result.
static const char *find_source(void *context, Arena *arena, const char *folder, const char *name) {
  Study *study = context;
  const char *path = study_note_file(study, canonical_path(arena, path_join(arena, folder, name)));
  if (document_at(study->workspace, path)) return path;
  path = file_find(arena, folder, name);
  return path ? study_note_file(study, canonical_path(arena, path)) : NULL;
}

static const void *read_source(void *context, Arena *arena, const char *path, size_t limit, size_t *length) {
  Study *study = context;
  return workspace_read(study->workspace, arena, study_note_file(study, path), limit, length);
}

Study *study_new(Workspace *workspace, const char *key, const char *path) {
  Arena arena = {0};
  Study *study = ARENA_NEW(&arena, Study);
  *study = (Study){.path = arena_strdup(&arena, path),
                   .key = key ? arena_strdup(&arena, key) : NULL,
                   .workspace = workspace,
                   .sources = {find_source, read_source, DISK_SOURCES.identify, study},
                   .checked = workspace->sweeps + 1,
                   .is_stale = !key,
                   .next = workspace->studies};
  study->arena = arena;
  workspace->studies = study;
  return study;
}

// All that it uses is checked, even after one that is stale: the study that replaces it will want the others.
static bool is_stale(Study *study) {
  Workspace *workspace = study->workspace;
  if (study->checked > workspace->sweeps) return study->is_stale;
  study->checked = workspace->sweeps + 1;
  VEC_EACH (read, study->reads) study->is_stale |= workspace_stamp(workspace, read->path) != read->stamp;
  VEC_EACH (used, study->used) study->is_stale |= is_stale(*used);
  return study->is_stale;
}

Study *study_find(Workspace *workspace, const char *key) {
  for (Study *study = workspace->studies; study; study = study->next)
    if (string_equal(study->key, key) && !is_stale(study)) return study;
  return NULL;
}

// What a study that stays has used is as fresh as it is, and was checked with it, so that stays too.
void studies_sweep(Workspace *workspace) {
  for (Study **link = &workspace->studies, *study; (study = *link);) {
    if (study->checked > workspace->sweeps && !study->is_stale) {
      link = &study->next;
    } else {
      *link = study->next;
      Arena arena = study->arena;
      arena_free(&arena);
    }
  }
  workspace->sweeps++;
}

void studies_forget(Workspace *workspace) {
  workspace->sweeps++;
  studies_sweep(workspace);
}

static bool is_among(const Study *study, Studies studies) {
  VEC_EACH (each, studies)
    if (*each == study) return true;
  return false;
}

Study *study_use(Study *study, Study *other) {
  if (!is_among(other, study->used)) VEC_PUSH(&study->arena, study->used, other);
  return other;
}

Study *study_add_part(Study *study, Study *part) {
  if (!is_among(part, study->parts)) VEC_PUSH(&study->arena, study->parts, part);
  return study_use(study, part);
}

bool study_has_file(const Study *study, const char *path) {
  if (table_find(&study->known_reads, path)) return true;
  VEC_EACH (part, study->parts)
    if (study_has_file(*part, path)) return true;
  return false;
}

void study_flatten(Arena *arena, Study *study, Studies *all) {
  if (is_among(study, *all)) return;
  VEC_PUSH(arena, *all, study);
  VEC_EACH (part, study->parts) study_flatten(arena, *part, all);
}
