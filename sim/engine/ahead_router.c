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

static inline void keep_outlook(Junction *junction, int color, Outlook outlook) {
  Router *router = junction->router;
  uint32_t bit = 1U << color;
  router->known[color] = outlook.known;
  router->doubt[color] = outlook.doubt;
  junction->fresh &= ~bit;
  router->pacing = outlook.known == NEVER ? router->pacing & ~bit : router->pacing | bit;
}

// What router_tick does, for plain stages.
static inline void tick_plain(Junction *junction, uint32_t tied, Time now) {
  Router *router = junction->router;
  uint8_t asking[PORT_NONE] = {0}, lost[PORT_NONE] = {0};
  unsigned wanted_twice = 0;
  for (uint32_t colors = tied; colors; colors &= colors - 1) {
    const Stage *stage = router->stages[__builtin_ctz(colors)];
    unsigned input = 1U << position_input(stage->position);
    for (int i = 0; i < stage->fan_count; i++) {
      uint8_t port = stage->fan_ports[i];
      if (stage->taken >> port & 1 || ring_room(stage->fan[i]) > now) continue;
      if (asking[port] & ~input) wanted_twice |= 1U << port;
      asking[port] |= input;
    }
  }
  for (wanted_twice &= LINK_OUTPUTS; wanted_twice; wanted_twice &= wanted_twice - 1) {
    Port link = (Port)__builtin_ctz(wanted_twice);
    unsigned losers = asking[link] & ~(1U << router_choose_winner(router, link, asking[link]));
    for (; losers; losers &= losers - 1) lost[__builtin_ctz(losers)] |= 1U << link;
  }
  for (; tied; tied &= tied - 1) {
    Stage *stage = router->stages[__builtin_ctz(tied)];
    keep_outlook(junction, stage->color,
                 stage_flow_once(junction->band, stage, now, lost[position_input(stage->position)]));
  }
}

// Makes cycle `now` for a stage and for all that compete with it then. Returns those stages if some of that
// is in doubt, and otherwise 0.
static inline uint32_t settle_tie(Junction *junction, int first, Time now) {
  Router *router = junction->router;
  uint32_t tied = 0, seen = 0;
  bool plain = true;
  for (uint32_t unseen = 1U << first; unseen; unseen &= ~seen) {
    int color = __builtin_ctz(unseen);
    if (!(junction->fresh >> color & 1) && router->doubt[color] <= now) look_afresh(junction, color, now);
    if (router->doubt[color] <= now || router->known[color] < now) return tied | 1U << first;
    seen |= 1U << color;
    if (router->known[color] > now) continue;
    const Stage *stage = router->stages[color];
    tied |= 1U << color;
    unseen |= stage->rivals;
    plain &= stage->is_fixed && stage_is_plain(stage);
  }
  if (plain) {
    tick_plain(junction, tied, now);
    return 0;
  }
  router_tick(junction->band, router, tied, now);
  for (; tied; tied &= tied - 1)
    keep_outlook(junction, __builtin_ctz(tied),
                 stage_flow(junction->band, router->stages[__builtin_ctz(tied)], 0));
  return 0;
}

static inline int soonest(const Router *router, uint32_t colors) {
  int best = __builtin_ctz(colors);
  while (colors &= colors - 1)
    if (router->known[__builtin_ctz(colors)] < router->known[best]) best = __builtin_ctz(colors);
  return best;
}

// Tries the move that a stage has at `now`. Returns the stages that turn out unable to move, or 0.
static inline uint32_t try_move(Junction *junction, int color, Time now, Time stop) {
  enum { WORTH_A_LOOK = 4 }; // cycles: a rival's doubt nearer than this would cut a burst short
  Router *router = junction->router;
  Stage *stage = router->stages[color];
  if (now >= stop) return UINT32_MAX;
  for (uint32_t rivals = stage->rivals; rivals; rivals &= rivals - 1) {
    int rival = __builtin_ctz(rivals);
    if (router->known[rival] != now) stop = earlier(stop, quiet_until(junction, rival, now + WORTH_A_LOOK));
    if (router->known[rival] == now) return settle_tie(junction, color, now);
    if (stop <= now) return 1U << color;
  }
  keep_outlook(junction, color, stage_flow(junction->band, stage, stop));
  return router->known[color] == now ? 1U << color : 0;
}

void ahead_run_junction(Band *band, Actor *actor) {
  Router *router = (Router *)actor;
  Junction junction = {band, router, 0};
  Time stop = stop_time(band, router), due = NEVER;
  for (uint32_t blocked = 0; router->pacing & ~blocked;) {
    int color = soonest(router, router->pacing & ~blocked);
    Time now = router->known[color];
    uint32_t unable = try_move(&junction, color, now, stop);
    blocked |= unable;
    if (unable) due = earlier(due, now);
  }
  actor->due = NEVER;
  if (due != NEVER) schedule_defer(&band->schedule, actor, due);
}

void ahead_run_stage(Band *band, Actor *actor) {
  Stage *stage = (Stage *)actor;
  Router *router = stage->router;
  Outlook outlook = stage_flow(band, stage, stage->rivals ? 0 : stop_time(band, router));
  if (stage->rivals) {
    keep_outlook(&(Junction){band, router, 0}, stage->color, outlook);
    ahead_run_junction(band, &router->actor);
  } else if (outlook.known != NEVER) {
    schedule_defer(&band->schedule, actor, outlook.known);
  }
}
