// Keeps what the reader has chosen in the page's address, as `#tile=2,1&layer=time&cycle=40`. So a reload keeps it, even
// of a page that has been made again, and a link can share it. What the present page lacks is passed over.
import { clamp, frameTiles } from './camera.js';
import { LAYERS } from './layers.js';
import { cornerX, cornerY, data, regions, tileAt, tileX, tileY } from './model.js';
import { state, update, watch } from './state.js';
import { streamOf } from './streams.js';
import { lastCycle, trace } from './trace.js';
import { firstChoice } from './variable_layer.js';

// Browsers refuse a page that changes its address many times a second, as playing the trace would.
const QUIET_MS = 400;

const fullName = (variable) => `${regions[variable.region].name}.${variable.name}`;
const numbersIn = (text) => (text ? text.split(',').map(Number) : []);

function addressOfState() {
  const { tile, layer, stream, cycle, place, mapped } = state;
  const terms = {
    tile: `${cornerX + tileX(tile)},${cornerY + tileY(tile)}`,
    layer,
    ...stream && { color: stream.colors[0] },
    ...layer === 'time' ? { cycle: Math.floor(cycle) } : place?.line && { file: place.file, line: place.line },
    ...layer === 'variable' && { variable: fullName(mapped.variable), field: mapped.field, show: mapped.mode, at: mapped.indexes },
  };
  return `#${String(new URLSearchParams(terms)).replaceAll('%2C', ',')}`;
}

function followAddress() {
  const terms = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const tile = tileAt(...numbersIn(terms.tile));
  if (tile === undefined) return;
  const variable = data.values.find((candidate) => fullName(candidate) === terms.variable);
  const mapped = variable && firstChoice(variable, { field: Number(terms.field), mode: terms.show, indexes: numbersIn(terms.at) });
  update({
    tile,
    place: terms.line ? { file: terms.file, line: Number(terms.line) } : null,
    stream: streamOf(Number(terms.color)) ?? null,
    ...mapped && { mapped },
    ...trace && { cycle: clamp(Number(terms.cycle) || 0, trace.from, lastCycle) },
  });
  if (Object.hasOwn(LAYERS, terms.layer) && LAYERS[terms.layer].exists()) update({ layer: terms.layer });
  frameTiles([tile]);
}

export function startAddress() {
  // A notebook's frame has no address of its own.
  if (location.protocol === 'about:') return;
  followAddress();
  addEventListener('hashchange', followAddress);
  let [written, timer] = [-Infinity, undefined];
  const write = () => {
    written = performance.now();
    history.replaceState(null, '', addressOfState());
  };
  const follow = (changed) => {
    clearTimeout(timer);
    if (!changed) return;
    if (!changed.includes('cycle') || performance.now() > written + QUIET_MS) write();
    else timer = setTimeout(write, QUIET_MS);
  };
  watch(['tile', 'layer', 'stream', 'cycle', 'place', 'mapped'], follow);
}
