// From the machine's state to a stage's bits. A review happens before its cycle's moves, when all that came
// before is known. It may be made any number of times.
#include "fast/lockstep/alarms.h"

void review_output(FastBand *fast, Stage *stage, Port port) {
  Place place = place_of(stage);
  if (!stage->input || !(position_outputs(fast_stage(stage)->shown) >> port & 1) ||
      (port < PORT_C && PLACE_HAS(place, direct[port])))
    return;
  Time room = stage_room(&fast->band, stage, port);
  if (room <= fast->lockstep->clock || !stage->outputs[port])
    PLACE_SET(place, room[port], room != NEVER);
  else
    watch_output(fast->lockstep, place, port, stage->outputs[port]);
}

// Each of the rest returns when the stage needs another review, or NEVER.

// A flip is the stage's move for its cycle.
static Time review_flips(FastBand *fast, Stage *stage) {
  Lockstep *lockstep = fast->lockstep;
  Actor *actor = &fast_stage(stage)->actor;
  if (later(stage_flip_time(stage), actor->clock) <= lockstep->clock) {
    stage_flip(&fast->band, stage, lockstep->clock);
    actor->clock = lockstep->clock + 1;
  }
  if (stage->flips && stage->flips->count == 0) fast_ring(stage->flips)->awaited = 1;
  return actor->clock > lockstep->clock ? actor->clock : stage_flip_time(stage);
}

// For a ring that has a wavelet, or a flip, which the planes cannot move by themselves.
static Time review_unusual_input(FastBand *fast, Stage *stage, Place place) {
  Time start = later(stage_start_time(stage), fast_stage(stage)->actor.clock);
  PLACE_SET(place, held[0], start <= fast->lockstep->clock);
  if (stage->input->count == 0) fast_ring(stage->input)->awaited = 1;
  return start > fast->lockstep->clock ? start : NEVER;
}

static void show_position(Stage *stage, unsigned outputs) {
  FastStage *own = fast_stage(stage);
  Port input = position_input(stage->position);
  if (own->shown == position_of(input, outputs)) return;
  own->shown = position_of(input, outputs);
  seat_set_number(own->planes->from, PORT_NONE, own->seat, 1U << input);
  seat_set_number(own->planes->wants, PORT_NONE, own->seat, outputs);
}

static Time review_switch(FastBand *fast, Stage *stage) {
  FastStage *own = fast_stage(stage);
  Place place = place_of(stage);
  log_withdraw(fast, stage);
  Time next = review_flips(fast, stage);
  if (own->has_turned) seat_set_number(place.planes->taken, PORT_NONE, place.seat, 0);
  own->has_turned = false;
  Ring *input = stage->input;
  own->has_input = input != NULL;
  bool is_unusual = own->actor.clock > fast->lockstep->clock || (input && !ring_first_is_plain(input)) ||
                    band_traces(&fast->band, stage->router->tile);
  if (is_unusual || input != own->packed) unpack_input(fast, stage);
  if (input && !ring_first_is_plain(input) && ring_first_mark(input) != MARK_FLIP)
    unpack_outputs(fast, stage);
  unstage_input(place);
  if (input) log_provide(fast->lockstep, place.cell);
  PLACE_SET(place, by_the_book, is_unusual);
  show_position(stage, is_unusual && stage_start_time(stage) != NEVER ? stage_outputs_for_first(stage)
                                                                      : position_outputs(stage->position));
  if (!own->packed) {
    if (input && input != place.cell->input) fast_ring(input)->plain_run = 0;
    place.cell->input = is_unusual ? NULL : input;
  }
  if (input && is_unusual)
    next = earlier(next, review_unusual_input(fast, stage, place));
  else if (input && !own->packed)
    watch_input(fast, place, input);
  for (unsigned ports = position_outputs(own->shown); ports; ports &= ports - 1) {
    Port port = (Port)__builtin_ctz(ports);
    if (port < PORT_C && !is_unusual) pack_output(fast, stage, port);
    review_output(fast, stage, port);
  }
  Ring *queue = stage->outputs[PORT_C];
  place.cell->queue =
      is_unusual || stage->filtered || !queue || queue->capacity & (queue->capacity - 1) ? NULL : queue;
  PLACE_SET(place, direct[PORT_C], place.cell->queue != NULL);
  log_offer(fast, stage);
  return next;
}

static Time review_crossbar(FastBand *fast, Stage *stage) {
  Time next = crossbar_next_time(&fast->band, stage);
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    Ring *input = stage->inputs[port], *output = stage->outputs[port];
    if (input && input->count == 0) fast_ring(input)->awaited = 1;
    if (output && output->count == output->capacity) ring_await_room(output);
  }
  if (next > fast->lockstep->clock) return next;
  PLACE_SET(place_of(stage), messages, true);
  fast_stage(stage)->planes->has_crossbars = true;
  return NEVER;
}

Time review_stage(FastBand *fast, Stage *stage) {
  fast->taken[SHORTCUT_REVIEW]++;
  planes_wake(fast->lockstep, fast_stage(stage)->planes);
  return (stage->crossbar ? review_crossbar : review_switch)(fast, stage);
}
