// Which part of the fabric the canvas shows. The fabric's y grows upward, and the screen's downward.
import { endsBySide } from './host_ports.js';
import { fabric, tileX, tileY } from './model.js';
import { problems } from './problems.js';

const MAX_SCALE = 320;
const MIN_FIT_SCALE = 0.005;
const MAX_FIT_SCALE = 220;
const MARGIN = 26;
export const AXIS_WIDTH = 32;
const LEGIBLE_TILE_SCALE = 16;
const LEGIBLE_RING_SCALE = 40;
// Beyond a side that has ports lies a gutter: room for their stubs, in tiles, and then pixels for each kind's marks.
const STUB_TILES = 0.3;
export const GUTTER_STEP = 13;
// The arrows of a deadlock bow out beyond the fabric by this much, and their labels lie in the margin.
const BOW_TILES = problems.some(({ ring }) => ring) ? 0.13 : 0;

// `x` and `y`, in tiles, are at the middle of the canvas. `scale` is pixels to a tile.
export const camera = { x: 0, y: 0, scale: 1, width: 0, height: 0, onMove() {} };

export const screenX = (x) => camera.width / 2 + (x - camera.x) * camera.scale;
export const screenY = (y) => camera.height / 2 - (y - camera.y) * camera.scale;
export const centerOf = (tile) => [screenX(tileX(tile) + 0.5), screenY(tileY(tile) + 0.5)];
const fabricX = (left) => camera.x + (left - camera.width / 2) / camera.scale;
const fabricY = (top) => camera.y - (top - camera.height / 2) / camera.scale;
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export const stubLength = () => STUB_TILES * camera.scale;
const marksWidth = (side) => (endsBySide[side].length + 0.5) * GUTTER_STEP;
export const gutterOf = (side) => (endsBySide[side].length ? stubLength() + marksWidth(side) : 0);

export function tileUnder(left, top) {
  const [x, y] = [Math.floor(fabricX(left)), Math.floor(fabricY(top))];
  return x >= 0 && x < fabric.width && y >= 0 && y < fabric.height ? y * fabric.width + x : undefined;
}

// The columns from x0 up to x1, and the rows likewise.
export function visibleArea() {
  return {
    x0: clamp(Math.floor(fabricX(0)), 0, fabric.width),
    x1: clamp(Math.ceil(fabricX(camera.width)), 0, fabric.width),
    y0: clamp(Math.floor(fabricY(camera.height)), 0, fabric.height),
    y1: clamp(Math.ceil(fabricY(0)), 0, fabric.height),
  };
}

// Gives each its middle on the screen.
export function eachVisibleTile(take) {
  const { x0, x1, y0, y1 } = visibleArea();
  for (let y = y0; y < y1; y++) {
    for (let x = x0; x < x1; x++) take(y * fabric.width + x, screenX(x + 0.5), screenY(y + 0.5));
  }
}

// The fabric stays in the middle, so the wider gutter of two opposite sides counts for both.
function scaleAcross(pixels, tiles, sides) {
  const marks = Math.max(0, ...sides.filter((side) => endsBySide[side].length).map(marksWidth));
  return (pixels - 2 * (MARGIN + marks)) / (tiles + 2 * (marks ? STUB_TILES : BOW_TILES));
}

function scaleToFit({ width, height }) {
  const scale = Math.min(scaleAcross(camera.width, width, ['L', 'R']), scaleAcross(camera.height, height, ['U', 'D']));
  return clamp(scale, MIN_FIT_SCALE, MAX_FIT_SCALE);
}

function moveTo(x, y, scale) {
  Object.assign(camera, { x: clamp(x, 0, fabric.width), y: clamp(y, 0, fabric.height), scale });
  camera.onMove();
}

export function frame(area) {
  moveTo(area.x + area.width / 2, area.y + area.height / 2, scaleToFit(area));
}

export const frameFabric = () => frame({ x: 0, y: 0, width: fabric.width, height: fabric.height });

// Shows some tiles with their neighbours, or the whole fabric if its tiles are large enough to tell apart.
export function frameTiles(tiles) {
  if (scaleToFit(fabric) >= (tiles.length > 1 ? LEGIBLE_RING_SCALE : LEGIBLE_TILE_SCALE)) {
    frameFabric();
    return;
  }
  const spanOf = (values) => ({ low: Math.min(...values), size: Math.max(...values) + 1 - Math.min(...values) });
  const [columns, rows] = [spanOf(tiles.map(tileX)), spanOf(tiles.map(tileY))];
  const scale = Math.max(scaleToFit({ width: columns.size + 3, height: rows.size + 3 }), scaleToFit(fabric));
  // Near an edge, the view is better spent on the fabric than on what lies beyond.
  const middleOf = ({ low, size }, pixels, whole) => {
    const reach = Math.min(pixels / 2 / scale - 0.8, whole / 2);
    return clamp(low + size / 2, reach, whole - reach);
  };
  moveTo(middleOf(columns, camera.width, fabric.width), middleOf(rows, camera.height, fabric.height), scale);
}

export function pan(right, down) {
  moveTo(camera.x - right / camera.scale, camera.y + down / camera.scale, camera.scale);
}

// The point of the fabric under (left, top) stays there.
export function zoom(factor, left = camera.width / 2, top = camera.height / 2) {
  const scale = clamp(camera.scale * factor, scaleToFit(fabric) / 2, MAX_SCALE);
  moveTo(fabricX(left) - (left - camera.width / 2) / scale, fabricY(top) + (top - camera.height / 2) / scale, scale);
}

// Pans no further than it must.
export function reveal(tile) {
  const [left, top] = centerOf(tile);
  const room = (side, isAtSide) => camera.scale / 2 + (isAtSide && gutterOf(side) ? gutterOf(side) + AXIS_WIDTH : 0);
  const [x, y] = [tileX(tile), tileY(tile)];
  pan(clamp(left, room('L', x === 0), camera.width - room('R', x === fabric.width - 1)) - left,
    clamp(top, room('U', y === fabric.height - 1), camera.height - room('D', y === 0)) - top);
}

// A fabric that was shown whole stays so.
export function resizeCamera(width, height) {
  const whole = !camera.width || camera.scale === scaleToFit(fabric);
  Object.assign(camera, { width, height });
  moveTo(camera.x, camera.y, whole ? scaleToFit(fabric) : camera.scale);
}
