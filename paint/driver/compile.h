// From variants to machine code: two passes of `carbide`, with the handlers agreed between them, and then
// `asm`.
#pragma once

#include "driver/fabric.h"

// Sets each variant's interface, listing and kernel. False after an error.
bool compile_variants(Paint *paint, Fabric *fabric);
// The step between the two runs of `carbide`. Each variant needs its interface. False after an error.
bool agree_on_handlers(Paint *paint, Fabric *fabric);
