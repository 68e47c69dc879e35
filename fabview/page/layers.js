// The ways to color the fabric. A layer's `make` gives:
//   fill(tile)      its color from afar, or undefined to leave it plain
//   nearFill(tile)  the same from near by, if that differs
//   caption(tile)   a few words on it
//   detail(tile)    the words of its tip, if those differ
//   legend()        the legend's entries
//   block           what draw_blocks.js draws inside each tile, if anything
//   wires           what is drawn between tiles from near by: `routes`, `traffic` or nothing
import { frameTiles } from './camera.js';
import { button, counted, countText, element, keyEntry, percentText, rampLegend, swatch } from './dom.js';
import { hasStream, hostPorts } from './host_ports.js';
import { fabric, kernelAt, planeOf, profile, regionIndexAt, regions, tileCount } from './model.js';
import { CORE, routesAt, SIDES, waveletsAt } from './routes.js';
import { state, update } from './state.js';
import { streamChips } from './stream_choice.js';
import { isInStream, streams } from './streams.js';
import { blend, heatOf, hueOf, routeHue, theme } from './theme.js';
import { activityAt, threadName, trace } from './trace.js';
import { variableLayer } from './variable_layer.js';

// With more streams than this, routes would hide what a layer is about.
const FEW_STREAMS = 6;
const MAX_LEGEND_REGIONS = 40;
const CORE_MARKS = ['○ from the core', '● to the core'];
const WAVELET_MARKS = ['● wavelet', '■ queued', '□ queued to send'];
// A heat map of cycles ends at the first of these shares of the run that no tile exceeds.
const RAMP_ENDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1];

const heatLegend = (title, low, high) => rampLegend(title, low, high, theme.stops);
const isWholeFabric = ({ width, height }) => width * height === tileCount;
const marksKey = (marks) => element('span.key', marks.map((mark) => mark && element('span', mark)));

function measure(valueAt) {
  const values = new Float64Array(tileCount);
  let most = 0;
  for (let tile = 0; tile < tileCount; tile++) {
    values[tile] = valueAt(tile);
    most = Math.max(most, values[tile]);
  }
  return { values, most };
}

function kernelsLayer() {
  const wires = streams.length <= FEW_STREAMS ? 'routes' : undefined;
  // Regions take the hues after those of the routes that cross them.
  const tints = (share) => regions.map(({ index }) => blend(theme.card, hueOf(index + (wires ? streams.length : 0)), share));
  const [far, near] = [tints(0.7), tints(0.28)];
  const entry = (region) => {
    const names = [...region.kernelNames].join(', ');
    const show = () => {
      update({ tile: region.firstTile });
      frameTiles([region.firstTile]);
    };
    return element('span', swatch(far[region.index]), button('button.link', show, region.name),
      element('span.muted', names === region.name ? '' : ` ${names}`, ` × ${countText(region.tiles)}`));
  };
  const shown = regions.filter((region) => region.tiles);
  return {
    wires,
    fill: (tile) => far[regionIndexAt(tile)],
    nearFill: (tile) => (wires ? near : far)[regionIndexAt(tile)],
    caption: (tile) => (regions[regionIndexAt(tile)]?.name === kernelAt(tile)?.name ? '' : kernelAt(tile).name),
    legend: (isNear) => [shown.slice(0, MAX_LEGEND_REGIONS).map(entry),
      shown.length > MAX_LEGEND_REGIONS && `and ${shown.length - MAX_LEGEND_REGIONS} more`,
      wires && isNear && streams.length > 0 && [streamChips(), marksKey(CORE_MARKS)]],
  };
}

function routesLayer() {
  const shownAt = (tile) => routesAt(tile).filter(({ color }) => isInStream(color, state.stream)).length;
  const { values, most } = measure(shownAt);
  const hue = routeHue(state.stream?.colors[0]);
  const marks = [...CORE_MARKS, '┅ another switch position', profile && '┈ used earlier'];
  return {
    wires: 'routes',
    fill: (tile) => (values[tile] === 0 ? undefined : state.stream === null ? heatOf(values[tile] / most) : hue),
    nearFill: () => undefined,
    caption: () => '',
    legend: (near) => [streamChips(), near ? marksKey(marks)
      : [state.stream === null && heatLegend('Routes on a tile', '0', String(most)), element('span.muted', 'Zoom in to see them.')]],
  };
}

