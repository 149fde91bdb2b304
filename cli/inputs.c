#include "inputs.h"

#include "messages.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

bool stdin_has_input(void)
{
    struct stat status;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    int waiting = 0;
    if (fstat(STDIN_FILENO, &status) != 0)
        return false;
    if (S_ISREG(status.st_mode))
        return status.st_size > 0;
    return (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) && poll(&input, 1, -1) == 1 &&
           ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

/* The library is asked, and only of a regular file, since a look at a pipe would use it up. */
bool is_store(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return false;
    pk_options *options = NULL;
    pk_table *runs = NULL;
    pk_error *error = pk_options_new(&options);
    if (!error)
        error = pk_options_set(options, "db", path);
    if (!error)
        error = pk_store_runs(options, &runs);
    bool listed = !error;
    pk_error_free(error);
    pk_table_free(runs);
    pk_options_free(options);
    return listed;
}

/* --tag names the run that `import` saves. Anywhere else, it and its like need stored runs to choose among. */
static enum status check_chooser(const struct invocation *invocation, int first)
{
    bool has_runs = !invocation->chooser || invocation->command->run == run_import;
    for (int i = first; !has_runs && i < invocation->operand_count; i++)
        has_runs = *invocation->operands[i] == '@' || is_store(invocation->operands[i]);
    return has_runs ? STATUS_DONE
                    : fail(STATUS_USAGE, "--%s chooses among stored runs, and no input is one; leave it out",
                           invocation->chooser);
}

static pk_error *add_operand(pk_loader *loader, const char *operand)
{
    if (strcmp(operand, "-") == 0)
        return pk_loader_add_fd(loader, "standard input", STDIN_FILENO);
    return *operand == '@' ? pk_loader_add_run(loader, operand + 1) : pk_loader_add_path(loader, operand);
}

static pk_error *start_loader(const struct invocation *invocation, int first, int end, const char *want,
                              pk_loader **loader)
{
    pk_error *error = pk_loader_new(invocation->options, loader);
    if (!error && want)
        error = pk_loader_want(*loader, want);
    for (int i = first; !error && i < end; i++)
        error = add_operand(*loader, invocation->operands[i]);
    return error;
}

enum status load_inputs(const struct invocation *invocation, int first, const char *want, pk_profile **profile)
{
    bool unnamed = first == invocation->operand_count, piped = unnamed && stdin_has_input();
    if (unnamed && !piped && invocation->has_gate)
        return fail(STATUS_USAGE, "a gate does not look for its input, since it might find a stale one; name the file");
    if (check_chooser(invocation, first))
        return STATUS_USAGE;
    pk_loader *loader = NULL;
    pk_error *error = start_loader(invocation, first, invocation->operand_count, want, &loader);
    if (!error && unnamed)
        error = piped ? add_operand(loader, "-") : pk_loader_add_newest(loader, ".");
    if (!error)
        error = pk_loader_finish(loader, profile);
    pk_loader_free(loader);
    return fail_with(error);
}

static enum status load_side(pk_loader *loader, pk_profile ***profiles, size_t *count)
{
    pk_profile *profile = NULL;
    pk_error *error = NULL;
    while (!error && !(error = pk_loader_next(loader, &profile)) && profile) {
        pk_profile **grown = realloc(*profiles, (*count + 1) * sizeof(pk_profile *));
        if (!grown)
            break;
        *profiles = grown;
        grown[(*count)++] = profile;
        profile = NULL;
    }
    enum status status = profile ? fail(STATUS_FAILED, "out of memory") : fail_with(error);
    pk_profile_free(profile);
    return status;
}

enum status start_sides(struct invocation *invocation, pk_loader *loaders[2])
{
    const char *want = invocation->view ? invocation->view : "natural";
    int split = invocation->to ? invocation->to_position : 1;
    if (invocation->to ? split == 0 : invocation->operand_count != 2)
        return fail(STATUS_USAGE, "a comparison takes OLD NEW, or OLD... --to NEW...");
    if (invocation->to) {
        char **operands = invocation->operands;
        memmove(operands + split + 1, operands + split,
                (size_t)(invocation->operand_count++ - split) * sizeof *operands);
        operands[split] = (char *)invocation->to;
    }
    if (check_chooser(invocation, 0))
        return STATUS_USAGE;
    pk_error *error = start_loader(invocation, 0, split, want, &loaders[0]);
    return fail_with(error ? error : start_loader(invocation, split, invocation->operand_count, want, &loaders[1]));
}

enum status load_sides(struct invocation *invocation, struct sides *sides)
{
    pk_loader *loaders[2] = {0};
    enum status status = start_sides(invocation, loaders);
    for (size_t side = 0; side < COUNT_OF(loaders); side++) {
        if (!status)
            status = load_side(loaders[side], &sides->profiles[side], &sides->counts[side]);
        pk_loader_free(loaders[side]);
    }
    return status;
}

void sides_free(struct sides *sides)
{
    for (size_t side = 0; side < COUNT_OF(sides->counts); side++) {
        for (size_t i = 0; i < sides->counts[side]; i++)
            pk_profile_free(sides->profiles[side][i]);
        free(sides->profiles[side]);
    }
}
