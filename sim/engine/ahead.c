// The fast engine's loop. Actors wake one another with stamps for as long as they can. Only when all are
// stalled does the floor rise to the first that is due, which tells it that nothing else comes before it.
#include "engine/engine.h"
#include "fabric/crossing.h"

static void drain(Band *band) {
  for (Actor *actor; (actor = schedule_take(&band->schedule));) {
    actor->due = NEVER;
    switch ((ActorKind)actor->kind) {
    case ACTOR_CORE: ahead_run_core(band, (Core *)actor); break;
    case ACTOR_STAGE: ahead_run_stage(band, actor); break;
    case ACTOR_JUNCTION: ahead_run_junction(band, actor); break;
    case ACTOR_CROSSING: crossing_run(band, actor); break;
    }
  }
}

Time ahead_advance(Band *band) {
  drain(band);
  for (;;) {
    if (band->floor < band->limit) {
      schedule_wake_due(&band->schedule, band->floor, PHASE_ROUTERS);
      drain(band);
      band->synced = band->floor;
      schedule_wake_due(&band->schedule, band->floor, PHASE_CORES);
      drain(band);
    }
    Time next = schedule_earliest(&band->schedule);
    if (band->layout->band_count > 1 || next >= band->limit) return next;
    band->floor = next;
  }
}
