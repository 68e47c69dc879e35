// Element loops in x86 vector code.
#pragma once

#include "isa/compute.h"

// For a wide host (host.h). NULL if the opcode has only a portable loop.
ElementLoop *avx2_element_loop(Opcode opcode);
