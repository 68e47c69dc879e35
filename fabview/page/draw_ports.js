// Draws the host's ports in the gutter round the fabric.
//
// Each end of a port has a mark, in line with its color's route and joined to its tile by a stub. The shape of
// the mark tells the kind, and on each side every kind has its own distance from the edge. A wire's two marks
// are joined by a line that runs between the rows or columns, as in a picture of a torus. From afar a side has
// more ends than pixels, so the busiest end's mark stands for all those of its kind that it would cover.
import { camera, centerOf, clamp, GUTTER_STEP, gutterOf, screenX, screenY, stubLength, visibleArea } from './camera.js';
import { drawText, isNear, LABEL_SCALE, setFont, TILE_REACH } from './draw_tiles.js';
import { addArrowhead, addLine, laneOf, lanesHoldText } from './draw_wires.js';
import { endsBySide, hasStream, hostPorts, hostPortsAt, isRowSide } from './host_ports.js';
import { fabric } from './model.js';
import { PORT_LETTERS, PORT_STEPS } from './routes.js';
import { state } from './state.js';
import { heatOf, routeHue, theme } from './theme.js';

const MARK_REACH = 5;
const MARK_SPACING = 12;
// From afar, more lines than this would hide the fabric.
const MAX_FAR_WIRES = 8;
const SHORT_COUNT = new Intl.NumberFormat('en-US', { notation: 'compact' });

// Those of the last frame, as { end, at }.
let drawnMarks = [];

const outwardOf = (side) => PORT_STEPS[PORT_LETTERS.indexOf(side)];
const shiftOf = (end) => (isNear() ? laneOf(end.color) : 0);

// The point in an end's lane that is `out` pixels beyond the fabric's edge.
function gutterPoint(end, out) {
  const [x, y] = centerOf(end.tile);
  const [right, down] = outwardOf(end.side);
  const reach = camera.scale / 2 + out;
  return isRowSide(end.side) ? [x + right * reach, y + shiftOf(end)] : [x + shiftOf(end), y + down * reach];
}

const markPoint = (end) => gutterPoint(end,
  stubLength() + GUTTER_STEP * (0.5 + endsBySide[end.side].findIndex(([first]) => first.port.kind === end.port.kind)));

function isSideInView(side) {
  const edge = { L: screenX(0), R: screenX(fabric.width), U: screenY(fabric.height), D: screenY(0) }[side];
  const slack = gutterOf(side) + camera.scale;
  return edge > -slack && edge < (isRowSide(side) ? camera.width : camera.height) + slack;
}

// Places are counted from the fabric's corner, so that the same marks show while it pans.
function marksInView(ends) {
  const marks = new Map();
  const { x0, x1, y0, y1 } = visibleArea();
  const [low, high] = isRowSide(ends[0].side) ? [y0, y1] : [x0, x1];
  for (const end of ends) {
    if (end.line < low || end.line >= high || !hasStream(end.port, state.stream)) continue;
    const place = isNear() ? `${end.line} ${end.color} ${end.enters}` : Math.floor((end.line * camera.scale) / MARK_SPACING);
    if (!marks.has(place) || end.port.wavelets > marks.get(place).port.wavelets) marks.set(place, end);
  }
  return [...marks.values()].map((end) => ({ end, at: markPoint(end) }));
}

// A feed is an arrowhead, a drain a cup that is open to the fabric, and a wire's end a diamond.
function drawMark(context, { end, at }, hue) {
  const [right, down] = outwardOf(end.side);
  const corners = { drain: [[-1, -0.9], [0.7, -0.9], [0.7, 0.9], [-1, 0.9]], wire: [[-1, 0], [0, -1], [1, 0], [0, 1]] }[end.port.kind];
  const path = new Path2D();
  if (!corners) addArrowhead(path, at, [-right, -down], MARK_REACH * 0.85);
  for (const [out, aside] of corners ?? []) {
    path.lineTo(at[0] + (right * out - down * aside) * MARK_REACH, at[1] + (down * out + right * aside) * MARK_REACH);
  }
  if (end.port.kind === 'wire') path.closePath();
  Object.assign(context, { strokeStyle: hue, fillStyle: end.enters ? hue : theme.card, lineWidth: 2, lineJoin: 'round' });
  if (end.port.kind !== 'drain') context.fill(path);
  context.stroke(path);
}

