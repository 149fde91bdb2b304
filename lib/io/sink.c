#include "io/sink.h"

#include <errno.h>
#include <stdio.h>

static void flush(struct sink *sink)
{
    if (sink->out.len && !sink->failure && !sink->out.failed)
        sink->failure = sink->write(sink->context, sink->out.at, sink->out.len);
    sink->out.len = 0;
}

bool sink_drain(struct sink *sink)
{
    if (sink->out.len >= 128 << 10)
        flush(sink);
    return !sink->failure && !sink->out.failed;
}

pk_error *sink_finish(struct sink *sink)
{
    flush(sink);
    bool out_of_memory = sink->out.failed;
    text_free(&sink->out);
    TRY_ALLOC(!out_of_memory);
    return sink->failure ? error_system(PK_ERROR_OUTPUT, "the output", "write", sink->failure) : NULL;
}

int pk_write_stream(void *stream, const void *bytes, size_t size)
{
    errno = 0;
    return fwrite(bytes, 1, size, stream) == size ? 0 : errno ? errno : EIO;
}
