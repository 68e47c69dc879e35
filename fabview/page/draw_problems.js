// Draws a bad run on the fabric: a mark for each problem of a tile, and arrows round each cycle of waits.
import { camera, centerOf, clamp, eachVisibleTile } from './camera.js';
import { placeText, sum } from './dom.js';
import { drawBitmap, isNear, newBitmap, paintBitmap, setFont, TILE_REACH } from './draw_tiles.js';
import { addArrowhead } from './draw_wires.js';
import { cached, tileX, tileY } from './model.js';
import { PROBLEM_KINDS, problemMarks, problems } from './problems.js';
import { state } from './state.js';
import { theme } from './theme.js';

const MAX_LOCATORS = 50;
const LABEL_SIZE = 12;
const LABEL_GAP = 5;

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

// It bows to its left, or with a `turn` of -1 to its right, so that the two arrows of a pair part. Returns the top of the
// bow, and the direction in which that points.
function drawWait(context, from, to, turn) {
  const [[x0, y0], [x1, y1]] = [centerOf(from), centerOf(to)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  const [right, down] = length ? [(x1 - x0) / length, (y1 - y0) / length] : [1, 0];
  const unit = Math.max(camera.scale, 8);
  const out = [down * turn, -right * turn];
  const point = (x, y, ahead, aside) => [x + (right * ahead + out[0] * aside) * unit, y + (down * ahead + out[1] * aside) * unit];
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
  return { top: point((x0 + x1) / 2, (y0 + y1) / 2, 0, 0.615), out };
}

// A label is kept on the canvas while its arrow is, and is left out if it would cover one of those in `boxes`.
function drawWaitLabel(context, text, { top, out }, boxes) {
  const canvas = [camera.width, camera.height];
  if (top.some((at, axis) => at < 0 || at > canvas[axis])) return;
  const reach = [context.measureText(text).width / 2 + 2, LABEL_SIZE / 2 + 1];
  const middle = top.map((at, axis) => clamp(at + out[axis] * (reach[axis] + LABEL_GAP), reach[axis], canvas[axis] - reach[axis]));
  if (boxes.some((box) => middle.every((at, axis) => Math.abs(at - box.middle[axis]) < reach[axis] + box.reach[axis]))) return;
  boxes.push({ middle, reach });
  context.fillStyle = theme.card;
  context.fillRect(middle[0] - reach[0], middle[1] - reach[1], 2 * reach[0], 2 * reach[1]);
  context.fillStyle = theme.bad;
  context.fillText(text, ...middle);
}

function drawRing(context, { ring, length }) {
  const nextOf = (index) => ring[(index + 1) % ring.length].tile;
  // The arrows bow away from the ring's inside, which is on their left if it encloses a positive area.
  const area = sum(ring.map(({ tile }, index) => tileX(tile) * tileY(nextOf(index)) - tileX(nextOf(index)) * tileY(tile)));
  // A very long ring is given only in part, and then its last member does not wait for its first.
  const members = ring.slice(0, length > ring.length ? -1 : undefined);
  const bows = members.map(({ tile }, index) => drawWait(context, tile, nextOf(index), area > 0 ? -1 : 1));
  const boxes = [];
  setFont(context, LABEL_SIZE, 600);
  members.forEach((member, index) => {
    if (member.line && isNear()) drawWaitLabel(context, `${placeText(member)} waits`, bows[index], boxes);
  });
}

export function drawProblemMarks(context) {
  if (problems.length) (isNear() ? drawNearMarks : drawFarMarks)(context);
}

// Of the chosen cycle of waits, or else of the first.
export function drawWaits(context) {
  const problem = state.problem?.ring ? state.problem : problems.find(({ ring }) => ring);
  if (problem) drawRing(context, problem);
}
