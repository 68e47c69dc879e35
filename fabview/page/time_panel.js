// The time slider, and under it the chosen tile's threads through the trace.
import { clamp } from './camera.js';
import { byId, counted, countText, element, fill, freshContext, sum } from './dom.js';
import { setFont } from './draw_tiles.js';
import { fabric, kernelAt } from './model.js';
import { state, update, watch } from './state.js';
import { inkOn, theme } from './theme.js';
import { activityAt, isEndOfRun, lastCycle, MAIN_THREAD, SLICE_ACTIVITIES, slicesAt, TASK, threadName, trace } from './trace.js';

const CYCLES_PER_SECOND = 8;
const LONGEST_PLAY_SECONDS = 60;
const THUMB_RADIUS = 8;
// Of the fabric's card, and then in pixels.
const TIMELINE_SHARE = 0.13;
const LANE_HEIGHT = 16;
const THINNEST_TEXT = 11;
const THINNEST_LANE = 3;

const [slider, timeline] = [byId('slider'), byId('timeline')];
let playback = null;

const goToCycle = (wanted) => update({ cycle: clamp(wanted, trace.from, lastCycle), layer: 'time' });

// The source follows the chosen tile, unless the same update chose a line. An idle tile has no line marked.
function followTile(changed, changes) {
  if (state.layer !== 'time' || !kernelAt(state.tile) || (changes && 'place' in changes)) return;
  const { files } = kernelAt(state.tile);
  const instruction = activityAt(state.tile, Math.floor(state.cycle))?.instruction;
  update({ place: instruction?.line ? instruction : { file: files.includes(state.place?.file) ? state.place.file : files[0], line: 0 } });
}

function showCycle() {
  const cycle = Math.floor(state.cycle);
  slider.value = cycle;
  fill(byId('cycle'),
    isEndOfRun(cycle) ? `End, after ${counted(cycle, 'cycle')}` : `Cycle ${countText(cycle)} of ${countText(fabric.cycles)}`,
    lastCycle < fabric.cycles && element('div.muted', `The trace ${trace.truncated ? 'is full' : 'stops'} at ${countText(trace.to)}`));
}

function pause() {
  cancelAnimationFrame(playback);
  playback = null;
  byId('play').textContent = 'Play';
}

function play() {
  const rate = Math.max(CYCLES_PER_SECOND, (trace.to - trace.from) / LONGEST_PLAY_SECONDS) / 1000;
  const [first, started] = [state.cycle < lastCycle ? state.cycle : trace.from, performance.now()];
  const advance = () => {
    goToCycle(first + (performance.now() - started) * rate);
    if (state.cycle < lastCycle) playback = requestAnimationFrame(advance);
    else pause();
  };
  byId('play').textContent = 'Pause';
  advance();
}

// The timeline lines up with the slider's thumb.
function timeAxis() {
  const left = slider.offsetLeft - timeline.offsetLeft + THUMB_RADIUS;
  const scale = (slider.offsetWidth - 2 * THUMB_RADIUS) / Math.max(lastCycle - trace.from, 1);
  return { left, scale, at: (cycle) => left + (cycle - trace.from) * scale };
}

// Each thread has a lane, { top, height, label }. Where many would crowd out the fabric, the microthreads' lanes are
// too thin for words, and share a label.
function lanesOf(slices) {
  const threads = [...new Set([MAIN_THREAD, ...slices.map(({ thread }) => thread)])].sort((a, b) => a - b);
  const room = TIMELINE_SHARE * byId('fabric').clientHeight;
  const height = clamp(Math.floor((room - LANE_HEIGHT) / (threads.length - 1 || 1)), THINNEST_LANE, LANE_HEIGHT);
  const labelOf = (thread, row) => {
    if (!row || height >= THINNEST_TEXT) return threadName(thread);
    return row === Math.ceil((threads.length - 1) / 2) ? 'microthreads' : '';
  };
  return new Map(threads.map((thread, row) => [thread,
    { top: row && LANE_HEIGHT + (row - 1) * height, height: row ? height : LANE_HEIGHT, label: labelOf(thread, row) }]));
}

function drawTimeline() {
  timeline.hidden = state.layer !== 'time';
  if (timeline.hidden) return;
  const slices = slicesAt(state.tile);
  const lanes = lanesOf(slices);
  const whole = sum([...lanes.values()].map(({ height }) => height));
  timeline.style.height = `${whole}px`;
  const [context, axis] = [freshContext(timeline), timeAxis()];
  setFont(context, THINNEST_TEXT - 1);
  context.textAlign = 'left';
  for (const { top, height, label } of lanes.values()) {
    context.fillStyle = theme.muted;
    context.fillText(label, 0, top + height / 2);
    context.fillStyle = theme.tile;
    context.fillRect(axis.left, top, axis.at(trace.to) - axis.left, height - 1);
  }
  for (const slice of slices) {
    const isWait = SLICE_ACTIVITIES[slice.kind] !== 'issuing';
    if (slice.thread === MAIN_THREAD && slice.kind !== TASK && !isWait) continue;
    const [left, { top, height }] = [axis.at(slice.start), lanes.get(slice.thread)];
    const width = isEndOfRun(slice.start) ? THUMB_RADIUS : slice.cycles * axis.scale;
    const [color, name] = [theme[SLICE_ACTIVITIES[slice.kind]], trace.names[slice.name]];
    context.fillStyle = color;
    context.fillRect(left, top, width > 4 ? width - 1 : width, height - 1);
    context.fillStyle = inkOn(color);
    const holdsName = height >= THINNEST_TEXT && width > 30 && context.measureText(name).width < width - 8;
    if (holdsName) context.fillText(name, left + 4, top + height / 2);
  }
  context.fillStyle = theme.ink;
  context.fillRect(axis.at(state.cycle) - 1, 0, 2, whole);
}

export function startTimePanel() {
  if (!trace) return;
  byId('time').hidden = false;
  Object.assign(slider, { min: trace.from, max: lastCycle });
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
  watch(['cycle'], showCycle);
  watch(['cycle', 'tile', 'layer'], followTile);
  watch(['cycle', 'tile', 'layer', 'dark'], drawTimeline);
  new ResizeObserver(drawTimeline).observe(slider);
}
