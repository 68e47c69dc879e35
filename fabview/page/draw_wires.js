// Draws what lies between tiles: routes, the traffic on links, and wavelets under way.
import { camera, centerOf, clamp, eachVisibleTile } from './camera.js';
import { countText } from './dom.js';
import { drawText, LABEL_SCALE, setFont, TILE_REACH } from './draw_tiles.js';
import { profile } from './model.js';
import { CORE, hasOutput, inputOf, PORT_STEPS, PORTS, routesAt, usedColors, waveletsAt } from './routes.js';
import { state } from './state.js';
import { heatOf, inkOn, routeHue, theme } from './theme.js';
import { hopsAt, trace } from './trace.js';

const SIDES = PORTS.filter((port) => port !== CORE);
const laneCount = () => (state.color === null ? usedColors.length : 1);
const laneGap = () => camera.scale * Math.min(0.13, (laneCount() > 8 ? 0.66 : 0.44) / laneCount());
const wireWidth = () => clamp(Math.min(laneGap() * 0.42, camera.scale / 36), 1, 4);

// Each color has a lane across the tile and one down it. They meet on the tile's diagonal, at its junction.
function laneOf(color) {
  return state.color === null ? (usedColors.indexOf(color) - (laneCount() - 1) / 2) * laneGap() : 0;
}

// Where a lane meets the line that is `reach` from the tile's middle, toward a port.
function lanePoint(x, y, lane, port, reach) {
  const [right, down] = PORT_STEPS[port];
  return [x + (right ? right * reach : lane), y + (down ? down * reach : lane)];
}

function addLine(path, from, to) {
  path.moveTo(...from);
  path.lineTo(...to);
}

function addDot(path, [x, y], radius) {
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
function addPosition(paths, line, route, position, x, y) {
  const [lane, half, width] = [laneOf(route.color), camera.scale / 2, wireWidth()];
  const junction = [x + lane, y + lane];
  const input = inputOf(position);
  if (input < CORE) {
    const entry = laneOf(route.from);
    line.moveTo(...lanePoint(x, y, entry, input, half));
    if (entry !== lane) line.lineTo(...lanePoint(x, y, entry, input, camera.scale * TILE_REACH * 0.85));
    line.lineTo(...junction);
  }
  for (const port of SIDES.filter((side) => hasOutput(position, side))) {
    addLine(line, junction, lanePoint(x, y, lane, port, half));
    if (line === paths.current) addArrowhead(paths.solid, lanePoint(x, y, lane, port, half), PORT_STEPS[port], 1 + width * 1.5);
  }
  if (line !== paths.current) return;
  if (input === CORE) addDot(paths.hollow, junction, 1 + width * 1.4);
  if (hasOutput(position, CORE)) addDot(paths.solid, junction, input === CORE ? width * 0.7 : 1 + width * 1.4);
}

function drawColor(context, color) {
  const paths = Object.fromEntries(['current', 'other', 'earlier', 'hollow', 'solid'].map((name) => [name, new Path2D()]));
  const lane = laneOf(color);
  eachVisibleTile((tile, x, y) => {
    const route = routesAt(tile).find((candidate) => candidate.color === color);
    route?.positions.forEach((position, index) =>
      addPosition(paths, index === route.start ? paths.current : paths.other, route, position, x, y));
    for (const port of profile ? SIDES : []) {
      if (route?.positions.some((position) => hasOutput(position, port)) || !waveletsAt(tile, port, color)) continue;
      addLine(paths.earlier, [x + lane, y + lane], lanePoint(x, y, lane, port, camera.scale / 2));
    }
  });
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
function drawColorNumbers(context, colors) {
  if (laneGap() < 11) return;
  setFont(context, 11, 600);
  eachVisibleTile((tile, x, y) => {
    for (const route of routesAt(tile).filter(({ color }) => colors.includes(color))) {
      const port = SIDES.find((side) => hasOutput(route.positions[route.start], side));
      if (port === undefined) continue;
      drawText(context, route.color, ...lanePoint(x, y, laneOf(route.color), port, camera.scale * 0.31), theme.ink, theme.card);
    }
  });
}

export function drawRoutes(context) {
  const colors = state.color === null ? usedColors : [state.color];
  for (const color of colors) drawColor(context, color);
  drawColorNumbers(context, colors);
}

// Links keep to the right, so that the two of a pair of tiles lie side by side. Width repeats what color says.
function drawLink(context, x, y, port, share) {
  const [right, down] = PORT_STEPS[port];
  const along = (distance) => [x + (right * distance - down * 0.11) * camera.scale, y + (down * distance + right * 0.11) * camera.scale];
  const width = camera.scale * (0.025 + 0.065 * share);
  const [shaft, head] = [new Path2D(), new Path2D()];
  addLine(shaft, along(0.24), along(0.66));
  addArrowhead(head, along(0.68), PORT_STEPS[port], width * 0.6 + camera.scale * 0.04);
  Object.assign(context, { strokeStyle: heatOf(share), fillStyle: heatOf(share), lineWidth: width });
  context.stroke(shaft);
  context.fill(head);
  return [x + (right * 0.47 - down * 0.26) * camera.scale, y + (down * 0.47 + right * 0.24) * camera.scale];
}

export function drawTraffic(context, most) {
  const labelled = camera.scale >= 1.5 * LABEL_SCALE;
  setFont(context, 11, 600);
  eachVisibleTile((tile, x, y) => {
    for (const port of PORTS) {
      const wavelets = waveletsAt(tile, port, state.color);
      if (!wavelets) continue;
      if (port === CORE) {
        const [dot, heat] = [new Path2D(), heatOf(wavelets / most)];
        addDot(dot, [x, y], camera.scale * 0.14);
        context.fillStyle = heat;
        context.fill(dot);
        if (labelled) drawText(context, countText(wavelets), x, y, inkOn(heat), heat);
      } else {
        const beside = drawLink(context, x, y, port, wavelets / most);
        if (labelled) drawText(context, countText(wavelets), ...beside, theme.ink, theme.card);
      }
    }
  });
}

// A wavelet moves from one junction to the next, or shrinks into its core.
export function drawWavelets(context) {
  const radius = clamp(camera.scale / 20, 1.5, 7);
  const paths = new Map();
  for (const hop of hopsAt(state.cycle)) {
    if (state.color !== null && hop.color !== state.color) continue;
    const progress = (state.cycle - hop.cycle) / trace.hopCycles;
    const [x, y] = centerOf(hop.tile);
    const [right, down] = PORT_STEPS[hop.port].map((step) => laneOf(hop.color) + step * progress * camera.scale);
    if (!paths.has(hop.color)) paths.set(hop.color, new Path2D());
    addDot(paths.get(hop.color), [x + right, y + down], radius * (hop.port === CORE ? 1 - progress / 2 : 1));
  }
  for (const [color, path] of paths) {
    Object.assign(context, { fillStyle: routeHue(color), strokeStyle: theme.ink, lineWidth: radius / 3.5 });
    context.fill(path);
    context.stroke(path);
  }
}
