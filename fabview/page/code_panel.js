// The chosen tile's source beside its listing, linked line by line.
import { clamp } from './camera.js';
import { byId, counted, countText, element, fileName, fill, keyEntry, stack, sum } from './dom.js';
import {
  hottestFirst, instructionsOf, kernelAt, linesOf, PART_NAMES, PARTS, partsOf, placeKey, profile, sourceLines, splitLines,
} from './model.js';
import { problems } from './problems.js';
import { state, update, watch } from './state.js';

const TUNGSTEN_WORDS = 'if else while forever return function inline struct union let dispatch import typedef const '
  + 'param socket fifo stream iterator filter parallel break continue forall in xp u16 i32 u32 u64 hp sp wv';
const LISTING_WORDS = 'kernel variable local queue vector cursor fifo recv send task function';

// The groups are those of TOKEN_CLASSES. A block comment is known only within its line.
const tokenPattern = (keywords) => new RegExp(
  String.raw`(//.*|/\*.*?(?:\*/|$))|("(?:[^"\\]|\\.)*"|(?<![\p{L}\d_])\d[\w.]*)|(${keywords})`, 'gu');
const TOKEN_CLASSES = ['comment', 'literal', 'keyword'];
const wordsPattern = (words) => String.raw`(?<![\p{L}\d_.])(?:${words.replaceAll(' ', '|')})(?![\p{L}\d_])`;
const SOURCE_TOKENS = tokenPattern(`[∀∈∑]|${wordsPattern(TUNGSTEN_WORDS)}`);
const LISTING_TOKENS = tokenPattern(`^${wordsPattern(LISTING_WORDS)}`);
const SOURCE_MARK = /\s*\/\/@.*:\d+$/;
// What a listing tells the assembler in a comment, such as a cue, says nothing to a reader.
const ASSEMBLER_NOTE = /^\s*\/\/#/;
const PAGE_ROWS = 8;
const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE_ROWS, PageDown: PAGE_ROWS, Home: -Infinity, End: Infinity };

const blamedLines = new Set(problems.flatMap((problem) => [problem, ...problem.notes, ...problem.ring ?? []]).map(placeKey));
// Each pane has the rows that it shows: { node, place }.
const panes = { source: [], listing: [], kernel: null, file: null };

function highlighted(text, pattern) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(pattern)) {
    const kind = TOKEN_CLASSES[match.slice(1).findIndex(Boolean)];
    parts.push(text.slice(done, match.index), element(`span.${kind}`, match[0]));
    done = match.index + match[0].length;
  }
  return element('span.text', parts, text.slice(done));
}

// A row is { label, text, place, cycles }, with the cycles of each of PARTS. It has a place if it can be chosen.
function showRows(name, rows, pattern) {
  const most = rows.reduce((largest, { cycles }) => Math.max(largest, sum(cycles ?? [])), 0);
  byId(name).style.setProperty('--count-width', `${countText(most).length + 1}ch`);
  panes[name] = rows.map(({ label, text, place, cycles = [] }, index) => {
    const total = sum(cycles);
    const node = element('div.line', element('span.number', label),
      most > 0 && [element('span.count', total > 0 && countText(total)), stack(cycles, most, PARTS)], highlighted(text, pattern));
    node.id = `${name}-${index + 1}`;
    node.setAttribute('role', 'option');
    node.classList.toggle('linked', Boolean(place));
    if (place) node.onclick = () => update({ place });
    if (total) node.title = cycles.flatMap((count, i) => (count ? `${PART_NAMES[i]}: ${counted(count, 'cycle')}` : [])).join('\n');
    return { node, place };
  });
  fill(byId(name), panes[name].map(({ node }) => node));
}

function showNothing(name, reason) {
  panes[name] = [];
  fill(byId(name), element('p', reason));
}

function showSource(kernel, file) {
  const texts = sourceLines(file);
  if (!texts) {
    showNothing('source', kernel ? 'The image does not hold this source.' : 'This tile has no kernel.');
    return;
  }
  showRows('source', texts.map((text, index) => {
    const place = linesOf(kernel).get(placeKey({ file, line: index + 1 }));
    return { label: String(index + 1), text, place, cycles: place && partsOf(place.cycles, place.stalls) };
  }), SOURCE_TOKENS);
  panes.source.forEach(({ node }, index) => node.classList.toggle('blamed', blamedLines.has(placeKey({ file, line: index + 1 }))));
}

