// A *stream* is a color together with those that routes swap it for. A socket may name one color of a pair while
// the other carries its wavelets between tiles, so the page shows, colors and names them as one.
import { kernels } from './model.js';
import { colorSwaps, usedColors } from './routes.js';

const streamsByColor = new Map(usedColors.map((color) => [color, { colors: [color] }]));
for (const swap of colorSwaps) {
  const joined = { colors: [...new Set(swap.flatMap((color) => streamsByColor.get(color).colors))].sort((a, b) => a - b) };
  for (const color of joined.colors) streamsByColor.set(color, joined);
}

export const streams = [...new Set(streamsByColor.values())];
// Undefined for a color that has no route.
export const streamOf = (color) => streamsByColor.get(color);

// The stream is named for a socket that sends on it and one that receives. Of several, it takes the name that
// the fewest other streams have, since `east` tells more than `tx`, and then that of the most tiles.
const socketUses = new Map();
for (const kernel of kernels) {
  for (const { socket, output, color } of kernel.queues.filter((queue) => streamOf(queue.color))) {
    if (!socketUses.has(socket)) socketUses.set(socket, { streams: new Set(), tiles: [new Map(), new Map()] });
    const [uses, stream] = [socketUses.get(socket), streamOf(color)];
    const tiles = uses.tiles[Number(output)];
    uses.streams.add(stream);
    tiles.set(stream, (tiles.get(stream) ?? 0) + kernel.tiles);
  }
}

function bestSocket(stream, output) {
  const tilesOf = (uses) => uses.tiles[Number(output)].get(stream);
  return [...socketUses].filter(([, uses]) => tilesOf(uses))
    .sort(([, a], [, b]) => a.streams.size - b.streams.size || tilesOf(b) - tilesOf(a))[0]?.[0];
}

streams.forEach((stream, index) => {
  const sockets = new Set([bestSocket(stream, true), bestSocket(stream, false)].filter(Boolean));
  Object.assign(stream, { index, name: [...sockets].join('→'), numbers: stream.colors.join('+') });
});

const allColors = streams.flatMap(({ colors }) => colors);
// In each of these, a stream of null stands for all.
export const colorsOf = (stream) => stream?.colors ?? allColors;
export const isInStream = (color, stream) => stream === null || stream.colors.includes(color);

export const colorsText = (stream) => `${stream.colors.length > 1 ? 'colors' : 'color'} ${stream.numbers}`;
