// Descriptors as words, in the layout that descriptor.h draws.
#include "isa/descriptor.h"

#include "isa/machine.h"

enum {
  QUEUE_MASK = 7,
  PACKING_SHIFT = 4,
  PACKING_MASK = 7,
  INDEX_SHIFT = 3,
  THREAD_SHIFT = 4,
  DONE_SHIFT = 8,
  TASK_SHIFT = 10
};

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
    words[0] = (uint16_t)(descriptor->queue | descriptor->packing << PACKING_SHIFT);
    break;
  default: break;
  }
  unsigned thread = (unsigned)(descriptor->microthread + 1), index = descriptor->add_index;
  unsigned task = descriptor->done == DONE_NOTHING ? 0 : descriptor->task;
  words[3] = (uint16_t)(descriptor->kind | index << INDEX_SHIFT | thread << THREAD_SHIFT |
                        descriptor->done << DONE_SHIFT | task << TASK_SHIFT);
}

bool descriptor_decode(const uint16_t words[DESCRIPTOR_WORDS], Descriptor *descriptor) {
  *descriptor = (Descriptor){
      .kind = (DescriptorKind)(words[3] & 7),
      .length = words[1],
      .add_index = words[3] >> INDEX_SHIFT & 1,
      .microthread = (int8_t)((words[3] >> THREAD_SHIFT & 15) - 1),
      .done = (Completion)(words[3] >> DONE_SHIFT & 3),
      .task = words[3] >> TASK_SHIFT & 31,
  };
  if (words[3] >> 15 || descriptor->microthread >= MICROTHREAD_COUNT) return false;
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
    descriptor->queue = words[0] & QUEUE_MASK;
    return words[0] <= QUEUE_MASK && words[2] == 0;
  case DESCRIPTOR_SEND:
    descriptor->queue = words[0] & QUEUE_MASK;
    descriptor->packing = (Packing)(words[0] >> PACKING_SHIFT & PACKING_MASK);
    return (words[0] & ~(QUEUE_MASK | PACKING_MASK << PACKING_SHIFT)) == 0 && words[2] == 0 &&
           descriptor->packing <= PACK_FLIP;
  default: return false;
  }
}
