/* Finding the files to read: a named one, those of a directory, or the newest. */
#include "base/bounds.h"
#include "io/files.h"
#include "load/load.h"
#include "model/combining.h"

static pk_error *load_file(struct load *load, const char *path, const char *origin, enum finding finding)
{
    AUTO(source_close) struct source *source = NULL;
    pk_error *error = source_open_path(path, load->options, &source);
    if (!error)
        return load_source(load, source, origin, finding);
    if (finding == NAMED || pk_error_code(error) != PK_ERROR_INPUT)
        return error;
    if (finding == IN_DIRECTORY)
        unread_add(&load->unread, &load->profile->builder, path, UNREAD_UNOPENED, pk_error_message(error));
    else
        note(load->options, "%s (the file is passed over)", pk_error_message(error));
    pk_error_free(error);
    return NULL;
}

/* The files of a directory, with those that a format hides. */
static pk_error *list_directory(const struct load *load, const char *path, struct directory *directory)
{
    for (unsigned id = 0; id < FORMATS; id++)
        if (formats[id].hidden_name && (load->formats & FORMAT_BIT(id)) &&
            (formats[id].contents & load->requirement.contents))
            TRY(directory_add(path, formats[id].hidden_name, directory));
    return directory_list(path, directory);
}

/* The inputs that may lie under a directory, at any depth and in the order of their names. */
struct tree_listing {
    const char *origin;
    path_vec paths;
    VEC(bool) is_directory;
    struct arena names;
};

static void tree_listing_free(struct tree_listing *listing)
{
    vec_free(&listing->paths);
    vec_free(&listing->is_directory);
    arena_free(&listing->names);
}

static pk_error *list_tree(const struct load *load, struct tree_listing *listing, const struct entry *top, int depth)
{
    AUTO(directory_free) struct directory directory = {0};
    if (top->is_directory && depth > LIMIT_NESTING)
        return errorf(PK_ERROR_INPUT, "%s: directories are nested deeper than the limit of %d; name a deeper one",
                      listing->origin, LIMIT_NESTING);
    if (!top->is_directory || is_whole_directory(top->path)) {
        const char *path = arena_copy(&listing->names, span_of(top->path));
        TRY_ALLOC(path && vec_push(&listing->paths, path) && vec_push(&listing->is_directory, top->is_directory));
        return NULL;
    }
    TRY(list_directory(load, top->path, &directory));
    for (size_t i = 0; i < directory.entries.len; i++)
        TRY(list_tree(load, listing, &directory.entries.at[i], depth + 1));
    return NULL;
}

/* Where profkit chooses the view, a format yields to all that was found, so that it does not change the view either. */
static pk_error *load_waiting(struct load *load, const waiting_files *waiting, const char *origin, unsigned found)
{
    bool is_noted = false;
    for (const struct waiting_file *file = waiting->at; file != waiting->at + waiting->len; file++) {
        const char *path = facts_text(load_facts(load), file->path).at;
        if (!(found & (load->requirement.picks_view ? found : file->format->yields_to))) {
            TRY(load_file(load, path, origin, IN_DIRECTORY));
        } else if (!is_noted) {
            note(load->options, "%s is passed over for the other inputs in %s; name it, or give --format %s", path,
                 origin, file->format->name);
            is_noted = true;
        }
    }
    return NULL;
}

static pk_error *search_tree(struct load *load, const char *path)
{
    AUTO(tree_listing_free) struct tree_listing listing = {.origin = path};
    AUTO(workers_stop) struct workers *workers = NULL;
    AUTO(vec_free) waiting_files waiting = {0};
    size_t first_input = load_facts(load)->inputs.len;
    TRY(list_tree(load, &listing, &(struct entry){.path = path, .is_directory = true}, 0));
    TRY(load_start_workers(load, &listing.paths, &workers));
    load->workers = workers;
    load->waiting = &waiting;
    pk_error *error = NULL;
    for (size_t i = 0; i < listing.paths.len && !error; i++)
        error = listing.is_directory.at[i] ? load_whole_directory(load, listing.paths.at[i])
                                           : load_file(load, listing.paths.at[i], path, IN_DIRECTORY);
    load->workers = NULL;
    load->waiting = NULL;
    TRY(error);
    return load_waiting(load, &waiting, path, contents_since(load, first_input) & load->requirement.contents);
}

static pk_error *place_inputs(struct load *load, size_t first_input, struct span directory)
{
    struct builder *builder = &load->profile->builder;
    for (uint32_t id = (uint32_t)first_input; id < load_facts(load)->inputs.len; id++) {
        struct span path = facts_text(load_facts(load), load_facts(load)->inputs.at[id].path);
        if (!span_has_prefix(path, directory))
            continue;
        struct span within = span_from(path, directory.len);
        while (span_take(&within, "/"))
            ;
        if (span_find(within, "/"))
            builder_row(builder, &input_place_table,
                        &(struct input_place){.input = id, .within = builder_text(builder, within)});
    }
    return builder_check(builder);
}

