// Why a loop is not a vector instruction. explain.c has the words for each.
#pragma once

typedef enum Refusal {
  NOT_REFUSED,
#define REFUSAL(name, reason, advice) REFUSE_##name,
#include "vectorize/refusals.def"
#undef REFUSAL
} Refusal;
