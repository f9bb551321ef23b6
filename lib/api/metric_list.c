/* A job's metrics, and the probabilities whose quantiles they score. */
#include "api/job_lists.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "compose/model.h"
#include "stats/distributions.h"

enum { DECILES = 9, NAME_ROOM = 16 + BC_NUMBER_ROOM };

typedef struct lists {
    bc_job *job;
    int64_t capacity; /* of metrics */
    double *probabilities;
    int64_t row_count;
    basecast_model given; /* the first model from elsewhere that has quantiles; or zeroed */
} lists;

/* Where the rows for some probabilities start; they are added unless they are there already. */
static __attribute__((cold)) int64_t find_rows(lists *made, const double *wanted, int64_t count) {
    const size_t bytes = (size_t)count * sizeof *wanted;
    for (int64_t first = 0; first + count <= made->row_count; first++) {
        if (memcmp(made->probabilities + first, wanted, bytes) == 0) {
            return first;
        }
    }
    memmove(made->probabilities + made->row_count, wanted, bytes);
    made->row_count += count;
    return made->row_count - count;
}

static int has_median(const basecast_model *given) {
    int has_it = given->probability_count == 0;
    for (int64_t i = 0; i < given->probability_count; i++) {
        has_it |= given->probabilities[i] == 0.5;
    }
    return has_it;
}

/* Bare `pinball` and `crps` score the quantiles; or else the levels' bounds and the median, unless
 * a model from elsewhere lacks that; or else that model's quantiles; or else the deciles. */
static __attribute__((cold)) void find_usual_rows(lists *made, bc_metric *metric) {
    const basecast_options *options = &made->job->options;
    const basecast_model *given = &made->given;
    const int64_t bounds = 2 * options->level_count;
    double *wanted = made->probabilities + made->row_count;
    if (options->quantile_count > 0) {
        metric->first_row = bounds;
        metric->row_count = options->quantile_count;
        return;
    }
    if (bounds > 0) {
        memcpy(wanted, made->probabilities, (size_t)bounds * sizeof *wanted);
        wanted[bounds] = 0.5;
        metric->row_count = bounds + has_median(given);
    } else {
        metric->row_count = given->probability_count > 0 ? given->probability_count : DECILES;
        for (int64_t i = 0; i < metric->row_count; i++) {
            wanted[i] = given->probability_count > 0 ? given->probabilities[i]
                                                     : (double)(i + 1) / (DECILES + 1);
        }
    }
    metric->first_row = find_rows(made, wanted, metric->row_count);
}

static basecast_status add_metric(lists *made, bc_metric metric, int shows_number,
                                  basecast_error *error) {
    bc_job *job = made->job;
    for (int64_t i = 0; i < job->metric_count; i++) {
        if (job->metrics[i].kind == metric.kind && job->metrics[i].parameter == metric.parameter) {
            return BASECAST_OK;
        }
    }
    if (job->metric_count == made->capacity) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "there are more than %d metrics",
                       BC_MAX_METRICS);
    }
    if (metric.kind >= BC_COVERAGE) {
        const double bounds[2] = {bc_bound_probability(metric.parameter, 0),
                                  bc_bound_probability(metric.parameter, 1)};
        metric.row_count = 2;
        metric.first_row = find_rows(made, bounds, 2);
    } else if (metric.parameter != 0) {
        metric.row_count = 1;
        metric.first_row = find_rows(made, &metric.parameter, 1);
    } else if (metric.kind >= BC_PINBALL) {
        find_usual_rows(made, &metric);
    }
    bc_names *names = &job->metric_names;
    const bc_text word = bc_text_of(basecast__metric_word(metric.kind));
    char *end =
        (char *)memcpy(names->text + names->length, word.at, (size_t)word.length) + word.length;
    if (shows_number) {
        *end = ':';
        end = basecast__write_decimal(end + 1, metric.parameter);
    }
    *end++ = '\0';
    names->starts[job->metric_count] = (int32_t)names->length;
    names->length = end - names->text;
    job->metrics[job->metric_count++] = metric;
    return BASECAST_OK;
}

static basecast_status add_name(lists *made, bc_text name, basecast_error *error) {
    const basecast_options *options = &made->job->options;
    bc_metric metric;
    BC_TRY(basecast__metric_parse(name.at, name.length, &metric, error));
    if (metric.kind < BC_COVERAGE || metric.parameter != 0) {
        return add_metric(made, metric, metric.parameter != 0, error);
    }
    for (int64_t i = 0; i < bc_max(options->level_count, 1); i++) {
        metric.parameter = options->level_count == 0 ? BC_DEFAULT_LEVEL : options->levels[i];
        BC_TRY(add_metric(made, metric, options->level_count > 1, error));
    }
    return BASECAST_OK;
}

