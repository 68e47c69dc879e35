// Element loops in x86 vector code: AVX2, FMA and F16C. They give the same bits as the portable loops.
//
// A *run* is one operand of a vector instruction: elements a fixed stride apart. A *lane* is one element's
// place in a host register; there are eight, and lanes of 16 bits lie in its low half. `compute` gives each
// opcode's meaning on all the lanes, and the loops are built from it. Everything is inlined with a constant
// opcode, so each loop keeps only its own case.
//
// The machine does an instruction's elements in order, so in `x[i + 1] <- x[i] + y[i]` each element reads the
// result of the one before. Doing eight at once would read stale values. So there are three kinds of loop:
//
// - *Adjacent*: eight at a time, if elements are adjacent or repeated, and none reads a result of its step.
// - A *reduction*: every result goes to one place, as in a sum, which then stays in a host register.
// - Any other: one at a time.
//
// The host's NaNs keep their operands' bits, and the machine's do not. To *settle* a result is to replace
// such a NaN with the machine's one.
#include "isa/avx2.h"

#ifdef __x86_64__

#include "isa/element.h"
#include "isa/host.h"

#include <immintrin.h>

enum { LANES = 8 };

typedef __m256i Lanes;

WIDE_HOST SPECIALIZED Lanes from_low(__m128i low) {
  return _mm256_zextsi128_si256(low);
}

WIDE_HOST SPECIALIZED Lanes load(const uint16_t *at, int words) {
  switch (words) {
  case 1: return from_low(_mm_cvtsi32_si128(*at));
  case 2: return from_low(_mm_cvtsi32_si128((int)element_load(at, 2)));
  case 4: return from_low(_mm_loadl_epi64((const __m128i_u *)at));
  case 8: return from_low(_mm_loadu_si128((const __m128i_u *)at));
  default: return _mm256_loadu_si256((const __m256i_u *)at);
  }
}

WIDE_HOST SPECIALIZED void store(uint16_t *at, int words, Lanes lanes) {
  __m128i low = _mm256_castsi256_si128(lanes);
  switch (words) {
  case 1:
  case 2: element_store(at, words, (uint32_t)_mm_cvtsi128_si32(low)); break;
  case 4: _mm_storel_epi64((__m128i_u *)at, low); break;
  case 8: _mm_storeu_si128((__m128i_u *)at, low); break;
  default: _mm256_storeu_si256((__m256i_u *)at, lanes);
  }
}

WIDE_HOST SPECIALIZED Lanes repeat(uint32_t bits, int words) {
  return words == 1 ? _mm256_set1_epi16((short)bits) : _mm256_set1_epi32((int)bits);
}

WIDE_HOST SPECIALIZED __m256 to_singles(ScalarType type, Lanes lanes) {
  return type == TYPE_F16 ? _mm256_cvtph_ps(_mm256_castsi256_si128(lanes)) : _mm256_castsi256_ps(lanes);
}

WIDE_HOST SPECIALIZED Lanes from_singles(ScalarType type, __m256 singles) {
  if (type == TYPE_F16) return from_low(_mm256_cvtps_ph(singles, _MM_FROUND_CUR_DIRECTION));
  return _mm256_castps_si256(singles);
}

// a + b * c. The product of two halves is exact as a single, and the sum is rounded to odd, so that
// narrowing it gives what rounding once would.
WIDE_HOST SPECIALIZED __m256 multiply_add(ScalarType type, __m256 a, __m256 b, __m256 c) {
  if (type == TYPE_F32) return _mm256_fmadd_ps(b, c, a);
  __m256 product = b * c, sum = a + product, part = sum - a;
  __m256 error = (a - (sum - part)) + (product - part);
  Lanes inexact = _mm256_castps_si256(_mm256_cmp_ps(error, _mm256_setzero_ps(), _CMP_NEQ_OQ));
  Lanes too_far_from_zero = _mm256_srai_epi32(_mm256_castps_si256(_mm256_xor_ps(error, sum)), 31) & inexact;
  Lanes truncated = _mm256_add_epi32(_mm256_castps_si256(sum), too_far_from_zero);
  return _mm256_castsi256_ps(truncated | _mm256_srli_epi32(inexact, 31));
}

