// The buttons that choose one stream, so that it is shown alone.
import { button, element, swatch } from './dom.js';
import { state, update } from './state.js';
import { colorsText, streamOf, streams } from './streams.js';
import { routeHue } from './theme.js';

// With more streams than this, only pairs have their names on their chips.
const MAX_NAMED = 8;
const LAYERS_OF_STREAMS = ['routes', 'traffic', 'time'];

const streamText = (stream) => [stream.name, colorsText(stream)].filter(Boolean).join(', ');
export const chosenStreamNote = () => state.stream !== null && element('span.muted', `of ${colorsText(state.stream)}`);

export function streamLabel({ name, colors, numbers }, isNamed = true) {
  return [swatch(routeHue(colors[0])), ...name && isNamed ? [name, element('span.muted', ` ${numbers}`)] : [numbers]];
}

function chip(stream, label) {
  const node = button('button', () => update({ stream: state.stream === stream ? null : stream }), label);
  node.id = `color-${stream?.colors[0] ?? 'all'}`;
  node.title = stream ? streamText(stream) : '';
  node.setAttribute('aria-pressed', state.stream === stream);
  return node;
}

export function streamChips() {
  const isNamed = ({ colors }) => streams.length <= MAX_NAMED || colors.length > 1;
  return streams.length > 0 && element('span.chips', chip(null, 'All colors'),
    streams.map((stream) => chip(stream, streamLabel(stream, isNamed(stream)))));
}

// For the side panel. It shows the color's stream on the fabric.
export function colorLink(color, text = `color ${color}`) {
  const stream = streamOf(color);
  if (!stream) return text;
  const choose = () => update({ stream, layer: LAYERS_OF_STREAMS.includes(state.layer) ? state.layer : 'routes' });
  return Object.assign(button('button.link.color', choose, swatch(routeHue(color)), text), { title: `Show only ${streamText(stream)}` });
}
