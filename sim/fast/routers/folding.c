// A channel does not track where along its path each wavelet is, but that follows from its stamps. Wavelets
// travel forward from the send, each buffer adding its latency. Free slots travel backward from the receive,
// each buffer adding its credit. A wavelet enters a buffer at the later of two times: when it could be there
// if nothing held it up, and when the free slot that it needs could. *Unfolding* works that out for each
// buffer.
//
// *Folding* goes the other way. A wavelet or a free slot that is still on its way into a buffer gets the
// stamp that it would have at the far end if nothing held it up. One that is already waiting gets LONG_AGO,
// because what it waits for will be later than it at every buffer from here on.
//
// Both forget a wavelet once it has been received, and a slot once it has been filled again. That loses
// nothing as long as each buffer's credit equals the next one's latency, so that the two effects of one move
// are over in the same cycle.
#include "fast/routers/folding.h"

// A channel, and the slots that it has or would have if it were not short. Its wavelets are numbered from its
// head, and negative numbers are those that have left it.
typedef struct Channel {
  const Ring *ring;
  int32_t capacity;
} Channel;

static Channel channel_of(const FastBand *fast, const Ring *ring) {
  PathStep end;
  bool is_short = ring->capacity == SHORT_CAPACITY && path_end(fast, ring->name, &end);
  return (Channel){ring, is_short ? (int32_t)(end.depths + end.shape.depth) : ring->capacity};
}

static uint16_t slot_of(const Ring *ring, int32_t number) {
  return ring_slot(ring, (uint32_t)(ring->head + number + (number < 0 ? ring->capacity : 0)));
}

// When the slot that a received wavelet left could be filled in the step's buffer.
static Time room_time(const Ring *ring, const PathStep *step, int32_t received) {
  bool filled_again = received < ring->count - ring->capacity;
  return filled_again ? LONG_AGO : ring->stamps[slot_of(ring, received)] - (Time)step->credits;
}

// When a wavelet enters the step's buffer, or NEVER if that takes more receives.
static Time entry_time(Channel channel, const PathStep *step, int32_t number) {
  const Ring *ring = channel.ring;
  int32_t makes_room = number - (channel.capacity - (int32_t)step->depths);
  if (makes_room >= 0) return NEVER;
  Time unhindered = ring->stamps[slot_of(ring, number)] - ring->latency + (Time)step->latencies;
  return later(unhindered, room_time(ring, step, makes_room));
}

Time channel_last_move(const FastBand *fast, const Ring *ring) {
  Time last = LONG_AGO;
  if (ring->count == 0) return last;
  Channel channel = channel_of(fast, ring);
  for (PathStep step = path_start(fast, ring->name); path_follow(fast, &step);) {
    int32_t fitting = channel.capacity - (int32_t)step.depths;
    last = later(last, entry_time(channel, &step, (ring->count < fitting ? ring->count : fitting) - 1) + 1);
  }
  return last;
}

// The wavelets from `first` up to `end` are in the step's buffer. `next` is NULL for the last buffer.
static Buffer unfold_step(BufferSlot *slots, Channel channel, const PathStep *step, const PathStep *next,
                          int32_t first, int32_t end, Time now) {
  const Ring *ring = channel.ring;
  Buffer buffer = {path_buffer(step), step->shape.depth, (uint16_t)(end - first), slots};
  for (int32_t i = 0; i < buffer.count; i++) {
    buffer.slots[i].wait = countdown_to(entry_time(channel, step, first + i) + step->shape.latency, now);
    buffer.slots[i].mark = ring_marks(ring)[slot_of(ring, first + i)];
    buffer.slots[i].bits = ring_bits(ring)[slot_of(ring, first + i)];
  }
  for (int32_t i = buffer.count; i < step->shape.depth; i++) {
    int32_t left_by = first - step->shape.depth + i;
    if (!next) buffer.slots[i].wait = countdown_to(room_time(ring, step, left_by), now);
    if (next && left_by >= 0)
      buffer.slots[i].wait = countdown_to(entry_time(channel, next, left_by) + step->shape.credit, now);
  }
  return buffer;
}

