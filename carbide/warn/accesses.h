// The list of what a kernel's threads do to what they might share, in the order of one walk (tracker.h).
#pragma once

#include "warn/conditions.h"

// A run-time test, and the stretch of the walk that runs only if it holds.
typedef struct AccessGuard {
  struct AccessGuard *outer;
  uint64_t condition; // a hash of it and of those around it
  size_t begin, end;  // clocks
  size_t loop_depth;
  size_t received; // as in ValueForm
  PassingRange range;
} AccessGuard;

typedef enum AccessKind {
  ACCESS_READ,
  ACCESS_WRITE,
  ACCESS_DISCARD, // a loop's receives, each stored over the last
  ACCESS_ADVANCE, // an iterator's place
  ACCESS_SEND,
  ACCESS_CALL, // of a handler
  ACCESS_RECEIVE,
  ACCESS_ARM, // a `forever dispatch`
} AccessKind;

// How far an iterator has come.
typedef struct IteratorState {
  ValueForm start;
  int loop_count; // 0 if only the run knows its shape
  int64_t counts[MAX_LOOPS], strides[MAX_LOOPS];
  size_t loop_depth; // at which it was last rewound
  bool has_moved;
} IteratorState;

typedef struct Access {
  AccessKind kind;
  const char *name;
  // A number for the variable, the iterator or the queue. Each call of a function has locals of its own.
  size_t resource;
  TrackedPlace place;
  Moment moment;
  const TrackedLoop *loop;
  const AccessGuard *guard;
  size_t task;      // 0, or a number for the handler that it is in
  bool is_standing; // that handler may run at any later time
  bool is_payload;  // a handler receives on its own socket
  const IrChannel *socket;
  const IrDispatch *dispatch; // the one that is armed
  // In memory it is `width` words, `offset` into the object, or the next ones of an iterator.
  const IrObject *object;
  int width;
  const ValueForm *offset;
  const IteratorState *iterator;
} Access;

// A stretch of the walk.
typedef struct AccessThread {
  size_t first, end; // accesses
  Moment begin, finish;
  size_t loop_depth;
} AccessThread;

typedef VEC(AccessThread) AccessThreads;

typedef struct AccessLog {
  VEC(Access) accesses;
  size_t resources;
  VEC(AccessThreads) parallels;
  AccessThreads parked; // the background transfers and the armed dispatches, which never end
} AccessLog;

AccessLog log_accesses(Tracker *tracker, const IrProgram *program);
