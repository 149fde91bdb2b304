#include "families/functions/sources.h"

#include "io/files.h"

#include <sys/stat.h>

static bool lies_under(struct span resolved, struct span directory)
{
    AUTO(text_free) struct text name = {0};
    AUTO(text_free) struct text root = {0};
    text_add(&name, directory);
    const char *prefix = path_resolve(&root, text_string(&name));
    return root.len && !name.failed && span_take(&resolved, prefix) && (span_starts(resolved, "/") || root.len == 1);
}

static bool is_allowed(const pk_options *options, const char *path)
{
    AUTO(text_free) struct text resolved = {0};
    if (!path_is_file(path))
        return false;
    if (!options->confine_sources)
        return true;
    path_resolve(&resolved, path);
    for (struct span rest = span_of(options->source_dirs ? options->source_dirs : ""); rest.len;)
        if (lies_under(text_span(&resolved), span_until(&rest, '\n')))
            return true;
    return lies_under(text_span(&resolved), span_of("."));
}

static bool find_under(const pk_options *options, struct span directory, struct span path, struct text *found)
{
    for (; path.len; span_until(&path, '/'))
        if (*path.at != '/' && is_allowed(options, path_join(found, directory, path)))
            return true;
    return false;
}

void source_find(const pk_options *options, struct span path, struct span profile, struct text *found)
{
    enum { LONGEST_PATH = 4096 };
    if (path.len < LONGEST_PATH) {
        for (struct span rest = span_of(options->source_dirs ? options->source_dirs : ""); rest.len;)
            if (find_under(options, span_until(&rest, '\n'), path, found))
                return;
        if (is_allowed(options, path_join(found, span_of("."), path)) ||
            find_under(options, span_of("."), path, found) || find_under(options, path_directory(profile), path, found))
            return;
    }
    found->len = 0;
}

pk_error *source_check_directories(const pk_options *options)
{
    AUTO(text_free) struct text name = {0};
    for (struct span rest = span_of(options->source_dirs ? options->source_dirs : ""); rest.len; name.len = 0) {
        text_add(&name, span_until(&rest, '\n'));
        const char *path = text_string(&name);
        TRY_ALLOC(!name.failed);
        if (!path_is_directory(path))
            return errorf(PK_ERROR_INPUT, "--source-dir %s is no directory; give the one that holds the sources", path);
    }
    return NULL;
}

static int64_t modified(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (int64_t)status.st_mtime : UNKNOWN;
}

int64_t profile_written(const struct facts *facts)
{
    int64_t oldest = UNKNOWN;
    FOR_IDS (id, facts->inputs) {
        const struct input *input = &facts->inputs.at[id];
        int64_t time = input->contents & CONTENT_PROFILE ? modified(facts_text(facts, input->path).at) : UNKNOWN;
        if (time != UNKNOWN && (oldest == UNKNOWN || time < oldest))
            oldest = time;
    }
    return oldest;
}

/* Files that were copied or checked out together differ by a moment. */
bool source_is_newer(const char *path, int64_t written)
{
    enum { MOMENT = 2 };
    return written != UNKNOWN && modified(path) > amount_capped_sum(written, MOMENT);
}
