// The cards about the whole run, which share the side panel with the tile's. All of their headings are always in view,
// and as many start open as there is room for.
import { button, byId, element, fill } from './dom.js';

const MOST_WANTED_FIRST = ['problems', 'hottest', 'check', 'prints', 'ports', 'links'];
const FEWEST_OPEN = 2;
// What the tile's card leaves to the others, and in pixels what a heading and then an open card's body take of that.
const SHARE = 0.66;
const HEADING_HEIGHT = 40;
const BODY_HEIGHT = 110;

function setFolded(card, isFolded) {
  card.classList.toggle('folded', isFolded);
  card.querySelector('h2 button').setAttribute('aria-expanded', !isFolded);
}

// `note` stands beside the title, and `body` is one node, which scrolls.
export function showCard(id, title, note, body) {
  const card = byId(id);
  const isFolded = () => card.classList.contains('folded');
  const toggle = button('button.link.fold', () => setFolded(card, !isFolded()), title);
  fill(card, element('div.bar', element('h2', toggle), note), body).hidden = false;
  setFolded(card, isFolded());
}

export function foldSpareCards() {
  const cards = MOST_WANTED_FIRST.map(byId).filter((card) => !card.hidden);
  const room = SHARE * byId('side').clientHeight - HEADING_HEIGHT * cards.length;
  for (const card of cards.slice(Math.max(FEWEST_OPEN, Math.floor(room / BODY_HEIGHT)))) setFolded(card, true);
}
