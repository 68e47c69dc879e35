// What `make` would tell `paint` in a folder, for the first row of its test.rc.
#pragma once

#include "study/study.h"

typedef struct Variable {
  const char *name;
  const char *value; // NULL if only make could work it out
  Place at;
} Variable;

typedef struct Project {
  VEC(Variable) variables;
  Strings libraries;
  bool host, vendor, portable;
  const char *key; // all of the above that matters to a kernel
} Project;

// Of the folder that has `path`. It becomes a part of `user`, and lasts as long as that.
const Project *project_of(Study *user, const char *path);
