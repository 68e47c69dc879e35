// The types of variables, and their values as text.
//
// A type has `words`, and is a number ({ scalar }), an array ({ element, count, stride, name }), or a struct or a
// union ({ members }). A *reader* is a function from a scalar and an offset in words to the number there, or to
// undefined if the page does not hold it.

function halfValue(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

const SCALARS = {
  xp: { words: 1, read: (bytes, at) => bytes.getInt16(at, true) },
  u16: { words: 1, read: (bytes, at) => bytes.getUint16(at, true) },
  i32: { words: 2, read: (bytes, at) => bytes.getInt32(at, true) },
  u32: { words: 2, read: (bytes, at) => bytes.getUint32(at, true) },
  hp: { words: 1, isFloat: true, read: (bytes, at) => halfValue(bytes.getUint16(at, true)) },
  sp: { words: 2, isFloat: true, read: (bytes, at) => bytes.getFloat32(at, true) },
};
const FEWEST_DIGITS = 6;
const ENOUGH_DIGITS = 9;
const MAX_FIELDS = 200;

function numberType(name) {
  const scalar = SCALARS[name] ?? SCALARS.u32;
  return { name, scalar, words: scalar.words };
}

const arrayType = (element, { count, name }) => ({ element, count, name, stride: element.words, words: count * element.words });

// `types` are a kernel's, as fabview wrote them. Many structs may share a member's type, so each is linked only once.
function linkedType(types, index) {
  const type = types[index];
  const link = () => {
    if (type.scalar) return { ...numberType(type.scalar), name: type.name };
    if (!type.members) return arrayType(linkedType(types, type.element), type);
    const members = type.members.map((member) => ({ ...member, type: linkedType(types, member.type) }));
    return { name: type.name, words: type.words, members };
  };
  return (type.linked ??= link());
}

// An image may not say what a struct holds, and then its words are shown as they are.
function elementTypeOf(kernel, symbol) {
  if ('record' in symbol) return linkedType(kernel.types, symbol.record);
  const number = numberType(symbol.type);
  return symbol.elementWords === number.words ? number : arrayType(number, { count: symbol.elementWords / number.words });
}

export const typeOfSymbol = (kernel, symbol) => symbol.dimensions.reduceRight(arrayType, elementTypeOf(kernel, symbol));

// As `sp[4][2]`.
export function typeText(type) {
  let [inner, shape] = [type, ''];
  for (; inner.element; inner = inner.element) shape += `[${inner.count}]`;
  return `${inner.name}${shape}`;
}

// As `print` and miget write it: a float has the fewest digits that give it back.
export function numberText(scalar, value) {
  if (Object.is(value, -0)) return '-0';
  if (!scalar.isFloat || !Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) < 1e9)) return String(value);
  let digits = FEWEST_DIGITS;
  while (digits < ENOUGH_DIGITS && Math.fround(value.toPrecision(digits)) !== Math.fround(value)) digits++;
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) < 1e9 ? String(rounded) : rounded.toExponential();
}

// An array's elements or a struct's members, each as { label, type, offset }.
export function* partsOfValue(type, offset) {
  for (const member of type.members ?? []) yield { label: member.name, type: member.type, offset: offset + member.offset };
  for (let i = 0; i < (type.count ?? 0); i++) yield { label: `[${i}]`, type: type.element, offset: offset + i * type.stride };
}

// The parts of a value with commas between, or a number. `budget.left` counts down the parts that it may still show,
// and is 0 after one was left out.
export function valueText(type, offset, read, budget) {
  if (type.scalar) {
    const value = read(type.scalar, offset);
    if (value === undefined) budget.left = 0;
    return value === undefined ? '…' : numberText(type.scalar, value);
  }
  const texts = [];
  for (const part of partsOfValue(type, offset)) {
    if (budget.left <= 0) return [...texts, ...texts.at(-1)?.endsWith('…') ? [] : ['…']].join(', ');
    budget.left--;
    texts.push(`${type.members ? `${part.label}: ` : ''}${partText(part, read, budget)}`);
  }
  return texts.join(', ');
}

// The same, in brackets or braces unless it is a number.
export function partText({ type, offset }, read, budget) {
  const [open, close] = type.scalar ? ['', ''] : type.members ? '{}' : '[]';
  return `${open}${valueText(type, offset, read, budget)}${close}`;
}

// A *field* is one way down to a number through a type's members, as `cells[][].heat`. Its `path` has the
// members' names and the arrays on the way, and `dimensions` has only the arrays.
export function fieldsOf(type) {
  const fields = [];
  const visit = (inner, path, offset) => {
    if (fields.length === MAX_FIELDS) return;
    if (inner.scalar) fields.push({ path, offset, scalar: inner.scalar, dimensions: path.filter((step) => step.element) });
    if (inner.element) visit(inner.element, [...path, inner], offset);
    for (const member of inner.members ?? []) visit(member.type, [...path, `.${member.name}`], offset + member.offset);
  };
  visit(type, [], 0);
  return fields;
}

// A dimension past the last of `indexes` gets empty brackets.
export function fieldText(field, indexes = []) {
  let next = 0;
  return field.path.map((step) => (step.element ? `[${indexes[next++] ?? ''}]` : step)).join('');
}

export const offsetOf = (field, indexes) => indexes.reduce((at, index, i) => at + index * field.dimensions[i].stride, field.offset);
