/* How a method's error grows with the step: the mean absolute error at each of some steps, over the
 * latest values. Errors are summed in blocks of values, and the oldest block is dropped whole, so
 * nothing is subtracted and a glitch leaves no residue. */
#ifndef BC_COMPOSE_STEP_ERRORS_H
#define BC_COMPOSE_STEP_ERRORS_H

#include "base/cpu.h"
#include "base/memory.h"
#include "compose/error_window.h"
#include "metrics/forecast_block.h"

/* Sums hold each error times this, so that they cannot overflow. */
#define BC_ERROR_UNIT 0x1p-8

/* Besides the errors, each block counts these. */
typedef struct bc_block_facts {
    double values;
    double missed;    /* the missing values just before each of them */
    double unchanged; /* values equal to the one before */
} bc_block_facts;

/* Rows of `width` numbers follow: for each block its sums and its counts; those two for all the
 * finished blocks together; and for each of the next `steps` values, the forecasts made for it. */
typedef struct bc_step_errors {
    int64_t steps, width;
    int64_t taken; /* observed values, which says which block is being filled */
    int64_t slot;  /* the row of forecasts for the next value */
    bc_block_facts facts[BC_ERROR_BLOCKS];
    bc_block_facts finished;
    double rows[];
} bc_step_errors;

static inline int64_t bc_step_errors_size(int64_t steps) {
    return (int64_t)sizeof(bc_step_errors) + (2 * BC_ERROR_BLOCKS + 2 + steps) *
                                                 bc_round_up(steps, BC_MAX_LANES) *
                                                 (int64_t)sizeof(double);
}

/* `taken` is the count of observed values that came before and are left out. */
void basecast__step_errors_open(bc_step_errors *errors, int64_t steps, int64_t taken);

/* Notes the forecasts for the next `steps` values, which lie `stride` apart. NULL notes none. */
void basecast__step_errors_note(bc_step_errors *errors, const double *forecasts, int64_t stride);

/* Scores the forecasts that were noted for this value, which may be NaN. */
void basecast__step_errors_score(bc_step_errors *errors, double value, bc_block_facts facts,
                                 const basecast_host *host);

/* Scores a whole block of observed values at once. The forecasts start at the origin of the first,
 * and reach back `steps` - 1 origins before it. */
void basecast__step_errors_score_block(bc_step_errors *errors, const double *values,
                                       const bc_forecast_block *forecasts, bc_block_facts facts,
                                       const basecast_host *host);

/* For each step, counted from 0. A reader has room for `width` numbers in each. */
typedef struct bc_step_means {
    double *means; /* in BC_ERROR_UNIT */
    double *counts;
    double *overlaps; /* the step over its count, at most 1 */
} bc_step_means;

bc_block_facts basecast__step_errors_read(const bc_step_errors *errors, const bc_step_means *found,
                                          const basecast_host *host);

void basecast__step_errors_serialize(bc_codec *codec, bc_step_errors *errors);

/* For a snapshot of version 1, which kept single errors and forecasts: restores an error from `age`
 * values ago, and the forecast for `step` of the value that is `ahead` of the next. */
void basecast__step_errors_restore(bc_step_errors *errors, int64_t step, int64_t age, double error);
void basecast__step_errors_restore_forecast(bc_step_errors *errors, int64_t step, int64_t ahead,
                                            double forecast);

typedef struct bc_step_error_kernels {
    /* Adds |value - forecast| to the sums and 1 to the counts, where the forecast is finite. */
    void (*add)(double value, const double *forecasts, int64_t width, double *sums, double *counts);
    /* Each of `a` and `b` is a row of sums and then one of counts. `b` may be NULL. */
    void (*average)(const double *a, const double *b, int64_t width, const bc_step_means *found);
    /* Writes each step's sum for basecast__step_errors_score_block(). */
    void (*sum_block)(const double *values, const bc_forecast_block *forecasts, int64_t steps,
                      double *sums);
    /* Adds up the `count` numbers of all the blocks but one. */
    void (*total)(const double *const *blocks, int64_t count, double *totals);
} bc_step_error_kernels;
BC_DECLARE_KERNELS(bc_step_error_kernels, basecast__step_error_loops);

#endif
