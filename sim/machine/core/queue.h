// The core's ends of its queues, where words become wavelets. A step takes at most one wavelet from an input
// queue and puts at most one into an output queue.
#pragma once

#include "machine/core/core.h"

static inline bool queue_has_spare(const Core *core, uint8_t queue) {
  return core->spares >> queue & 1;
}
static inline bool queue_holds_back(const Core *core, uint8_t queue) {
  return core->helds >> queue & 1;
}

Wavelet queue_take(const Step *step, uint8_t queue);
// Takes a wavelet only if no word is left over from the last.
uint16_t queue_read_word(const Step *step, uint8_t queue);
// Keeps the first wavelet, a half, until more comes.
void queue_set_aside(const Step *step, uint8_t queue);
// Drops the first wavelet, a control wavelet, with a warning.
void queue_drop_control(const Step *step, uint8_t queue);

// To the queue's outbox, if it has one.
void queue_send(const Step *step, uint8_t queue, uint32_t bits, Mark mark);
// Sends the first wavelet of the queue's outbox.
void queue_drain(const Step *step, uint8_t queue);
// Holds the word back, or sends it with the one that is held back.
void queue_write_word(const Step *step, uint8_t queue, uint16_t word);
// Sends the word that is held back, as a half.
void queue_flush(const Step *step, uint8_t queue);
