// Reads a kernel's instructions in order, keeping track of what each descriptor register holds.
#include "report/queue_uses.h"

// The widths of values, as bits.
enum { WIDTH_16 = 1, WIDTH_32 = 2 };

typedef struct QueueUse {
  unsigned widths;
  Place holds_back;
} QueueUse;

static void follow_load(const Kernel *kernel, const Instruction *load,
                        Descriptor held[DESCRIPTOR_REGISTERS]) {
  uint32_t from = load->operands[SLOT_A].value;
  Descriptor *descriptor = &held[load->operands[SLOT_D].number];
  if (from + DESCRIPTOR_WORDS > kernel->data.count ||
      !descriptor_decode(kernel->data.items + from, descriptor))
    *descriptor = (Descriptor){0};
}

// A value that has a wavelet to itself counts as 32 bits. Control wavelets and flips are no values.
static unsigned width_of(const Descriptor *descriptor, ScalarType type) {
  if (descriptor->kind == DESCRIPTOR_RECV || descriptor->packing <= PACK_HOLD)
    return type_words(type) == 1 ? WIDTH_16 : WIDTH_32;
  return descriptor->packing == PACK_WHOLE || packing_is_burst(descriptor->packing) ? WIDTH_32 : 0;
}

static QueueUse find_use(const Kernel *kernel, DescriptorKind kind, uint8_t queue) {
  QueueUse use = {.holds_back = NO_PLACE};
  Descriptor held[DESCRIPTOR_REGISTERS] = {0};
  VEC_EACH (named, kernel->descriptors)
    if (named->in_register) held[named->place] = named->descriptor;
  VEC_EACH (note, kernel->notes) {
    Instruction instruction;
    if (!kernel_instruction(kernel, note->address, &instruction)) continue;
    if (instruction.opcode == OP_LDT) follow_load(kernel, &instruction, held);
    for (Slot slot = SLOT_D; slot < SLOT_S && isa_is_vector(&instruction); slot++) {
      const Operand *operand = &instruction.operands[slot];
      const Descriptor *descriptor = operand->kind == OPERAND_DESCRIPTOR ? &held[operand->number] : NULL;
      if (!descriptor || descriptor->kind != kind || descriptor->queue != queue) continue;
      use.widths |= width_of(descriptor, isa_operand_type(instruction.opcode, slot));
      if (descriptor->packing == PACK_HOLD && note->forever) use.holds_back = kernel_place(kernel, note->at);
    }
  }
  return use;
}

Place holding_send(const Kernel *kernel, uint8_t queue) {
  return find_use(kernel, DESCRIPTOR_SEND, queue).holds_back;
}

static unsigned widths_on(const Ending *ending, uint32_t tile, bool sends, uint8_t color) {
  const Queue *queue = ending_queue_of_color(ending, tile, sends, color);
  return queue ? find_use(ending_kernel(ending, tile), sends ? DESCRIPTOR_SEND : DESCRIPTOR_RECV, queue->id)
                     .widths
               : 0;
}

// Follows the routes back as they stand, and gives the color that the wavelets started with. NOWHERE if they
// lead to no core.
static uint32_t find_sender(const Ending *ending, uint32_t tile, uint8_t *color) {
  for (uint32_t hops = 0; tile != NOWHERE && hops < ending->tile_count; hops++) {
    const Route *route = ending_route(ending, tile, *color);
    if (!route || route_is_by_header(route)) break;
    Port input = position_input(route->positions[route->start]);
    *color = route->from_color;
    if (input == PORT_C) return tile;
    tile = ending_neighbour(ending, tile, input);
  }
  return NOWHERE;
}

const char *widths_hint(const Ending *ending, uint32_t receiver, uint8_t color, const char *usual) {
  static const char *const texts[] = {
      [WIDTH_16] = "16-bit", [WIDTH_32] = "32-bit", [WIDTH_16 | WIDTH_32] = "16-bit and 32-bit"};
  unsigned taken = widths_on(ending, receiver, false, color);
  uint32_t sender = find_sender(ending, receiver, &color);
  unsigned sent = sender == NOWHERE ? 0 : widths_on(ending, sender, true, color);
  if (!sent || !taken || sent == taken) return usual;
  return arena_printf(ending->arena, "%s sends %s values and %s receives %s ones: give both ends one type",
                      tile_text(ending->arena, ending->image, sender), texts[sent],
                      tile_text(ending->arena, ending->image, receiver), texts[taken]);
}

bool holds_handlers_back(const Ending *ending, const ThreadEnd *thread) {
  if (thread->microthread < 0) return thread->microthread == MAIN_THREAD;
  const Kernel *kernel = ending_kernel(ending, thread->tile);
  Instruction instruction;
  size_t length = kernel_instruction(kernel, thread->instruction, &instruction);
  return kernel_instruction(kernel, thread->instruction + length, &instruction) &&
         instruction.opcode == OP_BLKS;
}
