#include "formats/size/klib_entries.h"

#include "base/bounds.h"
#include "io/cursor.h"
#include "io/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* Enough for the sizes of a million files at the start of a table. */
enum { TABLE_START = 4 << 20, MOST_TABLES = 32 };

/* Says where an entry's bytes go, if anywhere, and how many of them are wanted. */
static pk_error *expect(struct reading *reading, struct klib *klib, struct span name, int64_t size, struct text **bytes,
                        size_t *wanted)
{
    bool in_full =
        span_among(name, "default/manifest default/ir/files.knf default/ir/fileEntries.knf default/ir/strings.knt");
    *bytes = NULL;
    *wanted = in_full || size < TABLE_START ? (size_t)size : TABLE_START;
    if (size < 0 || (in_full && size > LIMIT_KLIB_ENTRY))
        return errorf(PK_ERROR_INPUT, "%s: %.*s is over the limit of %d MiB unpacked; is it a klib?", reading->path,
                      SPAN_SHOWN(name), LIMIT_KLIB_ENTRY >> 20);
    if (span_is(name, "default/manifest") && !klib->has_manifest) {
        klib->has_manifest = true;
        *bytes = &klib->manifest;
    }
    if (!span_take(&name, "default/ir/") || !name.len || span_ends(name, "/"))
        return NULL;
    klib->ir_bytes = amount_capped_sum(amount_or_zero(klib->ir_bytes), size);
    struct klib_table table = {.size = (uint64_t)size};
    for (size_t i = 0; i < klib->tables.len; i++)
        if (span_is(name, klib->tables.at[i].name))
            return NULL;
    if (name.len < sizeof table.name && klib->tables.len < MOST_TABLES) {
        memcpy(table.name, name.at, name.len);
        TRY_ALLOC(vec_push(&klib->tables, table));
        *bytes = &klib->tables.at[klib->tables.len - 1].bytes;
    }
    return NULL;
}

static void close_archive(struct archive **archive)
{
    archive_read_free(*archive);
}

static pk_error *zip_error(struct reading *reading, struct archive *archive, const char *place)
{
    const char *reason = archive_error_string(archive);
    TRY_ALLOC(archive_errno(archive) != ENOMEM);
    return errorf(PK_ERROR_INPUT, "%s: the klib is cut short or damaged in %s (%s); copy or build it again",
                  reading->path, place, reason ? reason : "bad data");
}

/* The buffer grows with what arrives, not with what the directory claims. Reading past the end checks the CRC. */
static pk_error *unpack(struct reading *reading, struct archive *archive, const char *name, struct text *bytes,
                        size_t wanted)
{
    enum { STEP = 64 << 10 };
    for (la_ssize_t got = 1; got && bytes->len <= wanted; bytes->len += (size_t)got) {
        TRY_ALLOC(text_reserve(bytes, STEP));
        if ((got = archive_read_data(archive, bytes->at + bytes->len, STEP)) < 0)
            return zip_error(reading, archive, name);
    }
    return NULL;
}

bool klib_is_evident(const struct peek *peek)
{
    return span_find(peek->bytes, "default/") || span_ends(span_of(peek->path), ".klib");
}

/* The end of a zip, from where the names of its entries start; or all of it, if it has no such end. A search in this
 * spares going through the entries of each jar and APK in a build's folder. */
static struct span zip_directory(struct span zip)
{
    enum { MOST_END = (64 << 10) + 22, OFFSET_FIELD = 16 };
    const char *end = span_find_last(span_from(zip, zip.len > MOST_END ? zip.len - MOST_END : 0), "PK\5\6");
    struct cursor cursor = {.bytes = span_between(end ? end : span_end(zip), span_end(zip))};
    cursor_bytes(&cursor, OFFSET_FIELD);
    uint64_t start = cursor_uint(&cursor, 4);
    return start < zip.len && span_starts(span_from(zip, start), "PK\1\2") ? span_from(zip, start) : zip;
}

pk_error *klib_from_zip(struct reading *reading, struct klib *klib)
{
    AUTO(whole_file_free) struct whole_file file = {0};
    AUTO(close_archive) struct archive *archive = archive_read_new();
    bool is_evident = klib_is_evident(reading->peek);
    TRY(source_whole(reading->source, &file));
    if (!is_evident && !span_find(zip_directory((struct span){file.at, file.len}), "default/manifest"))
        return NULL;
    TRY_ALLOC(archive && archive_read_support_format_zip_seekable(archive) == ARCHIVE_OK);
    if (archive_read_open_memory(archive, file.at, file.len) != ARCHIVE_OK)
        return zip_error(reading, archive, "the zip directory at its end");
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return zip_error(reading, archive, "the header of an entry");
        const char *name = archive_entry_pathname(entry); /* NULL if it is not ASCII, which no table's is */
        struct text *bytes = NULL;
        size_t wanted;
        if (name)
            TRY(expect(reading, klib, span_of(name), archive_entry_size(entry), &bytes, &wanted));
        if (bytes)
            TRY(unpack(reading, archive, name, bytes, wanted));
    }
    return NULL;
}

static pk_error *read_file(struct reading *reading, struct klib *klib, const char *name)
{
    AUTO(text_free) struct text path = {0};
    struct stat status;
    struct text *bytes;
    size_t wanted;
    path_join(&path, span_of(reading->path), span_of(name));
    TRY_ALLOC(!path.failed);
    if (stat(path.at, &status) != 0)
        return error_system(PK_ERROR_INPUT, path.at, "open", errno);
    TRY(progress(reading->options, path.at, 0, 0));
    TRY(expect(reading, klib, span_of(name), status.st_size, &bytes, &wanted));
    if (!bytes)
        return NULL;
    TRY_ALLOC(text_reserve(bytes, wanted));
    FILE *file = fopen(path.at, "rb");
    if (!file)
        return error_system(PK_ERROR_INPUT, path.at, "open", errno);
    bytes->len = fread(bytes->at, 1, wanted, file);
    fclose(file);
    return bytes->len == wanted ? NULL : error_system(PK_ERROR_INPUT, path.at, "read", EIO);
}

pk_error *klib_from_directory(struct reading *reading, struct klib *klib)
{
    AUTO(directory_free) struct directory ir = {0};
    AUTO(text_free) struct text path = {0};
    TRY(read_file(reading, klib, "default/manifest"));
    TRY(directory_search(path_join(&path, span_of(reading->path), span_of("default/ir")), &ir));
    for (size_t i = 0; i < ir.entries.len && !path.failed; i++)
        if (!ir.entries.at[i].is_directory)
            TRY(read_file(reading, klib, path_join(&path, span_of("default/ir"), span_of(ir.entries.at[i].name))));
    TRY_ALLOC(!path.failed);
    return NULL;
}

void klib_free(struct klib *klib)
{
    for (size_t i = 0; i < klib->tables.len; i++)
        text_free(&klib->tables.at[i].bytes);
    vec_free(&klib->tables);
    text_free(&klib->manifest);
}
