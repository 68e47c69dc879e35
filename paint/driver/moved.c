// Without `vendor`, a layout's corner moves to (0, 0). Most programs cannot tell. One can if a kernel reads
// the position register of a direction in which it has moved, or if its messages name tiles by position.
//
// A kernel may place a variable at a register, or point an array there as it runs, as the library's `tile_x`
// does. So one that holds the register's address as a number is taken to read it.
#include "driver/moved.h"

#include "syntax/syntax.h"

static bool covers(size_t first, size_t words, size_t address) {
  return first <= address && address < first + words;
}

static bool operand_names(Operand operand, ScalarType type, size_t address) {
  if (operand.kind == OPERAND_MEMORY) return covers(operand.value, (size_t)type_words(type), address);
  bool is_number =
      operand.kind == OPERAND_INDEXED || (operand.kind == OPERAND_IMMEDIATE && !type_is_float(type));
  return is_number && operand.value == address;
}

static bool code_names(const uint16_t *code, size_t count, size_t address) {
  Instruction instruction;
  for (size_t at = 0, length; at < count && (length = isa_decode(code + at, count - at, &instruction));
       at += length)
    for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++)
      if (operand_names(instruction.operands[slot], isa_operand_type(instruction.opcode, slot), address))
        return true;
  return false;
}

static bool kernel_reads(const Kernel *kernel, size_t address) {
  VEC_EACH (symbol, kernel->symbols)
    if (covers(symbol->address, symbol_words(symbol), address)) return true;
  VEC_EACH (named, kernel->descriptors)
    if (named->descriptor.base == address) return true;
  VEC_EACH (probe, kernel->probes) {
    if (code_names(probe->code.items, probe->code.count, address)) return true;
    VEC_EACH (value, probe->values)
      if (operand_names(value->operand, value->type, address)) return true;
  }
  return code_names(kernel->code.items, kernel->code.count, address) ||
         (kernel->asides && kernel_reads(kernel->asides, address));
}

// The first variant that reads a position register that the move has changed, or NULL.
static const Variant *find_reader(const Fabric *fabric, Point placed) {
  VEC_EACH (variant, fabric->variants) {
    const Kernel *kernel = &(*variant)->kernel;
    if ((placed.x && kernel_reads(kernel, WINDOW_X)) || (placed.y && kernel_reads(kernel, WINDOW_Y)))
      return *variant;
  }
  return NULL;
}

// The first variant that sends messages, or NULL.
static const Variant *find_messenger(const Fabric *fabric) {
  VEC_EACH (variant, fabric->variants)
    if ((*variant)->colors.send & (*variant)->banks) return *variant;
  return NULL;
}

void warn_if_move_matters(Paint *paint, const Fabric *fabric) {
  Point placed = paint->placed_corner;
  if (placed.x == fabric->layout.corner.x && placed.y == fabric->layout.corner.y) return;
  const Variant *reader = find_reader(fabric, placed), *variant = reader ? reader : find_messenger(fabric);
  if (!variant) return;
  Diagnostic warning = diagnostic_warning(CODE_LAYOUT_IS_MOVED, paint->result->at,
                                          "layout is moved: its corner goes from %s to (0, 0), and `%s` %s; "
                                          "give `vendor` to keep the layout where "
                                          "it is placed, or place it at (0, 0)",
                                          point_text(paint->arena, placed), variant->name,
                                          reader ? "reads its tile's position"
                                                 : "sends messages, which name tiles by position");
  diagnostic_note(&warning, variant->calls.items[0]->at, "`%s` is placed here", variant->name);
  say_diagnostic(paint->diagnostics, &warning);
}
