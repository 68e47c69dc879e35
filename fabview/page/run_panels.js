// The run as a whole: the page's heading, its problems and its hottest lines.
import { frameTiles, reveal } from './camera.js';
import { button, byId, counted, countText, element, fill, percentText, placeText, stack, sum } from './dom.js';
import { LAYERS } from './layers.js';
import {
  fabric, hottestFirst, kernelAt, kernels, linesOf, outcome, PARTS, partsOf, planeOf, profile, sourceLines, tileName,
} from './model.js';
import { problemKindsPresent, problems } from './problems.js';
import { usedColors } from './routes.js';
import { state, update, watch } from './state.js';

const HOTTEST_LINES = 5;
const MAX_RING_LINKS = 12;

function verdict() {
  if (!outcome) return ['', 'Not run'];
  const [gravest] = problemKindsPresent;
  if (outcome.stop === 'CYCLE LIMIT') return ['bad', 'Stopped at the cycle limit'];
  if (outcome.stop === 'INTERRUPT') return ['bad', 'Interrupted'];
  return gravest ? ['bad', `${gravest.symbol} ${gravest.name}`] : ['good', '✓ Clean run'];
}

function showHeading() {
  const name = fabric.name.replace(/-(view|sim)$/, '');
  const [tone, words] = verdict();
  const cores = sum(kernels.map(({ tiles }) => tiles));
  const fact = (value, label) => element('div', element('dt', label), element('dd', value));
  document.title = `${name} · Scheelite report`;
  fill(byId('title'), name);
  fill(byId('verdict'), words).className = tone;
  fill(byId('facts'),
    fabric.cycles >= 0 && fact(countText(fabric.cycles), 'cycles'),
    fact(`${countText(fabric.width)} × ${countText(fabric.height)}`, 'tiles'),
    fact(countText(kernels.length), kernels.length === 1 ? 'kernel' : 'kernels'),
    fact(String(usedColors.length), usedColors.length === 1 ? 'color' : 'colors'),
    profile && fact(percentText(sum(planeOf(profile.tiles[0])) / (cores * fabric.cycles || 1)), 'busy'));
}

// `at` is the problem itself, one of its notes or a member of its ring.
export function showProblem(problem, at = problem.ring?.[0] ?? problem) {
  const tile = at.tile ?? problem.tile ?? state.tile;
  const layer = LAYERS[state.layer].showsProblems ? state.layer : 'kernels';
  update({ problem, tile, layer, place: at.line ? { file: at.file, line: at.line } : null });
  frameTiles([tile, ...problem.ring?.map((member) => member.tile) ?? []]);
}

function problemEntry(problem) {
  const link = (at, text) => button('button.link', () => showProblem(problem, at), text);
  const placeLink = (at) => link(at, ['tile' in at && tileName(at.tile), at.line && placeText(at)].filter(Boolean).join(' '));
  const isPlaced = (at) => 'tile' in at || at.line > 0;
  const ring = problem.ring?.slice(0, MAX_RING_LINKS) ?? [];
  return element('li',
    button('button.link.headline', () => showProblem(problem), element('b.symbol', problem.style.symbol), problem.message),
    ring.length > 0
      ? element('p.ring', ring.map((member) => [placeLink(member), ' → ']), problem.length > ring.length ? '…' : tileName(ring[0].tile))
      : isPlaced(problem) && element('p', placeLink(problem), problem.count > 1 && ` and ${counted(problem.count - 1, 'more tile')}`),
    problem.notes.map((note) => element('p', note.message, ' ', note.line > 0 && link(note, 'Show'))),
    problem.hint && element('p', element('b', 'Hint: '), problem.hint));
}

function showProblems() {
  if (!problems.length) return;
  const entries = problems.map(problemEntry);
  const list = element('ol', entries);
  fill(byId('problems'), element('div.bar', element('h2', counted(outcome.messageCount, 'problem')),
    outcome.messageCount > problems.length && element('span.muted', `the first ${countText(problems.length)} are shown`)), list);
  byId('problems').hidden = false;
  watch(['problem'], () => {
    entries.forEach((entry, index) => entry.setAttribute('aria-current', problems[index] === state.problem));
    const current = entries[problems.indexOf(state.problem)];
    if (current && !current.contains(document.activeElement)) list.scrollTop = current.offsetTop - entries[0].offsetTop;
  });
}

// A line stands once, for the variant of its kernel in which it is hottest.
export function hottestLines() {
  const lines = kernels.flatMap((kernel) => [...linesOf(kernel).values()]).filter(({ cycles }) => cycles[0] > 0);
  const hottest = [];
  for (const line of lines.sort(hottestFirst)) {
    if (hottest.length === HOTTEST_LINES) break;
    if (!hottest.some((other) => other.file === line.file && other.line === line.line)) hottest.push(line);
  }
  return hottest;
}

function showHottest() {
  const lines = hottestLines();
  if (!lines.length) return;
  const entry = (place) => button('button.link.hot', () => {
    update({ place, tile: kernelAt(state.tile) === place.kernel ? state.tile : place.kernel.firstTile });
    reveal(state.tile);
  }, element('span', placeText(place)), element('span.count', countText(place.cycles[0])),
  element('code', sourceLines(place.file)?.[place.line - 1]?.trim()),
  stack(partsOf([place.cycles[0], 0, 0], place.stalls), lines[0].cycles[0], PARTS));
  fill(byId('hottest'), element('div.bar', element('h2', 'Hottest lines'), element('span.muted', 'cycles issuing, on each tile')),
    element('div.details', lines.map(entry))).hidden = false;
}

export function startRunPanels() {
  showHeading();
  showProblems();
  showHottest();
}
