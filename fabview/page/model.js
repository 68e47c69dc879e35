// The fabric, its kernels and its profile, from the data that fabview wrote. Tile y * width + x is at (x, y).
import { unpackPlane, unpackRecords } from './unpack.js';

export const data = JSON.parse(document.getElementById('data').textContent);
export const { fabric, kernels, outcome, profile } = data;
export const tileCount = fabric.width * fabric.height;
export const ACTIVITIES = ['issuing', 'receiving', 'sending'];
export const ACTIVITY_NAMES = ['issuing', 'receive wait', 'send wait'];
const STALLS = ['clash', 'store-delay', 'result-delay'];
// A line's bar has these parts: the stalls are taken out of issuing.
export const PARTS = ['issuing', ...STALLS, 'receiving', 'sending'];
export const PART_NAMES = ['work', 'bank clash', 'delay for a store', 'delay for a result', 'receive wait', 'send wait'];

export function partsOf([issuing, receiving, sending], stalls) {
  return [issuing - stalls.reduce((a, b) => a + b), ...stalls, receiving, sending];
}

// Remembers a function's result for each argument.
export function cached(compute) {
  const results = new Map();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}

export const planeOf = cached((packed) => unpackPlane(packed, fabric.width, fabric.height));
const kernelPlane = planeOf(fabric.planes.kernel);
const regionPlane = planeOf(fabric.planes.region);

export const tileX = (tile) => tile % fabric.width;
export const tileY = (tile) => Math.floor(tile / fabric.width);
// Those two count from the fabric's corner. What a user sees or types has the corner's coordinates added.
export const [cornerX, cornerY] = fabric.corner;
export const tileName = (tile) => `(${cornerX + tileX(tile)}, ${cornerY + tileY(tile)})`;
export function tileAt(x, y) {
  const [column, row] = [x - cornerX, y - cornerY];
  const isWithin = (index, count) => Number.isInteger(index) && index >= 0 && index < count;
  return isWithin(column, fabric.width) && isWithin(row, fabric.height) ? row * fabric.width + column : undefined;
}

export const kernelAt = (tile) => kernels[kernelPlane[tile] - 1];
export const regionIndexAt = (tile) => regionPlane[tile] - 1;

export const regions = fabric.regions.map((name, index) => ({ name, index, tiles: 0, kernelNames: new Set() }));
kernels.forEach((kernel, index) => Object.assign(kernel, { index, tiles: 0 }));
for (let tile = 0; tile < tileCount; tile++) {
  const kernel = kernelAt(tile);
  if (!kernel) continue;
  const region = regions[regionIndexAt(tile)];
  kernel.firstTile ??= tile;
  kernel.tiles++;
  region.firstTile ??= tile;
  region.tiles++;
  region.kernelNames.add(kernel.name);
}

// A tile's cycles in each of ACTIVITIES.
export const cyclesAt = (tile) => profile.tiles.map((packed) => planeOf(packed)[tile]);

// A kernel's instructions by address. `cycles` are the means over its tiles, `row` is in the listing, and `joins` marks a `wait`.
export const instructionsOf = cached((kernel) => {
  const byAddress = new Map();
  for (const instruction of unpackRecords(kernel.instructions, ['address', 'file', 'line', 'row', 'joins'])) {
    byAddress.set(instruction.address, { ...instruction, file: kernel.files[instruction.file], cycles: [0, 0, 0], stalls: [0, 0, 0] });
  }
  for (const counts of unpackRecords(profile?.kernels[kernel.index] ?? '', ['address', ...ACTIVITIES, ...STALLS])) {
    const instruction = byAddress.get(counts.address);
    const means = (keys) => keys.map((key) => counts[key] / kernel.tiles);
    if (instruction) Object.assign(instruction, { cycles: means(ACTIVITIES), stalls: means(STALLS) });
  }
  return byAddress;
});

export const placeKey = ({ file, line }) => `${file}:${line}`;

// A kernel's source lines that have instructions, by placeKey.
export const linesOf = cached((kernel) => {
  const lines = new Map();
  for (const instruction of instructionsOf(kernel).values()) {
    const { file, line } = instruction;
    const key = placeKey(instruction);
    if (!line) continue;
    if (!lines.has(key)) lines.set(key, { kernel, file, line, cycles: [0, 0, 0], stalls: [0, 0, 0] });
    instruction.cycles.forEach((count, activity) => { lines.get(key).cycles[activity] += count; });
    instruction.stalls.forEach((count, stall) => { lines.get(key).stalls[stall] += count; });
  }
  return lines;
});

export const hottestFirst = (a, b) => b.cycles[0] - a.cycles[0];

const sources = new Map(data.sources);
export const splitLines = (text) => text.replace(/\r?\n$/, '').split(/\r?\n/);
// Undefined if the image lacks the file.
export const sourceLines = cached((file) => (sources.has(file) ? splitLines(sources.get(file)) : undefined));