// The host's minimum and maximum give b if the two are equal or either is a NaN.
WIDE_HOST SPECIALIZED __m256 extreme(__m256 a, __m256 b, __m256 host, __m256 if_equal) {
  __m256 ordered = _mm256_blendv_ps(host, if_equal, _mm256_cmp_ps(a, b, _CMP_EQ_OQ));
  return _mm256_blendv_ps(ordered, a, _mm256_cmp_ps(b, b, _CMP_UNORD_Q));
}

#define BOTH(name) OP_##name##H : case OP_##name##S

// Any other operation on halves may be done on singles, which have more than twice their precision.
WIDE_HOST SPECIALIZED __m256 compute_floats(Opcode opcode, ScalarType type, __m256 a, __m256 b, __m256 c) {
  switch (opcode) {
  case BOTH(FNEG): return -a;
  case BOTH(FABS): return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a);
  case BOTH(FADD): return a + b;
  case BOTH(FSUB): return a - b;
  case BOTH(FMUL): return a * b;
  case BOTH(FDIV): return a / b;
  case BOTH(FMIN): return extreme(a, b, _mm256_min_ps(a, b), _mm256_or_ps(a, b));
  case BOTH(FMAX): return extreme(a, b, _mm256_max_ps(a, b), _mm256_and_ps(a, b));
  case BOTH(FMAC): return multiply_add(type, a, b, c);
  case BOTH(FMS): return multiply_add(type, a, -b, c);
  case BOTH(FDP): return multiply_add(type, c, a, b);
  case BOTH(FDM): return multiply_add(type, c, -a, b);
  default: return a;
  }
}

WIDE_HOST SPECIALIZED Lanes compute_integers(Opcode opcode, Lanes a, Lanes b, Lanes c) {
  switch (opcode) {
  case OP_ADD16: return _mm256_add_epi16(a, b);
  case OP_ADD32: return _mm256_add_epi32(a, b);
  case OP_SUB16: return _mm256_sub_epi16(a, b);
  case OP_SUB32: return _mm256_sub_epi32(a, b);
  case OP_IMUL16: return _mm256_mullo_epi16(a, b);
  case OP_IMUL32: return _mm256_mullo_epi32(a, b);
  case OP_IMAC16: return _mm256_add_epi16(a, _mm256_mullo_epi16(b, c));
  case OP_IMAC32: return _mm256_add_epi32(a, _mm256_mullo_epi32(b, c));
  case OP_AND16:
  case OP_AND32: return a & b;
  case OP_OR16:
  case OP_OR32: return a | b;
  case OP_XOR16:
  case OP_XOR32: return a ^ b;
  default: return a;
  }
}

// NaNs come out as the host makes them.
WIDE_HOST SPECIALIZED Lanes compute(Opcode opcode, Lanes a, Lanes b, Lanes c) {
  ElementShape shape = element_shape(opcode);
  ScalarType type = shape.source;
  if (!type_is_float(type)) return compute_integers(opcode, a, b, c);
  __m256 result = compute_floats(opcode, type, to_singles(type, a), to_singles(type, b), to_singles(type, c));
  return from_singles(shape.destination, result);
}

WIDE_HOST SPECIALIZED Lanes settle_nans(ScalarType type, Lanes lanes) {
  if (type == TYPE_F16) {
    Lanes is_nan = _mm256_cmpgt_epi16(lanes & repeat(0x7fff, 1), repeat(0x7c00, 1));
    return _mm256_blendv_epi8(lanes, repeat(HALF_NAN, 1), is_nan);
  }
  if (type != TYPE_F32) return lanes;
  // A branch, unlike a blend, is not on the way from one result to the next.
  __m256 singles = _mm256_castsi256_ps(lanes), is_nan = _mm256_cmp_ps(singles, singles, _CMP_UNORD_Q);
  if (__builtin_expect(_mm256_movemask_ps(is_nan) == 0, 1)) return lanes;
  return _mm256_blendv_epi8(lanes, repeat(SINGLE_NAN, 2), _mm256_castps_si256(is_nan));
}

