#include "api/registry.h"

#include "method/periods.h"

#include <inttypes.h>
#include <stdio.h>

/* Every method, in the order in which users see them. X(name) stands for the family basecast__name.
 */
// clang-format off
#define EVERY_FAMILY(X) \
    X(naive) \
    X(lag) \
    X(seasonal_naive) \
    X(drift) \
    X(seasonal_drift) \
    X(trend) \
    X(expanding_mean) \
    X(expanding_median) \
    X(rolling_mean) \
    X(rolling_median) \
    X(seasonal_mean) \
    X(seasonal_median) \
    X(ewma) \
    X(seasonal_ewma) \
    X(constant) \
    X(naive2) \
    X(ses) \
    X(holt) \
    X(damped) \
    X(theta) \
    X(comb) \
    X(croston) \
    X(croston_sba) \
    X(croston_optimized) \
    X(tsb) \
    X(adida) \
    X(imapa) \
    X(auto) \
    X(holt_winters) \
    X(stl) \
    X(linear)
// clang-format on

#define DECLARE_FAMILY(name) extern const bc_family basecast__##name;
EVERY_FAMILY(DECLARE_FAMILY)

#define FAMILY_ADDRESS(name) &basecast__##name,
static const bc_family *const families[] = {EVERY_FAMILY(FAMILY_ADDRESS)};

enum { FAMILY_COUNT = sizeof families / sizeof families[0] };
_Static_assert(FAMILY_COUNT <= 64, "a method list marks the families that it has in one word");

const bc_registry basecast__registry = {families, FAMILY_COUNT};

static const char *const suites[][2] = {
    {"simple", "a suite of 74: lags, rolling means and medians for 1..24, and the expanding two"},
    {"standard", "the default suite: simple, and every method that suits the period and the data"},
};

const char basecast__simple_suite[] =
    "lag:1..24,rolling_mean:1..24,rolling_median:1..24,expanding_mean,expanding_median";

const char basecast__intermittent_suite[] =
    "croston,croston_sba,croston_optimized,tsb:0.1:0.1,adida,imapa";

/* The best-known names come first, since a tie goes to the method that is listed first. */
void basecast__standard_suite(int64_t period, char names[BC_SUITE_ROOM]) {
    const int64_t longer = basecast__longer_period(period);
    int length =
        snprintf(names, BC_SUITE_ROOM, "naive,%ssimple,drift,trend,ewma:0.1,ewma:0.3,ewma:0.5",
                 period > 1 ? "seasonal_naive," : "");
    if (period > 1) {
        length += snprintf(names + length, (size_t)(BC_SUITE_ROOM - length),
                           ",seasonal_drift,seasonal_mean:%" PRId64 ":2..7,seasonal_median:%" PRId64
                           ":3..7,seasonal_ewma:%" PRId64 ":0.3",
                           period, period, period);
    }
    if (longer > 0) {
        length += snprintf(names + length, (size_t)(BC_SUITE_ROOM - length),
                           ",lag:%" PRId64 ",seasonal_mean:%" PRId64
                           ":2..4,seasonal_median:%" PRId64 ":3..4",
                           longer, longer, longer);
    }
    (void)snprintf(names + length, (size_t)(BC_SUITE_ROOM - length),
                   ",naive2,ses,holt,damped,theta,comb,%slinear,auto",
                   period > 1 ? "holt_winters,stl," : "");
}

const char *basecast_catalog(int64_t index, const char **summary) {
    const int64_t suite = index - FAMILY_COUNT;
    if (index < 0 || suite >= (int64_t)(sizeof suites / sizeof suites[0])) {
        return NULL;
    }
    if (summary != NULL) {
        *summary = suite < 0 ? families[index]->summary : suites[suite][1];
    }
    return suite < 0 ? families[index]->signature : suites[suite][0];
}