void channel_unfold(const FastBand *fast, const Ring *ring, Time now, const BufferVisitor *visitor) {
  bool counts_traffic = fast->band.observer->profile;
  bool goes_to_end = counts_traffic || (!visitor->skips_empty && ring->count < ring->capacity &&
                                        ring->stamps[slot_of(ring, -1)] >= now);
  if (ring->count == 0 && !goes_to_end) return;
  Channel channel = channel_of(fast, ring);
  PathStep step = path_start(fast, ring->name), next = step;
  for (int32_t entered = ring->count; entered > 0 || goes_to_end; step = next) {
    bool is_last = !path_follow(fast, &next);
    int32_t passed = is_last ? 0 : entered;
    while (passed > 0 && entry_time(channel, &next, passed - 1) >= now) passed--;
    Buffer buffer = unfold_step((BufferSlot[DEEPEST_BUFFER]){0}, channel, &step, is_last ? NULL : &next,
                                passed, entered, now);
    if (!buffer_is_clear(&buffer)) visitor->buffer(visitor->context, &buffer);
    if (is_last) return;
    if (counts_traffic)
      visitor->traffic(visitor->context,
                       (Traffic){step.tile, next.exit, next.color, ring_taken(ring) + (uint64_t)passed});
    entered = passed;
  }
}

// ---- Folding

static Time projected(Countdown wait, uint32_t rest_of_way) {
  return wait ? countdown_stamp(wait, 0) + (Time)rest_of_way : LONG_AGO;
}

// Counts back from the slot that was freed last, which is 1. `nearer` is the wavelets in later buffers.
static int32_t slot_age(const Folds *folds, const Fold *fold, int32_t nearer, int index) {
  int32_t slots_from_here = (int32_t)(folds->end.depths + folds->end.shape.depth - fold->step.depths);
  return slots_from_here - nearer - index;
}

// Whether a free slot must get a stamp. `behind` is the wavelets in earlier buffers. A slot before the last
// buffer was freed by a wavelet that is still in the channel, so unfolding finds it again without one. It
// then needs none if it is free before the cycle in which it can first be filled. That follows from the sends
// that must come first, of which a core makes at most one in a cycle.
static bool needs_stamp(const Fold *fold, int32_t behind, int index) {
  Countdown wait = fold->buffer->slots[index].wait;
  int32_t sends_before = index - fold->buffer->count - behind;
  return wait && (fold->step.port == PORT_NONE || sends_before < 0 ||
                  countdown_stamp(wait, 0) >= sends_before + (Time)fold->step.latencies);
}

static int32_t count_wavelets(const Folds *folds) {
  int32_t wavelets = 0;
  VEC_EACH (fold, *folds) wavelets += fold->buffer->count;
  return wavelets;
}

// Enough for its wavelets, and for every free slot back to the oldest that needs a stamp.
static int32_t slots_needed(const Folds *folds, int32_t wavelets) {
  int32_t nearer = 0, oldest = 0;
  for (size_t i = folds->count; i-- > 0;) {
    const Fold *fold = &folds->items[i];
    for (int slot = fold->step.shape.depth - 1; slot >= fold->buffer->count; slot--)
      if (needs_stamp(fold, wavelets - nearer - fold->buffer->count, slot))
        oldest = slot_age(folds, fold, nearer, slot);
    nearer += fold->buffer->count;
  }
  return wavelets + oldest;
}

static bool holds_only_data(const Folds *folds) {
  VEC_EACH (fold, *folds)
    for (int slot = 0; slot < fold->buffer->count; slot++)
      if (fold->buffer->slots[slot].mark != MARK_DATA) return false;
  return true;
}

Ring *channel_fold(FastBand *fast, Ring *ring, const Folds *folds) {
  int32_t wavelets = count_wavelets(folds);
  if (ring->capacity == SHORT_CAPACITY &&
      (slots_needed(folds, wavelets) > SHORT_CAPACITY || !holds_only_data(folds)))
    ring = channel_lengthen(fast, ring);
  for (size_t i = folds->count; i-- > 0;) {
    const Fold *fold = &folds->items[i];
    const Buffer *buffer = fold->buffer;
    for (int slot = buffer->count; slot < fold->step.shape.depth; slot++)
      if (needs_stamp(fold, wavelets - ring->count - buffer->count, slot))
        ring->stamps[ring->capacity - slot_age(folds, fold, ring->count, slot)] =
            projected(buffer->slots[slot].wait, fold->step.credits);
    uint32_t rest_of_way = ring->latency - fold->step.latencies - fold->step.shape.latency;
    for (int slot = 0; slot < buffer->count; slot++)
      ring_append(ring, buffer->slots[slot].bits, (Mark)buffer->slots[slot].mark,
                  projected(buffer->slots[slot].wait, rest_of_way));
  }
  return ring;
}
