// Paint's driver, with the compiler called in this process and its results kept.
#pragma once

#include "driver/fabric.h"
#include "paint/walk.h"

// Checks each kernel of the layout with its bindings, and links the study's sockets to their handlers. It may
// leave through Paint's error boundary.
void build_kernels(Study *study, const Project *project, Paint *paint, Fabric *fabric);
