// Element loops in x86 vector code.
#pragma once

#include "isa/compute.h"

// NULL if the host lacks the instructions, or if the opcode has only a portable loop.
ElementLoop *avx2_element_loop(Opcode opcode);
