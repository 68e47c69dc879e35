// The lines that the run printed. Each leads to its tile, its line and its cycle.
import { reveal } from './camera.js';
import { button, counted, countText, element, placeText } from './dom.js';
import { data, tileAt, tileName } from './model.js';
import { showCard } from './side_cards.js';
import { state, update, watch } from './state.js';
import { isTraced, lastCycle, trace } from './trace.js';

const PRINT_LINE = /^cycle (\d+) \((\d+), (\d+)\) (?:(.*?):(\d+)|no source line): (.*)$/su;

function printOf(logged) {
  const [, cycle, x, y, file, line, text] = PRINT_LINE.exec(logged) ?? [];
  const tile = tileAt(Number(x), Number(y));
  return tile === undefined ? { text: logged } : { tile, text, cycle: Number(cycle), place: file && { file, line: Number(line) } };
}

function showPrint({ tile, cycle, place = null }) {
  const isInTrace = trace && isTraced(tile) && cycle >= trace.from && cycle <= lastCycle;
  update({ tile, place, ...isInTrace && { cycle, layer: 'time' } });
  reveal(tile);
}

function printEntry(print) {
  const { tile, cycle, place, text } = print;
  const origin = tile !== undefined && [`cycle ${countText(cycle)}`, tileName(tile), place && placeText(place)].filter(Boolean).join(' ');
  return element('li', origin && button('button.link', () => showPrint(print), origin), ' ', element('code', text));
}

export function startPrintsPanel() {
  if (!data.prints?.lines.length) return;
  const { lines, gap, omitted } = data.prints;
  const prints = lines.map(printOf);
  const entries = prints.map(printEntry);
  const list = element('ol', entries);
  if (omitted) entries[gap].before(element('li.muted', `${counted(omitted, 'line')} left out here; the log has them`));
  const filter = Object.assign(element('input'), { type: 'checkbox', id: 'prints-of-tile' });
  const hasSeveralTiles = prints.some(({ tile }) => tile !== prints[0].tile);
  showCard('prints', counted(lines.length + omitted, 'printed line'),
    hasSeveralTiles && element('label.muted', filter, ' this tile'), list);
  filter.onchange = () => entries.forEach((entry, i) => { entry.hidden = filter.checked && prints[i].tile !== state.tile; });
  watch(['tile'], () => { if (filter.checked) filter.onchange(); });
}
