// While the trace is shown: the chosen tile's threads and queued wavelets in that cycle.
import { button, byId, countText, element, fill, placeText, swatch } from './dom.js';
import { kernelAt } from './model.js';
import { CORE } from './routes.js';
import { state, update, watch } from './state.js';
import { colorLink } from './stream_choice.js';
import { theme } from './theme.js';
import { INPUT_QUEUE, isEndOfRun, isTraced, queuesAt, threadName, threadsAt, trace } from './trace.js';

const SIDE_NAMES = ['the left', 'the right', 'above', 'below'];

function threadRow({ thread, activity, doing, task, instruction, isStart }) {
  return element('p', swatch(theme[activity]), `${task ? `task ${task}` : threadName(thread)} ${doing}`,
    instruction?.line > 0 && [isStart ? ' from ' : ' at ',
      button('button.link', () => update({ place: instruction }), placeText(instruction))]);
}

function queueRow({ tile, color, port, wavelets }) {
  const socket = kernelAt(tile)?.queues.find((queue) => queue.color === color && queue.output === (port === CORE))?.socket ?? 'its core';
  const where = { [CORE]: `to leave ${socket}`, [INPUT_QUEUE]: `for ${socket}` }[port] ?? `in the router, from ${SIDE_NAMES[port]}`;
  return element('p', colorLink(color), `: ${wavelets} queued ${where}`);
}

function momentOf(tile, cycle) {
  if (!isTraced(tile)) return element('p.muted', 'The trace lacks this tile. trace_tiles= chooses the tiles.');
  const [threads, queues] = [threadsAt(tile, cycle), queuesAt(cycle).filter((queue) => queue.tile === tile)];
  return [threads.length ? threads.map(threadRow) : kernelAt(tile) && element('p.muted', 'The core is idle.'), queues.map(queueRow)];
}

function showMoment() {
  const cycle = Math.floor(state.cycle);
  fill(byId('moment'), state.layer === 'time'
    && [element('h3', isEndOfRun(cycle) ? 'When the run ends' : `In cycle ${countText(cycle)}`), momentOf(state.tile, cycle)].flat());
}

export function startMomentPanel() {
  if (trace) watch(['cycle', 'tile', 'layer', 'dark'], showMoment);
}
