// Writes an image file. Its *front* is the ELF header, the seal (seal.h), the tables and the section headers.
// After it come the blobs' words, which may be gigabytes, and a checksum for each blob. The blobs' sizes are
// known in advance, so libelf builds the front in memory, and the words then stream out a chunk at a time. We
// never seek, so the output may be a pipe.
#include "base/file.h"
#include "image/check.h"
#include "image/checksum.h"
#include "image/region.h"
#include "image/seal.h"
#include "image/tables.h"

#include <assert.h>
#include <errno.h>
#include <libelf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Small enough to be still in the host's cache when it is written, after its checksum.
enum { CHUNK_WORDS = 256 << 10 };

typedef struct Section {
  const char *name;
  uint32_t type;
  const void *bytes; // NULL if it is streamed
  uint64_t size, offset;
  uint32_t name_offset;
} Section;

enum {
  SECTION_SEAL,
  SECTION_FIRST_TABLE,
  SECTION_NAMES = SECTION_FIRST_TABLE + IMAGE_TABLE_COUNT,
  SECTION_DATA,
  SECTION_CHECKSUMS,
  SECTION_COUNT
};

typedef struct Writer {
  const Image *image;
  const BlobSource *source;
  Arena arena;
  Section sections[SECTION_COUNT];
  uint64_t headers_offset;
  Seal seal;
  uint16_t *chunk; // for the source to fill
} Writer;

static void make_sections(Writer *writer) {
  Section *sections = writer->sections;
  Image fields = *writer->image;
  uint64_t data_bytes = 0;
  VEC_EACH (blob, fields.blobs) data_bytes += blob->count * sizeof(uint16_t);
  sections[SECTION_SEAL] = (Section){.name = ".note.seal", SHT_NOTE, &writer->seal, sizeof(Seal)};
  for (int i = 0; i < IMAGE_TABLE_COUNT; i++) {
    Text bytes = {.arena = &writer->arena};
    image_tables[i].fields(&(Coder){.out = &bytes}, &fields);
    sections[SECTION_FIRST_TABLE + i] =
        (Section){.name = image_tables[i].section, SHT_PROGBITS, bytes.chars, bytes.length};
  }
  sections[SECTION_NAMES] = (Section){.name = ".shstrtab", SHT_STRTAB};
  sections[SECTION_DATA] = (Section){.name = ".words", SHT_PROGBITS, NULL, data_bytes};
  sections[SECTION_CHECKSUMS] =
      (Section){.name = ".checksums", SHT_PROGBITS, NULL, fields.blobs.count * sizeof(uint64_t)};
  Text names = {.arena = &writer->arena};
  text_add_byte(&names, '\0');
  for (Section *section = sections; section < sections + SECTION_COUNT; section++) {
    section->name_offset = (uint32_t)names.length;
    text_add_bytes(&names, section->name, strlen(section->name) + 1);
  }
  sections[SECTION_NAMES].bytes = names.chars;
  sections[SECTION_NAMES].size = names.length;
}

// The section headers go before the data, so that the seal covers them.
static void place_sections(Writer *writer) {
  uint64_t offset = SEAL_OFFSET;
  for (int i = 0; i < SECTION_COUNT; i++) {
    if (i == SECTION_DATA) {
      writer->headers_offset = (offset + 7) / 8 * 8;
      offset = writer->headers_offset + (SECTION_COUNT + 1) * sizeof(Elf64_Shdr);
    }
    writer->sections[i].offset = offset;
    offset += writer->sections[i].size;
  }
  writer->seal = seal_new(image_version(writer->image), offset, writer->sections[SECTION_DATA].offset);
}

static bool add_section(Elf *elf, const Section *section) {
  Elf_Scn *added = elf_newscn(elf);
  Elf64_Shdr *header = elf64_getshdr(added);
  if (!header) return false;
  *header = (Elf64_Shdr){.sh_name = section->name_offset,
                         .sh_type = section->type,
                         .sh_offset = section->offset,
                         .sh_size = section->size,
                         .sh_addralign = section->type == SHT_NOTE ? 4 : 1};
  if (!section->bytes) return true;
  Elf_Data *data = elf_newdata(added);
  if (!data) return false;
  *data = (Elf_Data){.d_buf = (void *)section->bytes,
                     .d_type = ELF_T_BYTE,
                     .d_version = EV_CURRENT,
                     .d_size = section->size,
                     .d_align = 1};
  return true;
}

