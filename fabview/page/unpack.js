// Reads the packed numbers that fabview/pack.h describes, and the tile sets and series of an outcome.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const DIGIT_VALUES = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(String.fromCharCode(code)));

function eachNumber(code, take) {
  let number = 0;
  let weight = 1;
  for (let i = 0; i < code.length; i++) {
    const digit = DIGIT_VALUES[code.charCodeAt(i)];
    number += (digit & 31) * weight;
    weight *= 32;
    if (digit < 32) {
      take(number);
      number = 0;
      weight = 1;
    }
  }
}

// Objects with the given fields, which the code has one after another.
export function unpackRecords(code, fields) {
  const records = [];
  let count = 0;
  eachNumber(code, (number) => {
    if (count % fields.length === 0) records.push({});
    records.at(-1)[fields[count++ % fields.length]] = number;
  });
  return records;
}

export function unpackPlane({ code, most }, width, height) {
  const Values = most < 2 ** 8 ? Uint8Array : most < 2 ** 16 ? Uint16Array : most < 2 ** 32 ? Uint32Array : Float64Array;
  const values = new Values(width * height);
  const distances = [0, 2, width, 2 * width];
  let at = 0;
  eachNumber(code, (number) => {
    const distance = distances[number % 4];
    const n = Math.floor(number / 4);
    if (distance) {
      for (const end = at + n; at < end; at++) values[at] = values[at - distance];
    } else {
      values[at] = (at ? values[at - 1] : 0) + (n % 2 ? -(n + 1) / 2 : n / 2);
      at++;
    }
  });
  return values;
}

// A plane of one row, each of whose `count` numbers is the first bits of a double.
export function unpackDoubles(plane) {
  const bytes = new DataView(new ArrayBuffer(8));
  const weight = 2 ** (plane.bits - 32);
  return Float64Array.from(unpackPlane(plane, plane.count, 1), (kept) => {
    bytes.setUint32(0, Math.floor(kept / weight));
    bytes.setUint32(4, ((kept / weight) % 1) * 2 ** 32);
    return bytes.getFloat64(0);
  });
}

export function unpackWords(code) {
  const text = atob(code);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new DataView(bytes.buffer);
}

export function eachTileOfSet(set, take) {
  for (let at = 0; at < set.length; at += 3) {
    for (let i = 0; i < set[at + 1]; i++) take(set[at] + i * set[at + 2]);
  }
}

// A Map from tile to value.
export function unpackSeries(series) {
  const values = new Map();
  for (let at = 0; at < series.length; at += 4) eachTileOfSet(series.slice(at, at + 3), (tile) => values.set(tile, series[at + 3]));
  return values;
}
