// Runs routers ahead. A stage may move up to the first cycle in which a rival could ask for one of its links.
// Where rivals do ask in the same cycle, their router makes that cycle as the reference engine would.
#include "engine/engine.h"
#include "engine/flow.h"
#include "engine/outlook.h"

static inline Time stop_time(const Band *band, const Router *router) {
  Time stop = router->hold < band->limit ? router->hold + 1 : band->limit;
  return band->caution.paced ? earlier(stop, band->floor + 1) : stop;
}

// One run of a router's junction.
typedef struct Junction {
  Band *band;
  Router *router;
  uint32_t fresh; // the stages whose `doubt` is as late as it can be made now
} Junction;

static inline void look_afresh(Junction *junction, int color, Time wanted) {
  Router *router = junction->router;
  Outlook outlook = stage_outlook(junction->band, router->stages[color], wanted);
  router->known[color] = outlook.known;
  router->doubt[color] = outlook.doubt;
  if (outlook.doubt <= wanted) junction->fresh |= 1U << color;
}

// The stage's old outlook is still true as far as it goes, so it is renewed only if it stops short of
// `wanted`.
static inline Time quiet_until(Junction *junction, int color, Time wanted) {
  const Router *router = junction->router;
  if (!(junction->fresh >> color & 1) && router->doubt[color] <= wanted &&
      router->doubt[color] < router->known[color])
    look_afresh(junction, color, wanted);
  return earlier(router->known[color], router->doubt[color]);
}

static inline void flow(Junction *junction, int color, Time stop) {
  Router *router = junction->router;
  Stage *stage = router->stages[color];
  router->known[color] = stage_flow(junction->band, stage, stop);
  router->doubt[color] = stage->actor.clock;
  junction->fresh &= ~(1U << color);
  router->pacing =
      router->known[color] == NEVER ? router->pacing & ~(1U << color) : router->pacing | 1U << color;
}

// Makes cycle `now` for the stage and for all that compete with it then. False if some of that is in doubt.
__attribute__((noinline)) static bool settle_tie(Junction *junction, int first, Time now) {
  Router *router = junction->router;
  uint32_t tied = 0, seen = 0;
  for (uint32_t unseen = 1U << first; unseen; unseen &= ~seen) {
    int color = __builtin_ctz(unseen);
    if (!(junction->fresh >> color & 1) && router->doubt[color] <= now) look_afresh(junction, color, now);
    if (router->doubt[color] <= now || router->known[color] < now) return false;
    seen |= 1U << color;
    if (router->known[color] > now) continue;
    tied |= 1U << color;
    unseen |= router->stages[color]->rivals;
  }
  router_tick(junction->band, router, tied, now);
  for (; tied; tied &= tied - 1) flow(junction, __builtin_ctz(tied), 0);
  return true;
}

static inline int soonest(const Router *router, uint32_t colors) {
  int best = __builtin_ctz(colors);
  while (colors &= colors - 1)
    if (router->known[__builtin_ctz(colors)] < router->known[best]) best = __builtin_ctz(colors);
  return best;
}

void ahead_run_junction(Band *band, Actor *actor) {
  enum { WORTH_A_LOOK = 8 }; // cycles: a rival's doubt nearer than this would cut a burst short
  Router *router = (Router *)actor;
  Junction junction = {band, router, 0};
  Time stop = stop_time(band, router), due = NEVER;
  for (uint32_t blocked = 0; router->pacing & ~blocked;) {
    int color = soonest(router, router->pacing & ~blocked);
    Time now = router->known[color], until = stop;
    for (uint32_t rivals = router->stages[color]->rivals; rivals && until >= now; rivals &= rivals - 1)
      until = earlier(until, quiet_until(&junction, __builtin_ctz(rivals), now + WORTH_A_LOOK));
    if (until > now) flow(&junction, color, until);
    if (until > now ? router->known[color] != now
                    : until == now && now < stop && settle_tie(&junction, color, now))
      continue;
    blocked |= 1U << color;
    due = earlier(due, now);
  }
  actor->due = NEVER;
  if (due != NEVER) schedule_defer(&band->schedule, actor, due);
}

void ahead_run_stage(Band *band, Actor *actor) {
  Stage *stage = (Stage *)actor;
  Router *router = stage->router;
  if (stage->rivals) {
    flow(&(Junction){band, router, 0}, stage->route.color, 0);
    ahead_run_junction(band, &router->actor);
    return;
  }
  Time due = stage_flow(band, stage, stop_time(band, router));
  if (due != NEVER) schedule_defer(&band->schedule, actor, due);
}
