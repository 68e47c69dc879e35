// Draws what lies between tiles: routes, and the traffic on links.
import { camera, clamp, eachVisibleTile } from './camera.js';
import { countText } from './dom.js';
import { drawText, LABEL_SCALE, setFont, TILE_REACH } from './draw_tiles.js';
import {
  bankSides, CORE, hasOutput, inputOf, isByHeader, PORT_STEPS, PORTS, routesAt, routingLookAt, SIDES, waveletsAt,
} from './routes.js';
import { state } from './state.js';
import { colorsOf } from './streams.js';
import { heatOf, routeHue, theme } from './theme.js';

const laneCount = () => colorsOf(state.stream).length;
const laneGap = () => camera.scale * Math.min(0.13, (laneCount() > 8 ? 0.66 : 0.44) / laneCount());
export const lanesHoldText = () => laneGap() >= 11;
const wireWidth = () => clamp(Math.min(laneGap() * 0.42, camera.scale / 36), 1, 4);

// Each color has a lane across the tile and one down it. They meet on the tile's diagonal, at its junction.
export function laneOf(color) {
  return (colorsOf(state.stream).indexOf(color) - (laneCount() - 1) / 2) * laneGap();
}

// Where a lane meets the line that is `reach` from the tile's middle, toward a port.
export function lanePoint(lane, port, reach) {
  const [right, down] = PORT_STEPS[port];
  return [right ? right * reach : lane, down ? down * reach : lane];
}

export function addLine(path, from, to) {
  path.moveTo(...from);
  path.lineTo(...to);
}

export function addDot(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

export function addArrowhead(path, [x, y], [right, down], size) {
  path.moveTo(x + right * size, y + down * size);
  path.lineTo(x - (right + down * 0.8) * size, y - (down - right * 0.8) * size);
  path.lineTo(x - (right - down * 0.8) * size, y - (down + right * 0.8) * size);
  path.closePath();
}

// A route that swaps colors comes in on its partner's lane.
function addPosition(paths, line, route, position) {
  const [lane, half, width] = [laneOf(route.color), camera.scale / 2, wireWidth()];
  const junction = [lane, lane];
  const input = inputOf(position);
  if (input < CORE) {
    const entry = laneOf(route.from);
    line.moveTo(...lanePoint(entry, input, half));
    if (entry !== lane) line.lineTo(...lanePoint(entry, input, camera.scale * TILE_REACH * 0.85));
    line.lineTo(...junction);
  }
  for (const port of SIDES.filter((side) => hasOutput(position, side))) {
    addLine(line, junction, lanePoint(lane, port, half));
    if (line === paths.current) addArrowhead(paths.solid, lanePoint(lane, port, half), PORT_STEPS[port], 1 + width * 1.5);
  }
  if (line !== paths.current) return;
  if (input === CORE) addDot(paths.hollow, junction, 1 + width * 1.4);
  if (hasOutput(position, CORE)) addDot(paths.solid, junction, input === CORE ? width * 0.7 : 1 + width * 1.4);
}

// A bank is a mesh with a square at each junction. A side by which messages left has an arrow.
function addBank(paths, tile, color) {
  const [lane, half, width] = [laneOf(color), camera.scale / 2, wireWidth()];
  for (const port of bankSides(tile, color)) {
    const isUsed = waveletsAt(tile, port, [color]) > 0;
    addLine(isUsed ? paths.current : paths.other, [lane, lane], lanePoint(lane, port, half));
    if (isUsed) addArrowhead(paths.solid, lanePoint(lane, port, half * 0.85), PORT_STEPS[port], 1 + width * 1.5);
  }
  const reach = 1 + width * 1.4;
  paths.solid.rect(lane - reach, lane - reach, 2 * reach, 2 * reach);
}

// The sides by which a color has left the tile, though its route no longer leads there.
function earlierSides(tile, color, positions) {
  return SIDES.filter((port) => !positions.some((position) => hasOutput(position, port)) && waveletsAt(tile, port, [color]));
}

// Draws about the origin.
function drawColor(context, tile, color) {
  const paths = Object.fromEntries(['current', 'other', 'earlier', 'hollow', 'solid'].map((name) => [name, new Path2D()]));
  const lane = laneOf(color);
  const route = routesAt(tile).find((candidate) => candidate.color === color);
  const positions = route?.positions ?? [];
  if (route && isByHeader(route)) {
    addBank(paths, tile, color);
  } else {
    positions.forEach((position, index) => addPosition(paths, index === route.start ? paths.current : paths.other, route, position));
    for (const port of earlierSides(tile, color, positions)) addLine(paths.earlier, [lane, lane], lanePoint(lane, port, camera.scale / 2));
  }
  const width = wireWidth();
  Object.assign(context, { strokeStyle: routeHue(color), lineWidth: width * 0.7, lineJoin: 'round', fillStyle: theme.card });
  context.setLineDash([width, width * 1.5]);
  context.stroke(paths.earlier);
  context.setLineDash([width * 3, width * 1.5]);
  context.stroke(paths.other);
  context.setLineDash([]);
  context.lineWidth = width;
  context.stroke(paths.current);
  context.fill(paths.hollow);
  context.stroke(paths.hollow);
  context.fillStyle = routeHue(color);
  context.fill(paths.solid);
}

// Hues repeat, and not every reader tells them apart, so a route has its color's number where there is room.
function drawColorNumbers(context, tile, colors) {
  for (const route of routesAt(tile).filter(({ color }) => colors.includes(color))) {
    const port = isByHeader(route) ? bankSides(tile, route.color)[0] : SIDES.find((side) => hasOutput(route.positions[route.start], side));
    if (port === undefined) continue;
    drawText(context, route.color, ...lanePoint(laneOf(route.color), port, camera.scale * 0.31), theme.ink, theme.card);
  }
}

// Most tiles look like many others, so each look is drawn once a frame and then stamped. `draw` draws a tile
// about the origin, no further than `reach` tiles from it.
function stampTiles(context, reach, lookOf, draw) {
  const side = 2 * Math.ceil((camera.scale * reach + 8) * devicePixelRatio);
  const stamps = new Map();
  context.save();
  context.resetTransform();
  eachVisibleTile((tile, x, y) => {
    const look = lookOf(tile);
    if (!stamps.has(look)) {
      const stamp = Object.assign(document.createElement('canvas'), { width: side, height: side }).getContext('2d');
      stamp.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, side / 2, side / 2);
      setFont(stamp, 11, 600);
      draw(stamp, tile);
      stamps.set(look, stamp.canvas);
    }
    context.drawImage(stamps.get(look), ...[x, y].map((middle) => Math.round(middle * devicePixelRatio) - side / 2));
  });
  context.restore();
}

