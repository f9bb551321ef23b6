#include "method/segment.h"

#include <float.h>

/* As in bc_smooth(), what has decayed to a subnormal number is dropped. */
void basecast__smoothed_join(const bc_smoothed *earlier, const bc_smoothed *later,
                             bc_smoothed *both) {
    if (earlier->count == 0 || later->count == 0) {
        *both = *(later->count == 0 ? earlier : later);
        return;
    }
    const double jump = earlier->level - later->first;
    const double decay = earlier->decay * later->decay;
    double level = later->level;
    if (__builtin_expect(fabs(jump) > DBL_MAX || later->decay == 1, 0)) {
        level = (level - later->decay * later->first) + later->decay * earlier->level;
    } else if (fabs(jump) >= DBL_MIN) {
        level += later->decay * jump;
    }
    *both = (bc_smoothed){earlier->count + later->count, earlier->first, level,
                          decay < DBL_MIN ? 0 : decay};
}
