// The protocol names each file by a URI, such as file:///src/my%20kernels/k.w.
#pragma once

#include "workspace.h"

// Canonical. A document that is no file, such as untitled:1, gets a path in a folder that has no other.
const char *path_of_uri(Arena *arena, const char *uri);
// As the client spells it, if it has opened this file or another in the same folder.
const char *uri_of_path(const Workspace *workspace, Arena *arena, const char *path);
// NULL if it is not open.
Document *document_of_uri(Workspace *workspace, const char *uri);
