// Draws a bad run on the fabric: a mark for each problem of a tile, and arrows round each cycle of waits.
import { camera, centerOf, clamp, eachVisibleTile } from './camera.js';
import { placeText } from './dom.js';
import { drawBitmap, drawText, isNear, LABEL_SCALE, newBitmap, paintBitmap, setFont, TILE_REACH } from './draw_tiles.js';
import { addArrowhead } from './draw_wires.js';
import { cached } from './model.js';
import { PROBLEM_KINDS, problemMarks, problems } from './problems.js';
import { state } from './state.js';
import { theme } from './theme.js';

const MAX_LOCATORS = 50;
const MAX_LABELLED_RING = 8;

const marksBitmap = cached((color) => {
  const bitmap = newBitmap();
  paintBitmap(bitmap, (tile) => problemMarks[tile] && color);
  return bitmap;
});

// One tile of a wafer is less than a pixel, so each entry's first has a circle round it.
function drawFarMarks(context) {
  if (state.layer === 'kernels') drawBitmap(context, marksBitmap(theme.bad));
  for (const { tile } of problems.slice(0, MAX_LOCATORS).filter((problem) => 'tile' in problem)) {
    context.beginPath();
    context.arc(...centerOf(tile), Math.max(9, camera.scale), 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: theme.card, lineWidth: 4 }).stroke();
    Object.assign(context, { strokeStyle: theme.bad, lineWidth: 2 }).stroke();
  }
}

// They sit on the tile's lower edge, clear of its name.
function drawNearMarks(context) {
  const size = clamp(camera.scale / 12, 7, 15);
  setFont(context, size, 700);
  eachVisibleTile((tile, x, y) => {
    if (!problemMarks[tile]) return;
    const symbols = PROBLEM_KINDS.filter((_, rank) => (problemMarks[tile] >> rank) & 1).map(({ symbol }) => symbol);
    const reach = camera.scale * TILE_REACH;
    symbols.forEach((symbol, index) => {
      const [left, top] = [x - reach + size * (0.3 + 1.35 * index), y + reach - size * 0.1];
      context.beginPath();
      context.arc(left, top, size * 0.62, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: theme.card, strokeStyle: theme.bad, lineWidth: 1 }).fill();
      context.stroke();
      context.fillStyle = theme.bad;
      context.fillText(symbol, left, top + size * 0.04, size * 0.9);
    });
  });
}

// It bows to its left, so that the two arrows of a pair part. Returns a place for its label.
function drawWait(context, from, to) {
  const [[x0, y0], [x1, y1]] = [centerOf(from), centerOf(to)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  const [right, down] = length ? [(x1 - x0) / length, (y1 - y0) / length] : [1, 0];
  const unit = Math.max(camera.scale, 8);
  const point = (x, y, ahead, aside) => [x + (right * ahead + down * aside) * unit, y + (down * ahead - right * aside) * unit];
  const inset = length ? 0.16 : -0.2;
  const [start, end] = [point(x0, y0, inset, 0.43), point(x1, y1, -inset, 0.47)];
  const bend = point((x0 + x1) / 2, (y0 + y1) / 2, 0, 0.78);
  const width = clamp(camera.scale / 36, 2, 4);
  const last = Math.hypot(end[0] - bend[0], end[1] - bend[1]);
  const [curve, head] = [new Path2D(), new Path2D()];
  curve.moveTo(...start);
  curve.quadraticCurveTo(...bend, ...end);
  addArrowhead(head, end, [(end[0] - bend[0]) / last, (end[1] - bend[1]) / last], width * 2.2);
  Object.assign(context, { strokeStyle: theme.card, lineWidth: width + 3 }).stroke(curve);
  Object.assign(context, { strokeStyle: theme.bad, lineWidth: width }).stroke(curve);
  context.fillStyle = theme.bad;
  context.fill(head);
  return point((x0 + x1) / 2, (y0 + y1) / 2, 0, 0.615 + 13 / unit);
}

function drawRing(context, { ring, length }) {
  setFont(context, 12, 600);
  // A very long ring is given only in part, and then its last member does not wait for its first.
  ring.slice(0, length > ring.length ? -1 : undefined).forEach((member, index) => {
    const beside = drawWait(context, member.tile, ring[(index + 1) % ring.length].tile);
    if (member.line && camera.scale >= LABEL_SCALE && ring.length <= MAX_LABELLED_RING) {
      drawText(context, `${placeText(member)} waits`, ...beside, theme.bad, theme.card);
    }
  });
}

export function drawProblems(context) {
  if (!problems.length) return;
  if (isNear()) drawNearMarks(context);
  else drawFarMarks(context);
  const rings = problems.filter(({ ring }) => ring);
  for (const problem of state.problem?.ring ? [state.problem] : rings.slice(0, 1)) drawRing(context, problem);
}
