/* A job's methods: its names, sweeps and suites written out, and then its models. */
#include "api/job_lists.h"
#include "api/registry.h"
#include "api/wrap.h"
#include "backtest/result.h"
#include "compose/model.h"
#include "method/name.h"
#include "methods/methods.h"

#include <inttypes.h>

/* Repeats are dropped, but they too must end somewhere. */
enum { FIRST_CAPACITY = 80, MAX_NAMED = 4 * BC_MAX_METHODS };

typedef struct method_list {
    bc_job *job;
    bc_work *work;
    int64_t capacity;
    int64_t text_capacity;
    int64_t named;
    uint64_t families; /* a bit for each that is on the method_list */
} method_list;

static basecast_status too_many(const method_list *made) {
    return BC_FAIL(made->work->error, BASECAST_OVER_LIMIT, "there are more than %d methods",
                   BC_MAX_METHODS);
}

static __attribute__((noinline)) void *enlarged(bc_arena *arena, const void *old, int64_t kept,
                                                int64_t count, size_t size) {
    void *larger = basecast__arena_take(arena, count, size);
    return larger == NULL || kept == 0 ? larger : memcpy(larger, old, (size_t)kept * size);
}

/* Room for `count` more methods, whose names have at most `length` bytes. */
static basecast_status make_room(method_list *made, int64_t count, int64_t length) {
    bc_job *job = made->job;
    bc_names *names = &job->method_names;
    bc_arena *arena = made->work->arena;
    if (count > MAX_NAMED - made->named) {
        return too_many(made);
    }
    made->named += count;
    if (job->method_count + count > made->capacity) {
        made->capacity = bc_max(2 * (job->method_count + count), FIRST_CAPACITY);
        job->methods =
            enlarged(arena, job->methods, job->method_count, made->capacity, sizeof(bc_method));
        names->starts =
            enlarged(arena, names->starts, job->method_count, made->capacity, sizeof(int32_t));
    }
    const int64_t bytes = names->length + count * (length + 1) + BC_NAME_SLACK;
    if (bytes > made->text_capacity) {
        made->text_capacity = bc_max(2 * bytes, 24 * (int64_t)FIRST_CAPACITY);
        names->text = enlarged(arena, names->text, names->length, made->text_capacity, 1);
    }
    return job->methods == NULL || names->starts == NULL || names->text == NULL
               ? BC_NO_MEMORY(made->work->error)
               : BASECAST_OK;
}

static bc_method *find_same(const bc_job *job, int64_t count, const bc_method *method) {
    for (bc_method *other = job->methods; other < job->methods + count; other++) {
        if (bc_same_method(other, method)) {
            return other;
        }
    }
    return NULL;
}

static basecast_status add_pattern(method_list *made, bc_text name, int32_t traits) {
    bc_job *job = made->job;
    bc_names *names = &job->method_names;
    bc_name_pattern pattern;
    BC_TRY(basecast__pattern_parse(&basecast__registry, name, job->options.period, &pattern,
                                   made->work->error));
    BC_TRY(make_room(made, pattern.count, name.length));
    pattern.method.horizon = job->options.gap + job->options.horizon;
    const int64_t earlier = (made->families >> pattern.place) & 1 ? job->method_count : 0;
    made->families |= UINT64_C(1) << pattern.place;
    const int64_t first = job->method_count;
    names->length = basecast__pattern_expand(&pattern, traits, job->methods + first,
                                             names->starts + first, names->text, names->length);
    job->method_count += earlier == 0 ? pattern.count : 0;
    for (int64_t m = first; earlier > 0 && m < first + pattern.count; m++) {
        bc_method *same = find_same(job, earlier, &job->methods[m]);
        if (same != NULL) {
            same->traits &= traits | ~BC_IF_SUITED;
        } else {
            job->methods[job->method_count] = job->methods[m];
            names->starts[job->method_count++] = names->starts[m];
        }
    }
    return job->method_count > BC_MAX_METHODS ? too_many(made) : BASECAST_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): a suite is a list, and at most two deep
static basecast_status add_list(method_list *made, const char *list, int32_t traits) {
    for (bc_text rest = bc_text_of(list); rest.at != NULL;) {
        const bc_text name = basecast__text_next(&rest, ',');
        if (bc_text_is(name, "simple")) {
            BC_TRY(add_list(made, basecast__simple_suite, traits));
        } else if (bc_text_is(name, "standard")) {
            char names[BC_SUITE_ROOM];
            basecast__standard_suite(made->job->options.period, names);
            BC_TRY(add_list(made, names, traits));
            BC_TRY(add_list(made, basecast__intermittent_suite, BC_IF_SUITED));
            /* A panel's score for zero needs its errors on the dense series too. */
            BC_TRY(
                add_list(made, "constant:0", made->job->purpose == BC_FORECAST ? BC_IF_SUITED : 0));
        } else if (name.length > 0) {
            BC_TRY(add_pattern(made, name, traits));
        }
    }
    return BASECAST_OK;
}

