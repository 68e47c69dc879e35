// The studies of a kernel, and what else the server asks of Tungsten.
#pragma once

#include "study/items.h"
#include "study/project.h"

typedef struct KernelJob {
  const char *path;
  const Project *project;
  Strings settings, attributes; // as `carbide` takes them
  const char *agreed;           // the text of `rpco=`, or NULL
  bool has_layout;
} KernelJob;

// The declarations that a layout has to do with: parameters, sockets and handlers.
typedef VEC(Mention) Exposed;

// The mentions in the kernel and its imports, and the mistakes that are there whatever its parameters are.
// Its `result` is what the kernel exposes.
Study *study_kernel_names(Workspace *workspace, const char *path, const Project *project);
// Paint's first pass. Its `result` is the text of `rpc=`, or NULL.
Study *study_offered_handlers(Workspace *workspace, const KernelJob *job);
// All that can be said of the kernel with these bindings, however many are missing.
Study *study_variant(Workspace *workspace, const KernelJob *job);

// The items last as long as the study, which is one with no key.
Items kernel_outline(Study *study, const Source *source);
Offers kernel_offers(Study *study, const Source *source, uint32_t cursor);
