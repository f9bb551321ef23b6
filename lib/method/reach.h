/* The range of a series so far, which keeps forecasts within reach of it.
 *
 * After n points, a forecast for step h, which is `lead` steps after the last observed value, may
 * leave the range by its width times
 *
 *     max(min(1 + 4 * lead / n, 8), h / (n - 1))
 *
 * The second term lets a straight line go on for any horizon, though not across any outage. */
#ifndef BC_METHOD_REACH_H
#define BC_METHOD_REACH_H

#include "base/error.h"
#include "base/limits.h"
#include "method/history.h"

typedef struct bc_reach {
    double scale;     /* a power of two; states hold values times this */
    double low, high; /* scaled */
    int64_t count;    /* points from the first observed value to the last */
    int64_t missed;   /* points since the last */
} bc_reach;

/* Takes a value, and returns it scaled, and limited so that its square is finite. */
static inline double bc_reach_take(bc_reach *reach, double value) {
    if (isnan(value)) {
        reach->missed++;
        return value;
    }
    const double scaled = BC_FLUSH(bc_clamp(value * reach->scale, -0x1p200, 0x1p200));
    reach->low = scaled < reach->low ? scaled : reach->low;
    reach->high = scaled > reach->high ? scaled : reach->high;
    reach->count += reach->missed + 1;
    reach->missed = 0;
    return scaled;
}

/* Holds a scaled forecast for `step`, from 1, within reach. */
static inline double bc_reach_hold(const bc_reach *reach, int64_t step, double point) {
    if (__builtin_expect(point >= reach->low && point <= reach->high, 1)) {
        return point;
    }
    const double count = (double)reach->count;
    const double usual = bc_clamp(1 + 4 * (double)(reach->missed + step) / count, 1, 8);
    const double line = (double)step / (count > 1 ? count - 1 : 1);
    const double margin = (reach->high - reach->low) * (line > usual ? line : usual);
    return bc_clamp(point, reach->low - margin, reach->high + margin);
}

/* A scaled number in the units of the data. */
static inline double bc_reach_unscale(const bc_reach *reach, double scaled) {
    return bc_in_range(scaled / reach->scale);
}

static inline void bc_reach_serialize(bc_codec *codec, bc_reach *reach) {
    bc_codec_number(codec, &reach->scale);
    bc_codec_number(codec, &reach->low);
    bc_codec_number(codec, &reach->high);
    basecast__codec_integer(codec, &reach->count, 0, BC_MAX_SEEN);
    basecast__codec_integer(codec, &reach->missed, 0, BC_MAX_SEEN);
}

#endif