function drawStub(context, { end, at }, hue) {
  const path = new Path2D();
  addLine(path, gutterPoint(end, camera.scale * (TILE_REACH - 0.5)), at);
  Object.assign(context, { strokeStyle: hue, lineWidth: 1.5 }).stroke(path);
}

// The corners of the line from one end of a wire to the other.
function wireCorners([exit, entry]) {
  const [from, to] = [exit, entry].map((end) => gutterPoint(end, gutterOf(end.side) - 2));
  const [x, y] = centerOf(exit.tile).map((middle) => middle - camera.scale / 2 + shiftOf(exit) / 3);
  let between = [isRowSide(exit.side) ? [from[0], to[1]] : [to[0], from[1]]];
  if (exit.side !== entry.side && isRowSide(exit.side) === isRowSide(entry.side)) {
    between = isRowSide(exit.side) ? [[from[0], y], [to[0], y]] : [[x, from[1]], [x, to[1]]];
  }
  return [markPoint(exit), from, ...between, to, markPoint(entry)];
}

// A wire's line is level or upright throughout, so this only cuts off what is out of view.
const nearCanvas = ([x, y]) => [clamp(x, -MARK_REACH, camera.width + MARK_REACH), clamp(y, -MARK_REACH, camera.height + MARK_REACH)];

function drawWireLines(context, marks, hueAt) {
  const isShownWire = (port) => port.kind === 'wire' && hasStream(port, state.stream);
  const all = hostPorts.filter(isShownWire);
  const others = all.length <= MAX_FAR_WIRES ? all : isNear() ? marks.map(({ end }) => end.port).filter(isShownWire) : [];
  const chosen = hostPortsAt(state.tile).filter(isShownWire);
  for (const wire of new Set([...others, ...chosen])) {
    const path = new Path2D();
    for (const corner of wireCorners(wire.ends)) path.lineTo(...nearCanvas(corner));
    const isChosen = chosen.includes(wire);
    if (isChosen && !isNear()) Object.assign(context, { strokeStyle: theme.card, lineWidth: 4 }).stroke(path);
    Object.assign(context, { strokeStyle: hueAt(wire.ends[0]), lineWidth: isChosen ? 2 : 1 }).stroke(path);
  }
}

// A count lies on its stub. The sign tells it from the number of a color.
function drawCount(context, { end }) {
  context.save();
  context.translate(...gutterPoint(end, stubLength() / 2));
  if (!isRowSide(end.side)) context.rotate(-Math.PI / 2);
  drawText(context, `×${SHORT_COUNT.format(end.port.wavelets)}`, 0, 0, theme.ink, theme.card);
  context.restore();
}

// In the layer of traffic a port has the heat of its wavelets, and elsewhere the hue of its color.
export function drawHostPorts(context, layer) {
  if (!hostPorts.length) return;
  const showsHeat = layer.wires === 'traffic';
  const hueAt = (end) => (showsHeat ? heatOf(end.port.wavelets / (layer.most || 1)) : routeHue(end.color));
  drawnMarks = Object.keys(endsBySide).filter(isSideInView).flatMap((side) => endsBySide[side].flatMap(marksInView));
  drawWireLines(context, drawnMarks, hueAt);
  for (const mark of isNear() ? drawnMarks : []) drawStub(context, mark, hueAt(mark.end));
  for (const mark of drawnMarks) drawMark(context, mark, hueAt(mark.end));
  if (camera.scale < 1.5 * LABEL_SCALE || !lanesHoldText()) return;
  setFont(context, 11, 600);
  // The layer of traffic has counted those that leave.
  for (const mark of drawnMarks.filter(({ end }) => end.enters || !showsHeat)) drawCount(context, mark);
}

// The end whose mark is nearest to a point of the canvas, if any is near.
export function endUnder(left, top) {
  const distance = ({ at }) => Math.hypot(at[0] - left, at[1] - top);
  return drawnMarks.filter((mark) => distance(mark) <= MARK_SPACING).sort((a, b) => distance(a) - distance(b))[0]?.end;
}