/* Searches without the formats that are a last resort, and with them alone if that found nothing of use. */
static pk_error *search_in_turns(struct load *load, const char *path, pk_error *(*search)(struct load *, const char *))
{
    size_t first_input = load_facts(load)->inputs.len;
    unsigned allowed = load->formats, last_resorts = 0;
    for (unsigned id = 0; id < FORMATS; id++)
        last_resorts |= formats[id].is_last_resort ? FORMAT_BIT(id) : 0;
    if (!(allowed & last_resorts) || !(allowed & ~last_resorts))
        return search(load, path);
    load->formats = allowed & ~last_resorts;
    pk_error *error = search(load, path);
    if (!error && !(contents_since(load, first_input) & load->requirement.contents)) {
        load->formats = allowed & last_resorts;
        load->unread.candidates.len = 0; /* they are met again */
        error = search(load, path);
    }
    load->formats = allowed;
    return error;
}

static bool is_last_resort(const struct facts *facts, size_t input)
{
    for (const struct format *format = formats; format < formats + FORMATS; format++)
        if (span_is(facts_text(facts, facts->inputs.at[input].format), format->name))
            return format->is_last_resort || format->yields_to;
    return false;
}

/* So that a directory's stored run has the directory's own view. */
static void mark_last_resorts(struct load *load, size_t first_input)
{
    const struct facts *facts = load_facts(load);
    size_t count = 0;
    for (size_t input = first_input; input < facts->inputs.len; input++)
        count += is_last_resort(facts, input);
    for (size_t input = first_input; input < facts->inputs.len && count < facts->inputs.len - first_input; input++)
        if (is_last_resort(facts, input))
            builder_describe(&load->profile->builder, (uint32_t)input, (struct input){.flags = INPUT_LAST_RESORT});
}

pk_error *load_path(struct load *load, const char *path)
{
    size_t first_input = load_facts(load)->inputs.len;
    if (!path_is_directory(path)) {
        TRY(load_file(load, path, path, NAMED));
        bool is_own = first_input < load_facts(load)->inputs.len &&
                      span_is(facts_text(load_facts(load), load_facts(load)->inputs.at[first_input].path), path);
        return is_own ? place_inputs(load, first_input, load->shared_directory) : NULL; /* or else it is a store */
    }
    load->hint = NULL;
    TRY(load->requirement.picks_view ? search_in_turns(load, path, search_tree) : search_tree(load, path));
    mark_last_resorts(load, first_input);
    unread_finish(&load->unread, &load->profile->builder, (uint32_t)first_input, load->options);
    TRY(place_inputs(load, first_input, span_of(path)));
    if (contents_since(load, first_input) & load->requirement.contents)
        return NULL;
    return errorf(PK_ERROR_INPUT, "%s: the directory has %s%s%s", path, load->requirement.if_absent,
                  load->hint ? "; of one file, " : "", load->hint ? load->hint : "");
}

static int newest_first(const void *a, const void *b)
{
    const struct entry *left = a, *right = b;
    if (left->modified.tv_sec != right->modified.tv_sec)
        return ORDER(right->modified.tv_sec, left->modified.tv_sec);
    if (left->modified.tv_nsec != right->modified.tv_nsec)
        return ORDER(right->modified.tv_nsec, left->modified.tv_nsec);
    return strcmp(left->name, right->name);
}

static pk_error *search_newest(struct load *load, const char *path)
{
    AUTO(directory_free) struct directory directory = {0};
    AUTO(text_free) struct text usual = {0};
    size_t first_input = load_facts(load)->inputs.len;
    TRY(list_directory(load, path, &directory));
    for (const struct format *format = formats; format < formats + FORMATS; format++)
        if (format->usual_directory && (format->contents & load->requirement.contents))
            TRY(directory_search(path_join(&usual, span_of(path), span_of(format->usual_directory)), &directory));
    array_sort(directory.entries.at, directory.entries.len, sizeof(struct entry), newest_first);
    for (const struct entry *entry = directory.entries.at; entry != directory.entries.at + directory.entries.len;
         entry++) {
        if (!entry->is_directory)
            TRY(load_file(load, entry->path, entry->path, CANDIDATE));
        if (contents_since(load, first_input) & load->requirement.contents) {
            note(load->options, "reading %s, the newest input here", entry->path);
            return NULL;
        }
    }
    return NULL;
}

pk_error *load_newest(struct load *load, const char *path)
{
    size_t first_input = load_facts(load)->inputs.len;
    TRY(search_in_turns(load, path, search_newest));
    if (contents_since(load, first_input) & load->requirement.contents)
        return NULL;
    AUTO(directory_free) struct directory directory = {0};
    bool has_folders = false;
    TRY(directory_list(path, &directory));
    for (size_t i = 0; i < directory.entries.len; i++)
        has_folders |= directory.entries.at[i].is_directory;
    return errorf(PK_ERROR_INPUT, "no input was named, and %s has %s%s",
                  strcmp(path, ".") == 0 ? "the current directory" : path, load->requirement.if_absent,
                  has_folders ? "; if the files are in folders below, name the directory, such as build or ." : "");
}
