#include "support/traces.h"

#include "support/support.h"

char *event_json(int thread, const char *name, const char *detail, int start_ms, int duration_ms)
{
    return format("{\"pid\":1,\"tid\":%d,\"ts\":%d000,\"ph\":\"X\",\"dur\":%d000,\"name\":\"%s\","
                  "\"args\":{\"detail\":\"%s\"}},",
                  thread, start_ms + 1, duration_ms, name, detail);
}

char *trace_json(const char *source, int length_ms, const char *events)
{
    return format("{\"traceEvents\":[%s%s%s{\"ph\":\"X\",\"tid\":9,\"ts\":0,\"dur\":%d000,"
                  "\"name\":\"Total ExecuteCompiler\",\"args\":{\"count\":1}},"
                  "{\"ph\":\"X\",\"tid\":10,\"ts\":0,\"dur\":1,\"name\":\"Total Frontend\",\"args\":{\"count\":2}}],"
                  "\"beginningOfTime\":1}\n",
                  events, event_json(1, "OptModule", source, length_ms - 1, 1),
                  event_json(1, "ExecuteCompiler", "", 0, length_ms), length_ms);
}
