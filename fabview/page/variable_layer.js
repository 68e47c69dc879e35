// The layer that maps a variable, and the controls in its legend.
//
// What it shows is a *choice*: { variable, field, mode, indexes }, where `field` counts among the variable's (types.js).
// The mode is `all`, `element`, `largest` or `sum`. With `all`, each tile holds a *block*: the field's last two
// dimensions as rows and columns. Row 0 is at the bottom, as on the fabric, so that the blocks of a stencil join up.
import { clamp } from './camera.js';
import { element, rampLegend, swatch } from './dom.js';
import { cached, regionIndexAt, regions } from './model.js';
import { state, update } from './state.js';
import { heatOf, theme } from './theme.js';
import { fieldsOf, fieldText, numberText, offsetOf } from './types.js';
import { copyAt, copyCount, isHeldWhole, readerOf, summaryOf, typeOfVariable, VALUES_TIME } from './variables.js';

const MODE_NAMES = { all: 'every element', largest: 'the largest', sum: 'the sum', element: 'one element' };
// A longer array of one dimension is folded into a square.
const LONGEST_ROW = 16;

const fieldsOfVariable = cached((variable) => fieldsOf(typeOfVariable(variable)));

function modesOf(variable, field) {
  const isHeld = readerOf(variable, 0)(field.scalar, field.offset) !== undefined;
  const isArray = field.dimensions.length > 0;
  const has = (mode) => {
    if (mode === 'element') return isHeld;
    return isArray && (mode === 'all' ? isHeldWhole(variable) : summaryOf(variable, field, mode));
  };
  return Object.keys(MODE_NAMES).filter(has);
}

// Mends what `wanted` lacks or has out of range. Undefined if the page holds nothing of the field.
export function firstChoice(variable, wanted = {}) {
  const fields = fieldsOfVariable(variable);
  const field = fields[wanted.field] ? wanted.field : 0;
  const modes = fields[field] ? modesOf(variable, fields[field]) : [];
  if (!modes.length) return undefined;
  const indexes = fields[field].dimensions.map(({ count }, i) => clamp(Math.trunc(wanted.indexes?.[i]) || 0, 0, count - 1));
  return { variable, field, indexes, mode: modes.includes(wanted.mode) ? wanted.mode : modes[0] };
}

// The dimensions whose index the reader gives.
const chosenDimensions = ({ dimensions }, mode) => ({ element: dimensions, all: dimensions.slice(0, -2) })[mode] ?? [];

function controlsOf(choice, field) {
  const { variable, mode, indexes } = choice;
  const control = (node, id, label, value, changes) => {
    Object.assign(node, { id, value, onchange: () => update({ mapped: firstChoice(variable, { ...choice, ...changes(node) }) }) });
    node.setAttribute('aria-label', label);
    return node;
  };
  const select = (options) => element('select', options.map(([value, text]) => Object.assign(element('option', text), { value })));
  const fields = fieldsOfVariable(variable).flatMap((other, i) => (modesOf(variable, other).length ? [[i, fieldText(other)]] : []));
  const modes = modesOf(variable, field).map((name) => [name, MODE_NAMES[name]]);
  const indexInput = ({ name, count }, i) => element('label', name ? `${name} ` : '',
    control(Object.assign(element('input'), { type: 'number', min: 0, max: count - 1 }), `map-index-${i}`, `Index ${i + 1}`,
      indexes[i], (node) => ({ indexes: indexes.with(i, node.valueAsNumber) })));
  return element('span.chips',
    fields.length > 1 && control(select(fields), 'map-field', 'Member', choice.field, (node) => ({ field: Number(node.value) })),
    modes.length > 1 && control(select(modes), 'map-mode', 'What of the array to show', mode, (node) => ({ mode: node.value })),
    chosenDimensions(field, mode).map(indexInput));
}

