// Draws the tiles: from afar as a bitmap with a pixel for each, and from near by one at a time.
import { AXIS_WIDTH, camera, centerOf, clamp, eachVisibleTile, gutterOf, screenX, screenY, visibleArea } from './camera.js';
import { cached, cornerX, cornerY, fabric, kernelAt, regionIndexAt, regions } from './model.js';
import { channelsOf, inkOn, theme } from './theme.js';

// In pixels to a tile: where the gaps between tiles appear, then the wires, and then the words.
const GRID_SCALE = 5;
const NEAR_SCALE = 20;
export const LABEL_SCALE = 58;
// Half the side of a tile's square, in tiles.
export const TILE_REACH = 0.4;
export const SQUARE_REACH = 0.46; // where there are no wires to leave room for

export const isNear = () => camera.scale >= NEAR_SCALE;
const plainFill = (tile) => (kernelAt(tile) ? theme.tile : undefined);
const nearFillOf = (layer, tile) => (layer.nearFill ?? layer.fill)(tile) ?? plainFill(tile);
export const pixelOf = cached((hex) => new Uint32Array(Uint8Array.of(...channelsOf(hex), 255).buffer)[0]);

export function newBitmap() {
  return Object.assign(document.createElement('canvas'), { width: fabric.width, height: fabric.height });
}

export function paintBitmap(bitmap, fillAt, area = { x: 0, y: 0, width: fabric.width, height: fabric.height }) {
  const [width, height] = [clamp(area.width, 1, fabric.width), clamp(area.height, 1, fabric.height)];
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < height; row++) {
    const first = (area.y + height - 1 - row) * fabric.width + area.x;
    for (let column = 0; column < width; column++) {
      const color = fillAt(first + column);
      if (color) pixels[row * width + column] = pixelOf(color);
    }
  }
  bitmap.getContext('2d').putImageData(image, area.x, fabric.height - area.y - height);
}

export function drawBitmap(context, bitmap) {
  const { x0, x1, y0, y1 } = visibleArea();
  const [columns, rows] = [x1 - x0, y1 - y0];
  context.imageSmoothingEnabled = camera.scale < 1;
  context.drawImage(bitmap, x0, fabric.height - y1, columns, rows,
    screenX(x0), screenY(y1), columns * camera.scale, rows * camera.scale);
}

export function drawFarTiles(context, bitmap) {
  const { x0, x1, y0, y1 } = visibleArea();
  const [left, top, width, height] = [screenX(x0), screenY(y1), (x1 - x0) * camera.scale, (y1 - y0) * camera.scale];
  context.fillStyle = theme.tile;
  context.fillRect(left, top, width, height);
  drawBitmap(context, bitmap);
  if (camera.scale < GRID_SCALE) return;
  context.fillStyle = theme.card;
  for (let x = x0; x <= x1; x++) context.fillRect(Math.round(screenX(x)), top, 1, height);
  for (let y = y0; y <= y1; y++) context.fillRect(left, Math.round(screenY(y)), width, 1);
}

function traceSquare(context, x, y, reach) {
  context.beginPath();
  context.roundRect(x - reach, y - reach, 2 * reach, 2 * reach, reach / 7);
}

// A tile with no kernel is only an outline.
export function drawNearTiles(context, layer) {
  const reach = camera.scale * (layer.wires ? TILE_REACH : SQUARE_REACH);
  context.strokeStyle = theme.rule;
  context.lineWidth = 1;
  eachVisibleTile((tile, x, y) => {
    const color = nearFillOf(layer, tile);
    traceSquare(context, x, y, reach);
    if (color) {
      context.fillStyle = color;
      context.fill();
    } else {
      context.stroke();
    }
  });
}

export function setFont(context, size, weight = 400) {
  context.font = `${weight} ${size}px ${theme.font}`;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
}

// The halo keeps it legible over wires.
export function drawText(context, text, x, y, color, halo) {
  Object.assign(context, { strokeStyle: halo, lineWidth: 3, lineJoin: 'round', fillStyle: color });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

function shortened(context, text, width) {
  let kept = text;
  while (kept.length > 1 && context.measureText(kept === text ? kept : `${kept}…`).width > width) kept = kept.slice(0, -1);
  return kept === text ? text : `${kept}…`;
}

export function drawLabels(context, layer) {
  if (camera.scale < LABEL_SCALE) return;
  const size = clamp(camera.scale / 9, 10, 17);
  const offset = layer.wires ? camera.scale * TILE_REACH - size * 0.85 : size * 0.65;
  const drawAll = (textAt, down, weight) => {
    setFont(context, size - (weight < 600 ? 1 : 0), weight);
    const fitted = cached((text) => shortened(context, text, camera.scale * 0.76));
    eachVisibleTile((tile, x, y) => {
      if (!kernelAt(tile) || layer.block?.holds(tile)) return;
      const color = nearFillOf(layer, tile);
      drawText(context, fitted(textAt(tile)), x, y + down, inkOn(color), color);
    });
  };
  drawAll((tile) => regions[regionIndexAt(tile)].name, -offset, 600);
  drawAll(layer.caption, offset, 400);
}

// Column numbers run below the fabric and row numbers to its left, or along the canvas's edges.
export function drawAxes(context) {
  const { x0, x1, y0, y1 } = visibleArea();
  const every = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000].find((step) => step * camera.scale >= 36) ?? 10000;
  const [leftEdge, bottomEdge] = [screenX(0) - gutterOf('L'), screenY(0) + gutterOf('D')];
  const [left, bottom] = [Math.max(leftEdge, AXIS_WIDTH) - 4, Math.min(bottomEdge + 11, camera.height - 9)];
  context.fillStyle = theme.card;
  if (leftEdge < AXIS_WIDTH) context.fillRect(0, 0, AXIS_WIDTH, camera.height);
  if (bottomEdge > camera.height - 18) context.fillRect(0, camera.height - 18, camera.width, 18);
  setFont(context, 11);
  context.fillStyle = theme.muted;
  const firstFrom = (start, corner) => Math.ceil((corner + start) / every) * every - corner;
  for (let x = firstFrom(x0, cornerX); x < x1; x += every) context.fillText(cornerX + x, screenX(x + 0.5), bottom);
  context.textAlign = 'right';
  for (let y = firstFrom(y0, cornerY); y < y1; y += every) context.fillText(cornerY + y, left, screenY(y + 0.5));
}

export function drawSelection(context, tile, layer) {
  const side = isNear() && layer.wires ? TILE_REACH : 0.47;
  traceSquare(context, ...centerOf(tile), Math.max(camera.scale * side + 1, 4));
  for (const [strokeStyle, lineWidth] of [[theme.card, 4], [theme.ink, 2]]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}
