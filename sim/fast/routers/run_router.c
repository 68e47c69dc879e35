// Runs routers ahead. A stage with no rivals simply flows. Those that have rivals are run together by one
// actor, their router's *junction*. It takes the stage whose next move is soonest, and lets it flow up to the
// first cycle in which, by their outlooks, a rival could ask for a link. Where rivals do ask in the same
// cycle, that is a *tie*, and the junction makes that one cycle as the reference engine would.
#include "fast/ahead.h"
#include "fast/routers/flow.h"
#include "fast/routers/run_crossbar.h"

static inline Time stop_time(const FastBand *fast, const FastRouter *router) {
  Time stop = router->hold < fast->limit ? router->hold + 1 : fast->limit;
  return fast->caution.paced ? earlier(stop, fast->floor + 1) : stop;
}

// One run of a router's junction.
typedef struct Junction {
  FastBand *fast;
  FastRouter *router;
  uint32_t fresh; // the stages whose `doubt` is as late as it can be made now
} Junction;

static inline void look_afresh(Junction *junction, int color, Time wanted) {
  FastRouter *router = junction->router;
  Outlook outlook = stage_outlook(junction->fast, router->router.stages[color], wanted);
  router->known[color] = outlook.known;
  router->doubt[color] = outlook.doubt;
  if (outlook.doubt <= wanted) junction->fresh |= 1U << color;
}

// The stage's old outlook is still true as far as it goes, so it is renewed only if it stops short of
// `wanted`.
static inline Time quiet_until(Junction *junction, int color, Time wanted) {
  const FastRouter *router = junction->router;
  if (!(junction->fresh >> color & 1) && router->doubt[color] <= wanted &&
      router->doubt[color] < router->known[color])
    look_afresh(junction, color, wanted);
  return earlier(router->known[color], router->doubt[color]);
}

static inline void keep_outlook(Junction *junction, int color, Outlook outlook) {
  FastRouter *router = junction->router;
  uint32_t bit = 1U << color;
  router->known[color] = outlook.known;
  router->doubt[color] = outlook.doubt;
  junction->fresh &= ~bit;
  router->pacing = outlook.known == NEVER ? router->pacing & ~bit : router->pacing | bit;
}

// What router_tick does, for plain stages.
static inline void tick_plain(Junction *junction, uint32_t tied, Time now) {
  FastRouter *router = junction->router;
  junction->fast->taken[SHORTCUT_TIE]++;
  uint8_t asking[PORT_NONE] = {0}, lost[PORT_NONE] = {0};
  unsigned wanted_twice = 0;
  for (uint32_t colors = tied; colors; colors &= colors - 1) {
    const Stage *stage = router->router.stages[__builtin_ctz(colors)];
    unsigned input = 1U << position_input(stage->position);
    for (unsigned ports = outputs_left(stage); ports; ports &= ports - 1) {
      int port = __builtin_ctz(ports);
      if (ring_room(stage->outputs[port]) > now) continue;
      if (asking[port] & ~input) wanted_twice |= 1U << port;
      asking[port] |= input;
    }
  }
  for (wanted_twice &= LINK_OUTPUTS; wanted_twice; wanted_twice &= wanted_twice - 1) {
    Port link = (Port)__builtin_ctz(wanted_twice);
    unsigned losers = asking[link] & ~(1U << router_choose_winner(&router->router, link, asking[link]));
    for (; losers; losers &= losers - 1) lost[__builtin_ctz(losers)] |= 1U << link;
  }
  for (; tied; tied &= tied - 1) {
    Stage *stage = router->router.stages[__builtin_ctz(tied)];
    keep_outlook(junction, stage->color,
                 stage_flow_once(junction->fast, stage, now, lost[position_input(stage->position)]));
  }
}

// Each of the stages has a move at `now`, if it wins its link.
static void tick_by_the_book(Junction *junction, uint32_t tied, Time now) {
  Router *router = &junction->router->router;
  uint32_t from_links = 0;
  for (uint32_t colors = tied; colors; colors &= colors - 1) {
    const Stage *stage = router->stages[__builtin_ctz(colors)];
    if (stage_flip_time(stage) > now && position_input(stage->position) != PORT_C)
      from_links |= 1U << stage->color;
  }
  router_tick(&junction->fast->band, router, tied, now);
  for (; tied; tied &= tied - 1) {
    Stage *stage = router->stages[__builtin_ctz(tied)];
    bool from_link =
        stage->acted >= now ? from_links >> stage->color & 1 : fast_stage(stage)->moved_from_link;
    stage_note_move(stage, from_link, now);
    keep_outlook(junction, stage->color, stage_flow(junction->fast, stage, 0));
  }
}

