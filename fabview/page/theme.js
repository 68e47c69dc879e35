// The style sheet's colors, for the canvases.
import { streamOf } from './streams.js';

export const theme = {};

export const channelsOf = (hex) => {
  const digits = hex.length === 4 ? hex.replace(/\w/g, '$&$&') : hex;
  return [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16));
};

// The color that is `share` of the way from one to the other.
export function blend(from, to, share) {
  const target = channelsOf(to);
  const channels = channelsOf(from).map((value, i) => Math.round(value + (target[i] - value) * share));
  return `#${channels.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

export function applyTheme(dark) {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  const style = getComputedStyle(document.documentElement);
  const read = (name) => style.getPropertyValue(`--${name}`).trim();
  for (const name of ['card', 'ink', 'muted', 'rule', 'tile', 'accent', 'bad', 'issuing', 'receiving', 'sending', 'held']) {
    theme[name] = read(name);
  }
  theme.hues = read('hues').split(' ');
  theme.stops = read('ramp').split(' ');
  theme.ramp = Array.from({ length: 256 }, (_, step) => {
    const at = (step / 256) * (theme.stops.length - 1);
    return blend(theme.stops[Math.floor(at)], theme.stops[Math.floor(at) + 1], at % 1);
  });
  theme.font = getComputedStyle(document.body).fontFamily;
}

export const hueOf = (index) => theme.hues[index % theme.hues.length];
export const routeHue = (color) => hueOf(streamOf(color)?.index ?? 0);
export const heatOf = (share) => theme.ramp[Math.max(0, Math.min(255, Math.round(share * 255)))];

export function inkOn(fill) {
  const [red, green, blue] = channelsOf(fill);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? '#19212c' : '#fff';
}
