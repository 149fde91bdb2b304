/* A test's directory, its files, and the objects that are freed when it ends. */
#include "support.h"

#include <ftw.h>
#include <unistd.h>

static struct kept {
    void *object;
    void (*release)(void *);
    struct kept *earlier;
} * latest;

void *keep(void *object, void (*release)(void *))
{
    struct kept *kept = malloc(sizeof *kept);
    if (!kept || !object)
        abort();
    *kept = (struct kept){object, release, latest};
    latest = kept;
    return object;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int remove_tree(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_link(void *directory)
{
    (void)remove_tree(directory);
}

/* Requests and commands split $SAMPLES and $DATA into words. So these go through a link to the checkout, whose own path
 * may have a space, as may $TMPDIR. */
static int name_inputs(void)
{
    char *directory = mkdtemp(format("/tmp/profkit-link-XXXXXX"));
    if (!directory)
        return -1;
    const char *checkout = format("%s/checkout", (char *)keep(directory, remove_link));
    return symlink(SOURCE_DIR, checkout) || setenv("SAMPLES", format("%s/samples", checkout), 1) ||
           setenv("DATA", format("%s/tests/data", checkout), 1);
}

int enter_scratch(void **state)
{
    const char *parent = getenv("TMPDIR");
    *state = mkdtemp(format("%s/profkit-XXXXXX", parent ? parent : "/tmp"));
    return !*state || chdir(*state) || name_inputs() || setenv("TERM", "xterm", 1) || unsetenv("PROFKIT_DB") ||
           unsetenv("NO_COLOR") || unsetenv("COLUMNS");
}

int leave_scratch(void **state)
{
    int failed = chdir("/") || remove_tree(*state);
    while (latest) {
        struct kept *kept = latest;
        latest = kept->earlier;
        kept->release(kept->object);
        free(kept);
    }
    return failed;
}

char *format_list(const char *pattern, va_list arguments)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_true(vfprintf(stream, pattern, arguments) >= 0);
    assert_int_equal(fclose(stream), 0);
    return keep(text, free);
}

char *format(const char *pattern, ...)
{
    FORMAT_ARGUMENTS(text, pattern);
    return text;
}

char *repeat(const char *text, size_t times)
{
    size_t length = strlen(text);
    char *all = keep(calloc(length * times + 1, 1), free);
    for (size_t i = 0; i < times; i++)
        memcpy(all + i * length, text, length + 1);
    return all;
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

char *replace(const char *text, const char *from, const char *to)
{
    assert_has(text, from);
    char *result = keep(calloc(strlen(text) + occurrences(text, from) * strlen(to) + 1, 1), free), *end = result;
    while (*text) {
        if (strncmp(text, from, strlen(from)) == 0) {
            end = stpcpy(end, to);
            text += strlen(from);
        } else {
            *end++ = *text++;
        }
    }
    return result;
}

void put_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void put(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

char *slurp(const char *path, size_t *size)
{
    if (*path == '$') {
        int length = (int)strcspn(path, "/");
        path = format("%s%s", getenv(format("%.*s", length - 1, path + 1)), path + length);
    }
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot open %s", path);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t length = (size_t)ftell(file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    char *bytes = keep(calloc(length + 1, 1), free);
    assert_int_equal(fread(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size)
        *size = length;
    return bytes;
}
