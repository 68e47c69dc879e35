// The terms `feed=`, `drain=` and `wire=`.
#pragma once

#include "data/data_file.h"
#include "host/port_names.h"

typedef struct PortTerm {
  const Term *term;
  HostPort port;
  DataFile file; // unless it is a wire
} PortTerm;

typedef VEC(PortTerm) PortTerms;

// One for each port, in the order given, and no two with the same entry or exit. Returns an exit status.
int port_terms_read(PortTerms *ports, Arena *arena, Diagnostics *diagnostics, const Terms *terms,
                    const Image *image);
// False, after an error, if the file of a feed or a drain is also one that another term would write, read
// from a pipe, or need afterwards.
bool port_files_are_apart(const PortTerms *ports, Diagnostics *diagnostics, const Terms *terms);
