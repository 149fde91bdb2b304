#include "formats/perf/symbol_files.h"

#include "io/files.h"
#include "io/lines.h"
#include "symbols/build_id.h"

#include <stdlib.h>
#include <sys/utsname.h>

/* kallsyms gives no sizes. This keeps the last function of one part from taking the addresses of the next. */
enum { LARGEST_KERNEL_FUNCTION = 256 << 10 };

/* A list that is being read. */
struct listing {
    struct symbol_list *list;
    struct arena *names;
    struct span anchor;
    uint64_t anchor_address; /* as this list has it, or 0 */
    size_t core_symbols;     /* those before the first of a module */
};

typedef pk_error *line_fn(struct listing *listing, struct span line);

static bool take_hex(struct span *line, uint64_t *value)
{
    struct span word = span_word(line);
    span_take(&word, "0x");
    return span_take_hex(&word, value) && !word.len;
}

/* ADDRESS TYPE NAME, and perhaps [MODULE]. A reader without the right to them is shown the addresses as 0. */
static pk_error *add_kernel_line(struct listing *listing, struct span line)
{
    uint64_t address;
    if (!take_hex(&line, &address) || !address)
        return NULL;
    bool is_code = span_among(span_word(&line), "t T w W");
    struct span name = span_word(&line);
    if (span_equal(name, listing->anchor))
        listing->anchor_address = address;
    if (!is_code)
        return NULL;
    if (!span_trim(line).len && listing->core_symbols == listing->list->symbols.len)
        listing->core_symbols++;
    bool ends_code = span_is(name, "_etext") || span_is(name, "_einittext");
    return symbol_list_add(listing->list, listing->names, address, ends_code ? 0 : LARGEST_KERNEL_FUNCTION, name);
}

/* START SIZE NAME */
static pk_error *add_jit_line(struct listing *listing, struct span line)
{
    uint64_t start, size;
    if (!take_hex(&line, &start) || !take_hex(&line, &size))
        return NULL;
    return symbol_list_add(listing->list, listing->names, start, size, span_trim(line));
}

static pk_error *read_lines(const char *path, line_fn *add_line, struct listing *listing)
{
    AUTO(source_close) struct source *source = NULL;
    TRY(source_open_path(path, options_or_defaults(NULL), &source));
    AUTO(lines_free) struct lines lines = {.source = source};
    for (struct span block;;) {
        TRY(lines_block(&lines, &block));
        if (!block.len)
            return NULL;
        while (block.len)
            TRY(add_line(listing, lines_take(&lines, &block)));
    }
}

static pk_error *read_if_needed(const char *path, line_fn *add_line, struct listing *listing)
{
    if (listing->list->symbols.len || !path_is_file(path))
        return NULL;
    return error_unless_input(read_lines(path, add_line, listing));
}

/* Reads the first file of this name in the user's folders, or beside the recording. */
static pk_error *read_users_file(const struct reading *reading, const char *name, line_fn *add_line,
                                 struct listing *listing)
{
    AUTO(text_free) struct text path = {0}, cached = {0};
    for (struct span rest = span_of(reading->options->debug_dirs ? reading->options->debug_dirs : ""); rest.len;)
        TRY(read_if_needed(path_join(&path, span_until(&rest, '\n'), span_of(name)), add_line, listing));
    struct span beside = path_directory(span_of(reading->path));
    TRY(read_if_needed(path_join(&path, beside, span_of(name)), add_line, listing));
    text_printf(&cached, "binary_cache/%s", name);
    TRY(read_if_needed(path_join(&path, beside, text_span(&cached)), add_line, listing));
    TRY_ALLOC(!path.failed && !cached.failed);
    return NULL;
}

pk_error *jit_symbols_search(struct symbol_list *list, struct arena *names, const struct reading *reading, uint32_t pid)
{
    struct listing listing = {.list = list, .names = names};
    AUTO(text_free) struct text path = {0};
    text_printf(&path, "/tmp/perf-%" PRIu32 ".map", pid);
    const char *written = text_string(&path);
    TRY_ALLOC(!path.failed);
    TRY(read_users_file(reading, span_base_name(span_of(written)).at, add_jit_line, &listing));
    return read_if_needed(written, add_jit_line, &listing);
}

pk_error *kernel_symbols_parse(struct kernel_symbols *kernel, struct arena *names, struct span kallsyms)
{
    struct listing listing = {.list = &kernel->list, .names = names};
    while (kallsyms.len && !kernel->is_settled)
        TRY(add_kernel_line(&listing, span_until(&kallsyms, '\n')));
    return NULL;
}

/* perf record keeps a copy under the kernel's build id. */
static pk_error *read_cached_kallsyms(const struct kernel_symbols *kernel, struct listing *listing)
{
    AUTO(text_free) struct text path = {0};
    const char *home = getenv("HOME");
    if (!home || !kernel->build_id.len)
        return NULL;
    text_put(&path, home);
    build_id_path(span_of("/.debug"), kernel->build_id, &path);
    text_put(&path, "/kallsyms");
    TRY(read_if_needed(text_string(&path), add_kernel_line, listing));
    TRY_ALLOC(!path.failed);
    return NULL;
}

/* By its build id, which is among its ELF notes; or for want of one, by its release. */
static pk_error *is_running(const struct kernel_symbols *kernel, bool *running)
{
    struct utsname system;
    *running =
        !kernel->build_id.len && kernel->release.len && uname(&system) == 0 && span_is(kernel->release, system.release);
    if (!kernel->build_id.len)
        return NULL;
    AUTO(source_close) struct source *source = NULL;
    struct span notes;
    TRY(source_open_path("/sys/kernel/notes", options_or_defaults(NULL), &source));
    TRY(source_head(source, &notes));
    for (; notes.len && !*running; notes = span_from(notes, 1))
        *running = span_has_prefix(notes, kernel->build_id);
    return NULL;
}

/* Each boot puts the kernel at another address, and its modules at others again, so those cannot be moved with it. */
static void move_to_recorded_boot(const struct kernel_symbols *kernel, struct listing *listing, bool is_same_build)
{
    struct symbol_list *list = listing->list;
    if (!kernel->anchor_address || listing->anchor_address == kernel->anchor_address)
        return;
    list->symbols.len = is_same_build && listing->anchor_address ? listing->core_symbols : 0;
    for (size_t i = 0; i < list->symbols.len; i++)
        list->symbols.at[i].start += kernel->anchor_address - listing->anchor_address;
}

pk_error *kernel_symbols_search(struct kernel_symbols *kernel, struct arena *names, const struct reading *reading)
{
    const struct listing blank = {.list = &kernel->list, .names = names, .anchor = kernel->anchor};
    struct listing given = blank, found = blank;
    TRY(read_users_file(reading, "kallsyms", add_kernel_line, &given));
    AUTO(text_free) struct text path = {0}; /* in the folder that perf record --kcore writes */
    TRY(read_if_needed(path_join(&path, span_of(reading->path), span_of("kcore_dir/kallsyms")), add_kernel_line,
                       &given));
    TRY_ALLOC(!path.failed);
    move_to_recorded_boot(kernel, &given, false);
    if (kernel->list.symbols.len || !kernel->anchor_address)
        return NULL;
    bool running = false;
    TRY(read_cached_kallsyms(kernel, &found));
    TRY(error_unless_input(is_running(kernel, &running)));
    if (running)
        TRY(read_if_needed("/proc/kallsyms", add_kernel_line, &found));
    move_to_recorded_boot(kernel, &found, kernel->build_id.len > 0);
    return NULL;
}
