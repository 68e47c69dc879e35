// Descriptors, and the blocks of memory that they point to.
//
// Running an instruction never changes a descriptor. Whatever keeps its place (a FIFO, an iterator, a
// stream) keeps it in memory, so a descriptor register can be reused with no write-back.
//
//   word 0  base, block address or queue (bits 0-2; packing in bits 4-6)
//   word 1  length
//   word 2  stride, or the shape's address
//   word 3  | 15 | task 14-10 | done 9-8 | microthread + 1, 7-4 | index 3 | kind 2-0 |
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum DescriptorKind {
  DESCRIPTOR_NONE,
  DESCRIPTOR_VECTOR, // `length` elements from `base`, `stride` words apart
  DESCRIPTOR_WALK,   // from `base`, by the shape at `shape`; its length is the product of the counts
  DESCRIPTOR_CURSOR, // goes on from the cursor at `base`
  DESCRIPTOR_FIFO,   // pops from or pushes to the FIFO block at `base`
  DESCRIPTOR_RECV,
  DESCRIPTOR_SEND,
} DescriptorKind;

typedef enum Packing {
  PACK_PAIRS,   // 16-bit values go two to a wavelet, and an odd last one as a half-wavelet
  PACK_HOLD,    // likewise, but an odd last one waits for the queue's next value or for `flush`
  PACK_WHOLE,   // a full wavelet for each value
  PACK_CONTROL, // a control wavelet for each value
  PACK_FLIP,    // a `flip` in place of each value, so that a microthread can wait to do one
  PACK_BURST,   // as PACK_WHOLE, and once it has begun no other thread sends on that color until it ends
  PACK_CALL,    // likewise, but the first value is a control wavelet
  PACK_DRAIN,   // in place of each value, the first wavelet of the queue's outbox
} Packing;

static inline bool packing_is_burst(Packing packing) {
  return packing == PACK_BURST || packing == PACK_CALL;
}

// What a microthread does to `task` when it ends.
typedef enum Completion { DONE_NOTHING, DONE_ACTIVATE, DONE_UNBLOCK, DONE_ARRIVE } Completion;

enum { DESCRIPTOR_WORDS = 4, LENGTH_ENDLESS = 0xffff, MAIN_THREAD = -1 };

typedef struct Descriptor {
  DescriptorKind kind;
  Packing packing;
  Completion done;
  uint16_t base, length, shape;
  int16_t stride;
  uint8_t queue;
  bool add_index;     // INDEX_REGISTER is added to `base`
  int8_t microthread; // or MAIN_THREAD
  uint8_t task;       // 0 to 31
} Descriptor;

// Fields that the kind does not use are ignored: their bits are zeros, and a walk's length is endless.
void descriptor_encode(const Descriptor *descriptor, uint16_t words[DESCRIPTOR_WORDS]);
// False for words that descriptor_encode never gives, and for DESCRIPTOR_NONE.
bool descriptor_decode(const uint16_t words[DESCRIPTOR_WORDS], Descriptor *descriptor);

// A shape, by word. Loop 0 is innermost. A stride is the words that one turn of its loop adds. A count
// below 1 (they are signed) leaves no elements.
enum { MAX_LOOPS = 4, SHAPE_LOOPS = 0, SHAPE_COUNTS = 1, SHAPE_STRIDES = 5, SHAPE_WORDS = 9 };

// A cursor, by word. It follows the base and shape of the cursor at ORIGIN, which for an iterator is
// itself, and starts again after the last element. A stream has only the words before BASE.
// SOURCE is 0 for such a walk, or 1 + q to read input queue q instead.
enum {
  CURSOR_SOURCE = 0,
  CURSOR_ORIGIN = 1,
  CURSOR_ADDRESS = 2,
  CURSOR_TURNS = 3,
  CURSOR_BASE = 7,
  CURSOR_SHAPE = 8,
  STREAM_WORDS = CURSOR_BASE,
  CURSOR_WORDS = CURSOR_SHAPE + SHAPE_WORDS
};

// What `snap` writes and `resume` reads, by word. POSITION has two, and counts elements from the first.
enum { SNAP_SOURCE = 0, SNAP_ORIGIN = 1, SNAP_POSITION = 2, SNAP_WORDS = 4 };

// A FIFO block, by word. CAPACITY, HEAD (from BASE) and USED are in words.
enum { FIFO_BASE, FIFO_CAPACITY, FIFO_HEAD, FIFO_USED, FIFO_WORDS };

// An outbox is a FIFO that an output queue puts its wavelets in. Its block goes on with the words of an
// element, 1 or 2, and then two bits for each word of the FIFO, which say what kind of wavelet starts there.
enum { OUTBOX_ELEMENT = FIFO_WORDS, OUTBOX_MARKS, OUTBOX_MARKS_IN_A_WORD = 8 };

static inline uint32_t outbox_block_words(uint32_t capacity) {
  return OUTBOX_MARKS + (capacity + OUTBOX_MARKS_IN_A_WORD - 1) / OUTBOX_MARKS_IN_A_WORD;
}
