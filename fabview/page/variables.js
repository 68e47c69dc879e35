// The values of each tile's variables, as far as the page holds them.
import { cached, data, regionIndexAt, regions, tileCount } from './model.js';
import { unpackWords } from './unpack.js';

function halfValue(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

const TYPES = {
  xp: { words: 1, read: (bytes, at) => bytes.getInt16(at, true) },
  u16: { words: 1, read: (bytes, at) => bytes.getUint16(at, true) },
  i32: { words: 2, read: (bytes, at) => bytes.getInt32(at, true) },
  u32: { words: 2, read: (bytes, at) => bytes.getUint32(at, true) },
  hp: { words: 1, digits: 5, read: (bytes, at) => halfValue(bytes.getUint16(at, true)) },
  sp: { words: 2, digits: 7, read: (bytes, at) => bytes.getFloat32(at, true) },
};

const typeOf = (variable) => TYPES[variable.type] ?? TYPES.u32;
const bytesOf = cached((variable) => unpackWords(variable.words));

// Each tile's place among those of its region.
const regionRanks = cached(() => {
  const counts = regions.map(() => 0);
  const ranks = new Uint32Array(tileCount);
  for (let tile = 0; tile < tileCount; tile++) {
    if (regionIndexAt(tile) >= 0) ranks[tile] = counts[regionIndexAt(tile)]++;
  }
  return ranks;
});

export const variableAt = (tile, name) =>
  data.values.find((variable) => variable.region === regionIndexAt(tile) && variable.name === name);

export const elementCount = (variable) => variable.tileWords / typeOf(variable).words;

export function elementAt(variable, tile, index) {
  const { words, read } = typeOf(variable);
  const first = variable.uniform ? 0 : regionRanks()[tile] * variable.tileWords;
  return read(bytesOf(variable), 2 * (first + index * words));
}

export function valueText(variable, value) {
  const { digits } = typeOf(variable);
  return String(digits ? Number(value.toPrecision(digits)) : value);
}
