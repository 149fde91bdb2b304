/* Only elf_* and gelf_* calls are used, since the libelf that macOS can have offers no more. */
#include "symbols/binary.h"

#include "io/cursor.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

bool binary_section(const struct binary *binary, Elf_Scn *section, GElf_Shdr *header, struct span *name,
                    struct span *bytes)
{
    if (!section || !gelf_getshdr(section, header))
        return false;
    const char *found = elf_strptr(binary->elf, binary->section_names, header->sh_name);
    struct cursor file = {.bytes = {binary->file.at, binary->file.len}};
    cursor_bytes(&file, header->sh_offset);
    *bytes = cursor_bytes(&file, header->sh_type == SHT_NOBITS ? 0 : header->sh_size);
    *name = span_of(found ? found : "");
    return true;
}

const struct code_range *binary_code_at(const struct binary *binary, uint64_t address)
{
    for (size_t i = 0; i < binary->code.len; i++)
        if (address >= binary->code.at[i].start && address < binary->code.at[i].end)
            return &binary->code.at[i];
    return NULL;
}

static void read_build_id(struct binary *binary, struct span notes)
{
    enum { GNU_BUILD_ID = 3 };
    struct cursor cursor = {.bytes = notes, .big_endian = binary->big_endian};
    while (cursor_left(&cursor) && !cursor.ran_out) {
        uint64_t name_size = cursor_uint(&cursor, 4), size = cursor_uint(&cursor, 4), type = cursor_uint(&cursor, 4);
        struct span name = cursor_bytes(&cursor, (name_size + 3) / 4 * 4), content = cursor_bytes(&cursor, size);
        if (type == GNU_BUILD_ID && span_starts(name, "GNU"))
            binary->build_id = content;
        cursor_bytes(&cursor, (4 - size % 4) % 4);
    }
}

static void read_debug_link(struct binary *binary, struct span bytes)
{
    struct cursor cursor = {.bytes = bytes, .big_endian = binary->big_endian};
    struct span name = span_until(&bytes, '\0');
    cursor_bytes(&cursor, name.len / 4 * 4 + 4);
    binary->debug_link_crc = (uint32_t)cursor_uint(&cursor, 4);
    if (!cursor.ran_out)
        binary->debug_link = span_base_name(name);
}

static pk_error *read_section(struct binary *binary, Elf_Scn *section)
{
    GElf_Shdr header;
    struct span name, bytes;
    if (!binary_section(binary, section, &header, &name, &bytes))
        return NULL;
    struct code_range range = {.start = header.sh_addr, .end = header.sh_addr + header.sh_size, .bytes = bytes};
    if (header.sh_type == SHT_SYMTAB)
        binary->symbol_table = section;
    else if (header.sh_type == SHT_DYNSYM)
        binary->dynamic_symbols = section;
    else if (header.sh_type == SHT_NOTE)
        read_build_id(binary, bytes);
    else if (span_is(name, ".gnu_debuglink"))
        read_debug_link(binary, bytes);
    else if (span_is(name, ".gnu_debugdata"))
        binary->packed_symbols = bytes;
    else if (span_is(name, ".debug_line") || span_is(name, ".zdebug_line"))
        binary->has_lines = bytes.len > 0;
    else if (span_is(name, ".opd") && binary->machine == EM_PPC64)
        binary->descriptors = range;
    else if (header.sh_flags & SHF_EXECINSTR)
        TRY_ALLOC(vec_push(&binary->code, range));
    return NULL;
}

/* A debug file has lost its segments' offsets. But linkers put each segment at the first offset after the one before
 * that agrees with its address, and the code comes before any data that takes no room in the file. */
static pk_error *read_segments(struct binary *binary, size_t count)
{
    uint64_t next = 0;
    GElf_Phdr header;
    for (size_t i = 0; i < count && gelf_getphdr(binary->elf, (int)i, &header); i++) {
        if (header.p_type != PT_LOAD)
            continue;
        struct segment segment = {.offset = header.p_offset, .address = header.p_vaddr, .size = header.p_filesz};
        if (!binary_has_code(binary)) {
            segment.offset = next + (header.p_align ? (header.p_vaddr - next) % header.p_align : 0);
            segment.size = header.p_memsz;
        }
        next = segment.offset + segment.size;
        TRY_ALLOC(vec_push(&binary->segments, segment));
    }
    return NULL;
}

static pk_error *read_headers(struct binary *binary)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    binary->elf = elf_memory(binary->file.at, binary->file.len);
    GElf_Ehdr header;
    size_t sections = 0;
    /* A cut file opens without an error and has no sections, so it would pass for a stripped one. */
    if (!binary->elf || !gelf_getehdr(binary->elf, &header) || elf_getshdrnum(binary->elf, &sections) < 0 ||
        sections < header.e_shnum || (sections && elf_getshdrstrndx(binary->elf, &binary->section_names) < 0))
        return errorf(PK_ERROR_INPUT, "%s: the ELF file is truncated or damaged (it ends at byte %zu); copy it again",
                      binary->path, binary->file.len);
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return errorf(PK_ERROR_INPUT, "%s: not an executable or a shared library; give the linked program",
                      binary->path);
    binary->word_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    binary->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    binary->machine = header.e_machine;
    binary->relocatable = header.e_type == ET_DYN;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));)
        TRY(read_section(binary, section));
    binary->entry_point = header.e_entry;
    return read_segments(binary, header.e_phnum);
}

pk_error *binary_open(struct source *source, struct binary **binary)
{
    TRY_ALLOC(*binary = calloc(1, sizeof **binary));
    (*binary)->path = strdup(source->name);
    pk_error *error = (*binary)->path ? source_whole(source, &(*binary)->file) : error_no_memory();
    if (!error)
        error = read_headers(*binary);
    if (error)
        binary_close(binary);
    return error;
}

/* A search meets many files, and opening one as a source would read and unpack its start. The size rules out the files
 * of /proc, some of which block a reader. */
static bool is_elf_file(const char *path)
{
    struct stat status;
    char magic[4];
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < (off_t)sizeof(Elf32_Ehdr))
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool found = read(fd, magic, sizeof magic) == sizeof magic && is_elf((struct span){magic, sizeof magic});
    close(fd);
    return found;
}

pk_error *binary_try(const char *path, const pk_options *options, struct binary **binary)
{
    AUTO(source_close) struct source *source = NULL;
    *binary = NULL;
    if (!is_elf_file(path))
        return NULL;
    pk_options quiet = *options; /* a file that is only looked at is no input */
    quiet.on_progress = NULL;
    pk_error *error = source_open_path(path, &quiet, &source);
    return error_unless_input(error ? error : binary_open(source, binary));
}

static void free_cache(const struct binary_cache *cache)
{
    if (cache->state)
        cache->free(cache->state);
}

void binary_close(struct binary **binary)
{
    struct binary *closing = *binary;
    if (!closing)
        return;
    free_cache(&closing->lookups);
    free_cache(&closing->unwinding);
    if (!closing->borrows_debug)
        binary_close(&closing->debug);
    binary_close(&closing->unpacked_symbols);
    if (closing->elf)
        elf_end(closing->elf);
    whole_file_free(&closing->file);
    vec_free(&closing->code);
    vec_free(&closing->segments);
    vec_free(&closing->symbols);
    vec_free(&closing->lines);
    strings_free(&closing->files);
    free(closing->path);
    free(closing);
    *binary = NULL;
}
