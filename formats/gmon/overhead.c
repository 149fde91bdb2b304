#include "formats/gmon/overhead.h"

#include "model/facts.h"

uint32_t overhead_flag(struct span name, bool ndk)
{
    static const char anywhere[] = "mcount _mcount __mcount __mcount_internal _gprof_mcount _mcount_private __fentry__ "
                                   "__gnu_mcount_nc _mcleanup __mcleanup moncleanup monstartup __monstartup moncontrol "
                                   "profCount histogram_bin_incr";
    static const char of_ndk[] = "systemMessage read_maps free_maps get_real_address";
    bool possible = name.len && name.len < 20;
    return possible && (span_among(name, anywhere) || (ndk && span_among(name, of_ndk))) ? ITEM_OVERHEAD : 0;
}
