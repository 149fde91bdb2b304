#include "symbols/apk.h"

#include "base/bounds.h"
#include "io/files.h"

#include <archive.h>
#include <archive_entry.h>

static void close_archive(struct archive **archive)
{
    archive_read_free(*archive);
}

static bool find_entry(struct archive *archive, struct span wanted)
{
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK || status == ARCHIVE_WARN;) {
        const char *name = archive_entry_pathname(entry);
        if (name && span_is(wanted, name))
            return true;
    }
    return false;
}

pk_error *binary_try_in_apk(const char *path, struct span entry, const pk_options *options, struct binary **binary)
{
    *binary = NULL;
    if (!path_is_file(path))
        return NULL;
    AUTO(close_archive) struct archive *archive = archive_read_new();
    AUTO(text_free) struct text bytes = {0};
    AUTO(text_free) struct text name = {0};
    TRY_ALLOC(archive && archive_read_support_format_zip_seekable(archive) == ARCHIVE_OK);
    if (archive_read_open_filename(archive, path, SOURCE_HEAD) != ARCHIVE_OK || !find_entry(archive, entry))
        return NULL;
    for (la_ssize_t got = 1; got; bytes.len += (size_t)got) {
        TRY_ALLOC(text_reserve(&bytes, SOURCE_HEAD));
        got = archive_read_data(archive, bytes.at + bytes.len, SOURCE_HEAD);
        if (got < 0 || bytes.len > LIMIT_WHOLE_FILE)
            return NULL;
    }
    text_printf(&name, "%s!/%.*s", path, (int)entry.len, entry.at);
    TRY_ALLOC(!name.failed);

    AUTO(source_close) struct source *source = NULL;
    pk_options quiet = *options;
    quiet.on_progress = NULL;
    pk_error *error = source_open_memory(text_string(&name), text_span(&bytes), &quiet, &source);
    return error_unless_input(error ? error : binary_open(source, binary));
}
