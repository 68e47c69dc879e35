// The language server, as a library.
#pragma once

#include "workspace.h"

// Answers the frames of `in` until it ends or says `exit`. True if the client asked for `shutdown` first.
// `diagnostics` hears only of a stream that cannot be read on.
bool serve(FILE *in, FILE *out, Diagnostics *diagnostics, const WorkspaceOptions *options);