// `indexesAt` and `offsets` go by cell, along each row in turn. A folded array may leave its last cells empty.
function blockOf({ indexes }, field) {
  const given = indexes.slice(0, Math.max(0, indexes.length - 2));
  const counts = field.dimensions.slice(given.length).map(({ count }) => count);
  const isFolded = counts.length === 1 && counts[0] > LONGEST_ROW;
  const columns = isFolded ? Math.ceil(Math.sqrt(counts[0])) : counts.at(-1);
  const cells = counts.reduce((a, b) => a * b);
  const indexesAt = (cell) => [...given, ...counts.length > 1 ? [Math.floor(cell / columns), cell % columns] : [cell]];
  const offsets = Array.from({ length: cells }, (_, cell) => offsetOf(field, indexesAt(cell)));
  const note = counts.length > 1 ? 'row 0 is at the bottom' : isFolded && `${columns} to a row, from the bottom`;
  return { given, columns, rows: Math.ceil(cells / columns), offsets, indexesAt, note };
}

// What a tile shows: `values` has a number for each copy, which for a block is its largest. `least` and `most` are
// over all that is finite.
function measureCopies({ variable, mode, indexes }, field, block) {
  const summary = !block && mode !== 'element' && summaryOf(variable, field, mode);
  const offsets = block?.offsets ?? [offsetOf(field, indexes)];
  const values = new Float64Array(copyCount(variable)).fill(-Infinity);
  let [least, most] = [Infinity, -Infinity];
  const take = (copy, value) => {
    values[copy] = Math.max(values[copy], value);
    if (!Number.isFinite(value)) return;
    least = Math.min(least, value);
    most = Math.max(most, value);
  };
  for (let copy = 0; copy < values.length; copy++) {
    const read = summary ? () => summary.of(copy) : readerOf(variable, copy);
    for (const offset of offsets) take(copy, read(field.scalar, offset));
  }
  const text = summary ? summary.text : (value) => numberText(field.scalar, value);
  return { values, text, ...least <= most ? { least, most } : { least: 0, most: 0 } };
}

export function variableLayer() {
  const choice = state.mapped;
  const { variable, mode, indexes } = choice;
  const field = fieldsOfVariable(variable)[choice.field];
  const nameOf = (at) => `${variable.name}${fieldText(field, at)}`;
  const controls = () => controlsOf(choice, field);
  if (mode === 'element' && readerOf(variable, 0)(field.scalar, offsetOf(field, indexes)) === undefined) {
    const legend = () => [controls(), element('span.muted', `The page has no room for ${nameOf(indexes)}. miget has it.`)];
    return { fill: () => undefined, caption: () => '', legend };
  }

  const block = mode === 'all' ? blockOf(choice, field) : undefined;
  const { values, text, least, most } = measureCopies(choice, field, block);
  const holds = (tile) => regionIndexAt(tile) === variable.region;
  const heat = (value) => (Number.isFinite(value) ? heatOf((value - least) / (most - least || 1)) : theme.bad);
  const valueAt = (tile) => values[copyAt(variable, tile)];
  const caption = (tile) => (holds(tile) ? text(valueAt(tile)) : '');
  const cellsAt = (tile) => {
    const read = readerOf(variable, copyAt(variable, tile));
    return block.offsets.map((offset) => read(field.scalar, offset));
  };
  const shownName = nameOf(block?.given ?? (mode === 'element' ? indexes : []));
  const title = `${block || mode === 'element' ? '' : `${mode} of `}${regions[variable.region].name}.${shownName} ${VALUES_TIME}`;
  const hasOthers = values.some((value) => !Number.isFinite(value));
  return {
    block: block && { ...block, holds, cellsAt, heat, text, lookOf: (tile) => copyAt(variable, tile) },
    fill: (tile) => (holds(tile) ? heat(valueAt(tile)) : undefined),
    nearFill: block && ((tile) => (holds(tile) ? theme.card : undefined)),
    caption,
    detail: (tile, cell) => {
      if (!block || !holds(tile)) return caption(tile);
      return cell in block.offsets ? `${nameOf(block.indexesAt(cell))} = ${text(cellsAt(tile)[cell])}` : `largest ${caption(tile)}`;
    },
    legend: (near, showsBlocks) => [controls(), rampLegend(title, text(least), text(most), theme.stops),
      hasOthers && element('span', swatch(theme.bad), 'not finite'),
      block && element('span.muted', showsBlocks ? block.note : "each tile's largest; zoom in for its elements")],
  };
}
