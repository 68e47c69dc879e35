// A row's variables all go to the layout. The Makefile adds those of PAINTVARS, and the terms of PAINTFLAGS.
#include "study/project.h"

#include "base/file.h"
#include "rows.h"
#include "study/makefile.h"

#include <string.h>

typedef struct ProjectReader {
  Study *study;
  Project *project;
  Makefile makefile;
} ProjectReader;

static void add_variable(ProjectReader *reader, const char *name, const char *value, Location at) {
  Study *study = reader->study;
  Arena *arena = &study->arena;
  Variable variable = {arena_strdup(arena, name), value ? arena_strdup(arena, value) : NULL,
                       study_place(study, at)};
  VEC_PUSH(arena, reader->project->variables, variable);
  if (!at.source) return;
  study_add_mention(study, (Mention){MENTION_DECLARATION, MEANS_CONSTANT, variable.at, variable.at, name,
                                     .text = text_of_span(reader->makefile.arena, at)});
  if (value) study_add_fact(study, (Fact){variable.at, "Value", value});
}

static void pass_variable(ProjectReader *reader, const char *name) {
  const MakeVariable *variable = table_find(&reader->makefile.variables, name);
  if (variable) add_variable(reader, name, makefile_value(&reader->makefile, name), variable->at);
}

// A row is built in a folder of its own, one below the sources, but `make TARGET` builds beside them.
static void add_library(ProjectReader *reader, const char *name) {
  Arena *arena = reader->makefile.arena;
  const char *from_row = string_equal(name, "..") ? "." : string_starts_with(name, "../") ? name + 3 : name;
  const char *names[] = {from_row, name};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *path = path_join(arena, reader->makefile.folder, names[i]);
    if (!folder_exists(path)) continue;
    add_string(&reader->study->arena, &reader->project->libraries, source_identity(arena, NULL, path));
    return;
  }
}

static void read_flags(ProjectReader *reader) {
  Project *project = reader->project;
  bool is_setting = false;
  Strings words = makefile_words(&reader->makefile, "PAINTFLAGS");
  VEC_EACH (each, words) {
    const char *word = *each;
    if (string_starts_with(word, "set=")) {
      word += strlen("set=");
      is_setting = true;
    }
    const char *equals = strchr(word, '=');
    if (is_setting && equals)
      add_variable(reader, arena_strndup(reader->makefile.arena, word, (size_t)(equals - word)),
                   strchr(equals, '$') ? NULL : equals + 1, (Location){0});
    if (string_starts_with(word, "lib=")) add_library(reader, equals + 1);
    project->host |= string_equal(word, "host");
    project->vendor |= string_equal(word, "vendor");
    project->portable |= string_equal(word, "portable");
    is_setting = string_equal(word, "set");
  }
}

static void read_project(ProjectReader *reader) {
  Makefile *makefile = &reader->makefile;
  makefile_read(makefile, "Makefile");
  Diagnostics diagnostics = study_diagnostics(reader->study);
  const char *path = source_find(makefile->arena, makefile->sources, makefile->folder, "test.rc");
  const Source *table =
      path ? source_load(makefile->arena, &diagnostics, makefile->sources, path, (Location){0}) : NULL;
  Rows rows = {0};
  if (table) rows_parse(&rows, makefile->arena, &diagnostics, table);
  Settings settings = rows.count ? rows.items[0].settings : (Settings){0};
  VEC_EACH (setting, settings) makefile_set(makefile, setting->name, setting->value, setting->at);

  Strings names = makefile_words(makefile, "PAINTVARS");
  VEC_EACH (setting, settings) VEC_PUSH(makefile->arena, names, setting->name);
  Table passed = {0};
  VEC_EACH (name, names)
    if (table_add(makefile->arena, &passed, *name)) pass_variable(reader, *name);
  read_flags(reader);

  Project *project = reader->project;
  Text key = {.arena = &reader->study->arena};
  text_printf(&key, "%d %d", project->vendor, project->portable);
  VEC_EACH (library, project->libraries) text_printf(&key, " lib=%s", *library);
  project->key = text_string(&key);
}

const Project *project_of(Study *user, const char *path) {
  Arena arena = {0};
  const char *folder = path_folder(&arena, path), *key = arena_printf(&arena, "project %s", folder);
  Study *study = study_find(user->workspace, key);
  if (!study) {
    study = study_new(user->workspace, key, folder);
    Project *project = ARENA_NEW(&study->arena, Project);
    project->vendor = user->workspace->options.vendor;
    study->result = project;
    read_project(&(ProjectReader){study, project, {&arena, &study->sources, .folder = folder}});
  }
  arena_free(&arena);
  return study_add_part(user, study)->result;
}
