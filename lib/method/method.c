#include "method/method.h"

#include "base/error.h"
#include "method/bands.h"
#include "method/fit_cache.h"
#include "stats/distributions.h"

#include <inttypes.h>
#include <math.h>

basecast_status basecast__method_open(const bc_method *method, void *state, bc_work *work) {
    const bc_family *family = method->family;
    if (family->open != NULL) {
        return family->open(method, state, work);
    }
    if (family->initial != NULL) {
        memcpy(state, family->initial, (size_t)method->size);
    } else {
        memset(state, 0, (size_t)method->size);
    }
    return BASECAST_OK;
}

void basecast__method_serialize(const bc_method *method, void *state, bc_codec *codec) {
    if (method->family->serialize != NULL) {
        method->family->serialize(method, state, codec);
    } else {
        basecast__codec_numbers(codec, state, method->size / (int64_t)sizeof(double));
    }
}

static basecast_status estimate(const bc_method *method, void *state, const double *history,
                                int64_t length, int resumed, bc_work *work) {
    bc_fit_cache *cache = method->family->is_cached ? work->cache : NULL;
    bc_fit_key key = bc_fit_key_of(cache, method, history, length);
    key.is_warm = resumed == BC_WARM;
    if (bc_fit_cache_read(cache, &key, state, method->size)) {
        return BASECAST_OK;
    }
    const bc_arena_mark mark = bc_arena_here(work->arena);
    const basecast_status status =
        method->family->fit(method, state, history, length, resumed, work);
    bc_arena_rewind(work->arena, mark);
    if (status == BASECAST_OK) {
        bc_fit_cache_write(cache, &key, state, method->size);
    }
    return status;
}

basecast_status basecast__method_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work) {
    if ((method->traits & BC_ESTIMATES) && length < method->min_history) {
        return BC_FAIL(work->error, BASECAST_TOO_SHORT,
                       "the method needs %" PRId64 " points of history, and has %" PRId64,
                       method->min_history, length);
    }
    if (method->family->fit != NULL) {
        return estimate(method, state, history, length, resumed, work);
    }
    bc_method_close(method, state, work->host);
    BC_TRY(basecast__method_open(method, state, work));
    BC_TRY(bc_method_reserve(method, state, length, work));
    return method->family->advance(method, state, history, length, work);
}

basecast_status basecast__method_quantiles(const bc_method *method, void *state, int64_t first,
                                           int64_t steps, double *points,
                                           const bc_probabilities *wanted, double *rows,
                                           int64_t stride, bc_work *work) {
    const bc_family *family = method->family;
    if (family->quantiles != NULL) {
        return family->quantiles(method, state, first, steps, points, wanted, rows, stride, work);
    }
    BC_TRY(family->predict(method, state, first, steps, points, work));
    /* The last row holds the standard errors until it is written itself. */
    double *deviations = rows + (wanted->count - 1) * stride;
    const double freedom = family->standard_errors(method, state, first, steps, deviations);
    basecast__formula_bands(points, steps, freedom, wanted, rows, stride, work->host);
    return BASECAST_OK;
}

void basecast__formula_bands(const double *points, int64_t count, double freedom,
                             const bc_probabilities *wanted, double *rows, int64_t stride,
                             const basecast_host *host) {
    bc_bands bands;
    bands.points = points;
    bands.sizes = rows + (wanted->count - 1) * stride;
    bands.overlaps = NULL;
    bands.steps = bands.origin_stride = count;
    bands.origins = 1;
    bands.has_floor = 0;
    for (int64_t done = 0; done < wanted->count; done += BC_BAND_ROWS) {
        bands.row_count = bc_min(BC_BAND_ROWS, wanted->count - done);
        for (int64_t row = 0; row < bands.row_count; row++) {
            const double z = wanted->normal[done + row];
            bands.multiples[row] =
                freedom > 0 ? basecast__student_quantile(wanted->values[done + row], z, freedom)
                            : z;
        }
        BC_KERNELS(basecast__bands, host->instruction_set)
            ->write(&bands, rows + done * stride, stride);
    }
}

basecast_status basecast__method_skip(const bc_method *method, void *state, int64_t count,
                                      bc_work *work) {
    enum { BLOCK = 256 };
    double missing[BLOCK];
    BC_TRY(bc_method_reserve(method, state, BLOCK, work));
    count = method->family->skip == NULL ? count : method->family->skip(method, state, count);
    bc_repeat_forecast(NAN, bc_min(count, BLOCK), missing);
    for (; count > 0; count -= BLOCK) {
        BC_TRY(method->family->advance(method, state, missing, bc_min(count, BLOCK), work));
    }
    return BASECAST_OK;
}

int64_t basecast__skip_all(const bc_method *method, void *state, int64_t count) {
    (void)method, (void)state, (void)count;
    return 0;
}

/* Once the windows are empty, each further round of them leaves the state as it was. */
int64_t basecast__skip_empty_windows(const bc_method *method, void *state, int64_t count) {
    (void)state;
    const int64_t round = method->period * method->window;
    return bc_min(count, 2 * round + count % round);
}

int64_t basecast__latest_observed(const double *values, int64_t count, int64_t wanted) {
    int64_t from = count <= wanted ? 0 : count;
    for (; from > 0 && wanted > 0; from--) {
        wanted -= !isnan(values[from - 1]);
    }
    while (from < count && isnan(values[from])) {
        from++;
    }
    return from;
}

basecast_status basecast__need_observed(const bc_method *method, const double *history,
                                        int64_t length, bc_work *work) {
    int observed = 0;
    for (int64_t t = 0; t < length && observed < method->min_history; t++) {
        observed += !isnan(history[t]);
    }
    if (observed < method->min_history) {
        return BC_FAIL(work->error, BASECAST_TOO_SHORT,
                       "the history has too few observed values for %s: %d, and it needs %d",
                       method->family->signature, observed, (int)method->min_history);
    }
    return BASECAST_OK;
}
