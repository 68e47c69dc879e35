// What the reader has chosen. Panels change it through `update`, and follow it through `watch`.

export const state = {
  dark: false,
  layer: 'kernels',
  stream: null, // the one whose routes and traffic are shown, or null for all
  mapped: null, // what the layer `variable` shows; see variable_layer.js
  tile: 0,
  place: null, // { file, line } in the tile's kernel, which may be one of its instructions
  problem: null,
  cycle: 0, // it has a fraction while the trace plays
};

const watchers = [];

// Calls `react` now, and whenever one of the keys changes; then it gets a list of those that did, and the update.
export function watch(keys, react) {
  watchers.push({ keys, react });
  react();
}

export function update(changes) {
  const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const { keys, react } of watchers) {
    if (keys.some((key) => changed.includes(key))) react(changed, changes);
  }
}