// Does `count` adjacent elements, 1, 2, 4 or 8, and moves the runs on. A source whose stride is 0 must point
// to that many copies.
WIDE_HOST SPECIALIZED void step(Opcode opcode, ptrdiff_t count, Run *d, Run *a, Run *b, Lanes s) {
  ElementShape shape = element_shape(opcode);
  int d_words = (int)count * type_words(shape.destination), words = (int)count * type_words(shape.source);
  Lanes first = load(a->at, words), second = shape.form == FORM_UNARY ? first : load(b->at, words);
  Lanes third = shape.form == FORM_ACCUMULATE ? load(d->at, d_words) : s;
  store(d->at, d_words, settle_nans(shape.destination, compute(opcode, first, second, third)));
  d->at += count * d->stride;
  a->at += count * a->stride;
  if (shape.form != FORM_UNARY) b->at += count * b->stride;
}

// Short ends are done in exact pieces, as a masked store would stall the next instruction's loads.
WIDE_HOST SPECIALIZED void run_adjacent(Opcode opcode, Run d, Run a, Run b, uint32_t s, size_t count) {
  Lanes scalar = repeat(s, type_words(element_shape(opcode).source));
  for (; count >= LANES; count -= LANES) step(opcode, LANES, &d, &a, &b, scalar);
  if (count & 4) step(opcode, 4, &d, &a, &b, scalar);
  if (count & 2) step(opcode, 2, &d, &a, &b, scalar);
  if (count & 1) step(opcode, 1, &d, &a, &b, scalar);
}

// The words from `from` up to `to`, as a huge number if `to` is the lower.
static inline size_t words_ahead(const uint16_t *from, const uint16_t *to) {
  return ((uintptr_t)to - (uintptr_t)from) / sizeof *to;
}

static inline bool disjoint(const uint16_t *a, size_t a_words, const uint16_t *b, size_t b_words) {
  return words_ahead(a, b) >= a_words && words_ahead(b, a) >= b_words;
}

// True if the source's elements are adjacent, and none needs a result of its own step.
SPECIALIZED bool reads_adjacent(ElementShape shape, Run d, Run source, size_t count) {
  size_t d_words = (size_t)type_words(shape.destination), words = (size_t)type_words(shape.source);
  if (source.stride != (ptrdiff_t)words) return false;
  if (words == d_words) return (uintptr_t)d.at - (uintptr_t)source.at - 1 >= LANES * words * sizeof *d.at - 1;
  return disjoint(d.at, count * d_words, source.at, count * words);
}

// Points a repeated element that d never overwrites to copies of itself. False if the run needs care.
WIDE_HOST SPECIALIZED bool widen(ElementShape shape, Run d, Run *source, size_t count, Lanes *copies) {
  if (source->stride != 0) return reads_adjacent(shape, d, *source, count);
  int words = type_words(shape.source);
  if (!disjoint(d.at, count * (size_t)type_words(shape.destination), source->at, (size_t)words)) return false;
  store((uint16_t *)copies, LANES * words, repeat(element_load(source->at, words), words));
  source->at = (uint16_t *)copies;
  return true;
}

static inline bool avoids(Run source, size_t count, int words, const uint16_t *element) {
  ptrdiff_t reach = source.stride * (ptrdiff_t)(count - 1);
  const uint16_t *lowest = reach < 0 ? source.at + reach : source.at;
  return disjoint(lowest, (size_t)((reach < 0 ? -reach : reach) + words), element, (size_t)words);
}

// A sum or the like, kept in a host register. No instruction looks at a NaN's bits, so only the last is
// settled.
WIDE_HOST SPECIALIZED bool run_reduction(Opcode opcode, Run d, Run a, Run b, Lanes s, size_t count) {
  ElementShape shape = element_shape(opcode);
  int words = type_words(shape.source);
  bool accumulates = shape.form == FORM_ACCUMULATE;
  if (shape.form == FORM_UNARY || d.stride != 0 || !avoids(b, count, words, d.at)) return false;
  if (accumulates ? !avoids(a, count, words, d.at) : a.at != d.at || a.stride != 0) return false;
  Lanes total = load(d.at, words);
  for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
    Lanes second = load(b.at + i * b.stride, words);
    total = accumulates ? compute(opcode, load(a.at + i * a.stride, words), second, total)
                        : compute(opcode, total, second, s);
  }
  store(d.at, words, settle_nans(shape.destination, total));
  return true;
}

