// The time slider, and under it the chosen tile's threads through the trace.
import { clamp } from './camera.js';
import { byId, countText, freshContext } from './dom.js';
import { setFont } from './draw_tiles.js';
import { instructionsOf, kernelAt } from './model.js';
import { state, update, watch } from './state.js';
import { inkOn, theme } from './theme.js';
import { activityAt, FIRST_MICROTHREAD, MAIN_THREAD, SLICE_ACTIVITIES, slicesAt, TASK, trace } from './trace.js';

const CYCLES_PER_SECOND = 8;
const LONGEST_PLAY_SECONDS = 60;
const THUMB_RADIUS = 8;

const [slider, timeline] = [byId('slider'), byId('timeline')];
let playback = null;

const lastCycle = () => Math.max(trace.from, trace.to - 1);

// The source follows the tile's vector instruction or wait.
function goToCycle(wanted) {
  const cycle = clamp(wanted, trace.from, lastCycle());
  const slice = activityAt(state.tile, Math.floor(cycle))?.slice;
  const kernel = kernelAt(state.tile);
  const instruction = kernel && slice && slice.kind !== TASK && instructionsOf(kernel).get(slice.address);
  update({ cycle, layer: 'time', place: instruction?.line ? instruction : state.place });
}

function pause() {
  cancelAnimationFrame(playback);
  playback = null;
  byId('play').textContent = 'Play';
}

function play() {
  const rate = Math.max(CYCLES_PER_SECOND, (trace.to - trace.from) / LONGEST_PLAY_SECONDS) / 1000;
  const [first, started] = [state.cycle < lastCycle() ? state.cycle : trace.from, performance.now()];
  const advance = () => {
    goToCycle(first + (performance.now() - started) * rate);
    if (state.cycle < lastCycle()) playback = requestAnimationFrame(advance);
    else pause();
  };
  byId('play').textContent = 'Pause';
  advance();
}

// The timeline lines up with the slider's thumb.
function timeAxis() {
  const left = slider.offsetLeft - timeline.offsetLeft + THUMB_RADIUS;
  const scale = (slider.offsetWidth - 2 * THUMB_RADIUS) / Math.max(lastCycle() - trace.from, 1);
  return { left, scale, at: (cycle) => left + (cycle - trace.from) * scale };
}

function drawTimeline() {
  timeline.hidden = state.layer !== 'time';
  if (timeline.hidden) return;
  const slices = slicesAt(state.tile);
  const threads = [...new Set([MAIN_THREAD, ...slices.map(({ thread }) => thread)])].sort((a, b) => a - b);
  const lane = threads.length > 4 ? 11 : 18;
  timeline.style.height = `${threads.length * lane}px`;
  const [context, axis] = [freshContext(timeline), timeAxis()];
  setFont(context, lane > 11 ? 11 : 9);
  context.textAlign = 'left';
  threads.forEach((thread, row) => {
    context.fillStyle = theme.muted;
    const label = thread === MAIN_THREAD ? 'main thread' : `microthread ${thread - FIRST_MICROTHREAD}`;
    context.fillText(label, 0, (row + 0.5) * lane);
    context.fillStyle = theme.tile;
    context.fillRect(axis.left, row * lane + 1, axis.at(trace.to) - axis.left, lane - 2);
  });
  for (const slice of slices) {
    const isWait = SLICE_ACTIVITIES[slice.kind] !== 'issuing';
    if (slice.thread === MAIN_THREAD && slice.kind !== TASK && !isWait) continue;
    const [left, top, width] = [axis.at(slice.start), threads.indexOf(slice.thread) * lane, slice.cycles * axis.scale];
    const [color, name] = [theme[SLICE_ACTIVITIES[slice.kind]], trace.names[slice.name]];
    context.fillStyle = color;
    context.fillRect(left, top + 1, width > 4 ? width - 1 : width, lane - 2);
    context.fillStyle = inkOn(color);
    if (width > 30 && context.measureText(name).width < width - 8) context.fillText(name, left + 4, top + lane / 2);
  }
  context.fillStyle = theme.ink;
  context.fillRect(axis.at(state.cycle) - 1, 0, 2, threads.length * lane);
}

export function startTimePanel() {
  if (!trace) return;
  byId('time').hidden = false;
  Object.assign(slider, { min: trace.from, max: lastCycle() });
  slider.oninput = () => {
    pause();
    goToCycle(slider.valueAsNumber);
  };
  timeline.onclick = ({ offsetX }) => {
    const { left, scale } = timeAxis();
    pause();
    goToCycle(trace.from + Math.floor((offsetX - left) / scale));
  };
  byId('play').onclick = () => (playback === null ? play() : pause());
  update({ cycle: trace.from });
  watch(['layer'], () => { if (state.layer !== 'time') pause(); });
  watch(['cycle'], () => {
    slider.value = Math.floor(state.cycle);
    byId('cycle').textContent = `Cycle ${countText(Math.floor(state.cycle))} of ${countText(trace.to)}`;
  });
  watch(['cycle', 'tile', 'layer', 'dark'], drawTimeline);
  new ResizeObserver(drawTimeline).observe(slider);
}