function showListing(kernel) {
  fill(byId('listing-name'), kernel && `${kernel.name} ${kernel.bindings}`,
    profile && kernel?.tiles > 1 && ` · cycles are means over its ${countText(kernel.tiles)} tiles`);
  if (typeof kernel?.listing !== 'string') {
    showNothing('listing', kernel ? 'The page has no room for this listing. `asm disassemble` prints it.' : '');
    return;
  }
  const byRow = new Map([...instructionsOf(kernel).values()].map((instruction) => [instruction.row, instruction]));
  showRows('listing', splitLines(kernel.listing).flatMap((text, index) => {
    const instruction = byRow.get(index + 1);
    return ASSEMBLER_NOTE.test(text) ? [] : {
      label: instruction?.address.toString(16),
      text: text.replace(SOURCE_MARK, ''),
      place: instruction,
      cycles: instruction && partsOf(instruction.cycles, instruction.stalls),
    };
  }), LISTING_TOKENS);
}

// All the rows of a line are marked, and they need not be neighbours. So one is *current*, and the keys move from there:
// the instruction that was chosen, or else the first marked row in view. The pane scrolls only if it must.
function markRows(name, place, isOfLine) {
  const pane = byId(name);
  const exact = panes[name].find((row) => place && row.place === place);
  const marked = panes[name].filter((row, index) => {
    const isMarked = row === exact || isOfLine(row, index);
    row.node.setAttribute('aria-selected', isMarked);
    return isMarked;
  });
  const inView = ({ node: { offsetTop, offsetHeight } }) =>
    offsetTop >= pane.scrollTop && offsetTop + offsetHeight <= pane.scrollTop + pane.clientHeight;
  const current = exact ?? marked.find(inView) ?? marked[0];
  pane.querySelector('.current')?.classList.remove('current');
  current?.node.classList.add('current');
  pane.setAttribute('aria-activedescendant', current?.node.id ?? '');
  if (current && !inView(current)) pane.scrollTop = current.node.offsetTop - pane.clientHeight / 2.5;
}

// A place that was chosen in another kernel gives way to this one's hottest line.
function placeIn(kernel) {
  if (!kernel) return undefined;
  if (kernel.files.includes(state.place?.file) || instructionsOf(kernel).get(state.place?.address) === state.place) return state.place;
  return [...linesOf(kernel).values()].sort(hottestFirst)[0];
}

function showCode() {
  const kernel = kernelAt(state.tile);
  const place = placeIn(kernel);
  const file = place?.file ?? kernel?.files[0];
  if (kernel !== panes.kernel) {
    fill(byId('file'), kernel?.files.map((value) => Object.assign(element('option', fileName(value)), { value, title: value })));
    byId('file').hidden = !file;
    showListing(kernel);
  }
  if (kernel !== panes.kernel || file !== panes.file) showSource(kernel, file);
  Object.assign(panes, { kernel, file });
  byId('file').value = file;
  markRows('source', place, (_, index) => index + 1 === place?.line);
  markRows('listing', place, (row) => Boolean(place?.line && row.place) && placeKey(row.place) === placeKey(place));
}

// The keys count only the rows that can be chosen.
function stepThrough(name, event) {
  const step = KEY_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = step > 0 ? panes[name] : [...panes[name]].reverse();
  const ahead = rows.slice(rows.findIndex(({ node }) => node.classList.contains('current')) + 1).filter(({ place }) => place);
  if (ahead.length) update({ place: ahead[clamp(Math.abs(step), 1, ahead.length) - 1].place });
}

export function startCodePanel() {
  if (profile) fill(byId('cycles-key'), PARTS.map((part, i) => keyEntry(part, PART_NAMES[i])));
  for (const name of ['source', 'listing']) byId(name).onkeydown = (event) => stepThrough(name, event);
  byId('file').onchange = ({ target }) => update({ place: { file: target.value, line: 0 } });
  watch(['tile', 'place'], showCode);
}
