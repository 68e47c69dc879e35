// How an engine follows the machine. An engine that looks at every tile in every cycle needs nothing from
// here, and on a first reading you can skip each TELL. One that keeps notes about the machine's parts gives
// its bands a Listener, and is told of each change that its notes might depend on. No rule asks a listener
// what to do.
#pragma once

#include "machine/cycles.h"
#include "machine/fabric/buffer_name.h"

typedef struct Band Band;
typedef struct Core Core;
typedef struct Crossbar Crossbar;
typedef struct Gate Gate;
typedef struct Inlet Inlet;
typedef struct Ring Ring;
typedef struct Router Router;
typedef struct Stage Stage;

typedef enum Part {
  PART_CORE,
  PART_PLAN,
  PART_ROUTER,
  PART_STAGE,
  PART_CROSSBAR,
  PART_QUEUE, // the ring of one of a core's queues
  PART_RING,  // any other
  PART_GATE,
  PART_INLET
} Part;

typedef struct Listener {
  // These two take the place of band_allocate and band_reach. So a part can lie inside a struct of the
  // engine's, and a buffer can be reached through any ring that behaves as it would.
  void *(*allocate)(Band *band, Part part, uint32_t tile, size_t bytes);
  Ring *(*reach)(Band *band, BufferName name);

  void (*pushed)(Band *band, Ring *ring);
  void (*popped)(Band *band, Ring *ring);
  // It was made, was torn down, or has another position or other rings.
  void (*stage_changed)(Band *band, Stage *stage);
  // A core is about to use a routing register. Only an output queue's color is not `of_router`.
  void (*routing_used)(Band *band, const Core *core, bool of_router, Time now);
  void (*gate_opened)(Band *band, Gate *gate);
} Listener;

#define TELL(band, event, ...) ((band)->listener ? (band)->listener->event(band, __VA_ARGS__) : (void)0)
