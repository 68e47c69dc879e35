// The studies of a layout, and what else the server asks of Paint.
#pragma once

#include "study/items.h"

// The mentions in the file and in those that it includes, and their syntax errors. Nothing is evaluated. The
// names in each kernel that it spells out are parts.
Study *study_layout_names(Workspace *workspace, const char *path);
// Evaluates it, only to have the names in each kernel that it builds as parts.
Study *study_layout_kernels(Workspace *workspace, const char *path);
// Builds it as `paint` would, as far as the listings.
Study *study_layout(Workspace *workspace, const char *path);

// The items last as long as the study, which is one with no key.
Items layout_outline(Study *study, const Source *source);
Offers layout_offers(Study *study, const Source *source);
