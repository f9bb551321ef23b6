/* Makes a method of a filter: it scales the values, and keeps the forecasts within reach. */
#include "method/filter.h"

#include "method/fit_cache.h"
#include "method/value_range.h"
#include "stats/scale.h"
#include "stats/scan.h"

/* A fit looks at this many of the latest observed values, or five of the longest cycle. */
enum { FILTER_MEMORY = 1024, FILTER_MEMORY_CYCLES = 5 };

/* Between fits, a lone value this many times the range of the history outside it counts as missing.
 */
#define GLITCH_RANGES 100

/* Then comes the state of the filter. */
typedef struct filter_head {
    bc_value_range range;
    int64_t was_glitch; /* the last observed value */
} filter_head;

/* The periods that the name lists. A single one brings its usual longer cycle. */
static bc_periods filter_cycles(const bc_method *method) {
    const int64_t second = method->more_periods[0];
    return (bc_periods){{method->period,
                         second > 0 ? second : basecast__longer_period(method->period),
                         method->more_periods[1]}};
}

void basecast__filter_resolve(bc_method *method) {
    const bc_filter *filter = method->family->filter;
    const bc_periods cycles = filter_cycles(method);
    method->size = (int64_t)sizeof(filter_head) + filter->size(&cycles);
}

/* The room for the cycles is left untouched, as a period may be far longer than the history. */
basecast_status basecast__filter_open(const bc_method *method, void *state, bc_work *work) {
    (void)work;
    const int64_t least = method->family->filter->size(&(bc_periods){{1}});
    memset(state, 0, sizeof(filter_head) + (size_t)least);
    return BASECAST_OK;
}

/* The fit cache knows a filter's fit by its values, their scale, and the cycles that are shorter
 * than they are. */
static bc_method shared_name(const bc_filter *filter, const bc_periods *cycles, int64_t count,
                             double scale) {
    const int64_t *lengths = cycles->lengths;
    const bc_periods seen = {
        {lengths[0], lengths[1] < count ? lengths[1] : 0, lengths[2] < count ? lengths[2] : 0}};
    const int64_t size = (int64_t)sizeof(filter_head) + filter->size(&seen);
    return (bc_method){.family = filter->family,
                       .period = seen.lengths[0],
                       .more_periods = {(int32_t)seen.lengths[1], (int32_t)seen.lengths[2]},
                       .constant = scale,
                       .size = size};
}

static filter_head head_of(const bc_history *history, double scale) {
    return (filter_head){{scale, history->low, history->high, history->count, 0}, 0};
}

void basecast__filter_share(const bc_filter *filter, const void *state, const bc_filter_task *task,
                            bc_work *work) {
    const bc_history *history = task->history;
    if (work->cache == NULL || filter->family == NULL || history->source == NULL) {
        return;
    }
    const bc_method name = shared_name(filter, task->cycles, history->count, history->scale);
    const bc_fit_key key = bc_fit_key_of(work->cache, &name, history->source, history->count);
    filter_head *head = basecast__fit_cache_add(work->cache, &key, name.size);
    if (head != NULL) {
        *head = head_of(history, history->scale);
        memcpy(head + 1, state, (size_t)name.size - sizeof *head);
    }
}

basecast_status basecast__filter_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    const bc_periods cycles = filter_cycles(method);
    const int64_t longest = bc_longest_cycle(&cycles);
    int64_t from = 0, to = 0;
    basecast__observed_span(history, length, bc_max(FILTER_MEMORY, FILTER_MEMORY_CYCLES * longest),
                            &from, &to);
    if (from == to) {
        return BC_FAIL(work->error, BASECAST_TOO_SHORT, "the history has no observed value for %s",
                       method->family->signature);
    }
    const int64_t count = to - from;
    const double scale = bc_scale_for(bc_scan_values(work->host, history + from, count).largest);
    const bc_filter *filter = method->family->filter;
    const bc_method name = shared_name(filter, &cycles, count, scale);
    const bc_fit_key key = bc_fit_key_of(work->cache, &name, history + from, count);
    if (!bc_fit_cache_read(work->cache, &key, state, name.size)) {
        const double *values = basecast__scaled_copy(history + from, count, scale, work->arena);
        if (values == NULL) {
            return BC_NO_MEMORY(work->error);
        }
        bc_history prepared;
        BC_TRY(basecast__history_make(values, count, method->period, &prepared, work));
        filter_head *head = state;
        *head = head_of(&prepared, scale);
        bc_filter_task task = {
            .history = &prepared, .cycles = &cycles, .trial = &(bc_trial){.first_origin = count}};
        BC_TRY(filter->fit(head + 1, &task, work));
    }
    return basecast__filter_advance(method, state, history + to, length - to, work);
}

static int is_glitch(filter_head *head, double value) {
    const bc_value_range *range = &head->range;
    const double scaled = value * range->scale, far = GLITCH_RANGES * (range->high - range->low);
    const int is_lone =
        !head->was_glitch && far > 0 && (scaled > range->high + far || scaled < range->low - far);
    head->was_glitch = isnan(value) ? head->was_glitch : is_lone;
    return is_lone;
}

basecast_status basecast__filter_advance(const bc_method *method, void *state, const double *values,
                                         int64_t count, bc_work *work) {
    (void)work;
    filter_head *head = state;
    for (int64_t t = 0; t < count; t++) {
        const double value = is_glitch(head, values[t]) ? NAN : values[t];
        method->family->filter->update(head + 1, bc_range_take(&head->range, value));
    }
    return BASECAST_OK;
}

basecast_status basecast__filter_predict(const bc_method *method, void *state, int64_t first,
                                         int64_t steps, double *points, bc_work *work) {
    (void)work;
    filter_head *head = state;
    memset(points, 0, (size_t)steps * sizeof *points);
    method->family->filter->add_forecasts(head + 1, 1, first, steps, points);
    const bc_value_range range = head->range;
    const double unit = 1 / range.scale; /* exact, as the scale is a power of two */
    for (int64_t s = 0; s < steps; s++) {
        points[s] = bc_in_range(bc_range_hold(&range, first + s + 1, points[s]) * unit);
    }
    return BASECAST_OK;
}

void basecast__filter_serialize(const bc_method *method, void *state, bc_codec *codec) {
    const bc_periods cycles = filter_cycles(method);
    filter_head *head = state;
    bc_range_serialize(codec, &head->range);
    basecast__codec_integer(codec, &head->was_glitch, 0, 1);
    method->family->filter->serialize(head + 1, &cycles, codec);
}

void basecast__filter_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                               void *context) {
    const filter_head *head = state;
    method->family->filter->describe(head + 1, head->range.scale, visit, context);
}
