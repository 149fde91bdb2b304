/* Prints the options of pk_options_set(), a promise to a line. Some of them are in no command's help. The library names
 * them all when it refuses a name that resembles none. */
#include "profkit/profkit.h"

#include <stdio.h>
#include <string.h>

static int print_choices(const char *message)
{
    static const char lead[] = "choose from: ";
    const char *rest = strstr(message, lead);
    if (!rest) {
        (void)fprintf(stderr, "no options are listed in: %s\n", message);
        return 1;
    }
    char name[64];
    int taken;
    for (rest += strlen(lead); sscanf(rest, "%63s%n", name, &taken) == 1; rest += taken)
        printf("library option %s\n", name);
    return 0;
}

int main(void)
{
    pk_options *options = NULL;
    pk_error *error = pk_options_new(&options);
    if (!error)
        error = pk_options_set(options, "?", NULL);
    int status = print_choices(error ? pk_error_message(error) : "");
    pk_error_free(error);
    pk_options_free(options);
    return status;
}
