// The scopes (image/scopes.h) of a kernel that is laid out.
#pragma once

#include "backend/mir.h"

// `*instructions` is set to how many the listing has.
Scopes describe_scopes(Backend *backend, size_t *instructions);
