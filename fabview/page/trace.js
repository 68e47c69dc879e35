// What each traced tile was doing, and which wavelets were moving, in any cycle.
import { cached, data } from './model.js';
import { unpackRecords } from './unpack.js';

export const { trace } = data;
// A slice's kind, as fabview/trace.c numbers them. On one thread, a later kind lies inside an earlier one.
export const TASK = 0;
export const SLICE_ACTIVITIES = ['issuing', 'issuing', 'receiving', 'sending'];
// A slice's thread, as lib/isa/trace_threads.h numbers them.
export const MAIN_THREAD = 0;
export const FIRST_MICROTHREAD = 1;

const slicesByTile = cached(() => {
  const byTile = new Map();
  const fields = ['tile', 'thread', 'kind', 'start', 'cycles', 'name', 'address'];
  for (const slice of unpackRecords(trace.slices, fields).sort((a, b) => a.kind - b.kind)) {
    if (!byTile.has(slice.tile)) byTile.set(slice.tile, []);
    byTile.get(slice.tile).push(slice);
  }
  return byTile;
});

const allHops = cached(() =>
  unpackRecords(trace.hops, ['tile', 'color', 'port', 'cycle']).sort((a, b) => a.cycle - b.cycle));

export const slicesAt = (tile) => slicesByTile().get(tile) ?? [];

// A core runs if any of its threads does. Undefined if it is idle.
export function activityAt(tile, cycle) {
  const innermost = [];
  let task;
  for (const slice of slicesAt(tile)) {
    if (cycle < slice.start || cycle >= slice.start + slice.cycles) continue;
    innermost[slice.thread] = slice;
    if (slice.kind === TASK) task = trace.names[slice.name];
  }
  const threads = innermost.filter(Boolean);
  const slice = threads.find(({ kind }) => SLICE_ACTIVITIES[kind] === 'issuing') ?? threads[0];
  return slice && { activity: SLICE_ACTIVITIES[slice.kind], task, slice };
}

// The wavelets that have left one router and not yet the next.
export function hopsAt(cycle) {
  const hops = allHops();
  const firstAfter = (limit) => {
    let [low, high] = [0, hops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (hops[middle].cycle > limit) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return hops.slice(firstAfter(cycle - trace.hopCycles), firstAfter(cycle));
}
