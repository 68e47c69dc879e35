/* The benchmarks' arithmetic as plain C, rounding for rounding.
 * Usage: twin diffuse|chain|gather|mail|star|events W H B STEPS in.bin out.bin. Prints the seconds that the
 * steps took.
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

static void sweep(const float *restrict from, float *restrict to, size_t cols, size_t rows) {
  size_t pitch = cols + 2;
  for (size_t y = 1; y <= rows; y++)
    for (size_t at = y * pitch + 1; at <= y * pitch + cols; at++) {
      float around = ((from[at - pitch] + from[at + pitch]) + from[at - 1]) + from[at + 1];
      to[at] = fmaf(around, 0.125f, from[at] * 0.5f);
    }
}

static double diffuse(float *u, size_t cols, size_t rows, int steps) {
  size_t pitch = cols + 2;
  float *a = calloc(pitch * (rows + 2), sizeof *a), *b = calloc(pitch * (rows + 2), sizeof *b);
  for (size_t y = 0; y < rows; y++) memcpy(a + (y + 1) * pitch + 1, u + y * cols, cols * sizeof *u);
  double start = now();
  for (int t = 0; t < steps; t++) {
    sweep(a, b, cols, rows);
    float *last = a;
    a = b, b = last;
  }
  double seconds = now() - start;
  for (size_t y = 0; y < rows; y++) memcpy(u + y * cols, a + (y + 1) * pitch + 1, cols * sizeof *u);
  free(a), free(b);
  return seconds;
}

static double chain(const float *u, float *total, size_t stages, size_t rows, size_t length, int steps) {
  float *line = malloc(length * sizeof *line);
  double start = now();
  for (size_t y = 0; y < rows; y++)
    for (int t = 0; t < steps; t++) {
      for (size_t k = 0; k < length; k++) line[k] = 1;
      for (size_t x = 0; x < stages; x++)
        for (size_t k = 0; k < length; k++) line[k] += u[(y * stages + x) * length + k];
      for (size_t k = 0; k < length; k++) total[y * length + k] += line[k];
    }
  free(line);
  return now() - start;
}

static double gather(float *u, size_t members, size_t rows, size_t length, int steps) {
  float *total = malloc(length * sizeof *total);
  double start = now();
  for (float *row = u; row < u + rows * members * length; row += members * length)
    for (int t = 0; t < steps; t++) {
      for (size_t k = 0; k < length; k++) total[k] = 0;
      for (size_t x = members; x-- > 0;)
        for (size_t k = 0; k < length; k++) total[k] += row[x * length + k];
      for (float *own = row; own < row + members * length; own += length)
        for (size_t k = 0; k < length; k++) own[k] = fmaf(total[k], 0x1p-8f, own[k] * 0.875f);
    }
  free(total);
  return now() - start;
}

static double mail(float *u, size_t width, size_t height, size_t length, int steps) {
  size_t bytes = width * height * length * sizeof *u;
  uint32_t *bits = malloc(bytes), *total = calloc(1, bytes);
  memcpy(bits, u, bytes);
  double start = now();
  for (size_t t = 0; t < (size_t)steps; t++)
    for (size_t from = 0; from < width * height; from++) {
      size_t row = from / width, x = (from + 7 * t + (t + 3) * row) % width;
      size_t to = (row + 5 * t + t * x) % height * width + x;
      for (size_t k = 0; k < length; k++) total[to * length + k] += bits[from * length + k];
    }
  double seconds = now() - start;
  memcpy(u, total, bytes);
  free(bits), free(total);
  return seconds;
}

/* One column of the stencil. Its own values come first, then its neighbours' by rows. */
static void star_column(const float *restrict from, float *restrict to, size_t pitch, size_t depth) {
  static const int order[9] = {4, 0, 1, 2, 3, 5, 6, 7, 8}, weight_row[9] = {8, 0, 1, 2, 3, 4, 5, 6, 7};
  for (size_t z = 0; z < depth; z++) to[z + 1] = 0;
  for (int n = 0; n < 9; n++) {
    const float *column = from + ((order[n] / 3 - 1) * (long)pitch + order[n] % 3 - 1) * (long)(depth + 2);
    float w = (float)(3 * weight_row[n] + 1) * 0x1p-9f;
    for (size_t z = 0; z < depth; z++)
      to[z + 1] =
          fmaf(column[z + 2], w + 0x2p-9f, fmaf(column[z + 1], w + 0x1p-9f, fmaf(column[z], w, to[z + 1])));
  }
}

