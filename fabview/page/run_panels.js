// The run as a whole: its problems and its hottest lines.
import { frameTiles, reveal } from './camera.js';
import { button, counted, countText, element, placeText, stack } from './dom.js';
import { LAYERS } from './layers.js';
import { hottestFirst, kernelAt, kernels, linesOf, outcome, PARTS, partsOf, sourceLines, tileName } from './model.js';
import { problems } from './problems.js';
import { showCard } from './side_cards.js';
import { state, update, watch } from './state.js';

const HOTTEST_LINES = 5;
const MAX_RING_LINKS = 12;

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
  showCard('problems', counted(outcome.messageCount, 'problem'),
    outcome.messageCount > problems.length && element('span.muted', `the first ${countText(problems.length)} are shown`), list);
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
  }, element('span', placeText(place)), element('code', sourceLines(place.file)?.[place.line - 1]?.trim()),
  element('span.count', countText(place.cycles[0])),
  stack(partsOf([place.cycles[0], 0, 0], place.stalls), lines[0].cycles[0], PARTS));
  showCard('hottest', 'Hottest lines', element('span.muted', 'cycles issuing'), element('div.details', lines.map(entry)));
}

export function startRunPanels() {
  showProblems();
  showHottest();
}
