// Starts the page, at the view that its reader most likely wants.
import { startAddress } from './address.js';
import { startCodePanel } from './code_panel.js';
import { byId } from './dom.js';
import { showHeading } from './heading.js';
import { startLinksPanel } from './links_panel.js';
import { startMapPanel } from './map_panel.js';
import { kernels, profile, tileCount } from './model.js';
import { startMomentPanel } from './moment_panel.js';
import { startPortsPanel } from './ports_panel.js';
import { startPrintsPanel } from './prints_panel.js';
import { problems } from './problems.js';
import { hottestLines, showProblem, startRunPanels } from './run_panels.js';
import { foldSpareCards } from './side_cards.js';
import { state, update, watch } from './state.js';
import { applyTheme } from './theme.js';
import { startTilePanel } from './tile_panel.js';
import { startTimePanel } from './time_panel.js';

// Past this, names do not fit on tiles, and a heat map says more than regions do.
const SMALL_FABRIC_TILES = 64;

function startHeaderButtons() {
  const preference = matchMedia('(prefers-color-scheme: dark)');
  preference.onchange = () => update({ dark: preference.matches });
  preference.onchange();
  byId('theme').onclick = () => update({ dark: !state.dark });
  watch(['dark'], () => {
    applyTheme(state.dark);
    byId('theme').setAttribute('aria-pressed', state.dark);
  });
  byId('expand').onclick = () => byId('expand').setAttribute('aria-pressed', document.body.classList.toggle('expanded'));
}

function chooseFirstView() {
  const [hottest] = hottestLines();
  const tile = (hottest?.kernel ?? kernels.find(({ tiles }) => tiles))?.firstTile ?? 0;
  const showsHeat = profile && !problems.length && tileCount > SMALL_FABRIC_TILES;
  update({ tile, place: hottest ?? null, layer: showsHeat ? 'busy' : 'kernels' });
}

startHeaderButtons();
chooseFirstView();
showHeading();
startRunPanels();
startPrintsPanel();
startPortsPanel();
startLinksPanel();
foldSpareCards();
startTimePanel();
startMapPanel();
startTilePanel();
startMomentPanel();
startCodePanel();
if (problems.length) showProblem(problems[0]);
startAddress();
