// The page's heading: what was run, and how it went. For a row that failed, also what its check printed.
import { byId, countText, element, fill, percentText, sum } from './dom.js';
import { data, fabric, kernels, outcome, planeOf, profile } from './model.js';
import { problemKindsPresent } from './problems.js';
import { usedColors } from './routes.js';
import { showCard } from './side_cards.js';

const { row } = data;

function troubleText() {
  const [gravest] = problemKindsPresent;
  if (outcome.stop === 'CYCLE LIMIT') return 'Stopped at the cycle limit';
  if (outcome.stop === 'INTERRUPT') return 'Interrupted';
  return gravest && `${gravest.symbol} ${gravest.name}`;
}

// A clean run may still compute the wrong numbers, so a row that was not checked is not green.
function verdict() {
  if (!outcome) return ['', 'Not run'];
  const trouble = troubleText();
  const check = { pass: '✓ Check passed', fail: '✕ Check failed' }[row.check];
  if (trouble || check) return [trouble || row.check === 'fail' ? 'bad' : 'good', [check, trouble].filter(Boolean).join(' · ')];
  return row.label ? ['', 'Clean run, not checked'] : ['good', '✓ Clean run'];
}

export function showHeading() {
  const name = [row.title || fabric.name.replace(/-(view|sim)$/, ''), row.label].filter(Boolean).join(' · ');
  const [tone, words] = verdict();
  const cores = sum(kernels.map(({ tiles }) => tiles));
  const fact = (value, label) => element('div', element('dt', label), element('dd', value));
  document.title = `${row.check === 'fail' ? '✕ ' : ''}${name} · Scheelite report`;
  fill(byId('title'), name).title = name;
  fill(byId('settings'), row.settings).title = row.settings;
  fill(byId('verdict'), words).className = tone;
  fill(byId('facts'),
    fabric.cycles >= 0 && fact(countText(fabric.cycles), 'cycles'),
    fact(`${countText(fabric.width)} × ${countText(fabric.height)}`, 'tiles'),
    fact(countText(kernels.length), kernels.length === 1 ? 'kernel' : 'kernels'),
    fact(String(usedColors.length), usedColors.length === 1 ? 'color' : 'colors'),
    profile && fact(percentText(sum(planeOf(profile.tiles[0])) / (cores * fabric.cycles || 1)), 'busy'));
  if (row.check !== 'fail') return;
  // Its last words give the cause, and the style sheet keeps those in view.
  showCard('check', 'The check failed', element('span.muted', 'its last lines'),
    element('div.details', element('pre', row.said.lines.join('\n') || 'It printed nothing.')));
}
