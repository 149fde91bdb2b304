#define _GNU_SOURCE /* for sched_getaffinity() */
#include "cli.h"

#include <sched.h>
#include <unistd.h>

static long usable_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

pk_error *use_all_cores(pk_options *options)
{
    char jobs[24];
    long cores = usable_cores();
    snprintf(jobs, sizeof jobs, "%ld", cores > 1 ? cores : 1);
    return pk_options_set(options, "jobs", jobs);
}
