// The ways to color the fabric. A layer's `make` gives:
//   fill(tile)      its color from afar, or undefined to leave it plain
//   nearFill(tile)  the same from near by, if that differs
//   caption(tile)   a few words on it
//   legend()        the legend's entries
//   wires           what is drawn between tiles from near by: `routes`, `traffic` or nothing
import { frameTiles } from './camera.js';
import { button, counted, countText, element, keyEntry, percentText, swatch } from './dom.js';
import { hasColor, hostPorts } from './host_ports.js';
import { fabric, kernelAt, planeOf, profile, regionIndexAt, regions, tileCount } from './model.js';
import { CORE, routesAt, SIDES, usedColors, waveletsAt } from './routes.js';
import { state, update } from './state.js';
import { blend, heatOf, hueOf, routeHue, theme } from './theme.js';
import { activityAt, trace } from './trace.js';
import { elementAt, valueText } from './variables.js';

// With more colors than this, routes would hide what a layer is about.
const FEW_COLORS = 6;
const MAX_LEGEND_REGIONS = 40;
const CORE_MARKS = ['○ from the core', '● to the core'];
// A heat map of cycles ends at the first of these shares of the run that no tile exceeds.
const RAMP_ENDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1];

const marksKey = (marks) => element('span.key', marks.map((mark) => mark && element('span', mark)));

function rampLegend(title, low, high) {
  const ramp = element('i.ramp');
  ramp.style.background = `linear-gradient(90deg, ${theme.stops.join(', ')})`;
  return [element('b', title), element('span', low, ramp, high)];
}

function colorChips() {
  const chip = (color, ...label) => {
    const node = button('button', () => update({ color: state.color === color ? null : color }), label);
    node.id = `color-${color ?? 'all'}`;
    node.setAttribute('aria-pressed', state.color === color);
    return node;
  };
  return usedColors.length > 0 && element('span.chips', chip(null, 'All colors'),
    usedColors.map((color) => chip(color, swatch(routeHue(color)), String(color))));
}

// Tiles whose value is not finite are left plain.
function measure(valueAt) {
  const values = new Float64Array(tileCount);
  let [least, most] = [Infinity, -Infinity];
  for (let tile = 0; tile < tileCount; tile++) {
    const value = values[tile] = valueAt(tile);
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  return least <= most ? { values, least, most } : { values, least: 0, most: 0 };
}

function kernelsLayer() {
  const wires = usedColors.length <= FEW_COLORS ? 'routes' : undefined;
  // Regions take the hues after those of the routes that cross them.
  const tints = (share) => regions.map(({ index }) => blend(theme.card, hueOf(index + (wires ? usedColors.length : 0)), share));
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
      wires && isNear && usedColors.length > 0 && [colorChips(), marksKey(CORE_MARKS)]],
  };
}

function routesLayer() {
  const shownAt = (tile) => routesAt(tile).filter(({ color }) => state.color === null || color === state.color).length;
  const { values, most } = measure(shownAt);
  const hue = routeHue(state.color);
  const marks = [...CORE_MARKS, '┅ another switch position', profile && '┈ used earlier'];
  return {
    wires: 'routes',
    fill: (tile) => (values[tile] === 0 ? undefined : state.color === null ? heatOf(values[tile] / most) : hue),
    nearFill: () => undefined,
    caption: () => '',
    legend: (near) => [colorChips(), near ? marksKey(marks)
      : [state.color === null && rampLegend('Routes on a tile', '0', String(most)), element('span.muted', 'Zoom in to see them.')]],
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
    legend: () => rampLegend(title, '0%', `${percentText(end)} of the run`),
  };
}

function trafficLayer() {
  const { values, most: mostFromTile } = measure((tile) => {
    let busiest = 0;
    for (const port of SIDES) busiest = Math.max(busiest, waveletsAt(tile, port, state.color));
    return busiest;
  });
  // What a feed gives has left no router, so the profile does not count it.
  const most = hostPorts.reduce((busiest, port) => Math.max(busiest, hasColor(port, state.color) ? port.wavelets : 0), mostFromTile);
  return {
    wires: 'traffic',
    most,
    fill: (tile) => (values[tile] ? heatOf(values[tile] / most) : undefined),
    nearFill: () => undefined,
    caption: () => '',
    detail: (tile) => `${counted(values[tile], 'wavelet')} on its busiest link, `
      + `${countText(waveletsAt(tile, CORE, state.color))} to its core`,
    legend: (near) => [rampLegend(near ? 'Wavelets on a link' : "Wavelets on a tile's busiest link", '0', countText(most)),
      near && marksKey(CORE_MARKS.slice(1)), colorChips()],
  };
}

function variableLayer() {
  const { variable } = state;
  const holds = (tile) => regionIndexAt(tile) === variable.region;
  const { values, least, most } = measure((tile) => (holds(tile) ? elementAt(variable, tile, 0) : NaN));
  const heat = (value) => (Number.isFinite(value) ? heatOf((value - least) / (most - least || 1)) : theme.bad);
  return {
    fill: (tile) => (holds(tile) ? heat(values[tile]) : undefined),
    caption: (tile) => (holds(tile) ? valueText(variable, values[tile]) : ''),
    legend: () => [rampLegend(`${regions[variable.region].name}.${variable.name}, first element`,
      valueText(variable, least), valueText(variable, most)), element('span', swatch(theme.bad), 'not finite')],
  };
}

function timeLayer() {
  const tints = (share) => Object.fromEntries(
    ['issuing', 'receiving', 'sending'].map((activity) => [activity, blend(theme.card, theme[activity], share)]));
  const [far, near] = [tints(1), tints(0.45)];
  const doing = (tile) => activityAt(tile, Math.floor(state.cycle));
  const waits = { receiving: 'waits to receive', sending: 'waits to send' };
  return {
    wires: usedColors.length <= FEW_COLORS || state.color !== null ? 'routes' : undefined,
    area: trace.area,
    fill: (tile) => far[doing(tile)?.activity],
    nearFill: (tile) => near[doing(tile)?.activity],
    caption: (tile) => {
      const now = doing(tile);
      return now ? waits[now.activity] ?? now.task ?? 'microthread' : '';
    },
    legend: () => [element('span.key', keyEntry('issuing', 'running'), keyEntry('receiving', waits.receiving),
      element('span', swatch(theme.sending), waits.sending), keyEntry('idle', 'idle or not traced'), element('span', '◉ wavelet')),
    colorChips(), trace.truncated && element('span.muted', 'The trace reached its size limit.')],
  };
}

export const LAYERS = {
  kernels: { name: 'Kernels', exists: () => true, make: kernelsLayer, showsProblems: true },
  routes: { name: 'Routes', exists: () => usedColors.length > 0, make: routesLayer, showsProblems: true },
  busy: { name: 'Busy', exists: () => profile, make: () => cyclesLayer(0, 'Cycles spent issuing') },
  receiving: { name: 'Receive waits', exists: () => profile, make: () => cyclesLayer(1, 'Cycles spent waiting to receive') },
  sending: { name: 'Send waits', exists: () => profile, make: () => cyclesLayer(2, 'Cycles spent waiting to send') },
  traffic: { name: 'Traffic', exists: () => profile?.links.length, make: trafficLayer },
  time: { name: 'Time', exists: () => trace, make: timeLayer },
  variable: { name: 'Variable', exists: () => state.variable, make: variableLayer },
};
