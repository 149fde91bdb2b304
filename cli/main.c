#include "cli.h"
#include "messages.h"
#include "output.h"

#include <stdlib.h>

static enum status run(int count, char **arguments, struct invocation *invocation)
{
    const char *store = getenv("PROFKIT_DB");
    enum status status = fail_with(pk_options_new(&invocation->options));
    if (status || (store && *store && (status = fail_with(pk_options_set(invocation->options, "db", store)))))
        return status;
    messages_attach(invocation->options);
    if ((status = parse_arguments(count, arguments, invocation)))
        return status;
    if (invocation->wants_version)
        printf("profkit %s\n", pk_version());
    else if (invocation->wants_help)
        print_help(invocation->command, stdout);
    if (invocation->wants_version || invocation->wants_help)
        return STATUS_DONE;
    output_start(invocation->output);
    return invocation->command->run(invocation);
}

int main(int count, char **arguments)
{
    char **operands = calloc((size_t)count + 1, sizeof *operands); /* with room for the value of --to */
    struct invocation invocation = {.operands = operands, .to_position = -1};
    enum status status = operands ? run(count, arguments, &invocation) : fail(STATUS_FAILED, "out of memory");
    messages_flush();
    pk_options_free(invocation.options);
    free(operands);
    return (int)status;
}
