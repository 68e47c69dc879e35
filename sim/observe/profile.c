// Sums a profile by source line, and writes it as JSON.
#include "observe/profile.h"

#include "base/file.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

static const char *const stall_names[STALL_KINDS] = {"bank_clash", "store_delay", "result_delay"};

// A run may end within a step, whose stalls have been counted in full.
static Cycles profile_instruction(const ProfileSums *sums, size_t kernel, uint16_t address) {
  uint16_t first = kernel_code_address(&sums->ending->image->kernels.items[kernel]);
  Cycles cycles = sums->profile->instructions[kernel][(address - first) / 2];
  uint64_t left = cycles.issuing;
  for (Stall stall = 0; stall < STALL_KINDS; stall++) {
    if (cycles.stalls[stall] > left) cycles.stalls[stall] = left;
    left -= cycles.stalls[stall];
  }
  return cycles;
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
    cycles_add(&kernel->cycles, lines[i].cycles);
    if (kept && compare_lines(&lines[kept - 1], &lines[i]) == 0) {
      cycles_add(&lines[kept - 1].cycles, lines[i].cycles);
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

// ---- The file

static void begin_object_line(JsonWriter *json, const char *key) {
  json_break_line(json);
  json_begin_object(json, key);
}

static void put_cycles(JsonWriter *json, Cycles cycles) {
  json_put_unsigned(json, "issuing", cycles.issuing);
  json_put_unsigned(json, "receiving", cycles.receiving);
  json_put_unsigned(json, "sending", cycles.sending);
}

static void put_sums(JsonWriter *json, const ProfileSums *sums, const KernelCycles *kernel) {
  json_put_unsigned(json, "tiles", kernel->tiles);
  put_cycles(json, kernel->cycles);
  json_put_unsigned(json, "idle", profile_idle(sums, kernel));
}

static void put_line(JsonWriter *json, Place at, Cycles cycles) {
  json_put_printable(json, "file", at.file);
  json_put_unsigned(json, "line", at.line);
  put_cycles(json, cycles);
  for (Stall stall = 0; stall < STALL_KINDS; stall++)
    json_put_unsigned(json, stall_names[stall], cycles.stalls[stall]);
}

static void put_kernel(JsonWriter *json, const ProfileSums *sums, size_t index) {
  const Kernel *kernel = &sums->ending->image->kernels.items[index];
  begin_object_line(json, NULL);
  json_put_printable(json, "name", kernel->name);
  json_put_printable(json, "bindings", kernel->bindings ? kernel->bindings : "");
  put_sums(json, sums, &sums->kernels[index]);
  json_begin_array(json, "lines");
  VEC_EACH (line, sums->kernels[index].lines) {
    begin_object_line(json, NULL);
    put_line(json, line->at, line->cycles);
    json_end_object(json);
  }
  json_end_array(json);
  json_begin_array(json, "instructions");
  for (uint32_t address = kernel_code_address(kernel); address < MEMORY_WORDS; address += 2) {
    Cycles cycles = profile_instruction(sums, index, address);
    if (!cycles_total(cycles)) continue;
    begin_object_line(json, NULL);
    json_put_unsigned(json, "address", address);
    put_line(json, instruction_place(kernel, address), cycles);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

static void put_tiles(JsonWriter *json, const ProfileSums *sums) {
  Arena arena = {0};
  Series issuing = {0}, receiving = {0}, sending = {0};
  for (uint32_t tile = 0; tile < sums->ending->tile_count; tile++) {
    series_add(&arena, &issuing, tile, sums->profile->tiles[tile].issuing);
    series_add(&arena, &receiving, tile, sums->profile->tiles[tile].receiving);
    series_add(&arena, &sending, tile, sums->profile->tiles[tile].sending);
  }
  begin_object_line(json, "tiles");
  json_put_series(json, "issuing", &issuing);
  json_break_line(json);
  json_put_series(json, "receiving", &receiving);
  json_break_line(json);
  json_put_series(json, "sending", &sending);
  json_end_object(json);
  arena_free(&arena);
}

static void put_links(JsonWriter *json, const Profile *profile) {
  Arena arena = {0};
  Series links[COLOR_COUNT][PORT_NONE] = {0};
  VEC_EACH (traffic, profile->traffic)
    series_add(&arena, &links[traffic->color][traffic->port], traffic->tile, traffic->wavelets);
  json_break_line(json);
  json_begin_array(json, "links");
  for (int color = 0; color < COLOR_COUNT; color++)
    for (Port port = PORT_L; port < PORT_NONE; port++) {
      if (!links[color][port].runs.count) continue;
      begin_object_line(json, NULL);
      json_put_integer(json, "color", color);
      json_put_port(json, "port", port);
      json_put_series(json, "wavelets", &links[color][port]);
      json_end_object(json);
    }
  json_end_array(json);
  arena_free(&arena);
}

bool profile_write(const ProfileSums *sums, Diagnostics *diagnostics, const char *path) {
  const Ending *ending = sums->ending;
  Output output;
  if (!output_open(&output, diagnostics, path)) return false;
  JsonWriter json = {.out = output.stream};
  json_begin_object(&json, NULL);
  json_put_heading(&json, "profile", ending->image, ending->outcome->cycles);
  begin_object_line(&json, "total");
  put_sums(&json, sums, &sums->total);
  json_end_object(&json);
  json_break_line(&json);
  json_begin_array(&json, "kernels");
  for (size_t i = 0; i < ending->image->kernels.count; i++) put_kernel(&json, sums, i);
  json_end_array(&json);
  put_tiles(&json, sums);
  put_links(&json, sums->profile);
  json_end_object(&json);
  return output_commit(&output, diagnostics);
}
