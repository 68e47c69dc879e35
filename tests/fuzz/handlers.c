// Handler files as the compiler reads them, with `rpco=`, for a kernel that has handlers and makes calls.
#include "compile.h"
#include "fuzz.h"

static const char kernel[] = "socket rx, tx;\n"
                             "hp Y[4], A[4][4];\n"
                             "forever dispatch(rx) {\n"
                             "  wavelet(hp x, xp i) { ∀j ∈ [0, 4) Y[j] <+- A[i][j] * x; }\n"
                             "  flush() { tx[] <- wavelet(Y[0], 1); tx[] <- flush(); }\n"
                             "}\n";

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  CompileOptions options = {.agreed = source_from_bytes(arena, diagnostics, "fuzz.rpco.json", bytes, length)};
  VEC_PUSH(arena, options.settings, "rx={.color=23}");
  VEC_PUSH(arena, options.settings, "tx={.color=22}");
  const Source *source = source_from_bytes(arena, diagnostics, "fuzz.w", kernel, sizeof kernel - 1);
  Outputs outputs;
  return options.agreed && compile(arena, diagnostics, &options, source, &outputs);
}
