/* The benchmarks' arithmetic as plain C, rounding for rounding.
 * Usage: twin diffuse|chain|gather|mail W H B STEPS in.bin out.bin. Prints the seconds that the steps took.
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
  bool is_chain = !strcmp(argv[1], "chain"), is_gather = !strcmp(argv[1], "gather");
  bool is_mail = !strcmp(argv[1], "mail");
  size_t count = is_chain || is_gather || is_mail ? w * h * b : w * h * b * b;
  float *u = malloc(count * sizeof *u), *total = calloc(h * b, sizeof *total);
  bool ok = u && total && transfer(argv[6], u, count, true);
  if (ok) {
    printf("%.6f\n", is_chain    ? chain(u, total, w, h, b, steps)
                     : is_gather ? gather(u, w, h, b, steps)
                     : is_mail   ? mail(u, w, h, b, steps)
                                 : diffuse(u, w * b, h * b, steps));
    ok = transfer(argv[7], is_chain ? total : u, is_chain ? h * b : count, false);
  }
  free(u);
  free(total);
  return !ok;
}
