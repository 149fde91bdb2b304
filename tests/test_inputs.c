/* How inputs arrive: files, memory, pipes, directories, compression and encodings. */
#include "support/support.h"

#include <archive.h>
#include <archive_entry.h>

static void put_compressed(const char *path, const char *filter, const char *source)
{
    size_t size = 0;
    char *bytes = slurp(source, &size);
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    assert_int_equal(archive_write_add_filter_by_name(archive, filter), ARCHIVE_OK);
    archive_write_set_format_raw(archive);
    assert_int_equal(archive_write_open_filename(archive, path), ARCHIVE_OK);
    assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
    assert_int_equal(archive_write_data(archive, bytes, size), size);
    archive_entry_free(entry);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

static const char *const texts[][2] = {{WORDS "callgrind.out", "callgrind"},
                                       {WORDS "gprof.txt", "gprof"},
                                       {WORDS "memcheck.log", "memcheck"},
                                       {WORDS "memcheck.xml", "memcheck"},
                                       {BUILD_LOG, "phases"},
                                       {BUILD_PAGE, "gradle"},
                                       {"$SAMPLES/compile/llvm.txt", "llvm"},
                                       {"$SAMPLES/compile/gcc.txt", "gcc"},
                                       {"$SAMPLES/compile/trace.json", "time-trace"}};

static void assert_same_rows(const char *copy, const char *original)
{
    char *expected = rows(view("natural %s", original), NULL);
    assert_rows(view("natural %s --strict", copy), NULL, expected);
}

TEST(formats_are_known_by_content_or_by_name)
{
    for (size_t i = 0; i < LENGTH_OF(texts); i++) {
        output("cp %s gmon.out", texts[i][0]);
        assert_has(rows(view("info gmon.out"), "format|complete"), format("%s|yes\n", texts[i][1]));
        assert_has(rows(view("info gmon.out --format=%s", texts[i][1]), "format"), texts[i][1]);
        assert_same_rows("gmon.out", texts[i][0]);
    }
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --format=calgrind"), "'callgrind'");
    refusal(PK_ERROR_INPUT, "natural " APP " --format=gradle");
}

TEST(compression_changes_no_row)
{
    static const char *const filters[] = {"gzip", "xz", "zstd"};
    for (size_t i = 0; i < LENGTH_OF(texts) + 1; i++) {
        const char *source = i < LENGTH_OF(texts) ? texts[i][0] : WORDS "gmon.out";
        put_compressed("in", filters[i % 3], source);
        assert_same_rows(i < LENGTH_OF(texts) ? "in" : "in " WORDS "words", source);
    }
}

TEST(joined_and_cut_compressed_files)
{
    static const char *const filters[] = {"gzip", "xz", "zstd"};
    for (size_t i = 0; i < LENGTH_OF(filters); i++) {
        size_t size = 0;
        put_compressed("one", filters[i], BUILD_LOG);
        output("cat one one >two");
        assert_row(view("phases two"), "name|total_ms", "Linker", "3750");
        char *bytes = slurp("two", &size);
        put_bytes("cut", bytes, size - 20);
        assert_has(refusal(PK_ERROR_INPUT, "phases cut --strict"), "cut");
    }
}

/* A frame of one stored block, whose header is given: its flags, and then its window or its dictionary. */
static void put_zstd(const char *before, size_t length, const char *header, size_t header_length)
{
    static const char block[] = "\xA9\0\0events: Ir\nfn=f\n1 10\n";
    FILE *file = fopen("in", "wb");
    fwrite(before, 1, length, file);
    fputs("\x28\xB5\x2F\xFD", file);
    fwrite(header, 1, header_length, file);
    fwrite(block, 1, sizeof block - 1, file);
    assert_int_equal(fclose(file), 0);
}

TEST(a_sound_zstd_stream_is_never_called_corrupt)
{
    put_zstd("", 0, "\0\xA0", 2); /* as from zstd --long=30 */
    assert_rows(view("flat in --strict"), "name|self", "f|10\n");
    put_zstd("\x5E\x2A\x4D\x18\1\0\0\0x", 9, "\0\0", 2);
    assert_rows(view("flat in --strict"), "name|self", "f|10\n");
    put_zstd("", 0, "\0\xB8", 2);
    assert_has(refusal(PK_ERROR_INPUT, "flat in"), "window over the limit");
    put_zstd("", 0, "\1\0\7", 3);
    assert_has(refusal(PK_ERROR_INPUT, "flat in"), "dictionary");
}

static void put_utf16(const char *path, const char *ascii, bool big_endian)
{
    size_t length = strlen(ascii);
    unsigned char *bytes = keep(calloc(length + 1, 2), free);
    bytes[big_endian] = 0xff;
    bytes[!big_endian] = 0xfe;
    for (size_t i = 0; i < length; i++)
        bytes[2 * i + 2 + big_endian] = (unsigned char)ascii[i];
    put_bytes(path, bytes, 2 * length + 2);
}

TEST(encodings_and_line_ends_change_no_row)
{
    for (size_t i = 0; i < LENGTH_OF(texts); i++) {
        char *text = slurp(texts[i][0], NULL), *crlf = strchr(text, '\n') ? replace(text, "\n", "\r\n") : text;
        put_utf16("in", crlf, i % 2);
        assert_same_rows("in", texts[i][0]);
        put("in", format("\xef\xbb\xbf%s", strchr(text, '\n') ? replace(text, "\n", "\r") : text));
        assert_same_rows("in", texts[i][0]);
    }
    put_bytes("in",
              "\xff\xfe\xe9\0\x3d\xd8\x00\xde:\0 \0"
              "5\0 \0m\0s\0e\0c\0\n\0",
              26);
    assert_rows(view("phases in"), "name|total_ms", "é😀|5\n");
}

static int cancel(void *path, const char *name, uint64_t done, uint64_t size)
{
    (void)done, (void)size;
    *(char **)path = format("%s", name);
    return 1;
}

static pk_error *load_memory(const pk_options *options, const char *text, pk_profile **profile)
{
    pk_loader *loader = NULL;
    assert_ok(pk_loader_new(options, &loader));
    assert_ok(pk_loader_add_memory(loader, "buffer", text, strlen(text)));
    pk_error *error = pk_loader_finish(loader, profile);
    pk_loader_free(loader);
    return error;
}

TEST(memory_and_cancelling)
{
    pk_profile *profile = NULL;
    pk_table *table = NULL;
    assert_ok(load_memory(NULL, "A: 5 msec\n", &profile));
    assert_ok(pk_view(profile, NULL, NULL, &table));
    pk_profile_free(profile);
    assert_rows(table, "name|total_ms", "A|5\n");
    pk_table_free(table);

    char *path = NULL;
    pk_options *options = options_of("--strict");
    pk_options_on_progress(options, cancel, &path);
    message_of(load_memory(options, "A: 5 msec\n", &profile), PK_ERROR_CANCELLED);
    assert_string_equal(path, "buffer");
    assert_null(profile);
}

TEST(a_command_takes_what_it_can_use_from_a_directory)
{
    assert_near(sum(view("tasks $SAMPLES/kotlin"), "duration_ms"), 75000, 0);
    assert_has(refusal(PK_ERROR_INPUT, "flat " WORDS), "--format");
    assert_near(sum(view("flat " WORDS " --format=gmon"), "self"), 4.25, 1e-9);
    assert_has(rows(view("info " WORDS), "format"), "gprof\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat $SAMPLES/kotlin"), "-pg");
}

