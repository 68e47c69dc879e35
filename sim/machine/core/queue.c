// Packs words into wavelets and unpacks them.
#include "machine/core/queue.h"

#include "isa/wavelet.h"
#include "machine/core/framing.h"
#include "machine/core/outbox.h"
#include "machine/core/record.h"

Wavelet queue_take(const Step *step, uint8_t queue) {
  Wavelet wavelet = ring_pop(step->band, step->core->inputs[queue], step->now);
  SHOW(step, received, wavelet.identity);
  if (step_is_traced(step))
    record_trace(step, TRACE_RECEIVE, step->now,
                 (TraceEvent){.color = core_input_color(step->core, queue), .wavelet = wavelet.identity});
  return wavelet;
}

static void keep_spare(const Step *step, uint8_t queue, uint16_t word) {
  core_registers(step->band, step->core)->spare[queue] = word;
  step->core->spares |= 1U << queue;
}

uint16_t queue_read_word(const Step *step, uint8_t queue) {
  Core *core = step->core;
  if (queue_has_spare(core, queue)) {
    core->spares &= ~(1U << queue);
    return core->extras->registers.spare[queue];
  }
  Wavelet wavelet = queue_take(step, queue);
  if (wavelet.mark == MARK_DATA) keep_spare(step, queue, (uint16_t)(wavelet.bits >> 16));
  return (uint16_t)wavelet.bits;
}

void queue_set_aside(const Step *step, uint8_t queue) {
  keep_spare(step, queue, (uint16_t)queue_take(step, queue).bits);
}

void queue_drop_control(const Step *step, uint8_t queue) {
  record_warning(step, (Event){.kind = EVENT_CONTROL_DROPPED,
                               .color = core_input_color(step->core, queue),
                               .value = control_task(queue_take(step, queue).bits)});
}

static void send_now(const Step *step, uint8_t queue, uint32_t bits, Mark mark) {
  enum { TILE_BITS = 21 };
  Ring *ring = step->core->outputs[queue];
  if (ring->is_framed && mark == MARK_FLIP) return; // a bank has no switch
  Wavelet wavelet = {.bits = bits, .mark = mark};
  if (step_is_traced(step))
    wavelet.identity = band_cycle(step->band, step->now + 1) << TILE_BITS | step->core->tile;
  if (step->band->witness)
    wavelet.identity = step->band->witness->sent(step, mark == MARK_CONTROL || mark == MARK_FLIP);
  ring_push(step->band, ring, wavelet, step->now);
  if (ring->is_framed) framing_follow(step->band, step->core, step->op, ring, 1);
  if (mark != MARK_FLIP && step_is_traced(step))
    record_trace(step, TRACE_SEND, step->now,
                 (TraceEvent){.color = ring->name.color, .wavelet = wavelet.identity});
}

void queue_send(const Step *step, uint8_t queue, uint32_t bits, Mark mark) {
  if (queue_has_outbox(step->core, queue))
    outbox_push(step, queue, (Wavelet){.bits = bits, .mark = mark});
  else
    send_now(step, queue, bits, mark);
}

void queue_drain(const Step *step, uint8_t queue) {
  Wavelet wavelet = outbox_pop(step, queue);
  if (!step->core->faulted) send_now(step, queue, wavelet.bits, wavelet.mark);
}

void queue_write_word(const Step *step, uint8_t queue, uint16_t word) {
  uint16_t *held = &core_registers(step->band, step->core)->held[queue];
  if (queue_holds_back(step->core, queue))
    queue_send(step, queue, *held | (uint32_t)word << 16, MARK_DATA);
  else
    *held = word;
  step->core->helds ^= 1U << queue;
}

void queue_flush(const Step *step, uint8_t queue) {
  step->core->helds &= ~(1U << queue);
  queue_send(step, queue, step->core->extras->registers.held[queue], MARK_HALF);
}