WIDE_HOST SPECIALIZED void run_any(Opcode opcode, const Elements *elements) {
  ElementShape shape = element_shape(opcode);
  Run d = elements->d, a = elements->a, b = elements->b, wide_a = a, wide_b = b;
  size_t count = elements->count;
  Lanes copies[2];
  if (count > 0 && d.stride == type_words(shape.destination) && widen(shape, d, &wide_a, count, &copies[0]) &&
      (shape.form == FORM_UNARY || widen(shape, d, &wide_b, count, &copies[1]))) {
    run_adjacent(opcode, d, wide_a, wide_b, elements->s, count);
    return;
  }
  Lanes scalar = repeat(elements->s, type_words(shape.source));
  for (; count > 0; count--) step(opcode, 1, &d, &a, &b, scalar);
}

// The loops round as the host does. Calling them from here keeps their arithmetic between the two changes.
__attribute__((noinline)) static void run_rounded(ElementLoop *loop, const Elements *elements) {
  static const unsigned host_modes[] = {_MM_ROUND_NEAREST, _MM_ROUND_UP, _MM_ROUND_DOWN,
                                        _MM_ROUND_TOWARD_ZERO};
  Elements as_host = *elements;
  as_host.rounding = ROUND_NEAREST;
  unsigned saved = _mm_getcsr();
  _mm_setcsr((saved & ~(unsigned)_MM_ROUND_MASK) | host_modes[elements->rounding]);
  loop(&as_host);
  _mm_setcsr(saved);
}

// Does the common kinds of run. False if this is none of them.
WIDE_HOST SPECIALIZED bool run_common(Opcode opcode, const Elements *elements) {
  ElementShape shape = element_shape(opcode);
  Run d = elements->d, a = elements->a, b = elements->b;
  size_t count = elements->count;
  if (d.stride == 0)
    return count > 0 && run_reduction(opcode, d, a, b, repeat(elements->s, type_words(shape.source)), count);
  if (d.stride != type_words(shape.destination) || !reads_adjacent(shape, d, a, count) ||
      (shape.form != FORM_UNARY && !reads_adjacent(shape, d, b, count)))
    return false;
  run_adjacent(opcode, d, a, b, elements->s, count);
  return true;
}

// clang-format off
#define EACH_LOOP(X)                                                                                         \
  X(MOV16) X(ADD16) X(SUB16) X(IMUL16) X(IMAC16) X(AND16) X(OR16) X(XOR16)                                   \
  X(MOV32) X(ADD32) X(SUB32) X(IMUL32) X(IMAC32) X(AND32) X(OR32) X(XOR32)                                   \
  X(FNEGH) X(FABSH) X(FADDH) X(FSUBH) X(FMULH) X(FDIVH) X(FMINH) X(FMAXH) X(FMACH) X(FMSH) X(FDPH) X(FDMH)   \
  X(FNEGS) X(FABSS) X(FADDS) X(FSUBS) X(FMULS) X(FDIVS) X(FMINS) X(FMAXS) X(FMACS) X(FMSS) X(FDPS) X(FDMS)   \
  X(FH2S) X(FS2H)
// clang-format on

// The common cases have a function to themselves, which then has little to save and restore.
#define DEFINE_LOOP(name)                                                                                    \
  WIDE_HOST __attribute__((noinline)) static void any_##name(const Elements *elements) {                     \
    run_any(OP_##name, elements);                                                                            \
  }                                                                                                          \
  WIDE_HOST static void loop_##name(const Elements *elements) {                                              \
    if (elements->rounding != ROUND_NEAREST && type_is_float(element_shape(OP_##name).source))               \
      run_rounded(loop_##name, elements);                                                                    \
    else if (!run_common(OP_##name, elements))                                                               \
      any_##name(elements);                                                                                  \
  }
EACH_LOOP(DEFINE_LOOP)

#define LIST_LOOP(name) [OP_##name] = loop_##name,
static ElementLoop *const loops[OPCODE_COUNT] = {[OP_LD16] = loop_MOV16,
                                                 [OP_ST16] = loop_MOV16,
                                                 [OP_LD32] = loop_MOV32,
                                                 [OP_ST32] = loop_MOV32,
                                                 EACH_LOOP(LIST_LOOP)};

ElementLoop *avx2_element_loop(Opcode opcode) {
  return loops[opcode];
}

#else

ElementLoop *avx2_element_loop(Opcode opcode) {
  (void)opcode;
  return NULL;
}

#endif
