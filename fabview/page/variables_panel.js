// The chosen tile's variables: a line for each, which opens into a table of its elements or members.
import { button, element, fill } from './dom.js';
import { update } from './state.js';
import { fieldsOf, partsOfValue, partText, typeText, valueText } from './types.js';
import { firstChoice } from './variable_layer.js';
import { copyAt, isHeldWhole, readerOf, SUMMARY_NAMES, summaryOf, typeOfVariable, variableAt } from './variables.js';

const LINE_PARTS = 64;
const TABLE_PARTS = 4096;
// A matrix that is no larger than this starts open.
const SMALL_SIDE = 4;

// What the reader has opened or closed, by name. It holds from tile to tile.
const opened = new Map();

const isMatrix = (type) => Boolean(type.element?.element?.scalar);
const startsOpen = (type) => isMatrix(type) && type.count <= SMALL_SIDE && type.element.count <= SMALL_SIDE;

// A row for each element or member. If those are structs or arrays of numbers, their parts are the columns.
function valuesTable(type, read) {
  const hasColumns = isMatrix(type) || Boolean(type.element?.members);
  const columnsOf = (row) => (hasColumns ? [...partsOfValue(row.type, row.offset)].slice(0, TABLE_PARTS) : [row]);
  const budget = { left: TABLE_PARTS };
  const cell = (part) => budget.left-- > 0 && element('td', partText(part, read, budget));
  const rows = [];
  for (const row of partsOfValue(type, 0)) {
    if (budget.left <= 0) break;
    if (hasColumns && !rows.length) rows.push(element('tr', element('th'), columnsOf(row).map(({ label }) => element('th', label))));
    rows.push(element('tr', element('th', row.label), columnsOf(row).map(cell)));
  }
  return [element('table.values', rows), budget.left <= 0 && element('p.muted', 'miget has the rest.')];
}

function valuesOf(variable, copy) {
  const [type, read] = [typeOfVariable(variable), readerOf(variable, copy)];
  const summary = element('summary', valueText(type, 0, read, { left: LINE_PARTS }));
  if (type.scalar) return element('details.plain', Object.assign(summary, { tabIndex: -1 }));
  const body = element('div');
  const details = Object.assign(element('details', summary, body), { open: opened.get(variable.name) ?? startsOpen(type) });
  const show = () => fill(body, details.open && valuesTable(type, read));
  details.ontoggle = () => {
    opened.set(variable.name, details.open);
    show();
  };
  show();
  return details;
}

function summariesOf(variable, copy) {
  const [field] = fieldsOf(typeOfVariable(variable));
  const texts = SUMMARY_NAMES.flatMap((name) => {
    const summary = summaryOf(variable, field, name);
    return summary ? `${name} ${summary.text(summary.of(copy))}` : [];
  });
  return element('span.muted', [...texts, 'miget has it all'].join(' · '));
}

// `name` is the node that shows it.
export function variableEntry(tile, symbol, name) {
  const variable = variableAt(tile, symbol.name);
  if (!variable) return element('div.variable', name, element('span.muted', 'not in this page'));
  const [type, copy, choice] = [typeOfVariable(variable), copyAt(variable, tile), firstChoice(variable)];
  return element('div.variable',
    element('span', name, element('span.muted', ` ${typeText(type)}`)),
    choice && !(variable.uniform && type.scalar) && button('button.link', () => update({ mapped: choice, layer: 'variable' }), 'Map'),
    variable.tileWords > 0 && valuesOf(variable, copy),
    !isHeldWhole(variable) && summariesOf(variable, copy));
}
