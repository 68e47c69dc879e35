// Draws an array inside each tile, as variable_layer.js lays it out.
//
// The blocks in view are painted side by side into one bitmap, with a pixel for each cell, and that is stretched
// over the tiles. Where a tile has fewer pixels than cells, a pixel shows the largest of those that it covers.
import { camera, centerOf, eachVisibleTile, screenX, screenY, visibleArea } from './camera.js';
import { isNear, pixelOf, setFont, SQUARE_REACH } from './draw_tiles.js';
import { cached, tileX, tileY } from './model.js';
import { inkOn } from './theme.js';

// In pixels to a tile.
const BLOCK_SCALE = 6;
const NUMBER_SIZE = 11;
const NARROWEST_NUMBER = 16;

// The last one painted, which serves while the same tiles are in view.
let painted = {};

export const showsBlocks = () => camera.scale >= BLOCK_SCALE;
const blockSide = () => camera.scale * (isNear() ? 2 * SQUARE_REACH : 1);

function paintBlock(block, tile, width, height) {
  const largest = new Array(width * height);
  block.cellsAt(tile).forEach((value, cell) => {
    const [column, row] = [cell % block.columns, Math.floor(cell / block.columns)];
    const at = (height - 1 - Math.floor((row * height) / block.rows)) * width + Math.floor((column * width) / block.columns);
    largest[at] = Math.max(largest[at] ?? -Infinity, value);
  });
  return Uint32Array.from(largest, (value) => (value === undefined ? 0 : pixelOf(block.heat(value))));
}

function paintBlocks(block, { x0, x1, y0, y1 }, width, height) {
  const image = new ImageData((x1 - x0) * width, (y1 - y0) * height);
  const pixels = new Uint32Array(image.data.buffer);
  if (painted.block !== block || painted.width !== width || painted.height !== height) painted = { block, width, height, looks: new Map() };
  eachVisibleTile((tile) => {
    if (!block.holds(tile)) return;
    const look = block.lookOf(tile);
    if (!painted.looks.has(look)) painted.looks.set(look, paintBlock(block, tile, width, height));
    const [own, corner] = [painted.looks.get(look), (y1 - 1 - tileY(tile)) * height * image.width + (tileX(tile) - x0) * width];
    for (let at = 0; at < own.length; at++) pixels[corner + Math.floor(at / width) * image.width + (at % width)] = own[at];
  });
  const bitmap = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
  bitmap.getContext('2d').putImageData(image, 0, 0);
  return bitmap;
}

// A number that does not fit gets fewer digits, and the tip has them all.
function drawNumbers(context, block) {
  const [width, height] = [blockSide() / block.columns, blockSide() / block.rows];
  if (width < NARROWEST_NUMBER || height < NUMBER_SIZE + 2) return;
  setFont(context, NUMBER_SIZE);
  const fitted = cached((value) => [block.text(value), ...[3, 2].map((digits) => String(Number(value.toPrecision(digits))))]
    .find((text) => context.measureText(text).width < width - 2) ?? '');
  eachVisibleTile((tile, x, y) => {
    for (const [cell, value] of block.holds(tile) ? block.cellsAt(tile).entries() : []) {
      const [column, row] = [cell % block.columns, Math.floor(cell / block.columns)];
      context.fillStyle = inkOn(block.heat(value));
      context.fillText(fitted(value), x + (column + 0.5 - block.columns / 2) * width, y - (row + 0.5 - block.rows / 2) * height);
    }
  });
}

export function drawBlocks(context, block) {
  const [area, side] = [visibleArea(), blockSide()];
  const { x0, x1, y0, y1 } = area;
  if (x0 === x1 || y0 === y1) return;
  const [width, height] = [block.columns, block.rows].map((cells) => Math.min(cells, Math.floor(side)));
  const bitmap = paintBlocks(block, area, width, height);
  context.imageSmoothingEnabled = false;
  if (!isNear()) {
    context.drawImage(bitmap, screenX(x0), screenY(y1), (x1 - x0) * side, (y1 - y0) * side);
    return;
  }
  eachVisibleTile((tile, x, y) => {
    if (!block.holds(tile)) return;
    context.drawImage(bitmap, (tileX(tile) - x0) * width, (y1 - 1 - tileY(tile)) * height, width, height,
      x - side / 2, y - side / 2, side, side);
  });
  drawNumbers(context, block);
}

// The cell of a tile's block at a point of the canvas, or undefined.
export function cellUnder(block, tile, left, top) {
  if (!block || !showsBlocks()) return undefined;
  const [x, y] = centerOf(tile);
  const [column, row] = [((left - x) / blockSide() + 0.5) * block.columns, ((y - top) / blockSide() + 0.5) * block.rows].map(Math.floor);
  return column >= 0 && column < block.columns && row >= 0 ? row * block.columns + column : undefined;
}