TEST(a_useless_file_is_named_with_what_to_try)
{
    put("empty", "");
    put("prose", "Dear reader,\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat missing"), "missing: ");
    assert_has(refusal(PK_ERROR_INPUT, "flat empty"), "empty: the file is empty");
    assert_has(refusal(PK_ERROR_INPUT, "natural prose"), "--format");
    assert_has(refusal(PK_ERROR_INPUT, "flat " APP " prose"), "prose: ");
    assert_has(refusal(PK_ERROR_INPUT, "flat " APP " " BUILD_LOG), "profkit build");
    assert_has(refusal(PK_ERROR_INPUT, "phases " APP), "profkit flat");
}

TEST(standard_input)
{
    assert_has(output("profkit flat --csv <" APP), "lex,50,");
    assert_has(output("cat " APP " | profkit --csv"), "lex,50,");
    assert_has(output("cat " APP " | profkit flat - " APP " --csv"), "lex,100,");
    assert_has(output("cat " WORDS "gmon.out | profkit flat - " WORDS "words --csv"), ",4.24,");
    assert_has(output("cat $SAMPLES/kotlin/tricky.klib | profkit size --csv"), ",11620");
}

TEST(with_no_input_the_newest_that_suits_is_taken)
{
    put("a", "events: A\nfn=older\n1 1\n");
    put("b", "events: A\nfn=newer\n1 1\n");
    put("c", "Linker: 1 msec\n");
    output("touch -t 202001010000 a && touch -t 202101010000 b");
    struct outcome outcome = run(": | profkit flat");
    assert_has(outcome.out, "newer");
    assert_has(outcome.err, "profkit: note: ");
    assert_has(output("profkit phases"), "Linker");
    assert_has(complaint(1, "profkit tasks"), "--profile");
    complaint(2, "profkit flat --fail-if 'self > 1'");
    complaint(2, "profkit diff");
    import("a");
    assert_has(output("profkit flat"), "older");
    assert_has(output("mkdir d && cd d && cp " WORDS "gmon.out " WORDS "words . && profkit graph"), "Index::find");
}

