// The host's ports as a table, with the wavelets and words that passed each.
import { reveal } from './camera.js';
import { button, counted, countText, element, sum, swatch } from './dom.js';
import { endName, hasStream, hostKindsPresent, hostPorts } from './host_ports.js';
import { showCard } from './side_cards.js';
import { state, update, watch } from './state.js';
import { chosenStreamNote } from './stream_choice.js';
import { routeHue } from './theme.js';

// With more ports than this, those of one kind, side and color share a row until it is opened.
const MAX_UNFOLDED = 12;
const HOST_SYMBOLS = { feed: '▸', drain: '⊔', wire: '◇' };

// The labels of the rows that the reader has opened.
const openedRows = new Set();

const leftText = ({ hasMore, held }) => (hasMore ? 'words left' : held > 0 && `${countText(held)} left`);

export const hostPortsKey = () => hostKindsPresent.length > 0 && element('span.key',
  hostKindsPresent.map((kind) => element('span', `${HOST_SYMBOLS[kind]} ${kind}`)),
  chosenStreamNote());

export function hostPortTip(port) {
  const size = port.kind === 'wire' ? `${counted(port.cycles, 'cycle')} long` : counted(port.words, 'word');
  const facts = [counted(port.wavelets, 'wavelet'), size, leftText(port)];
  return `${port.kind} ${port.ends.map(endName).join(' → ')}\n${facts.filter(Boolean).join(', ')}`;
}

function endLink(end) {
  return button('button.link', () => {
    update({ tile: end.tile });
    reveal(end.tile);
  }, endName(end));
}

// One row for the sum of some ports that are alike. Wires do not count words.
function trafficRow(ports, name) {
  const [{ kind, ends }] = ports;
  const total = (key) => sum(ports.map((port) => port[key]));
  const left = leftText({ hasMore: ports.some(({ hasMore }) => hasMore), held: total('held') });
  return element('tr',
    element('td', swatch(routeHue(ends[0].color)), element('span', name, left && [' ', element('b.symbol', `◆ ${left}`)])),
    element('td', countText(total('wavelets'))), element('td', kind !== 'wire' && countText(total('words'))));
}

function portRow(port) {
  const [first, second] = port.ends.map(endLink);
  const name = element('span', `${port.kind} `, first, second && [' → ', second]);
  return Object.assign(trafficRow([port], name), { title: hostPortTip(port) });
}

const trafficTable = (bodies) => element('table.traffic',
  element('thead', element('tr', ['port', 'wavelets', 'words'].map((title) => element('th', title)))), bodies);

export const hostPortsTable = (ports) => trafficTable(element('tbody', ports.map(portRow)));

const sidesText = ({ ends }) => ends.map(({ side, color }) => `${side}/${color}`).join(' → ');
const groupLabel = (port) => `${port.kind} ${sidesText(port)}`;

// A wafer has thousands of ports, so a group's rows are made only when it is opened.
function foldedBody(ports) {
  if (ports.length === 1) return element('tbody', portRow(ports[0]));
  const [first] = ports;
  const label = groupLabel(first);
  const toggle = button('button.link.fold', () => {
    if (!openedRows.delete(label)) openedRows.add(label);
    showRows();
  }, `${counted(ports.length, first.kind)} ${sidesText(first)}`);
  const body = element('tbody', trafficRow(ports, toggle));
  function showRows() {
    toggle.setAttribute('aria-expanded', openedRows.has(label));
    while (body.rows.length > 1) body.lastChild.remove();
    if (openedRows.has(label)) body.append(...ports.map(portRow));
  }
  showRows();
  return body;
}

function foldedTable(ports) {
  const groups = new Map();
  for (const port of ports) {
    const label = groupLabel(port);
    if (!groups.has(label)) groups.set(label, []);
    groups.get(label).push(port);
  }
  return trafficTable([...groups.values()].map(foldedBody));
}

function showPorts() {
  const ports = hostPorts.filter((port) => hasStream(port, state.stream));
  showCard('ports', counted(ports.length, 'port'), chosenStreamNote(),
    ports.length > 0 && element('div.details', (ports.length > MAX_UNFOLDED ? foldedTable : hostPortsTable)(ports)));
}

export function startPortsPanel() {
  if (hostPorts.length) watch(['stream', 'dark'], showPorts);
}
