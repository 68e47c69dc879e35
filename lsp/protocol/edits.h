// The notifications by which the client keeps the workspace up to date.
#pragma once

#include "workspace.h"

#include <jansson.h>

// Returns what is wrong with the notification, or NULL.
typedef const char *Edit(Workspace *workspace, const json_t *params);

// NULL for a method that is none of these.
Edit *edit_named(const char *method);
// NULL if the parameters name no document.
const char *document_uri(const json_t *params);
