// Which studies say something about a file.
#pragma once

#include "study/study.h"

// Its parts are the layouts that use the file. If none builds it, they are also the kernels that import it,
// or else the file on its own.
Study *study_related(Workspace *workspace, const char *path, Language language);
// Its parts are the names in each kernel that is open, or is in the folder of `path`.
Study *study_neighbours(Workspace *workspace, const char *path);
