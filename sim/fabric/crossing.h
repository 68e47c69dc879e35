// Rings whose ends are in different bands. Each band keeps a copy, and a crossing stands in for the actor at
// the far end: it mails the wavelets or the freed slots, with their stamps, and applies those that come back.
#pragma once

#include "fabric/ring.h"

// The sending side of a port of a router in another band.
Ring *crossing_open_port(Band *band, uint32_t tile, Port port, uint8_t color);
// Makes a named ring the sending side of one whose consumer is at `destination`.
void crossing_send_from(Band *band, Ring *ring, uint32_t destination);
// Puts what has happened to the crossing's ring into the outbox.
void crossing_run(Band *band, Actor *actor);
void crossing_deliver(Band *band, const uint32_t *words, size_t count);
