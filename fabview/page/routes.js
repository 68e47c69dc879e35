// Each tile's routes as the run left them, and the wavelets that its router passed on.
import { hostEnds } from './host_ports.js';
import { fabric, outcome, planeOf, profile, tileX, tileY } from './model.js';
import { eachTileOfSet } from './unpack.js';

export const PORT_LETTERS = 'LRUDC';
export const CORE = 4;
export const SIDES = [0, 1, 2, 3];
export const PORTS = [...SIDES, CORE];
export const PORT_NAMES = ['left', 'right', 'up', 'down', 'to the core'];
// On the screen, where y grows downward.
export const PORT_STEPS = [[-1, 0], [1, 0], [0, -1], [0, 1], [0, 0]];

export const inputOf = (position) => position >> 5;
export const hasOutput = (position, port) => Boolean((position >> port) & 1);

// As Paint writes it.
export function positionText(route, position) {
  const outputs = PORTS.filter((port) => hasOutput(position, port)).map((port) => PORT_LETTERS[port]);
  return `${PORT_LETTERS[inputOf(position)] ?? ''}${route.from === route.color ? '>' : 'X'}${outputs.join('')}`;
}

// That of a bank of messages has no positions.
export const isByHeader = (route) => route.positions.length === 0;

const routeSets = [[], ...fabric.routeSets];
const routePlane = Uint32Array.from(planeOf(fabric.planes.routes));

// Tiles that shared a set of routes, and had the same change, share the changed set.
for (const route of outcome?.routes ?? []) {
  const changed = new Map();
  eachTileOfSet(route.tiles, (tile) => {
    const before = routePlane[tile];
    if (!changed.has(before)) {
      const others = routeSets[before].filter((other) => other.color !== route.color);
      changed.set(before, routeSets.push([...others, route].sort((a, b) => a.color - b.color)) - 1);
    }
    routePlane[tile] = changed.get(before);
  });
}

export const routesAt = (tile) => routeSets[routePlane[tile]];

// Undefined past the fabric's edge.
export function neighbourOf(tile, side) {
  const [x, y] = [tileX(tile) + PORT_STEPS[side][0], tileY(tile) - PORT_STEPS[side][1]];
  return x < 0 || x >= fabric.width || y < 0 || y >= fabric.height ? undefined : y * fabric.width + x;
}

// The sides on which a neighbour routes the same bank.
export function bankSides(tile, color) {
  const routesBank = (other) => other !== undefined && routesAt(other).some((route) => route.color === color && isByHeader(route));
  return SIDES.filter((side) => routesBank(neighbourOf(tile, side)));
}

// Pairs of colors.
export const colorSwaps = routeSets.flat().filter(({ color, from }) => color !== from).map(({ color, from }) => [color, from]);

const links = profile?.links ?? [];
const linksByPort = PORTS.map((port) => links.filter((link) => link.port === port));
export const usedColors = [...new Set([
  ...routeSets.flat().flatMap((route) => [route.color, route.from]),
  ...links.map((link) => link.color),
  ...hostEnds.map((end) => end.color),
])].sort((a, b) => a - b);

const linkPlane = (link) => (link.plane ??= planeOf(link.wavelets));

// It is the same for tiles that have the same routes and neighbours on their banks, and whose traffic took the same
// colors and ports.
export function routingLookAt(tile) {
  const banks = routesAt(tile).filter(isByHeader).map(({ color }) => bankSides(tile, color));
  return `${routePlane[tile]} ${banks.join(';')} ${links.map((link) => (linkPlane(link)[tile] ? 1 : 0)).join('')}`;
}

// Of the given colors, or else of all.
export function waveletsAt(tile, port, colors) {
  let wavelets = 0;
  for (const link of linksByPort[port]) {
    if (!colors || colors.includes(link.color)) wavelets += linkPlane(link)[tile];
  }
  return wavelets;
}
