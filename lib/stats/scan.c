#include "stats/scan.h"

#include "base/error.h"
#include "base/limits.h"

#include <inttypes.h>
#include <math.h>

basecast_status basecast__scan_argument(const basecast_host *host, const double *values,
                                        int64_t count, const char *name, bc_scan *scan,
                                        basecast_error *error) {
    if (count < 0) {
        return BC_INVALID(error, "the length of %s is negative", name);
    }
    if (count > BC_MAX_POINTS) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "the length of %s is %" PRId64 "; the limit is %" PRId64, name, count,
                       BC_MAX_POINTS);
    }
    if (values == NULL && count > 0) {
        return BC_INVALID(error, "%s is NULL", name);
    }
    *scan = bc_scan_values(host, values, count);
    for (int64_t i = 0; isinf(scan->largest) && i < count; i++) {
        if (isinf(values[i])) {
            return BC_FAIL(error, BASECAST_INFINITE, "value %" PRId64 " of %s is infinite", i + 1,
                           name);
        }
    }
    return BASECAST_OK;
}
