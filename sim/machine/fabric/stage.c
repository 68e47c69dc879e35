// What a router does with a wavelet, and how its colors take turns on a link.
#include "machine/core/core.h"
#include "machine/fabric/router.h"

static bool meets_filter(const Stage *stage, Port port) {
  return port == PORT_C && stage->filtered && ring_first_mark(stage->input) != MARK_CONTROL;
}

static uint32_t *filter_count(Band *band, const Stage *stage) {
  return &core_registers(band, stage->router->core)->filter_counts[stage->queue];
}

bool stage_discards(Band *band, const Stage *stage, Port port) {
  if (!meets_filter(stage, port)) return stage->spills >> port & 1;
  return *filter_count(band, stage) > stage->router->core->program->filters[stage->queue].maxpass;
}

static Wavelet passed_on(const Stage *stage) {
  Wavelet wavelet = ring_first(stage->input);
  bool advances = control_command(wavelet.bits) == COMMAND_ADVANCE;
  if (wavelet.mark == MARK_CONTROL &&
      (stage->route.pop == POP_ALWAYS || (stage->route.pop == POP_ADVANCE && advances)))
    wavelet.bits = control_popped(wavelet.bits);
  return wavelet;
}

void stage_give(Band *band, Stage *stage, Port port, Time now) {
  Wavelet wavelet = port == PORT_C ? ring_first(stage->input) : passed_on(stage);
  bool discarded = stage_discards(band, stage, port);
  if (!discarded) ring_push(band, stage->outputs[port], wavelet, now);
  if (meets_filter(stage, port)) {
    uint32_t *count = filter_count(band, stage);
    *count = *count >= stage->router->core->program->filters[stage->queue].limit ? 0 : *count + 1;
  }
  stage->taken |= 1U << port;
  stage->acted = later(stage->acted, now);
  if (discarded && port == PORT_C) return;
  stage->given[port]++;
  if (band->observer->trace)
    band->observer->trace(band->observer->context, &(TraceEvent){.kind = TRACE_HOP,
                                                                 .cycle = band_cycle(band, now),
                                                                 .tile = stage->router->tile,
                                                                 .color = stage->color,
                                                                 .port = port,
                                                                 .wavelet = wavelet.identity});
}

static void advance(Band *band, Stage *stage, Mover mover, Time now) {
  const Route *route = &stage->route;
  uint8_t next = route->start + 1 < route->position_count ? route->start + 1 : route->ring ? 0 : route->start;
  if (next != route->start) stage_move_to(band, stage, next, mover, now);
}

static void tear_down(Band *band, Stage *stage, Time now) {
  stage->in_teardown = true;
  Core *core = stage->router->core;
  if (core) {
    stage->torn_down_at = now;
    core->teardowns |= 1U << stage->color;
  }
  stage_move_to(band, stage, stage->route.start, MOVED_NEVER, now);
}

void stage_finish(Band *band, Stage *stage, Time now) {
  Wavelet wavelet = ring_pop(band, stage->input, now);
  stage->acted = now;
  stage->taken = 0;
  if (wavelet.mark != MARK_CONTROL) return;
  Command command = control_command(wavelet.bits);
  if (command == COMMAND_ADVANCE) advance(band, stage, MOVED_BY_ADVANCE, now);
  if (command == COMMAND_RESET && stage->route.start != 0) stage_move_to(band, stage, 0, MOVED_BY_RESET, now);
  if (command == COMMAND_TEARDOWN) tear_down(band, stage, now);
}

void stage_flip(Band *band, Stage *stage, Time now) {
  ring_pop(band, stage->flips, now);
  stage->acted = later(stage->acted, now);
  advance(band, stage, MOVED_BY_FLIP, now);
}

Time stage_next_time(Band *band, Stage *stage) {
  Time start = stage_start_time(stage);
  if (start != NEVER && stage_wanted(stage)) {
    Time room = NEVER;
    for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1)
      room = earlier(room, stage_room(band, stage, (Port)__builtin_ctz(wanted)));
    start = later(start, room);
  }
  return earlier(start, stage_flip_time(stage));
}

// It is the first after the one that last won the link from another.
Port router_choose_winner(Router *router, Port link, unsigned asking) {
  if ((asking & (asking - 1)) == 0) return (Port)__builtin_ctz(asking);
  unsigned after = asking & ~1U << router->last_winner[link];
  router->last_winner[link] = (uint8_t)__builtin_ctz(after ? after : asking);
  return (Port)router->last_winner[link];
}

void router_tick(Band *band, Router *router, uint32_t colors, Time now) {
  uint8_t requests[COLOR_COUNT], asking[PORT_NONE] = {0};
  uint32_t moving = 0;
  for (; colors; colors &= colors - 1) {
    int color = __builtin_ctz(colors);
    Stage *stage = router->stages[color];
    bool flips = stage_flip_time(stage) <= now; // that is its move for this cycle
    if (flips) stage_flip(band, stage, now);
    if (flips || stage_start_time(stage) > now) continue;
    moving |= 1U << color;
    requests[color] = 0;
    for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
      Port port = (Port)__builtin_ctz(wanted);
      if (stage_room(band, stage, port) > now) continue;
      requests[color] |= 1U << port;
      asking[port] |= 1U << position_input(stage->position);
    }
  }
  Port winners[PORT_C] = {0};
  for (Port link = PORT_L; link < PORT_C; link++)
    if (asking[link]) winners[link] = router_choose_winner(router, link, asking[link]);
  for (; moving; moving &= moving - 1) {
    Stage *stage = router->stages[__builtin_ctz(moving)];
    for (unsigned ports = requests[stage->color]; ports; ports &= ports - 1) {
      Port port = (Port)__builtin_ctz(ports);
      if (port == PORT_C || winners[port] == position_input(stage->position))
        stage_give(band, stage, port, now);
    }
    if (!stage_wanted(stage)) stage_finish(band, stage, now);
  }
}
