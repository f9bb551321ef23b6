/* basecast: the period search, and what `auto` says about a forecast.
 *
 * SPDX-License-Identifier: MIT
 *
 * The conventions of basecast.h hold here too.
 */
#ifndef BASECAST_AUTO_H
#define BASECAST_AUTO_H

#include <basecast.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Which values the period search may look at. */
enum {
    BASECAST_SEARCH_BEFORE_TEST = 0, /**< those before the test span: for evaluate and compare */
    BASECAST_SEARCH_ALL = 1          /**< the whole series: for a forecast */
};

/** Sets `*period` to the length of the series' main cycle, or to 1 if it shows none. `span` is a
 * BASECAST_SEARCH_*. Of the options it reads `host` and those that shape the plan,
 * but not `period`. The search stops early enough that the plan with the period it finds tests
 * none of the values that it saw. An infinity is BASECAST_INFINITE.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_find_period(const double *values, int64_t length,
                                                  int32_t span, const basecast_options *options,
                                                  int64_t *period, basecast_error *error);

/** The same for a panel: the period that most of its series with a cycle have, provided that a
 * sixth of all the series that are long enough to show it do. Series that are empty or hold an
 * infinity are passed over. A large panel is sampled at even distances.
 * @since 1.1.0 */
BASECAST_API basecast_status basecast_find_period_panel(const double *values,
                                                        const int64_t *offsets,
                                                        int64_t series_count, int32_t span,
                                                        const basecast_options *options,
                                                        int64_t *period, basecast_error *error);

/** For each series of a forecast: 1 if `auto` doubted its last observed value as too high, -1 if as
 * too low, and otherwise 0. A doubted value counts only as far as it was plausible, until the next
 * two confirm it. NULL unless the result is a forecast whose methods include `auto`.
 * @since 1.1.0 */
BASECAST_API const int8_t *basecast_result_doubts(const basecast_result *result);

#ifdef __cplusplus
}
#endif

#endif
