/* The range of a series so far, which keeps forecasts within reach of it.
 *
 * After n points, a forecast for step h, which is `lead` steps after the last observed value, may
 * leave the range by its width times
 *
 *     max(min(1 + 4 * lead / n, 8), h / (n - 1))
 *
 * The second term lets a straight line go on for any horizon, though not across any outage. */
#ifndef BC_METHOD_VALUE_RANGE_H
#define BC_METHOD_VALUE_RANGE_H

#include "base/error.h"
#include "base/limits.h"
#include "method/history.h"

typedef struct bc_value_range {
    double scale;     /* a power of two; states hold values times this */
    double low, high; /* scaled */
    int64_t count;    /* points from the first observed value to the last */
    int64_t missed;   /* points since the last */
} bc_value_range;

/* Takes a value, and returns it scaled, and limited so that its square is finite. */
static inline double bc_range_take(bc_value_range *range, double value) {
    if (isnan(value)) {
        range->missed++;
        return value;
    }
    const double scaled = BC_FLUSH(bc_clamp(value * range->scale, -0x1p200, 0x1p200));
    range->low = scaled < range->low ? scaled : range->low;
    range->high = scaled > range->high ? scaled : range->high;
    range->count += range->missed + 1;
    range->missed = 0;
    return scaled;
}

/* Holds a scaled forecast for `step`, from 1, within reach. */
static inline double bc_range_hold(const bc_value_range *range, int64_t step, double point) {
    if (__builtin_expect(point >= range->low && point <= range->high, 1)) {
        return point;
    }
    const double count = (double)range->count;
    const double usual = bc_clamp(1 + 4 * (double)(range->missed + step) / count, 1, 8);
    const double line = (double)step / (count > 1 ? count - 1 : 1);
    const double margin = (range->high - range->low) * (line > usual ? line : usual);
    return bc_clamp(point, range->low - margin, range->high + margin);
}

static inline void bc_range_serialize(bc_codec *codec, bc_value_range *range) {
    bc_codec_number(codec, &range->scale);
    bc_codec_number(codec, &range->low);
    bc_codec_number(codec, &range->high);
    basecast__codec_integer(codec, &range->count, 0, BC_MAX_SEEN);
    basecast__codec_integer(codec, &range->missed, 0, BC_MAX_SEEN);
}

#endif