/* Pooled WAPE needs the absolute errors of series whose own WAPE is undefined. */
static basecast_status add_hidden(lists *made, basecast_error *error) {
    bc_job *job = made->job;
    const int64_t shown = job->metric_count;
    made->capacity++;
    for (int64_t i = 0; i < shown; i++) {
        if (job->metrics[i].kind == BC_WAPE) {
            BC_TRY(add_metric(made, (bc_metric){.kind = BC_MAE}, 0, error));
        }
    }
    job->hidden_metric_count = job->metric_count - shown;
    return BASECAST_OK;
}

/* A verdict on pinball loss uses the quantiles of the first metric that has some. */
static __attribute__((cold, noinline)) basecast_status find_loss_metric(lists *made,
                                                                        bc_work *work) {
    bc_job *job = made->job;
    if (job->options.loss == BASECAST_LOSS_SQUARED && job->metrics[0].kind >= BC_PINBALL) {
        job->options.loss = BASECAST_LOSS_PINBALL;
    }
    if (job->options.loss != BASECAST_LOSS_PINBALL) {
        return BASECAST_OK;
    }
    bc_metric *loss = BC_TAKE(work->arena, bc_metric, 1);
    if (loss == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    *loss = (bc_metric){0};
    for (int64_t i = 0; i < job->metric_count && loss->row_count == 0; i++) {
        *loss = job->metrics[i];
    }
    if (loss->row_count == 0) {
        find_usual_rows(made, loss);
    }
    loss->kind = BC_PINBALL;
    job->loss_metric = loss;
    return BASECAST_OK;
}

static basecast_status find_given_quantiles(lists *made, basecast_error *error) {
    const basecast_options *options = &made->job->options;
    for (int64_t i = 0; i < options->model_count && made->given.quantiles == NULL; i++) {
        BC_TRY(basecast__model_read(options, i, &made->given, error));
    }
    if (made->given.quantiles == NULL) {
        made->given.probability_count = 0;
    }
    return BASECAST_OK;
}

static bc_text list_of(const bc_job *job) {
    const basecast_options *options = &job->options;
    if (job->purpose == BC_FORECAST) {
        return (bc_text){NULL, 0};
    }
    static const char of_loss[][8] = {"rmse", "mae", "pinball"};
    const int is_given = options->metrics != NULL && options->metrics[0] != '\0';
    return bc_text_of(is_given ? options->metrics
                               : of_loss[job->purpose == BC_COMPARE ? options->loss : 0]);
}

basecast_status basecast__job_read_metrics(bc_job *job, bc_work *work) {
    const basecast_options *options = &job->options;
    bc_text rest = list_of(job);
    const int64_t kept = 2 * options->level_count + options->quantile_count;
    lists made = {job,
                  bc_min((rest.length / 3 + 1) * (options->level_count + 1), BC_MAX_METRICS),
                  NULL,
                  kept,
                  {0}};
    BC_TRY(find_given_quantiles(&made, work->error));
    const int64_t most_rows =
        kept + 2 * made.capacity +
        2 * (2 * options->level_count + DECILES + made.given.probability_count);
    made.probabilities = BC_TAKE(work->arena, double, 2 * most_rows);
    job->metrics = BC_TAKE(work->arena, bc_metric, made.capacity + 1);
    job->metric_names = (bc_names){BC_TAKE(work->arena, char, (made.capacity + 1) * NAME_ROOM),
                                   BC_TAKE(work->arena, int32_t, made.capacity + 1), 0};
    if (made.probabilities == NULL || job->metrics == NULL || job->metric_names.text == NULL ||
        job->metric_names.starts == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t i = 0; i < kept; i++) {
        made.probabilities[i] = i < 2 * options->level_count
                                    ? bc_bound_probability(options->levels[i / 2], (int)(i % 2))
                                    : options->quantiles[i - 2 * options->level_count];
    }
    while (rest.at != NULL) {
        BC_TRY(add_name(&made, basecast__text_next(&rest, ','), work->error));
    }
    BC_TRY(add_hidden(&made, work->error));
    BC_TRY(job->purpose == BC_COMPARE ? find_loss_metric(&made, work) : BASECAST_OK);
    int is_needed = (options->keep & BASECAST_KEEP_FORECASTS) != 0 || job->loss_metric != NULL;
    for (int64_t i = 0; i < job->metric_count; i++) {
        is_needed |= job->metrics[i].kind >= BC_PINBALL;
    }
    double *normal = made.probabilities + most_rows;
    job->probabilities =
        (bc_probabilities){made.probabilities, normal, is_needed ? made.row_count : 0};
    for (int64_t i = 0; i < job->probabilities.count; i++) {
        normal[i] = basecast__normal_quantile(made.probabilities[i]);
    }
    return BASECAST_OK;
}
