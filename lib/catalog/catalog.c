#include "catalog/catalog.h"

#include "learned/learned.h"
#include "methods/families.h"

#include <inttypes.h>
#include <stdio.h>

static const bc_family *const families[] = {
    &bc_naive,
    &bc_lag,
    &bc_seasonal_naive,
    &bc_drift,
    &bc_seasonal_drift,
    &bc_trend,
    &bc_expanding_mean,
    &bc_expanding_median,
    &bc_rolling_mean,
    &bc_rolling_median,
    &bc_seasonal_mean,
    &bc_seasonal_median,
    &bc_ewma,
    &bc_seasonal_ewma,
    &bc_constant,
    &bc_naive2,
    &bc_ses,
    &bc_holt,
    &bc_damped,
    &bc_theta,
    &bc_comb,
    &bc_croston,
    &bc_croston_sba,
    &bc_croston_optimized,
    &bc_tsb,
    &bc_adida,
    &bc_imapa,
    &bc_auto,
};

enum { FAMILY_COUNT = sizeof families / sizeof families[0] };
_Static_assert(FAMILY_COUNT <= 64, "a roster marks the families that it has in one word");

static const char *const suites[][2] = {
    {"simple", "a suite of 74: lags, rolling means and medians for 1..24, and the expanding two"},
    {"standard", "the default suite: simple, and every method that suits the period and the data"},
};

const char bc_simple_suite[] =
    "lag:1..24,rolling_mean:1..24,rolling_median:1..24,expanding_mean,expanding_median";

const char bc_intermittent_suite[] =
    "croston,croston_sba,croston_optimized,tsb:0.1:0.1,adida,imapa";

/* The best-known names come first, since a tie goes to the method that is listed first. */
void bc_standard_suite(int64_t period, char names[BC_SUITE_ROOM]) {
    const int64_t longer = bc_longer_period(period);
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

const bc_family *bc_catalog_find(bc_text word, int *place) {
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