function cyclesLayer(activity, title) {
  const cycles = planeOf(profile.tiles[activity]);
  const { most } = measure((tile) => cycles[tile]);
  const share = (count) => count / (fabric.cycles || 1);
  const end = RAMP_ENDS.find((candidate) => share(most) <= candidate) ?? 1;
  return {
    fill: (tile) => (kernelAt(tile) ? heatOf(share(cycles[tile]) / end) : undefined),
    caption: (tile) => (kernelAt(tile) ? percentText(share(cycles[tile])) : ''),
    legend: () => heatLegend(title, '0%', `${percentText(end)} of the run`),
  };
}

function trafficLayer() {
  const { values, most: mostFromTile } = measure((tile) => {
    let busiest = 0;
    for (const port of SIDES) busiest = Math.max(busiest, waveletsAt(tile, port, state.stream?.colors));
    return busiest;
  });
  // What a feed gives has left no router, so the profile does not count it.
  const most = hostPorts.reduce((busiest, port) => Math.max(busiest, hasStream(port, state.stream) ? port.wavelets : 0), mostFromTile);
  return {
    wires: 'traffic',
    most,
    fill: (tile) => (values[tile] ? heatOf(values[tile] / most) : undefined),
    nearFill: () => undefined,
    caption: () => '',
    detail: (tile) => `${counted(values[tile], 'wavelet')} on its busiest link, `
      + `${countText(waveletsAt(tile, CORE, state.stream?.colors))} to its core`,
    legend: (near) => [heatLegend(near ? 'Wavelets on a link' : "Wavelets on a tile's busiest link", '0', countText(most)),
      near && marksKey(CORE_MARKS.slice(1)), streamChips()],
  };
}

function timeLayer() {
  const tints = (share) => Object.fromEntries(
    ['issuing', 'receiving', 'sending', 'held'].map((activity) => [activity, blend(theme.card, theme[activity], share)]));
  const [far, near] = [tints(1), tints(0.45)];
  const doing = (tile) => activityAt(tile, Math.floor(state.cycle));
  const entry = (activity, text) => element('span', swatch(theme[activity]), text);
  return {
    wires: streams.length <= FEW_STREAMS || state.stream !== null ? 'routes' : undefined,
    area: trace.area,
    fill: (tile) => far[doing(tile)?.activity],
    nearFill: (tile) => near[doing(tile)?.activity],
    caption: (tile) => {
      const now = doing(tile);
      if (!now) return '';
      return now.activity === 'issuing' ? now.task ?? threadName(now.thread) : now.doing;
    },
    legend: () => [entry('issuing', 'running'), entry('receiving', 'waits to receive'),
      entry('sending', 'waits to send'), entry('held', 'other wait'),
      keyEntry('idle', isWholeFabric(trace.area) ? 'idle' : 'idle or not traced'),
      streams.length > 0 && WAVELET_MARKS.map((mark) => element('span', mark)), streamChips()],
  };
}

export const LAYERS = {
  kernels: { name: 'Kernels', exists: () => true, make: kernelsLayer, showsProblems: true },
  routes: { name: 'Routes', exists: () => streams.length > 0, make: routesLayer, showsProblems: true },
  busy: { name: 'Busy', exists: () => profile, make: () => cyclesLayer(0, 'Cycles spent issuing') },
  receiving: { name: 'Receive waits', exists: () => profile, make: () => cyclesLayer(1, 'Cycles spent waiting to receive') },
  sending: { name: 'Send waits', exists: () => profile, make: () => cyclesLayer(2, 'Cycles spent waiting to send') },
  traffic: { name: 'Traffic', exists: () => profile?.links.length, make: trafficLayer },
  time: { name: 'Time', exists: () => trace, make: timeLayer },
  variable: { name: 'Variable', exists: () => state.mapped, make: variableLayer },
};
