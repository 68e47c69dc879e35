// Small pieces of the page. Text only ever enters it as text nodes, never as markup.
import { ACTIVITIES } from './model.js';

export const byId = (id) => document.getElementById(id);

// Replaces a node's children. One that is false or undefined is left out.
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(2)) {
    if (child) node.append(child);
  }
  return node;
}

// `kind` is a tag with any classes, as in `span.muted`.
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(' ');
  return fill(node, ...children);
}

export function button(kind, onclick, ...children) {
  return Object.assign(element(kind, ...children), { type: 'button', onclick });
}

export function swatch(color) {
  const node = element('i.swatch');
  node.style.background = color;
  return node;
}

// A bar of parts side by side, each with its class.
export function stack(amounts, whole, classes = ACTIVITIES) {
  return element('span.stack', amounts.map((amount, i) => {
    const part = element(`i.${classes[i]}`);
    part.style.width = `${(100 * amount) / whole}%`;
    return amount > 0 && part;
  }));
}

export function rampLegend(title, low, high, stops) {
  const ramp = element('i.ramp');
  ramp.style.background = `linear-gradient(90deg, ${stops.join(', ')})`;
  return [element('b', title), element('span', low, ramp, high)];
}

export const keyEntry = (kind, text) => element('span', element(`i.swatch.${kind}`), text);

const COUNT_FORMAT = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
export const countText = (count) => (count > 0 && count < 1 ? '<1' : COUNT_FORMAT.format(count));
export const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;
export const percentText = (share) => (share > 0 && share < 0.01 ? '<1%' : `${Math.round(100 * share)}%`);
export const fileName = (file) => file.slice(file.lastIndexOf('/') + 1);
export const placeText = ({ file, line }) => `${fileName(file)}:${line}`;
export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

// Gives a canvas one pixel for each of the screen's, and returns a cleared context that counts in CSS pixels.
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}