/* Forecasts from elsewhere get offsets, so that each series finds its own. */
static basecast_status place_forecasts(const bc_job *job, basecast_model *model, bc_work *work) {
    const int64_t count = job->panel.series_count;
    const int64_t *given = job->panel.is_alone ? NULL : model->forecast_offsets;
    for (int64_t i = 0; given != NULL && i <= count; i++) {
        if (given[i] < (i == 0 ? 0 : given[i - 1]) || given[i] > model->forecast_count) {
            return BC_INVALID(work->error,
                              "the forecast_offsets of %s must rise, from 0 to forecast_count",
                              model->name);
        }
    }
    if (given != NULL) {
        return BASECAST_OK;
    }
    int64_t *offsets = BC_TAKE(work->arena, int64_t, count + 1);
    if (offsets == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    const int64_t planned = basecast__job_count_rows(job, job->options.horizon, offsets);
    model->forecast_offsets = offsets;
    if (planned != model->forecast_count && planned > 0) {
        return BC_INVALID(work->error, "%s has %" PRId64 " forecasts; the plan has %" PRId64,
                          model->name, model->forecast_count, planned);
    }
    return BASECAST_OK;
}

static __attribute__((cold, noinline)) basecast_status add_model(method_list *made, int64_t index) {
    bc_job *job = made->job;
    bc_names *names = &job->method_names;
    basecast_model *model = BC_TAKE(made->work->arena, basecast_model, 1);
    if (model == NULL) {
        return BC_NO_MEMORY(made->work->error);
    }
    BC_TRY(basecast__model_read(&job->options, index, model, made->work->error));
    for (int64_t m = 0; m < job->method_count; m++) {
        if (strcmp(bc_name_at(names, m), model->name) == 0) {
            return BC_INVALID(made->work->error, "the name %s is taken: give the model another",
                              model->name);
        }
    }
    if (model->forecasts != NULL) {
        job->widens_test = 0; /* they were laid out by basecast_plan_origins() */
        BC_TRY(place_forecasts(job, model, made->work));
    } else if (!(model->flags & BASECAST_MODEL_THREAD_SAFE) ||
               (model->fit != NULL && model->create == NULL)) {
        job->options.threads = 1;
    }
    const int64_t length = (int64_t)strlen(model->name);
    BC_TRY(make_room(made, 1, length));
    bc_method *method = &job->methods[job->method_count];
    *method = (bc_method){.family = &basecast__challenger,
                          .period = 1,
                          .horizon = job->options.gap + job->options.horizon,
                          .model = model};
    bc_method_resolve(method);
    names->starts[job->method_count++] = (int32_t)names->length;
    memcpy(names->text + names->length, model->name, (size_t)length + 1);
    names->length += length + 1;
    return job->method_count > BC_MAX_METHODS ? too_many(made) : BASECAST_OK;
}

static basecast_status wrap_each(const bc_job *job, bc_method *methods, int64_t count,
                                 int64_t window, bc_work *work) {
    const bc_wrapping how = {window, job->options.gap + job->options.horizon,
                             job->probabilities.count == 0
                                 ? BC_NO_INTERVALS_ASKED
                                 : BC_INTERVALS_ASKED + job->options.intervals,
                             0};
    if (window == 0 && job->probabilities.count == 0) {
        return BASECAST_OK;
    }
    bc_method *inside = BC_TAKE(work->arena, bc_method, (BC_MAX_LAYERS - 1) * count);
    if (inside == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t m = 0; m < count; m++, inside += BC_MAX_LAYERS - 1) {
        BC_TRY(basecast__method_wrap(&methods[m], &how, inside, work->error));
    }
    return BASECAST_OK;
}

static basecast_status wrap_all(bc_job *job, bc_work *work) {
    job->whole_methods = job->methods;
    if (job->options.window > 0) {
        job->methods = enlarged(work->arena, job->methods, job->method_count, job->method_count,
                                sizeof(bc_method));
        if (job->methods == NULL) {
            return BC_NO_MEMORY(work->error);
        }
        BC_TRY(wrap_each(job, job->methods, job->method_count, job->options.window, work));
    }
    return wrap_each(job, job->whole_methods, job->method_count, 0, work);
}

static basecast_status add_stand_ins(bc_job *job, bc_work *work) {
    bc_method *pair = job->stand_ins = BC_TAKE(work->arena, bc_method, BC_STAND_INS);
    if (pair == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int i = 0; i < BC_STAND_INS; i++) {
        pair[i] = (bc_method){.family = i == BC_SEASONAL_STAND_IN ? &basecast__seasonal_naive
                                                                  : &basecast__naive,
                              .period = i == BC_SEASONAL_STAND_IN ? job->options.period : 1,
                              .horizon = job->options.gap + job->options.horizon};
        bc_method_resolve(&pair[i]);
    }
    const bc_method *same = find_same(job, job->baseline_count, &pair[BC_NAIVE_STAND_IN]);
    job->naive = same == NULL ? -1 : same - job->methods;
    return wrap_each(job, pair, BC_STAND_INS, job->options.window, work);
}

basecast_status basecast__job_read_methods(bc_job *job, bc_work *work) {
    const char *usual = job->purpose == BC_FORECAST ? "auto" : "standard";
    method_list made = {.job = job, .work = work};
    BC_TRY(add_list(&made, job->options.methods == NULL ? usual : job->options.methods, 0));
    job->baseline_count = job->method_count;
    for (int64_t i = 0; i < job->options.model_count; i++) {
        BC_TRY(add_model(&made, i));
    }
    if (job->method_count == 0) {
        return BC_INVALID(work->error, "there is no method and no model to run");
    }
    int64_t fitted = 0, bytes = 0;
    int32_t traits = 0;
    for (int64_t m = 0; m < job->method_count; m++) {
        const bc_method *method = &job->methods[m];
        traits |= method->traits;
        if ((method->traits & (BC_ESTIMATES | BC_CHALLENGER)) == BC_ESTIMATES) {
            fitted++;
            bytes += method->size;
        }
    }
    job->traits = traits;
    job->fitted_bytes = fitted > 1 ? bytes : 0;
    BC_TRY(add_stand_ins(job, work));
    return wrap_all(job, work);
}
