// The compiler's side of the handler files: `rpc=` and `rpco=`.
#pragma once

#include "front/unit.h"
#include "handlers/interface.h"

void write_offered_handlers(Unit *unit, const Interface *interface, Text *out);
// False after an error.
bool read_agreed_handlers(Unit *unit, const Source *source, Interface *interface);
// A place in another kernel serves only notes, so one in a file that cannot be read is nowhere.
Location agreed_location(Unit *unit, FilePlace place);
