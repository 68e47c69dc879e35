// A *live* machine: one that does only what a host asks, such as the Python package's `Machine`.
#pragma once

#include "host/live_link.h"
#include "simulation.h"

// Carries out each request of the link, on every rank. A request that fails is told to the host, which may go
// on. In a replay it is an error, and ends the requests, as an interrupt does. False after an error.
bool live_serve(LiveLink *link, Simulation *simulation, const Image *image, Diagnostics *diagnostics);
// Makes a restored machine's drains keep their words for the host, even those that had a file.
void live_take_drains(Simulation *simulation);
