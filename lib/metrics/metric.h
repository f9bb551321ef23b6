/* The metrics: their names, and how they rank. */
#ifndef BC_METRICS_METRIC_H
#define BC_METRICS_METRIC_H

#include <basecast.h>

typedef enum bc_metric_kind {
    BC_ME,
    BC_MAE,
    BC_MSE,
    BC_RMSE,
    BC_MDAE,
    BC_MPE,
    BC_MAPE,
    BC_SMAPE,
    BC_WAPE,
    BC_MASE,
    BC_RMSSE,
    BC_R2,
    BC_THEIL_U,
    BC_PINBALL, /* from here on they score quantiles */
    BC_CRPS,
    BC_COVERAGE, /* and from here on, intervals */
    BC_WINKLER,
    BC_MSIS,
    BC_METRIC_KINDS
} bc_metric_kind;

enum { BC_DEFAULT_LEVEL = 95 };

typedef struct bc_metric {
    bc_metric_kind kind;
    double parameter; /* a level in percent or a probability; 0 if the name has none */
    /* Which rows of quantiles it scores: `row_count` from `first_row`. An interval has two. */
    int64_t first_row;
    int64_t row_count;
} bc_metric;

/* Reads one name, such as "coverage:80", of `length` bytes. The rows are left for the caller. */
basecast_status basecast__metric_parse(const char *name, int64_t length, bc_metric *metric,
                                       basecast_error *error);
const char *basecast__metric_word(bc_metric_kind kind);

/* The probability of an interval's lower or upper bound, for a level in percent. */
static inline double bc_bound_probability(double level, int upper) {
    return (upper ? 100 + level : 100 - level) / 200;
}

/* Refuses a level or a probability that is out of range. */
basecast_status basecast__check_level(double level, basecast_error *error);
basecast_status basecast__check_probability(double probability, basecast_error *error);

/* How far a score is from perfect, so that less is better for every metric. NaN stays NaN. */
double basecast__metric_badness(const bc_metric *metric, double score);

/* Whether one badness is less than another by more than rounding. NaN is the worst. */
int basecast__is_better(double badness, double than);

/* Writes 0 to count - 1 to `order`, least badness first; ties keep their order. */
void basecast__rank(const double *badness, int64_t count, int32_t *order);

/* Checks the arguments of a public ranking, and allocates a badness and then a place in the order
 * for each method. The caller releases `*badness`. */
basecast_status basecast__ranking_open(const basecast_host *host, int64_t methods,
                                       const int32_t *order, int64_t count, double **badness,
                                       basecast_error *error);

#endif
