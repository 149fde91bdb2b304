/* Finding the binary that a recording names. */
#include "frames.h"
#include "symbols/binaries.h"

#define RECORDED "/data/app/game/lib/arm64/libgame.so"

static void free_binaries(void *binaries)
{
    binaries_free(binaries);
    free(binaries);
}

static struct binaries *new_binaries(void)
{
    setenv("HOME", "home", true);
    return keep(calloc(1, sizeof(struct binaries)), free_binaries);
}

static struct span game_id(void)
{
    return open_binary(SYMBOLS "stripped.so")->build_id;
}

static void place(const char *file, const char *path)
{
    output("mkdir -p \"$(dirname %s)\" && cp " SYMBOLS "%s %s", path, file, path);
}

static struct binary_match find_in(struct binaries *binaries, const char *path, struct span id, const char *options)
{
    struct binary_request request = {.path = span_of(path), .build_id = id, .profile = "run/perf.data"};
    struct binary_match match;
    assert_ok(binaries_find(binaries, options_of(options), &request, &match));
    return match;
}

static struct binary_match find(const char *path, struct span id, const char *options)
{
    return find_in(new_binaries(), path, id, options);
}

static void assert_has_lines(struct binary_match match, enum binary_outcome outcome)
{
    assert_int_equal(match.outcome, outcome);
    assert_non_null(match.binary);
    assert_string_equal(frames_at(match.binary, 0x104bc, LOOKUP_LINE), "hidden library.c:4");
}

TEST(each_usual_place_is_searched)
{
    AUTO(text_free) struct text cached = {0};
    build_id_path(span_of("home/.debug"), game_id(), &cached);
    const char *const places[] = {
        "run/libgame.so",
        "run/renamed",
        "run/binary_cache" RECORDED,
        "binary_cache/0123/libgame.so",
        "obj/local/arm64-v8a/libgame.so",
        "app/build/intermediates/merged_native_libs/release/mergeReleaseNativeLibs/out/lib/arm64-v8a/libgame.so",
        "symbols/any/depth/any-name",
        format("%s/elf", text_string(&cached)),
    };
    for (size_t i = 0; i < LENGTH_OF(places); i++) {
        assert_int_equal(find(RECORDED, game_id(), "--debug-dir=symbols").outcome, BINARY_ABSENT);
        place("library-aarch64.so", places[i]);
        assert_has_lines(find(RECORDED, game_id(), "--debug-dir=symbols"), BINARY_FOUND);
        assert_int_equal(remove(places[i]), 0);
    }
}

TEST(a_stripped_binary_keeps_its_code_and_gains_a_debug_files_names)
{
    place("stripped.so", "lib/libgame.so");
    place("library.debug", "symbols/game.dbg");
    struct binary_match match = find("lib/libgame.so", game_id(), "--debug-dir=symbols");
    assert_has_lines(match, BINARY_FOUND);
    assert_string_equal(frames_at(match.binary, 0x10500, LOOKUP_LINE), "first@plt");
    assert_has_lines(find("lib/libgame.so", span_of(""), "--debug-dir=symbols"), BINARY_FOUND_BY_NAME);
}

TEST(another_build_is_never_used)
{
    place("library-arm.so", "lib/libgame.so");
    struct binary_match match = find("lib/libgame.so", game_id(), "");
    assert_null(match.binary);
    assert_int_equal(match.outcome, BINARY_REPLACED);
    assert_string_equal(match.other_build, "lib/libgame.so");
    assert_int_equal(find(RECORDED, game_id(), "--debug-dir=lib").outcome, BINARY_NAMED_WRONG);
    place("library-aarch64.so", "lib/arm64/libgame.so");
    assert_has_lines(find(RECORDED, game_id(), "--debug-dir=lib"), BINARY_FOUND);
}

TEST(without_an_id_a_name_must_be_one_build)
{
    place("library-aarch64.so", "lib/arm64/libgame.so");
    assert_has_lines(find(RECORDED, span_of(""), "--debug-dir=lib"), BINARY_FOUND_BY_NAME);
    place("library-arm.so", "lib/arm/libgame.so");
    assert_int_equal(find(RECORDED, span_of(""), "--debug-dir=lib").outcome, BINARY_ABSENT);
}

TEST(a_named_binary_is_taken_by_its_id)
{
    AUTO(source_close) struct source *source = NULL;
    struct binaries *binaries = new_binaries();
    assert_ok(source_open_path(SYMBOLS "library-aarch64.so", options_of(""), &source));
    assert_ok(binaries_add(binaries, source));
    assert_ptr_equal(find_in(binaries, RECORDED, game_id(), "").binary, binaries->named.at[0]);
    assert_int_equal(find_in(binaries, "/lib/library-aarch64.so", span_of("12345678"), "").outcome, BINARY_NAMED_WRONG);
}

TEST(a_library_is_read_from_its_apk)
{
    place("library-aarch64.so", "apk/lib/arm64-v8a/libgame.so");
    output("mkdir run && cd apk && " CMAKE " -E tar cf ../run/base.apk --format=zip lib");
    assert_has_lines(find("/data/app/game/base.apk!/lib/arm64-v8a/libgame.so", game_id(), ""), BINARY_FOUND);
    assert_int_equal(find("/data/app/game/base.apk!/lib/arm64-v8a/libc.so", game_id(), "").outcome, BINARY_ABSENT);
}

TEST(ids_are_padded_cut_and_written_in_hex)
{
    AUTO(text_free) struct text bytes = {0};
    assert_true(build_id_matches((struct span){"12345678\0\0\0\0\0\0\0\0\0\0\0", 20}, span_of("12345678")));
    assert_true(build_id_matches(span_of("12345678901234567890"), span_of("12345678901234567890123456789012")));
    assert_false(build_id_matches(span_of("1234"), span_of("12345678")));
    assert_false(build_id_matches(span_of(""), span_of("")));
    assert_false(build_id_from_hex(span_of("4x"), &bytes));
    assert_true(build_id_from_hex(span_of("0x4a4B"), &bytes));
    assert_string_equal(text_string(&bytes), "JK");
}
