/* Each lane holds the value just before one origin. What the lanes before it saw reaches it in
 * log2(BC_LANES) shifts, and the last lane carries on to the next vector. */
#include "methods/simple/expanding.h"

#include "base/error.h"
#include "simd/vector.h"
#include "stats/scan.h"

enum { EXPANDING_BLOCK = 384 };

BC_INLINE bc_vec load_before(const bc_span *span, int64_t origin, int64_t end) {
    return bc_load_rest(span->values + origin - 1, end - origin);
}

BC_INLINE bc_vec last_lane(bc_vec v) {
    return bc_splat(v[BC_LANES - 1]);
}

static basecast_status sweep_drift(const bc_method *method, const bc_span *span, bc_sink *sink) {
    const double *values = span->values;
    const int64_t end = span->first_origin + span->origin_count;
    int64_t first = 0;
    int64_t last = span->first_origin - 1;
    while (first < end - 2 && isnan(values[first])) {
        first++;
    }
    while (last > first && isnan(values[last])) {
        last--;
    }
    /* Times count from the first observed value. */
    bc_vec latest = bc_splat(values[last]);
    bc_vec latest_time = bc_splat((double)(last - first));
    bc_vec now = bc_iota() + (double)(span->first_origin - 1 - first);
    _Alignas(64) double levels[EXPANDING_BLOCK];
    _Alignas(64) double slopes[EXPANDING_BLOCK];
    for (int64_t origin = span->first_origin; origin < end; origin += EXPANDING_BLOCK) {
        const int64_t count = bc_min(EXPANDING_BLOCK, end - origin);
        for (int64_t i = 0; i < count; i += BC_LANES, now += BC_LANES) {
            bc_vec value = load_before(span, origin + i, end);
            bc_vec time = now;
            if (span->has_holes) {
                BC_UNROLL
                for (int by = 1; by < BC_LANES; by *= 2) {
                    time = bc_select(bc_present(value), time, bc_shift_in(time, time, by));
                    value =
                        bc_select(bc_present(value), value, bc_shift_in(bc_splat(NAN), value, by));
                }
                time = bc_select(bc_present(value), time, latest_time);
                value = bc_select(bc_present(value), value, latest);
                latest = last_lane(value);
                latest_time = last_lane(time);
            }
            const bc_vec slope = (value - values[first]) / time;
            bc_store(slopes + i, slope);
            bc_store(levels + i, span->has_holes ? value + slope * (now - time) : value);
        }
        BC_TRY(sink->take(sink, method, &(bc_forecast_block){levels, slopes, 1}, 1, origin, count));
    }
    return BASECAST_OK;
}

BC_INLINE bc_vec running_sum(bc_vec v) {
    BC_UNROLL
    for (int by = 1; by < BC_LANES; by *= 2) {
        v += bc_shift_in((bc_vec){0}, v, by);
    }
    return v;
}

static basecast_status sweep_mean(const bc_method *method, const bc_span *span, bc_sink *sink) {
    const int64_t end = span->first_origin + span->origin_count;
    bc_sum total = {0};
    bc_vec observed = bc_splat(
        (double)BC_KERNEL(basecast__scans).sum(span->values, span->first_origin - 1, &total));
    _Alignas(64) double levels[EXPANDING_BLOCK];
    for (int64_t origin = span->first_origin; origin < end; origin += EXPANDING_BLOCK) {
        const int64_t count = bc_min(EXPANDING_BLOCK, end - origin);
        bc_vec recent = {0};
        for (int64_t i = 0; i < count; i += BC_LANES) {
            const bc_vec value = load_before(span, origin + i, end);
            const bc_vec sums = running_sum(bc_keep(bc_present(value), value));
            const bc_vec counts = span->has_holes
                                      ? running_sum(bc_keep(bc_present(value), bc_splat(1)))
                                      : bc_iota() + 1;
            bc_store(levels + i,
                     (total.high + (total.low + (recent + sums))) / (observed + counts));
            recent += last_lane(sums);
            observed += last_lane(counts);
        }
        bc_sum_add(&total, recent[0]);
        BC_TRY(sink->take(sink, method, &(bc_forecast_block){levels, NULL, 1}, 1, origin, count));
    }
    return BASECAST_OK;
}

const bc_expanding_kernels BC_KERNEL(basecast__expandings) = {sweep_drift, sweep_mean};
