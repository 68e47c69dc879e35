// Descriptors as words, in the layout that descriptor.h draws.
#include "isa/descriptor.h"

#include "isa/bit_field.h"
#include "isa/machine.h"

// Word 0 of a queue's descriptor, and word 3 of any.
static const BitField QUEUE = {0, 3}, PACKING = {4, 3};
static const BitField KIND = {0, 3}, ADDS_INDEX = {3, 1}, THREAD = {4, 4}, DONE = {8, 2}, TASK = {10, 5};
static const BitField UNUSED = {15, 1};

void descriptor_encode(const Descriptor *descriptor, uint16_t words[DESCRIPTOR_WORDS]) {
  words[0] = descriptor->base;
  words[1] = descriptor->length;
  words[2] = 0;
  switch (descriptor->kind) {
  case DESCRIPTOR_VECTOR: words[2] = (uint16_t)descriptor->stride; break;
  case DESCRIPTOR_WALK:
    words[1] = LENGTH_ENDLESS;
    words[2] = descriptor->shape;
    break;
  case DESCRIPTOR_RECV: words[0] = descriptor->queue; break;
  case DESCRIPTOR_SEND:
    words[0] = (uint16_t)(bits_make(QUEUE, descriptor->queue) | bits_make(PACKING, descriptor->packing));
    break;
  default: break;
  }
  unsigned thread = (unsigned)(descriptor->microthread + 1);
  unsigned task = descriptor->done == DONE_NOTHING ? 0 : descriptor->task;
  words[3] =
      (uint16_t)(bits_make(KIND, descriptor->kind) | bits_make(ADDS_INDEX, descriptor->add_index) |
                 bits_make(THREAD, thread) | bits_make(DONE, descriptor->done) | bits_make(TASK, task));
}

bool descriptor_decode(const uint16_t words[DESCRIPTOR_WORDS], Descriptor *descriptor) {
  *descriptor = (Descriptor){
      .kind = (DescriptorKind)bits_get(KIND, words[3]),
      .length = words[1],
      .add_index = bits_get(ADDS_INDEX, words[3]),
      .microthread = (int8_t)((int)bits_get(THREAD, words[3]) - 1),
      .done = (Completion)bits_get(DONE, words[3]),
      .task = (uint8_t)bits_get(TASK, words[3]),
  };
  if (bits_get(UNUSED, words[3]) || descriptor->microthread >= MICROTHREAD_COUNT) return false;
  if (descriptor->done == DONE_NOTHING && descriptor->task != 0) return false;
  switch (descriptor->kind) {
  case DESCRIPTOR_VECTOR:
    descriptor->base = words[0];
    descriptor->stride = (int16_t)words[2];
    return true;
  case DESCRIPTOR_WALK:
    descriptor->base = words[0];
    descriptor->shape = words[2];
    return words[1] == LENGTH_ENDLESS;
  case DESCRIPTOR_CURSOR:
  case DESCRIPTOR_FIFO: descriptor->base = words[0]; return words[2] == 0;
  case DESCRIPTOR_RECV:
    descriptor->queue = (uint8_t)bits_get(QUEUE, words[0]);
    return (words[0] & ~bits_mask(QUEUE)) == 0 && words[2] == 0;
  case DESCRIPTOR_SEND:
    descriptor->queue = (uint8_t)bits_get(QUEUE, words[0]);
    descriptor->packing = (Packing)bits_get(PACKING, words[0]);
    return (words[0] & ~(bits_mask(QUEUE) | bits_mask(PACKING))) == 0 && words[2] == 0;
  default: return false;
  }
}