TEST(a_directory_gives_measured_stacks_only_without_a_profile_of_calls)
{
    output("mkdir d && cp " WORDS "massif.out d/a && cp " APP " d/b");
    assert_rows(view("flat d"), NULL, rows(view("flat " APP), NULL));
    view("natural d");
    assert_has(notes(), "d/a is passed over for the other inputs in d; name it, or give --format massif");
    assert_rows(view("flat @%d", (int)import("d")), NULL, rows(view("flat " APP), NULL));
    assert_rows(view("heap d"), NULL, rows(view("heap d/a"), NULL));
    assert_rows(view("flat d --format=massif"), NULL, rows(view("flat d/a"), NULL));
    output("rm d/b && cp $SAMPLES/compile/trace.json d");
    assert_rows(view("flat d"), NULL, rows(view("flat d/a"), NULL));
    assert_rows(view("natural d"), NULL, rows(view("passes d"), NULL));
    assert_rows(view("natural @%d", (int)import("d")), NULL, rows(view("passes d"), NULL));
}

TEST(a_directory_gives_no_ninja_log_beside_the_gradle_build_that_ran_it)
{
    output("mkdir d && cp " BUILD_PAGE " $SAMPLES/ninja/.ninja_log d");
    assert_near(sum(view("tasks d"), "duration_ms"), 75000, 0);
    assert_near(sum(view("timeline d"), "duration_ms"), 26742, 0);
}

TEST(a_search_takes_no_list_of_numbers_for_stacks)
{
    put("notes", "209 20 1895\nmain 7\n");
    assert_has(complaint(1, "profkit flat"), "no input was named");
    assert_row(view("flat notes"), "name|self", "main", "7");
    output("mkdir d && mv notes d");
    assert_row(view("flat d --format=folded"), "name|self", "main", "7");
}

TEST(the_wrong_view_is_blamed_on_the_profile_and_not_on_its_binary)
{
    assert_has(refusal(PK_ERROR_INPUT, "phases " WORDS "gmon.out " WORDS "words"), "gmon.out: it is for");
    assert_has(refusal(PK_ERROR_INPUT, "phases " BUILD_LOG " " WORDS "words"), "words is a binary");
}
