// All about the chosen tile: its variables, cycles, queues, routes, ports and memory.
import { button, byId, counted, countText, element, fill, keyEntry, percentText, stack, sum } from './dom.js';
import { hostPortsAt } from './host_ports.js';
import { goToTile } from './map_panel.js';
import {
  ACTIVITIES, ACTIVITY_NAMES, cornerX, cornerY, cyclesAt, fabric, kernelAt, profile, regionIndexAt, regions, tileName, tileX, tileY,
} from './model.js';
import { hostPortsTable } from './ports_panel.js';
import { problems } from './problems.js';
import { isByHeader, PORT_NAMES, PORTS, positionText, routesAt, waveletsAt } from './routes.js';
import { state, update, watch } from './state.js';
import { colorLink } from './stream_choice.js';
import { streamOf } from './streams.js';
import { eachTileOfSet } from './unpack.js';
import { VALUES_TIME } from './variables.js';
import { variableEntry } from './variables_panel.js';

const tableOf = (rows) => element('table', rows.map((cells) => element('tr', cells.map((cell) => element('td', cell)))));
const titled = (title, rows, show = tableOf) => rows.length > 0 && [element('h3', title), show(rows)];

function declarationLink(kernel, { file, line }, text) {
  return line ? button('button.link', () => update({ place: { file: kernel.files[file], line } }), text) : text;
}

function cyclesSection(tile) {
  const cycles = cyclesAt(tile);
  const amount = (count) => [countText(count), element('span.muted', ` · ${percentText(count / (fabric.cycles || 1))}`)];
  return [element('h3', 'Cycles of the whole run'), stack(cycles, fabric.cycles),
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
    const partners = streamOf(queue.color)?.colors.filter((color) => color !== queue.color) ?? [];
    return [declarationLink(kernel, queue, queue.socket),
      [`${queue.output ? 'output' : 'input'} ${queue.id}`, orphans > 0 && element('b.symbol', ` ◆ ${orphans} left`)],
      colorLink(queue.color, `color ${queue.color}${partners.length ? ` (+${partners.join('+')})` : ''}`)];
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
  const byStream = [...routesAt(tile)].sort((a, b) => streamOf(a.color).index - streamOf(b.color).index);
  return titled('Routes', byStream.map((route) => {
    const stream = streamOf(route.color);
    const label = stream.colors.length > 1 && stream.name ? `${stream.name} ${route.color}` : undefined;
    const traffic = PORTS.map((port) => [waveletsAt(tile, port, [route.color]), PORT_NAMES[port]]).filter(([count]) => count);
    const remarks = [...traffic.map(([count, name]) => `${countText(count)} ${name}`), ...route.teardown ? ['torn down'] : []];
    return [colorLink(route.color, label), element('code', routeText(route)), element('span.muted', remarks.join(', '))];
  }));
}

function variablesSection(tile, kernel) {
  const entries = kernel.symbols.map((symbol) => variableEntry(tile, symbol, declarationLink(kernel, symbol, symbol.name)));
  return titled(`Variables ${VALUES_TIME}`, entries, (rows) => element('div', rows));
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
    kernel && [variablesSection(tile, kernel), profile && cyclesSection(tile), queuesSection(tile, kernel)],
    routesSection(tile),
    titled('Ports', hostPortsAt(tile), hostPortsTable),
    kernel && memorySection(kernel));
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
