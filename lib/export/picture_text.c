#include "export/picture_text.h"

#include "base/utf8.h"
#include "table/figures.h"
#include "table/names.h"

void picture_title(struct text *text, const struct flow *flow)
{
    AUTO(text_free) struct text printable = {0};
    text_printable(&printable, text_span(&flow->inputs));
    name_shorten(text, text_span(&printable), LABEL_WIDTH);
    text_put(text, ": ");
    printable.len = 0;
    text_printable(&printable, utf8_fit(flow_text(flow, flow->basis.unit), LABEL_WIDTH));
    figure_amount(text, (double)flow->basis.total / (double)flow->basis.scale, text_string(&printable));
    text_put(text, flow->style.after_total ? flow->style.after_total : "");
    text->failed |= printable.failed;
}

struct span picture_tooltip(struct span name)
{
    name = utf8_fit(name, TOOLTIP_WIDTH);
    name.len = name.len > 4 * (size_t)TOOLTIP_WIDTH ? 0 : name.len; /* marks that take no room */
    return name;
}

bool picture_has_usual_threshold(const pk_options *options)
{
    return options->min_node == options_or_defaults(NULL)->min_node;
}
