// The links that carried the most wavelets, of the chosen stream or of all.
import { frameTiles } from './camera.js';
import { button, countText, element, percentText } from './dom.js';
import { fabric, profile, tileCount, tileName } from './model.js';
import { neighbourOf, SIDES, waveletsAt } from './routes.js';
import { showCard } from './side_cards.js';
import { state, update, watch } from './state.js';
import { chosenStreamNote, streamLabel } from './stream_choice.js';
import { isInStream, streams } from './streams.js';

const BUSIEST_LINKS = 5;

function busiestLinks() {
  const busiest = [];
  const sides = SIDES.filter((side) => profile.links.some(({ port, color }) => port === side && isInStream(color, state.stream)));
  for (let tile = 0; tile < tileCount; tile++) {
    for (const port of sides) {
      const wavelets = waveletsAt(tile, port, state.stream?.colors);
      if (wavelets <= (busiest[BUSIEST_LINKS - 1]?.wavelets ?? 0)) continue;
      busiest.push({ tile, port, wavelets });
      busiest.sort((a, b) => b.wavelets - a.wavelets).splice(BUSIEST_LINKS);
    }
  }
  return busiest;
}

function linkRow({ tile, port, wavelets }) {
  const next = neighbourOf(tile, port);
  const show = () => {
    update({ tile, layer: 'traffic' });
    frameTiles([tile, next ?? tile]);
  };
  const carried = (state.stream ? [state.stream] : streams).filter(({ colors }) => waveletsAt(tile, port, colors));
  return element('tr',
    element('td', button('button.link', show, `${tileName(tile)} → ${next === undefined ? 'the edge' : tileName(next)}`)),
    element('td.streams', carried.map((stream) => element('span', streamLabel(stream)))),
    element('td.amount', countText(wavelets), element('span.muted', ` · ${percentText(wavelets / fabric.cycles)}`)));
}

function showLinks() {
  const links = busiestLinks();
  showCard('links', 'Busiest links', chosenStreamNote() || element('span.muted', 'wavelets · % of cycles'),
    element('div.details', links.length ? element('table', links.map(linkRow)) : element('p.muted', 'No wavelet crossed a link.')));
}

export function startLinksPanel() {
  if (profile?.links.some(({ port }) => SIDES.includes(port))) watch(['stream', 'dark'], showLinks);
}