// Makes cycle `now` for a stage and for all that compete with it then. Returns those stages if some of that
// is in doubt, and otherwise 0.
static inline uint32_t settle_tie(Junction *junction, int first, Time now) {
  FastRouter *router = junction->router;
  uint32_t tied = 0, seen = 0;
  bool plain = true;
  for (uint32_t unseen = 1U << first; unseen; unseen &= ~seen) {
    int color = __builtin_ctz(unseen);
    if (!(junction->fresh >> color & 1) && router->doubt[color] <= now) look_afresh(junction, color, now);
    if (router->doubt[color] <= now || router->known[color] < now) return tied | 1U << first;
    seen |= 1U << color;
    if (router->known[color] > now) continue;
    const Stage *stage = router->router.stages[color];
    tied |= 1U << color;
    unseen |= fast_stage(stage)->rivals;
    plain &= fast_stage(stage)->is_fixed && stage_is_plain(stage);
  }
  if (plain)
    tick_plain(junction, tied, now);
  else
    tick_by_the_book(junction, tied, now);
  return 0;
}

static inline int soonest(const FastRouter *router, uint32_t colors) {
  int best = __builtin_ctz(colors);
  while (colors &= colors - 1)
    if (router->known[__builtin_ctz(colors)] < router->known[best]) best = __builtin_ctz(colors);
  return best;
}

// Tries the move that a stage has at `now`. Returns the stages that turn out unable to move, or 0.
static inline uint32_t try_move(Junction *junction, int color, Time now, Time stop) {
  enum { WORTH_A_LOOK = 4 }; // cycles: a rival's doubt nearer than this would cut a burst short
  FastRouter *router = junction->router;
  Stage *stage = router->router.stages[color];
  if (now >= stop) return UINT32_MAX;
  for (uint32_t rivals = fast_stage(stage)->rivals; rivals; rivals &= rivals - 1) {
    int rival = __builtin_ctz(rivals);
    if (router->known[rival] != now) stop = earlier(stop, quiet_until(junction, rival, now + WORTH_A_LOOK));
    if (router->known[rival] == now) return settle_tie(junction, color, now);
    if (stop <= now) return 1U << color;
  }
  keep_outlook(junction, color, stage_flow(junction->fast, stage, stop));
  return router->known[color] == now ? 1U << color : 0;
}

void ahead_run_junction(FastBand *fast, FastRouter *router) {
  Junction junction = {fast, router, 0};
  Time stop = stop_time(fast, router), due = NEVER;
  for (uint32_t blocked = 0; router->pacing & ~blocked;) {
    int color = soonest(router, router->pacing & ~blocked);
    Time now = router->known[color];
    uint32_t unable = try_move(&junction, color, now, stop);
    blocked |= unable;
    if (unable) due = earlier(due, now);
  }
  router->actor.due = NEVER;
  if (due != NEVER) schedule_defer(&fast->schedule, &router->actor, due);
}

void ahead_run_stage(FastBand *fast, Stage *stage) {
  FastStage *own = fast_stage(stage);
  FastRouter *router = fast_router(stage->router);
  Outlook outlook = stage_flow(fast, stage, own->rivals ? 0 : stop_time(fast, router));
  if (own->rivals) {
    keep_outlook(&(Junction){fast, router, 0}, stage->color, outlook);
    ahead_run_junction(fast, router);
  } else if (outlook.known != NEVER) {
    schedule_defer(&fast->schedule, &own->actor, outlook.known);
  }
}

void ahead_run_port(FastBand *fast, CrossbarPort *port) {
  Time stop = stop_time(fast, fast_router(port->stage->router));
  if (fast_stage(port->stage)->rivals)
    ahead_run_stage(fast, port->stage);
  else if (port->actor.kind == ACTOR_CROSSBAR_INPUT)
    crossbar_run_input(fast, port, stop);
  else
    crossbar_run_output(fast, port, stop);
}