export function drawRoutes(context) {
  const colors = colorsOf(state.stream);
  stampTiles(context, 0.5, routingLookAt, (stamp, tile) => {
    for (const color of colors) drawColor(stamp, tile, color);
    if (lanesHoldText()) drawColorNumbers(stamp, tile, colors);
  });
}

// Links keep to the right, so that the two of a pair of tiles lie side by side. Width repeats what color says.
// Returns a place for its label.
function drawLink(context, port, share) {
  const [right, down] = PORT_STEPS[port];
  const point = (ahead, aside) => [(right * ahead - down * aside) * camera.scale, (down * ahead + right * aside) * camera.scale];
  const width = camera.scale * (0.025 + 0.065 * share);
  const [shaft, head] = [new Path2D(), new Path2D()];
  addLine(shaft, point(0.24, 0.11), point(0.66, 0.11));
  addArrowhead(head, point(0.68, 0.11), PORT_STEPS[port], width * 0.6 + camera.scale * 0.04);
  Object.assign(context, { strokeStyle: heatOf(share), fillStyle: heatOf(share), lineWidth: width });
  context.stroke(shaft);
  context.fill(head);
  return point(0.47, 0.25);
}

export function drawTraffic(context, most) {
  const labelled = camera.scale >= 1.5 * LABEL_SCALE;
  const trafficAt = (tile) => PORTS.map((port) => waveletsAt(tile, port, state.stream?.colors));
  stampTiles(context, 0.8, (tile) => trafficAt(tile).join(), (stamp, tile) => {
    const traffic = trafficAt(tile);
    for (const port of SIDES.filter((side) => traffic[side])) {
      const beside = drawLink(stamp, port, traffic[port] / most);
      if (labelled) drawText(stamp, countText(traffic[port]), ...beside, theme.ink, theme.card);
    }
    if (!traffic[CORE]) return;
    const dot = new Path2D();
    addDot(dot, [0, 0], camera.scale * (labelled ? 0.14 : 0.07));
    Object.assign(stamp, { fillStyle: theme.muted }).fill(dot);
    if (labelled) drawText(stamp, countText(traffic[CORE]), 0, 0, theme.card, theme.muted);
  });
}
