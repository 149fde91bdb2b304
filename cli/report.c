/* The page of some inputs, of a stored run, or of a comparison. */
#include "inputs.h"
#include "messages.h"
#include "output.h"
#include "picture.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static pk_error *ask_for_trend(const struct invocation *invocation)
{
    if (invocation->operand_count != 1)
        return NULL;
    const char *operand = invocation->operands[0];
    if (*operand != '@' && !is_store(operand))
        return NULL;
    pk_error *error = *operand == '@' ? pk_options_set(invocation->options, "label", operand + 1)
                                      : pk_options_set(invocation->options, "db", operand);
    return error ? error : pk_options_set(invocation->options, "trend", "1");
}

/* An input with nothing to draw still has its tables. */
static pk_error *write_page(const struct invocation *invocation, pk_profile *profile)
{
    struct bytes svg = {0};
    pk_error *undrawn = draw_picture(profile, invocation->options, "svg", &svg);
    if (undrawn && pk_error_code(undrawn) != PK_ERROR_INPUT)
        return undrawn;
    pk_error *error = ask_for_trend(invocation);
    if (!error)
        error = pk_report(profile, svg.at, invocation->options, output_write, NULL);
    if (!error && !svg.len)
        print_note("the page has no graph: %s",
                   undrawn ? pk_error_message(undrawn) : "Graphviz failed; check that its svg plug-in is installed");
    pk_error_free(undrawn);
    free(svg.at);
    return error;
}

static enum status report_comparison(struct invocation *invocation)
{
    struct sides sides = {0};
    enum status status = load_sides(invocation, &sides);
    if (!status)
        status = output_finish(pk_report_diff(sides.profiles[0], sides.counts[0], sides.profiles[1], sides.counts[1],
                                              invocation->options, output_write, NULL));
    sides_free(&sides);
    return status;
}

enum status run_report(struct invocation *invocation)
{
    const char *extension = output_extension();
    if (output_is_terminal())
        return fail(STATUS_USAGE, "a report is an HTML page; write it to a file with -o report.html");
    if (*extension && strcasecmp(extension, "html") != 0 && strcasecmp(extension, "htm") != 0)
        return fail(STATUS_USAGE, "a report cannot be written as .%s; use .html", extension);
    if (invocation->to)
        return report_comparison(invocation);
    pk_profile *profile = NULL;
    enum status status = load_inputs(invocation, 0, NULL, &profile);
    if (!status)
        status = output_finish(write_page(invocation, profile));
    pk_profile_free(profile);
    return status;
}
