/* Each lane holds the value just before one origin. What the lanes before it saw reaches it in
 * log2(BC_LANES) shifts, and the last lane carries on to the next vector. */
#include "methods/simple/expanding.h"

#include "base/error.h"
#include "simd/vector.h"
#include "stats/scan.h"

enum { EXPANDING_BLOCK = 384 };

BC_INLINE bc_vec last_lane(bc_vec v) {
    return bc_splat(v[BC_LANES - 1]);
}

/* What drift carries along. Times count from the first observed value. */
typedef struct drift_carry {
    double first;
    double now;                 /* the time before the next origin */
    double latest, latest_time; /* of the last observed value */
} drift_carry;

static drift_carry start_drift(const bc_span *span) {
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
    return (drift_carry){values[first], (double)(span->first_origin - 1 - first), values[last],
                         (double)(last - first)};
}

static void write_holey_drift(drift_carry *carry, const double *values, int64_t count,
                              double *levels, double *slopes) {
    bc_vec latest = bc_splat(carry->latest);
    bc_vec latest_time = bc_splat(carry->latest_time);
    bc_vec now = bc_iota() + carry->now;
    for (int64_t i = 0; i < count; i += BC_LANES, now += BC_LANES) {
        bc_vec value = bc_load_rest(values + i, count - i);
        bc_vec time = now;
        BC_UNROLL
        for (int by = 1; by < BC_LANES; by *= 2) {
            time = bc_select(bc_present(value), time, bc_shift_in(time, time, by));
            value = bc_select(bc_present(value), value, bc_shift_in(bc_splat(NAN), value, by));
        }
        time = bc_select(bc_present(value), time, latest_time);
        value = bc_select(bc_present(value), value, latest);
        latest = last_lane(value);
        latest_time = last_lane(time);
        const bc_vec slope = (value - carry->first) / time;
        bc_store(slopes + i, slope);
        bc_store(levels + i, value + slope * (now - time));
    }
    *carry = (drift_carry){carry->first, now[0], latest[0], latest_time[0]};
}

__attribute__((noinline)) static basecast_status
sweep_holey_drift(const bc_method *method, const bc_span *span, bc_sink *sink) {
    const int64_t end = span->first_origin + span->origin_count;
    drift_carry carry = start_drift(span);
    _Alignas(64) double levels[EXPANDING_BLOCK];
    _Alignas(64) double slopes[EXPANDING_BLOCK];
    for (int64_t origin = span->first_origin; origin < end; origin += EXPANDING_BLOCK) {
        const int64_t count = bc_min(EXPANDING_BLOCK, end - origin);
        write_holey_drift(&carry, span->values + origin - 1, count, levels, slopes);
        BC_TRY(sink->take(sink, method, &(bc_forecast_block){levels, slopes, 1}, 1, origin, count));
    }
    return BASECAST_OK;
}

/* Without holes, the levels are the data. */
static basecast_status sweep_drift(const bc_method *method, const bc_span *span, bc_sink *sink) {
    if (span->has_holes) {
        return sweep_holey_drift(method, span, sink);
    }
    const int64_t end = span->first_origin + span->origin_count;
    _Alignas(64) double slopes[EXPANDING_BLOCK];
    for (int64_t origin = span->first_origin; origin < end; origin += EXPANDING_BLOCK) {
        const int64_t count = bc_min(EXPANDING_BLOCK, end - origin);
        const double *levels = span->values + origin - 1;
        const bc_vec first = bc_splat(span->values[0]);
        bc_vec time = bc_iota() + (double)(origin - 1);
        for (int64_t i = 0; i < count; i += BC_LANES, time += BC_LANES) {
            bc_store(slopes + i, (bc_load_rest(levels + i, count - i) - first) / time);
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

/* The means of `observed` values that sum to `total`, and of each further one. Returns the sum of
 * the further ones, and the count of all. */
BC_INLINE bc_pair write_means(bc_sum total, double observed, const double *values, int64_t count,
                              int has_holes, double *levels) {
    bc_vec recent = {0};
    bc_vec counts = has_holes ? bc_splat(observed) : bc_iota() + (observed + 1 - BC_LANES);
    for (int64_t i = 0; i < count; i += BC_LANES) {
        const bc_vec value = bc_load_rest(values + i, count - i);
        const bc_vec sums = running_sum(has_holes ? bc_keep(bc_present(value), value) : value);
        const bc_vec more =
            has_holes ? running_sum(bc_keep(bc_present(value), bc_splat(1))) : bc_splat(BC_LANES);
        bc_store(levels + i, (total.high + (total.low + (recent + sums))) / (counts + more));
        recent += last_lane(sums);
        counts += last_lane(more);
    }
    return (bc_pair){recent[0], counts[BC_LANES - 1]};
}

static basecast_status sweep_mean(const bc_method *method, const bc_span *span, bc_sink *sink) {
    const int64_t end = span->first_origin + span->origin_count;
    bc_sum total = {0};
    double observed =
        (double)BC_KERNEL(basecast__scans).sum(span->values, span->first_origin - 1, &total);
    _Alignas(64) double levels[EXPANDING_BLOCK];
    for (int64_t origin = span->first_origin; origin < end; origin += EXPANDING_BLOCK) {
        const int64_t count = bc_min(EXPANDING_BLOCK, end - origin);
        const double *values = span->values + origin - 1;
        const bc_pair after = span->has_holes
                                  ? write_means(total, observed, values, count, 1, levels)
                                  : write_means(total, observed, values, count, 0, levels);
        if (count == EXPANDING_BLOCK) {
            bc_sum_add(&total, after[0]);
            observed = after[1];
        }
        BC_TRY(sink->take(sink, method, &(bc_forecast_block){levels, NULL, 1}, 1, origin, count));
    }
    return BASECAST_OK;
}

const bc_expanding_kernels BC_KERNEL(basecast__expandings) = {sweep_drift, sweep_mean};