static double star(float *u, size_t cols, size_t rows, size_t depth, int steps) {
  size_t pitch = cols + 2, size = pitch * (rows + 2) * (depth + 2);
  float *a = calloc(size, sizeof *a), *b = calloc(size, sizeof *b);
#define COLUMN(i) ((((i) / cols + 1) * pitch + (i) % cols + 1) * (depth + 2))
  for (size_t i = 0; i < cols * rows; i++) memcpy(a + COLUMN(i) + 1, u + i * depth, depth * sizeof *u);
  double start = now();
  for (int t = 0; t < steps; t++) {
    for (size_t i = 0; i < cols * rows; i++) star_column(a + COLUMN(i), b + COLUMN(i), pitch, depth);
    float *last = a;
    a = b, b = last;
  }
  double seconds = now() - start;
  for (size_t i = 0; i < cols * rows; i++) memcpy(u + i * depth, a + COLUMN(i) + 1, depth * sizeof *u);
  free(a), free(b);
  return seconds;
}

static double events(float *u, size_t members, size_t rows, size_t length, int steps) {
  if (length < 4) return 0;
  float *y = calloc(members * 4, sizeof *y);
  double start = now();
  for (size_t r = 0; r < rows; r++) {
    float *row = u + r * members * length;
    uint16_t state = (uint16_t)r;
    for (int t = 0; t < steps; t++) {
      for (size_t i = 0; i < length - 3; i++) {
        state = (uint16_t)(state * 25173U + 13849U);
        if (!(state & 0x8000)) continue;
        float x = (float)(state >> 8 & 15) * 0.125f;
        for (size_t m = 0; m < members; m++)
          for (size_t j = 0; j < 4; j++) y[4 * m + j] = fmaf(row[m * length + i + j], x, y[4 * m + j]);
      }
      for (size_t m = 0; m < members; m++)
        for (size_t j = 0; j < 4; j++) {
          float *own = row + m * length + t % (length - 3) + j;
          *own = fmaf(y[4 * m + j], 0x1p-6f, *own * 0.5f);
          y[4 * m + j] = 0;
        }
    }
  }
  free(y);
  return now() - start;
}

static double in_place(const char *name, float *u, size_t w, size_t h, size_t b, int steps) {
  if (!strcmp(name, "gather")) return gather(u, w, h, b, steps);
  if (!strcmp(name, "mail")) return mail(u, w, h, b, steps);
  if (!strcmp(name, "star")) return star(u, w, h, b, steps);
  if (!strcmp(name, "events")) return events(u, w, h, b, steps);
  return diffuse(u, w * b, h * b, steps);
}

static bool transfer(const char *path, float *values, size_t count, bool reading) {
  FILE *file = fopen(path, reading ? "rb" : "wb");
  if (!file) return false;
  size_t moved =
      reading ? fread(values, sizeof *values, count, file) : fwrite(values, sizeof *values, count, file);
  return fclose(file) == 0 && moved == count;
}

int main(int argc, char **argv) {
  if (argc != 8) return 2;
  size_t w = strtoul(argv[2], NULL, 10), h = strtoul(argv[3], NULL, 10), b = strtoul(argv[4], NULL, 10);
  int steps = (int)strtol(argv[5], NULL, 10);
  bool is_chain = !strcmp(argv[1], "chain");
  size_t count = w * h * b * (strcmp(argv[1], "diffuse") != 0 ? 1 : b);
  float *u = malloc(count * sizeof *u), *total = calloc(h * b, sizeof *total);
  bool ok = u && total && transfer(argv[6], u, count, true);
  if (ok) {
    printf("%.6f\n", is_chain ? chain(u, total, w, h, b, steps) : in_place(argv[1], u, w, h, b, steps));
    ok = transfer(argv[7], is_chain ? total : u, is_chain ? h * b : count, false);
  }
  free(u);
  free(total);
  return !ok;
}
