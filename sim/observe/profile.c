// Sums a profile by source line, and writes it as JSON.
#include "observe/profile.h"

#include "base/file.h"
#include "base/table.h"
#include "report/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static Cycles sum_of(Cycles a, Cycles b) {
  return (Cycles){a.issuing + b.issuing, a.receiving + b.receiving, a.sending + b.sending};
}

static int compare_lines(const void *a, const void *b) {
  const Place *left = &((const LineCycles *)a)->at, *right = &((const LineCycles *)b)->at;
  int files = strcmp(left->file, right->file);
  return files ? files : (left->line > right->line) - (left->line < right->line);
}

static void join_lines(KernelCycles *kernel) {
  if (!kernel->lines.count) return;
  LineCycles *lines = kernel->lines.items;
  qsort(lines, kernel->lines.count, sizeof *lines, compare_lines);
  size_t kept = 0;
  for (size_t i = 0; i < kernel->lines.count; i++) {
    kernel->cycles = sum_of(kernel->cycles, lines[i].cycles);
    if (kept && compare_lines(&lines[kept - 1], &lines[i]) == 0) {
      lines[kept - 1].cycles = sum_of(lines[kept - 1].cycles, lines[i].cycles);
      lines[kept - 1].tiles += lines[i].tiles;
    } else {
      lines[kept++] = lines[i];
    }
  }
  kernel->lines.count = kept;
}

static void sum_kernel(ProfileSums *sums, size_t index) {
  Arena *arena = sums->ending->arena;
  const Kernel *kernel = &sums->ending->image->kernels.items[index];
  KernelCycles *sum = &sums->kernels[index];
  for (uint32_t address = kernel_code_address(kernel); address < MEMORY_WORDS; address += 2) {
    Cycles cycles = profile_instruction(sums, index, address);
    if (cycles_total(cycles))
      VEC_PUSH(arena, sum->lines, (LineCycles){instruction_place(kernel, address), cycles, 0});
  }
  join_lines(sum);
  VEC_EACH (line, sum->lines) {
    line->tiles = sum->tiles;
    VEC_PUSH(arena, sums->total.lines, *line);
  }
  sums->total.tiles += sum->tiles;
}

ProfileSums profile_sum(const Ending *ending, const Profile *profile) {
  const Image *image = ending->image;
  ProfileSums sums = {ending, profile, ARENA_ARRAY(ending->arena, KernelCycles, image->kernels.count), {0}};
  for (uint32_t tile = 0; tile < ending->tile_count; tile++) {
    const Kernel *kernel = ending_kernel(ending, tile);
    if (!kernel) continue;
    KernelCycles *cycles = &sums.kernels[kernel - image->kernels.items];
    if (cycles->tiles++ == 0) cycles->first_tile = tile;
  }
  for (size_t i = 0; i < image->kernels.count; i++) sum_kernel(&sums, i);
  join_lines(&sums.total);
  return sums;
}

uint64_t profile_idle(const ProfileSums *sums, const KernelCycles *kernel) {
  return kernel->tiles * sums->ending->outcome->cycles - cycles_total(kernel->cycles);
}

// ---- A number for each tile

typedef struct ValueRun {
  TileRun tiles;
  uint64_t value;
} ValueRun;

// Each value has its own open run, so that patterns such as a checkerboard stay short too.
typedef struct Series {
  VEC(ValueRun *) runs;
  Table open;
  ValueRun *latest;
} Series;

static void series_add(Arena *arena, Series *series, uint32_t tile, uint64_t value) {
  if (!value) return;
  if (!series->latest || series->latest->value != value)
    series->latest = table_get(&series->open, &value, sizeof value);
  if (series->latest && tile_run_extend(&series->latest->tiles, tile)) return;
  series->latest = arena_copy(arena, &(ValueRun){{tile, 1, 1}, value}, sizeof(ValueRun));
  table_put(arena, &series->open, &value, sizeof value, series->latest);
  VEC_PUSH(arena, series->runs, series->latest);
}

static void write_series(FILE *out, const char *key, const Series *series) {
  fprintf(out, "\"%s\":[", key);
  VEC_EACH (run, series->runs)
    fprintf(out, "%s%u,%u,%u,%" PRIu64, run == series->runs.items ? "" : ",", (*run)->tiles.first,
            (*run)->tiles.count, (*run)->tiles.step, (*run)->value);
  fputc(']', out);
}

// ---- The file

