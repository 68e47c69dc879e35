// Draws the wavelets of one cycle: a dot for each that moves, and a square for each buffer in which some are queued.
import { camera, centerOf, clamp } from './camera.js';
import { isNear, LABEL_SCALE, setFont } from './draw_tiles.js';
import { addDot, laneOf, lanePoint } from './draw_wires.js';
import { CORE, PORT_STEPS } from './routes.js';
import { state } from './state.js';
import { isInStream } from './streams.js';
import { inkOn, routeHue, theme } from './theme.js';
import { hopsAt, INPUT_QUEUE, queuesAt, sendsAt, trace } from './trace.js';

const isShown = ({ color }) => isInStream(color, state.stream);
const dotRadius = () => clamp(camera.scale / 20, 1.5, 7);

// A wavelet grows out of its core, moves from one junction to the next, and shrinks into a core.
function drawMoving(context) {
  const paths = new Map();
  const add = ({ tile, color }, port, distance, size) => {
    const [x, y] = centerOf(tile);
    const [right, down] = PORT_STEPS[port].map((step) => laneOf(color) + step * distance * camera.scale);
    if (!paths.has(color)) paths.set(color, new Path2D());
    addDot(paths.get(color), [x + right, y + down], dotRadius() * size);
  };
  for (const send of sendsAt(state.cycle).filter(isShown)) add(send, CORE, 0, 0.5 + (state.cycle - send.cycle) / (2 * trace.rampCycles));
  for (const hop of hopsAt(state.cycle).filter(isShown)) {
    const progress = (state.cycle - hop.cycle + 0.5) / (trace.hopCycles + 0.5);
    add(hop, hop.port, progress, hop.port === CORE ? 1 - progress / 2 : 1);
  }
  for (const [color, path] of paths) {
    Object.assign(context, { fillStyle: routeHue(color), strokeStyle: theme.ink, lineWidth: dotRadius() / 3.5 });
    context.fill(path);
    context.stroke(path);
  }
}

// A router's port is where its lane comes in. The core's queues lie on either side of the diagonal of junctions.
function queuePoint({ color, port }, reach) {
  const lane = laneOf(color);
  if (port < CORE) return lanePoint(lane, port, camera.scale * 0.4);
  const aside = (reach + dotRadius() * 0.7) * (port === INPUT_QUEUE ? -1 : 1);
  return [lane + aside, lane - aside];
}

// As with the dots of routes, an output queue is hollow.
function drawQueued(context) {
  const hasCounts = camera.scale >= LABEL_SCALE;
  const reach = hasCounts ? clamp(camera.scale / 16, 6, 9) : dotRadius() * 1.2;
  setFont(context, reach * 1.5, 600);
  for (const queue of queuesAt(Math.floor(state.cycle)).filter(isShown)) {
    const [[x, y], [right, down]] = [centerOf(queue.tile), isNear() ? queuePoint(queue, reach) : [0, 0]];
    const square = [x + right - reach, y + down - reach, 2 * reach, 2 * reach];
    const [fill, edge] = queue.port === CORE ? [theme.card, routeHue(queue.color)] : [routeHue(queue.color), theme.ink];
    Object.assign(context, { fillStyle: fill, strokeStyle: edge, lineWidth: reach / 5 });
    context.fillRect(...square);
    context.strokeRect(...square);
    context.fillStyle = inkOn(fill);
    if (hasCounts) context.fillText(queue.wavelets, x + right, y + down + 0.5, 2 * reach - 2);
  }
}

export function drawWavelets(context) {
  drawMoving(context);
  drawQueued(context);
}
