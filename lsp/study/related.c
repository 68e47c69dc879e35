// No file says what uses it, so its users are looked for: among the open documents, in its own folder, and
// for layouts in the two folders above.
#include "study/related.h"

#include "base/file.h"
#include "paint/layouts.h"
#include "study/project.h"
#include "tungsten/kernels.h"

enum { FOLDERS_ABOVE = 2 };

static Strings candidates(Study *study, Language language, int folders_above) {
  Arena *arena = &study->arena;
  Strings paths = {0};
  const char *folder = study->path;
  for (int above = 0; above <= folders_above; above++) {
    folder = study_note_file(study, path_folder(arena, folder));
    workspace_list(study->workspace, arena, folder, language, &paths);
  }
  for (const Document *document = study->workspace->documents; document; document = document->next)
    if (document->language == language) add_string(arena, &paths, document->path);
  return paths;
}

// A file that another brings in may use that one's names, so it cannot be judged alone.
static bool is_outermost(const Study *names, Studies all) {
  VEC_EACH (other, all)
    if (study_has_file(*other, names->path) && !study_has_file(names, (*other)->path)) return false;
  return true;
}

static bool is_built(const Study *study, const char *path) {
  if (study->is_variant) return study_has_file(study, path);
  VEC_EACH (part, study->parts)
    if (is_built(*part, path)) return true;
  return false;
}

static void add_layouts(Study *study, Language language) {
  Workspace *workspace = study->workspace;
  Arena *arena = &study->arena;
  Strings paths = candidates(study, LANGUAGE_PAINT, FOLDERS_ABOVE);
  if (language == LANGUAGE_PAINT) add_string(arena, &paths, study->path);
  Studies all = {0};
  VEC_EACH (path, paths) VEC_PUSH(arena, all, study_use(study, study_layout_names(workspace, *path)));
  VEC_EACH (each, all) {
    const char *layout = (*each)->path;
    bool is_named = study_has_file(*each, study->path);
    // A layout may compute the name of a kernel.
    bool may_compute = language == LANGUAGE_TUNGSTEN &&
                       string_equal(path_folder(arena, layout), path_folder(arena, study->path));
    if (!(is_named || may_compute) || !is_outermost(*each, all)) continue;
    if (is_named || study_has_file(study_use(study, study_layout_kernels(workspace, layout)), study->path))
      study_add_part(study, study_layout(workspace, layout));
  }
}

static void add_kernels(Study *study) {
  Workspace *workspace = study->workspace;
  Studies all = study_use(study, study_neighbours(workspace, study->path))->parts;
  VEC_EACH (names, all) {
    if (!study_has_file(*names, study->path) || !is_outermost(*names, all)) continue;
    KernelJob job = {.path = (*names)->path, .project = project_of(study, (*names)->path)};
    study_add_part(study, study_variant(workspace, &job));
  }
}

static const char *key_of(Workspace *workspace, const char *kind, const char *path) {
  return arena_printf(&workspace->scratch, "%s %llu %s", kind, (unsigned long long)workspace->openings, path);
}

Study *study_related(Workspace *workspace, const char *path, Language language) {
  const char *key = key_of(workspace, "related", path);
  Study *study = study_find(workspace, key);
  if (study) return study;
  study = study_new(workspace, key, path);
  add_layouts(study, language);
  if (language == LANGUAGE_TUNGSTEN && !is_built(study, path)) add_kernels(study);
  return study;
}

Study *study_neighbours(Workspace *workspace, const char *path) {
  const char *key = key_of(workspace, "neighbours", path);
  Study *study = study_find(workspace, key);
  if (study) return study;
  study = study_new(workspace, key, path);
  Strings paths = candidates(study, LANGUAGE_TUNGSTEN, 0);
  if (language_of_path(path) == LANGUAGE_TUNGSTEN) add_string(&study->arena, &paths, path);
  VEC_EACH (kernel, paths)
    study_add_part(study, study_kernel_names(workspace, *kernel, project_of(study, *kernel)));
  return study;
}
