/* The two tests that a loss table allows: across its series, and over time. */
#ifndef BC_SUMMARY_TABLE_TESTS_H
#define BC_SUMMARY_TABLE_TESTS_H

#include "inference/loss_test.h"
#include "summary/loss_table.h"

enum { BC_OVER_TIME, BC_ACROSS_SERIES, BC_TABLE_TESTS };

/* It points into itself, so it must not be copied. */
typedef struct bc_table_tests {
    const bc_loss_table *table;
    bc_loss_test tests[BC_TABLE_TESTS]; /* one with no freedom does not exist */
    double edges[BC_MAX_BINS + 1];      /* where each bin starts, in equal slices of time */
    double scratch[2 * BC_MAX_BINS];
} bc_table_tests;

/* One method's losses for each test. It too points into itself. */
typedef struct bc_table_losses {
    bc_losses of[BC_TABLE_TESTS];
    double values[BC_TABLE_TESTS][BC_MAX_BINS];
} bc_table_losses;

/* `lead` is the longest lead time of the table's forecasts. */
void basecast__table_tests_open(bc_table_tests *tests, const bc_loss_table *table, int64_t lead,
                                const basecast_host *host);

void basecast__table_losses(const bc_table_tests *tests, int64_t method, bc_table_losses *losses);

/* A method's skill against another, with the wider of the two tests' intervals. */
typedef struct bc_skill {
    double value, low, high;
} bc_skill;

bc_skill basecast__table_skill(const bc_table_tests *tests, int64_t method, int64_t other,
                               double significance);

/* From a ratio of scores, and the margin of an interval for its logarithm. */
bc_skill basecast__skill_from_ratio(double ratio, double margin);

/* own / other, or undefined with the reason. */
double basecast__score_ratio(double own, double other);

#endif