static bool write_elf(const Writer *writer, int descriptor) {
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
  Elf64_Ehdr *header = elf64_newehdr(elf);
  bool ok = header != NULL;
  if (ok) {
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_type = ET_EXEC;
    header->e_machine = IMAGE_ELF_MACHINE;
    header->e_version = EV_CURRENT;
    header->e_shoff = writer->headers_offset;
    header->e_shstrndx = SECTION_NAMES + 1;
    elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT);
  }
  for (int i = 0; i < SECTION_COUNT && ok; i++) ok = add_section(elf, &writer->sections[i]);
  ok = ok && elf_update(elf, ELF_C_WRITE) >= 0;
  elf_end(elf);
  return ok;
}

// All that comes before the data, sealed. libelf writes only to a file, so it gets one in memory.
static const uint8_t *make_front(Writer *writer, Diagnostics *diagnostics, const char *path) {
  make_sections(writer);
  place_sections(writer);
  size_t length = writer->seal.data_offset;
  uint8_t *front = arena_alloc(&writer->arena, length);
  int descriptor = memfd_create("image", MFD_CLOEXEC);
  bool ok = descriptor >= 0 && write_elf(writer, descriptor) &&
            pread(descriptor, front, length, 0) == (ssize_t)length;
  if (!ok)
    say_file_error(diagnostics, CODE_CANNOT_WRITE, path, "cannot write this file: %s", strerror(errno));
  if (descriptor >= 0) close(descriptor);
  seal_update(front, length);
  return ok ? front : NULL;
}

// False if the source gave up. A failed write only ends the work early: committing the output reports it.
static bool write_blob(Writer *writer, const Blob *blob, uint64_t tiles, FILE *stream,
                       uint64_t *checksum_out) {
  Checksum checksum = {0};
  uint64_t tile_words = blob->count / tiles;
  for (uint64_t tile = 0; tile < tiles && tile_words > 0 && !ferror(stream);) {
    uint64_t batch = tiles - tile < CHUNK_WORDS / tile_words ? tiles - tile : CHUNK_WORDS / tile_words;
    assert(blob->words || writer->source);
    if (!blob->words && !writer->source->fill(writer->source->context, blob, tile, batch, writer->chunk))
      return false;
    const uint16_t *words = blob->words ? blob->words + tile * tile_words : writer->chunk;
    checksum_add(&checksum, words, batch * tile_words * sizeof *words);
    fwrite(words, sizeof *words, batch * tile_words, stream);
    tile += batch;
  }
  *checksum_out = checksum_value(&checksum);
  return true;
}

static bool write_blobs(Writer *writer, FILE *stream) {
  const Image *image = writer->image;
  if (image->blobs.count == 0) return true;
  const ImageRegion *regions = image_regions(image, &writer->arena);
  uint64_t *checksums = ARENA_ARRAY(&writer->arena, uint64_t, image->blobs.count);
  if (writer->source) writer->chunk = ARENA_ARRAY(&writer->arena, uint16_t, CHUNK_WORDS);
  for (size_t i = 0; i < image->blobs.count; i++) {
    const Blob *blob = &image->blobs.items[i];
    if (!write_blob(writer, blob, blob->uniform ? 1 : regions[blob->region].tile_count, stream,
                    &checksums[i]))
      return false;
  }
  fwrite(checksums, sizeof *checksums, image->blobs.count, stream);
  return true;
}

static bool put(Writer *writer, Diagnostics *diagnostics, const char *path, FILE *stream) {
  const char *problem = image_check(writer->image, &writer->arena);
  if (problem) {
    say_file_error(diagnostics, CODE_CANNOT_WRITE, path, "cannot write an image that would not load: %s",
                   problem);
    return false;
  }
  const uint8_t *front = make_front(writer, diagnostics, path);
  if (front) fwrite(front, 1, writer->seal.data_offset, stream);
  return front && write_blobs(writer, stream);
}

bool image_put(const Image *image, Diagnostics *diagnostics, const char *path, const BlobSource *source,
               FILE *stream) {
  Writer writer = {.image = image, .source = source};
  bool ok = put(&writer, diagnostics, path, stream);
  arena_free(&writer.arena);
  return ok;
}

bool image_write(const Image *image, Diagnostics *diagnostics, const char *path, const BlobSource *source) {
  Output output;
  if (!output_open(&output, diagnostics, path)) return false;
  if (image_put(image, diagnostics, path, source, output.stream)) return output_commit(&output, diagnostics);
  output_abandon(&output);
  return false;
}
