// What went wrong in the run, and on which tiles.
import { outcome, tileCount } from './model.js';
import { eachTileOfSet } from './unpack.js';

// The gravest first. Each has its own shape, so that none depends on color.
export const PROBLEM_KINDS = [
  { kind: 'fault', name: 'Fault', symbol: '✕' },
  { kind: 'deadlock', name: 'Deadlock', symbol: '↻' },
  { kind: 'stuck', name: 'Stuck', symbol: '■' },
  { kind: 'orphan', name: 'Orphan wavelets', symbol: '◆' },
  { kind: 'warning', name: 'Warning', symbol: '▲' },
  { kind: 'running', name: 'Still running', symbol: '▶' },
];

export const problems = PROBLEM_KINDS.flatMap((style, rank) =>
  (outcome?.messages ?? []).filter(({ kind }) => kind === style.kind).map((message) => ({ ...message, style, rank })));

export const problemKindsPresent = PROBLEM_KINDS.filter((style) => problems.some((problem) => problem.style === style));

// Bit n is set on the tiles that have a problem of PROBLEM_KINDS[n].
export const problemMarks = new Uint8Array(tileCount);
for (const problem of problems) {
  const mark = (tile) => { problemMarks[tile] |= 1 << problem.rank; };
  eachTileOfSet(problem.tiles ?? [], mark);
  problem.ring?.forEach((member) => mark(member.tile));
}

// The entry, ring member or note that best names the line at which a tile went wrong.
export function blamedPlace(tile) {
  if (!problemMarks[tile]) return undefined;
  for (const problem of problems) {
    let place = problem.ring?.find((member) => member.tile === tile);
    if (!place) eachTileOfSet(problem.tiles ?? [], (other) => { if (other === tile) place = problem; });
    if (place?.line) return { problem, file: place.file, line: place.line };
  }
  return undefined;
}