static void write_cycles(FILE *out, Cycles cycles) {
  fprintf(out, "\"issuing\":%" PRIu64 ",\"receiving\":%" PRIu64 ",\"sending\":%" PRIu64, cycles.issuing,
          cycles.receiving, cycles.sending);
}

static void write_sums(FILE *out, const ProfileSums *sums, const KernelCycles *kernel) {
  fprintf(out, "\"tiles\":%" PRIu64 ",", kernel->tiles);
  write_cycles(out, kernel->cycles);
  fprintf(out, ",\"idle\":%" PRIu64, profile_idle(sums, kernel));
}

static void write_line(FILE *out, Arena *arena, LineCycles line) {
  fprintf(out, "\"file\":%s,\"line\":%u,", json_quoted(arena, line.at.file), line.at.line);
  write_cycles(out, line.cycles);
  fputc('}', out);
}

static void write_kernel(FILE *out, const ProfileSums *sums, size_t index) {
  Arena arena = {0};
  const Kernel *kernel = &sums->ending->image->kernels.items[index];
  fprintf(out, "%s\n{\"name\":%s,\"bindings\":%s,", index ? "," : "", json_quoted(&arena, kernel->name),
          json_quoted(&arena, kernel->bindings ? kernel->bindings : ""));
  write_sums(out, sums, &sums->kernels[index]);
  fputs(",\"lines\":[", out);
  VEC_EACH (line, sums->kernels[index].lines) {
    fputs(line == sums->kernels[index].lines.items ? "\n{" : ",\n{", out);
    write_line(out, &arena, *line);
  }
  fputs("],\"instructions\":[", out);
  const char *separator = "";
  for (uint32_t address = kernel_code_address(kernel); address < MEMORY_WORDS; address += 2) {
    Cycles cycles = profile_instruction(sums, index, address);
    if (!cycles_total(cycles)) continue;
    fprintf(out, "%s\n{\"address\":%u,", separator, address);
    write_line(out, &arena, (LineCycles){instruction_place(kernel, address), cycles, 0});
    separator = ",";
  }
  fputs("]}", out);
  arena_free(&arena);
}

static void write_tiles(FILE *out, const ProfileSums *sums) {
  Arena arena = {0};
  Series issuing = {0}, receiving = {0}, sending = {0};
  for (uint32_t tile = 0; tile < sums->ending->tile_count; tile++) {
    series_add(&arena, &issuing, tile, sums->profile->tiles[tile].issuing);
    series_add(&arena, &receiving, tile, sums->profile->tiles[tile].receiving);
    series_add(&arena, &sending, tile, sums->profile->tiles[tile].sending);
  }
  write_series(out, "issuing", &issuing);
  fputs(",\n", out);
  write_series(out, "receiving", &receiving);
  fputs(",\n", out);
  write_series(out, "sending", &sending);
  arena_free(&arena);
}

static void write_links(FILE *out, const Profile *profile) {
  Arena arena = {0};
  Series links[COLOR_COUNT][PORT_NONE] = {0};
  VEC_EACH (traffic, profile->traffic)
    series_add(&arena, &links[traffic->color][traffic->port], traffic->tile, traffic->wavelets);
  const char *separator = "";
  for (int color = 0; color < COLOR_COUNT; color++)
    for (Port port = PORT_L; port < PORT_NONE; port++) {
      if (!links[color][port].runs.count) continue;
      fprintf(out, "%s\n{\"color\":%d,\"port\":\"%c\",", separator, color, port_letter(port));
      write_series(out, "wavelets", &links[color][port]);
      fputc('}', out);
      separator = ",";
    }
  arena_free(&arena);
}

bool profile_write(const ProfileSums *sums, Diagnostics *diagnostics, const char *path) {
  const Ending *ending = sums->ending;
  Output output;
  if (!output_open(&output, diagnostics, path)) return false;
  FILE *out = output.stream;
  fprintf(out, "{%s,\n\"total\":{",
          json_heading(ending->arena, "profile", ending->image, ending->outcome->cycles));
  write_sums(out, sums, &sums->total);
  fputs("},\n\"kernels\":[", out);
  for (size_t i = 0; i < ending->image->kernels.count; i++) write_kernel(out, sums, i);
  fputs("],\n\"tiles\":{", out);
  write_tiles(out, sums);
  fputs("},\n\"links\":[", out);
  write_links(out, sums->profile);
  fputs("]}\n", out);
  return output_commit(&output, diagnostics);
}
