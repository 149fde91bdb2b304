/* Tells the three kinds of Kotlin report that are files of their own apart. */
#include "formats/kotlin/forms.h"

static pk_error *report_read(struct reading *reading)
{
    if (report_json_recognise(reading->peek->bytes))
        return report_json_read(reading);
    return perf_json_recognise(reading->peek->bytes) ? perf_json_read(reading) : report_text_read(reading);
}

static enum bid report_bid(const struct peek *peek)
{
    return peek->text.len && (report_json_recognise(peek->bytes) || perf_json_recognise(peek->bytes) ||
                              report_text_recognise(peek->text))
               ? BID_LIKELY
               : BID_NONE;
}

const struct reader kotlin_report_reader = {
    .formats = FORMAT_BIT(FORMAT_KOTLIN_REPORT), .bid = report_bid, .read = report_read};
