// Outboxes and bursts. lib/isa/descriptor.h lays out an outbox's block.
#include "machine/core/outbox.h"

#include "machine/core/memory.h"

enum { WAVELET_WORDS = 2, MARK_BITS = 2 };

static uint16_t *block_of(const Core *core, uint8_t queue) {
  return core->memory + core->program->outboxes[queue];
}

static bool is_in_mid_burst(const Core *core, uint8_t queue, const Transfer *transfer) {
  return packing_is_burst((Packing)transfer->plan->packing) && transfer->done > 0 &&
         core->outputs[transfer->queues[SLOT_D]] == core->outputs[queue];
}

Holdup outbox_holdup(const Core *core, uint8_t queue, const Transfer *sender) {
  const uint16_t *block = block_of(core, queue);
  if (sender && sender->plan->packing == PACK_DRAIN)
    return block[FIFO_USED] ? HOLDUP_NONE : HOLDUP_OUTBOX_EMPTY;
  if (queue_has_outbox(core, queue) && block[FIFO_USED] + WAVELET_WORDS > block[FIFO_CAPACITY])
    return HOLDUP_OUTBOX_FULL;
  for (unsigned threads = core->live; threads; threads &= threads - 1) {
    const Transfer *other = &core->transfers[__builtin_ctz(threads)];
    if (other != sender && is_in_mid_burst(core, queue, other)) return HOLDUP_BURST;
  }
  return HOLDUP_NONE;
}

// A half or a flip takes one element.
static int words_taken(const uint16_t *block, Mark mark) {
  return block[OUTBOX_ELEMENT] == 1 && (mark == MARK_HALF || mark == MARK_FLIP) ? 1 : WAVELET_WORDS;
}

// The word of the FIFO that is `offset` past its first.
static uint16_t position_of_word(const uint16_t *block, uint32_t offset) {
  return (uint16_t)(block[FIFO_CAPACITY] ? (block[FIFO_HEAD] + offset) % block[FIFO_CAPACITY] : 0);
}

// The word that has a position's mark. NULL after a fault.
static uint16_t *marks_at(const Step *step, uint8_t queue, uint16_t position, BitField *field) {
  *field = (BitField){position % OUTBOX_MARKS_IN_A_WORD * MARK_BITS, MARK_BITS};
  uint16_t first = step->core->program->outboxes[queue] + OUTBOX_MARKS;
  return memory_block(step, first + position / OUTBOX_MARKS_IN_A_WORD, 1);
}

// These two work on a copy of the block, since any access may move the core's memory.
void outbox_push(const Step *step, uint8_t queue, Wavelet wavelet) {
  uint16_t block[OUTBOX_MARKS];
  memcpy(block, block_of(step->core, queue), sizeof block);
  BitField field;
  uint16_t *marks = marks_at(step, queue, position_of_word(block, block[FIFO_USED]), &field);
  if (!marks) return;
  *marks = (uint16_t)((*marks & ~bits_mask(field)) | bits_make(field, wavelet.mark));
  int words = words_taken(block, wavelet.mark);
  for (int word = 0; word < words; word++)
    memory_store(step, NO_SLOT, block[FIFO_BASE] + position_of_word(block, block[FIFO_USED] + word), 1, 0,
                 wavelet.bits >> 16 * word & UINT16_MAX);
  block_of(step->core, queue)[FIFO_USED] = (uint16_t)(block[FIFO_USED] + words);
}

Wavelet outbox_pop(const Step *step, uint8_t queue) {
  uint16_t block[OUTBOX_MARKS];
  memcpy(block, block_of(step->core, queue), sizeof block);
  BitField field;
  const uint16_t *marks = marks_at(step, queue, position_of_word(block, 0), &field);
  if (!marks) return (Wavelet){0};
  Wavelet wavelet = {.mark = (Mark)bits_get(field, *marks)};
  int words = words_taken(block, wavelet.mark);
  for (int word = 0; word < words; word++)
    wavelet.bits |= memory_load(step, NO_SLOT, block[FIFO_BASE] + position_of_word(block, word), 1, 0)
                    << 16 * word;
  if (wavelet.mark == MARK_HALF) wavelet.bits &= UINT16_MAX;
  block_of(step->core, queue)[FIFO_HEAD] = position_of_word(block, words);
  block_of(step->core, queue)[FIFO_USED] =
      (uint16_t)(block[FIFO_USED] > words ? block[FIFO_USED] - words : 0);
  return wavelet;
}
