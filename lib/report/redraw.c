#include "report/redraw.h"

#include "backtest/plan.h"
#include "compose/compose.h"
#include "method/walk_forward.h"
#include "methods/methods.h"

/* A span holds BC_MAX_DRAWN_ORIGINS points, or fewer in the smaller charts of a panel; or a few
 * horizons, if they are not too long. */
enum { PANEL_POINTS = 84, DRAWN_HORIZONS = 3, MAX_DRAWN_POINTS = 100000 };

static int64_t first_target(const bc_drawn_span *span, int64_t origin) {
    return bc_origin_at(&span->series, &span->plan, origin) + span->plan.gap;
}

int basecast__drawn_span(const bc_job *job, int64_t series, bc_drawn_span *span) {
    const basecast_options *options = &job->options;
    const int64_t *offsets = job->panel.offsets + series;
    *span = (bc_drawn_span){.job = job, .index = series};
    if (basecast__job_plan(job, series, &span->plan, NULL) != BASECAST_OK) {
        return 0;
    }
    const int64_t horizon = options->horizon;
    span->series.values = job->panel.values + offsets[0];
    span->series.length = offsets[1] - offsets[0];
    if (options->origins != NULL) {
        const int64_t row = options->origin_offsets[series];
        span->series.origins = options->origins + row;
        span->series.is_scored =
            options->is_scored == NULL ? NULL : options->is_scored + row * horizon;
    }
    const int64_t last = job->purpose == BC_FORECAST ? INT64_MAX : span->series.length;
    const int64_t usual = job->panel.series_count == 1 ? BC_MAX_DRAWN_ORIGINS : PANEL_POINTS;
    const int64_t room =
        bc_max(bc_max(usual, horizon), bc_min(DRAWN_HORIZONS * horizon, MAX_DRAWN_POINTS));
    int64_t end = 0;
    for (int64_t i = span->plan.origin_count - 1; i >= 0; i--) {
        const int64_t target = first_target(span, i);
        if (end - target > room) {
            break;
        }
        if (end == 0 ? target < last : target + horizon <= span->first) {
            end = end == 0 ? bc_min(target + horizon, last) : end;
            span->first = target;
            span->origins[span->origin_count++] = i;
        }
    }
    span->count = end - span->first;
    return span->origin_count > 0;
}

/* Finds the widest central intervals among the probabilities. `rows` gets their bounds' indices. */
static void find_bands(const double *probabilities, int64_t count, bc_drawn_forecasts *drawn,
                       int64_t *rows) {
    for (double above = 0; drawn->band_count < BC_MAX_DRAWN_BANDS; rows += 2) {
        double least = 0.5;
        for (int64_t low = 0; low < count; low++) {
            const double p = probabilities[low];
            for (int64_t high = 0; p > above && p < least && high < count; high++) {
                if (fabs(p + probabilities[high] - 1) < 1e-9) {
                    least = p;
                    rows[0] = low;
                    rows[1] = high;
                }
            }
        }
        if (least == 0.5) {
            return;
        }
        drawn->levels[drawn->band_count++] = 100 - 200 * least;
        above = least + 1e-9;
    }
}

/* Copies the forecasts from one origin to their points in one row, if they were scored. */
static void place_steps(const bc_drawn_span *span, int64_t origin, const double *steps,
                        double *row) {
    const int64_t start = first_target(span, origin) - span->first;
    for (int64_t s = 0; s < span->plan.horizon && start + s < span->count; s++) {
        if (span->job->purpose == BC_FORECAST ||
            !isnan(bc_actual_at(&span->series, &span->plan, origin, s))) {
            row[start + s] = steps[s];
        }
    }
}

static basecast_status copy_given(const bc_drawn_span *span, const basecast_model *model,
                                  const int64_t *bounds, const bc_drawn_forecasts *drawn) {
    const int64_t *offsets = model->forecast_offsets + span->index;
    const int64_t horizon = span->plan.horizon;
    if (offsets[1] - offsets[0] != span->plan.origin_count * horizon) {
        return BASECAST_FAILED;
    }
    for (int64_t row = 0; row <= 2 * drawn->band_count; row++) {
        const double *all = row == 0 ? model->forecasts
                                     : model->quantiles + bounds[row - 1] * model->forecast_count;
        for (int64_t k = 0; k < span->origin_count; k++) {
            place_steps(span, span->origins[k], all + offsets[0] + span->origins[k] * horizon,
                        drawn->rows + row * span->count);
        }
    }
    return BASECAST_OK;
}

/* A method that estimates passes every origin, so that it is fitted where its run fitted it. A
 * user's model forgets everything at a fit, so it starts at the last one that matters. */
