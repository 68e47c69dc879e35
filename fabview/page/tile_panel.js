// All about the chosen tile: its cycles, queues, routes, ports, variables and memory.
import { button, byId, counted, countText, element, fill, keyEntry, percentText, stack, sum, swatch } from './dom.js';
import { hostPortsAt } from './host_ports.js';
import { goToTile } from './map_panel.js';
import {
  ACTIVITIES, ACTIVITY_NAMES, cornerX, cornerY, cyclesAt, fabric, kernelAt, profile, regionIndexAt, regions, tileName, tileX, tileY,
} from './model.js';
import { hostPortsTable } from './ports_panel.js';
import { problems } from './problems.js';
import { isByHeader, PORT_NAMES, PORTS, positionText, routesAt, waveletsAt } from './routes.js';
import { state, update, watch } from './state.js';
import { routeHue } from './theme.js';
import { eachTileOfSet } from './unpack.js';
import { elementAt, elementCount, valueText, variableAt } from './variables.js';

const colorLabel = (color) => [swatch(routeHue(color)), `color ${color}`];
const tableOf = (rows) => element('table', rows.map((cells) => element('tr', cells.map((cell) => element('td', cell)))));
const titled = (title, rows, show = tableOf) => rows.length > 0 && [element('h3', title), show(rows)];

function declarationLink(kernel, { file, line }, text) {
  return line ? button('button.link', () => update({ place: { file: kernel.files[file], line } }), text) : text;
}

function cyclesSection(tile) {
  const cycles = cyclesAt(tile);
  const amount = (count) => [countText(count), element('span.muted', ` · ${percentText(count / (fabric.cycles || 1))}`)];
  return [element('h3', 'Cycles'), stack(cycles, fabric.cycles),
    tableOf([...cycles, fabric.cycles - sum(cycles)].map((count, i) =>
      [keyEntry(ACTIVITIES[i] ?? 'idle', ACTIVITY_NAMES[i] ?? 'idle'), amount(count)]))];
}

// Wavelets that the run left in a queue of this color.
function orphansIn(tile, { color, output }) {
  let wavelets = 0;
  for (const problem of problems) {
    if (problem.kind !== 'orphan' || problem.color !== color || problem.outside) continue;
    if (output ? problem.port !== 'C' : problem.port !== 'queue' && !('queue' in problem)) continue;
    eachTileOfSet(problem.tiles, (other) => { if (other === tile) wavelets += problem.wavelets; });
  }
  return wavelets;
}

function queuesSection(tile, kernel) {
  return titled('Queues', kernel.queues.map((queue) => {
    const orphans = orphansIn(tile, queue);
    return [declarationLink(kernel, queue, queue.socket),
      [`${queue.output ? 'output' : 'input'} ${queue.id}`, orphans > 0 && element('b.symbol', ` ◆ ${orphans} left`)],
      colorLabel(queue.color)];
  }));
}

// As Paint writes it, with a star on the position that a switch is in.
function routeText(route) {
  if (isByHeader(route)) return 'messages';
  const star = (index) => (route.positions.length > 1 && index === route.start ? '*' : '');
  const parts = route.positions.map((position, index) => positionText(route, position) + star(index));
  return `[${[...parts, ...route.ring ? ['ring'] : []].join('; ')}]`;
}

function routesSection(tile) {
  return titled('Routes', routesAt(tile).map((route) => {
    const traffic = PORTS.map((port) => [waveletsAt(tile, port, route.color), PORT_NAMES[port]]).filter(([count]) => count);
    const remarks = [...traffic.map(([count, name]) => `${countText(count)} ${name}`), ...route.teardown ? ['torn down'] : []];
    return [colorLabel(route.color), element('code', routeText(route)), element('span.muted', remarks.join(', '))];
  }));
}

function variableEntry(tile, kernel, symbol) {
  const variable = variableAt(tile, symbol.name);
  const count = variable ? elementCount(variable) : 0;
  const values = Array.from({ length: count }, (_, index) => valueText(variable, elementAt(variable, tile, index)));
  const shape = symbol.dimensions.map((size) => `[${size}]`).join('');
  const rest = variable?.tileWords < symbol.words ? ' … (miget has the rest)' : '';
  const mappable = count > 0 && !variable.uniform;
  return element('div.variable',
    element('span', declarationLink(kernel, symbol, symbol.name), element('span.muted', ` ${symbol.type}${shape}`)),
    mappable && button('button.link', () => update({ variable, layer: 'variable' }), 'Map'),
    count > 0 ? element('details', element('summary', values.join(', '), rest)) : element('span.muted', 'not in this page'));
}

function memorySection({ dataWords, codeWords }) {
  const bytes = (words) => counted(2 * words, 'byte');
  return [element('h3', 'Memory'),
    stack([dataWords, codeWords], fabric.memoryWords, ['data', 'instructions']),
    element('span.key', keyEntry('data', `${bytes(dataWords)} of data`), keyEntry('instructions', `${bytes(codeWords)} of code`),
      keyEntry('idle', `${bytes(fabric.memoryWords - dataWords - codeWords)} free`))];
}

function showTile() {
  const { tile } = state;
  const kernel = kernelAt(tile);
  fill(byId('tile-name'), `${tileName(tile)} ${kernel ? regions[regionIndexAt(tile)].name : 'no kernel'}`);
  byId('tile-x').value = cornerX + tileX(tile);
  byId('tile-y').value = cornerY + tileY(tile);
  fill(byId('tile-details'),
    kernel && [profile && cyclesSection(tile), memorySection(kernel), queuesSection(tile, kernel)],
    routesSection(tile),
    titled('Ports', hostPortsAt(tile), hostPortsTable),
    kernel && titled('Variables', kernel.symbols.map((symbol) => variableEntry(tile, kernel, symbol)), (rows) => element('div', rows)));
}

export function startTilePanel() {
  const inputs = [byId('tile-x'), byId('tile-y')];
  for (const input of inputs) {
    input.onchange = () => {
      const [x, y] = inputs.map(({ valueAsNumber }) => Math.trunc(valueAsNumber) || 0);
      goToTile(x - cornerX, y - cornerY);
      showTile();
    };
  }
  watch(['tile', 'dark'], showTile);
}
