// What each traced tile was doing, and where the wavelets were, in any cycle.
import { cached, data, fabric, instructionsOf, kernelAt, tileX, tileY } from './model.js';
import { unpackRecords } from './unpack.js';

export const { trace } = data;
// A slice's kind, as fabview/trace.c numbers them. On one thread, a later kind lies inside an earlier one.
export const TASK = 0;
export const LINE = 1;
export const SLICE_ACTIVITIES = ['issuing', 'issuing', 'issuing', 'receiving', 'sending', 'held'];
// A slice's thread, as lib/isa/trace_threads.h numbers them.
export const MAIN_THREAD = 0;
export const FIRST_MICROTHREAD = 1;
// A stay's port, if it is in an input queue. The core's own port is the output queue.
export const INPUT_QUEUE = 5;

// A trace that covers the run's last cycle has one step more, which shows what the run left.
export const lastCycle = trace && (trace.to === fabric.cycles ? trace.to : Math.max(trace.from, trace.to - 1));
export const isEndOfRun = (cycle) => cycle >= fabric.cycles;

export function isTraced(tile) {
  const { x, y, width, height } = trace.area;
  return tileX(tile) >= x && tileX(tile) < x + width && tileY(tile) >= y && tileY(tile) < y + height;
}

const slicesByTile = cached(() => {
  const byTile = new Map();
  const fields = ['tile', 'thread', 'kind', 'start', 'cycles', 'name', 'address'];
  for (const slice of unpackRecords(trace.slices, fields).sort((a, b) => a.kind - b.kind)) {
    if (!byTile.has(slice.tile)) byTile.set(slice.tile, []);
    byTile.get(slice.tile).push(slice);
  }
  return byTile;
});

export const slicesAt = (tile) => slicesByTile().get(tile) ?? [];
export const threadName = (thread) => (thread === MAIN_THREAD ? 'main thread' : `microthread ${thread - FIRST_MICROTHREAD}`);

// A tile's live threads, the main one first, as { thread, activity, doing, task, instruction, isStart }. `doing` is in
// words. In scalar code the instruction is the first of its line. With `isStart` the trace lacks the task's lines, and it
// is the first of the task.
export function threadsAt(tile, cycle) {
  const innermost = [];
  let task;
  for (const slice of slicesAt(tile)) {
    if (cycle < slice.start || cycle >= slice.start + slice.cycles) continue;
    innermost[slice.thread] = slice;
    if (slice.kind === TASK) task = trace.names[slice.name];
  }
  const slices = innermost.filter(Boolean);
  return slices.map(({ thread, kind, name, address }) => {
    const instruction = kernelAt(tile) && instructionsOf(kernelAt(tile)).get(address);
    const joins = kind === LINE && instruction?.joins && slices.length > 1;
    const activity = joins ? 'held' : SLICE_ACTIVITIES[kind];
    const doing = joins ? 'waits for microthreads' : activity === 'issuing' ? 'runs' : trace.names[name].replace(/^wait/, 'waits');
    return { thread, activity, doing, instruction, isStart: kind === TASK, task: thread === MAIN_THREAD ? task : undefined };
  });
}

// The thread that best says what a core does: it runs if any of its threads does. Undefined if it is idle.
export function activityAt(tile, cycle) {
  const threads = threadsAt(tile, cycle);
  return threads.find(({ activity }) => activity === 'issuing') ?? threads.find(({ activity }) => activity !== 'held') ?? threads[0];
}

// Gives the records that began within the last `span` cycles.
function recentOf(packed, fields, span) {
  const sorted = cached(() => unpackRecords(packed, fields).sort((a, b) => a.cycle - b.cycle));
  const firstAfter = (records, limit) => {
    let [low, high] = [0, records.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (records[middle].cycle > limit) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return (cycle) => (isEndOfRun(cycle) ? [] : sorted().slice(firstAfter(sorted(), cycle - span), firstAfter(sorted(), cycle)));
}

// The wavelets that have left one router and not yet the next, and those between a core and its router.
export const hopsAt = trace && recentOf(trace.hops, ['tile', 'color', 'port', 'cycle'], trace.hopCycles);
export const sendsAt = trace && recentOf(trace.sends, ['tile', 'color', 'cycle'], trace.rampCycles);

const allStays = cached(() => unpackRecords(trace.stays, ['tile', 'color', 'port', 'start', 'cycles']));

// The buffers in which wavelets are queued, as { tile, color, port, wavelets }. A stay of no cycles lasts for good.
export function queuesAt(cycle) {
  const queues = new Map();
  for (const { tile, color, port, start, cycles } of allStays()) {
    if (cycle < start || (cycles && cycle >= start + cycles)) continue;
    const key = `${tile} ${color} ${port}`;
    if (!queues.has(key)) queues.set(key, { tile, color, port, wavelets: 0 });
    queues.get(key).wavelets++;
  }
  return [...queues.values()];
}