static basecast_status walk_again(const bc_drawn_span *span, bc_walker *walker,
                                  const bc_probabilities *wanted, const bc_drawn_forecasts *drawn,
                                  bc_work *work) {
    const basecast_plan *plan = &span->plan;
    const bc_method *method = walker->method;
    const int64_t horizon = plan->horizon;
    /* The one origin of a forecast fills the span. */
    const int is_in_place = span->job->purpose == BC_FORECAST;
    double *steps =
        is_in_place ? drawn->rows : BC_TAKE(work->arena, double, (1 + wanted->count) * horizon);
    if (steps == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    const int may_start_late = method->model == NULL && bc_baselines_start_late(span->job);
    const int64_t earliest = span->origins[span->origin_count - 1];
    int64_t next = method->model != NULL ? earliest - earliest % plan->refit : 0;
    basecast_status status = BASECAST_OK;
    for (int64_t k = span->origin_count - 1; k >= 0; k--) {
        next = method->traits & BC_ESTIMATES ? next : span->origins[k];
        for (; next <= span->origins[k]; next++) {
            status = bc_walk_if_able(walker, bc_origin_at(&span->series, plan, next), work);
            BC_TRY(status == BASECAST_TOO_SHORT && may_start_late ? BASECAST_OK : status);
        }
        if (status != BASECAST_OK) {
            continue;
        }
        BC_TRY(wanted->count == 0
                   ? method->family->predict(method, walker->state, plan->gap, horizon, steps, work)
                   : basecast__method_quantiles(method, walker->state, plan->gap, horizon, steps,
                                                wanted, steps + horizon, horizon, work));
        for (int64_t row = 0; row <= wanted->count && !is_in_place; row++) {
            place_steps(span, span->origins[k], steps + row * horizon,
                        drawn->rows + row * span->count);
        }
    }
    return status;
}

static basecast_status run_again(const bc_drawn_span *span, const bc_method *method,
                                 const int64_t *bounds, const bc_drawn_forecasts *drawn,
                                 bc_work *work) {
    double values[2 * BC_MAX_DRAWN_BANDS], normal[2 * BC_MAX_DRAWN_BANDS];
    const bc_probabilities wanted = {values, normal, 2 * drawn->band_count};
    for (int64_t i = 0; i < wanted.count; i++) {
        values[i] = span->job->probabilities.values[bounds[i]];
        normal[i] = span->job->probabilities.normal[bounds[i]];
    }
    bc_walker walker = {.method = method,
                        .state = basecast__arena_take(work->arena, method->size, 1),
                        .values = span->series.values,
                        .refit =
                            basecast__refit_of(method, &span->plan, span->job->options.refit == 0),
                        .is_warm = span->job->options.refit == 0};
    if (walker.state == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    BC_TRY(basecast__method_open(method, walker.state, work));
    const basecast_status status = walk_again(span, &walker, &wanted, drawn, work);
    bc_method_close(method, walker.state, work->host);
    return status;
}

/* Whether the run walked this method over the series. */
static int was_walked(const bc_drawn_span *span, const bc_method *method) {
    const int may_start_late = method->model == NULL && method->min_history < span->series.length &&
                               bc_baselines_start_late(span->job);
    return (method->min_history <= span->plan.first_origin || may_start_late) &&
           (!(method->traits & BC_IF_SUITED) ||
            basecast__is_intermittent(span->series.values, span->series.length - span->plan.test,
                                      &span->job->host));
}

/* A method that fails leaves `drawn` empty. */
static basecast_status draw_method(const bc_drawn_span *span, const bc_method *walked,
                                   int with_bands, bc_drawn_forecasts *drawn, bc_work *work) {
    const bc_job *job = span->job;
    /* Past errors leave the points as they are, and would call a user's model at every one. */
    if (walked->family == &basecast__past_errors &&
        (!with_bands || ((walked->traits & BC_CHALLENGER) && job->purpose != BC_FORECAST))) {
        walked = walked->inner;
        with_bands = 0;
    }
    const basecast_model *given =
        walked->model != NULL && walked->model->forecasts != NULL ? walked->model : NULL;
    int64_t bounds[2 * BC_MAX_DRAWN_BANDS] = {0};
    if (with_bands && (walked->traits & BC_QUANTILES)) {
        find_bands(given != NULL ? given->probabilities : job->probabilities.values,
                   given != NULL ? given->probability_count : job->probabilities.count, drawn,
                   bounds);
    }
    const int64_t cells = (1 + 2 * drawn->band_count) * span->count;
    drawn->rows = BC_TAKE(work->arena, double, cells);
    if (drawn->rows == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    (void)bc_repeat_forecast(NAN, cells, drawn->rows);
    basecast_error error = {0};
    const basecast_status status =
        given != NULL ? copy_given(span, given, bounds, drawn)
                      : run_again(span, walked, bounds, drawn,
                                  &(bc_work){work->host, work->arena, &error, NULL});
    if (status == BASECAST_NO_MEMORY || status == BASECAST_CANCELLED) {
        return BC_FAIL(work->error, status, "%s", error.message);
    }
    if (status != BASECAST_OK) {
        *drawn = (bc_drawn_forecasts){0};
    }
    return BASECAST_OK;
}

basecast_status basecast__redraw(const bc_drawn_span *span, int64_t method, int with_bands,
                                 bc_drawn_forecasts *drawn, bc_work *work) {
    const bc_job *job = span->job;
    const bc_method *walked = bc_job_methods(job, span->series.length) + method;
    *drawn = (bc_drawn_forecasts){0};
    if (was_walked(span, walked)) {
        BC_TRY(draw_method(span, walked, with_bands, drawn, work));
    }
    if (job->purpose == BC_FORECAST || method >= job->baseline_count) {
        return BASECAST_OK;
    }
    bc_drawn_forecasts naive = {.is_stand_in = 1};
    BC_TRY(draw_method(span, &job->stand_ins[BC_NAIVE_STAND_IN], with_bands, &naive, work));
    if (drawn->rows == NULL) {
        *drawn = naive;
        return BASECAST_OK;
    }
    /* It also stands in at the origins before a baseline could start. */
    const int64_t last_row = 2 * bc_min(drawn->band_count, naive.band_count);
    for (int64_t t = 0; naive.rows != NULL && t < span->count; t++) {
        for (int64_t row = isnan(drawn->rows[t]) ? last_row : -1; row >= 0; row--) {
            drawn->rows[row * span->count + t] = naive.rows[row * span->count + t];
        }
    }
    return BASECAST_OK;
}
