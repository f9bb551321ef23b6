#include "api/registry.h"

#include "compose/compose.h"
#include "methods/families.h"

#include <inttypes.h>
#include <stdio.h>

static const bc_family *const families[] = {
    &basecast__naive,
    &basecast__lag,
    &basecast__seasonal_naive,
    &basecast__drift,
    &basecast__seasonal_drift,
    &basecast__trend,
    &basecast__expanding_mean,
    &basecast__expanding_median,
    &basecast__rolling_mean,
    &basecast__rolling_median,
    &basecast__seasonal_mean,
    &basecast__seasonal_median,
    &basecast__ewma,
    &basecast__seasonal_ewma,
    &basecast__constant,
    &basecast__naive2,
    &basecast__ses,
    &basecast__holt,
    &basecast__damped,
    &basecast__theta,
    &basecast__comb,
    &basecast__croston,
    &basecast__croston_sba,
    &basecast__croston_optimized,
    &basecast__tsb,
    &basecast__adida,
    &basecast__imapa,
    &basecast__auto,
};

enum { FAMILY_COUNT = sizeof families / sizeof families[0] };
_Static_assert(FAMILY_COUNT <= 64, "a roster marks the families that it has in one word");

static const char *const suites[][2] = {
    {"simple", "a suite of 74: lags, rolling means and medians for 1..24, and the expanding two"},
    {"standard", "the default suite: simple, and every method that suits the period and the data"},
};

const char basecast__simple_suite[] =
    "lag:1..24,rolling_mean:1..24,rolling_median:1..24,expanding_mean,expanding_median";

const char basecast__intermittent_suite[] =
    "croston,croston_sba,croston_optimized,tsb:0.1:0.1,adida,imapa,constant:0";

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
                   ",naive2,ses,holt,damped,theta,comb,auto");
}

const bc_family *basecast__catalog_find(bc_text word, int *place) {
    for (*place = 0; *place < FAMILY_COUNT; ++*place) {
        if (bc_text_is(word, families[*place]->signature)) {
            return families[*place];
        }
    }
    return NULL;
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
