/* The verdicts on one series, from each method's errors in turn. */
#ifndef BC_VERDICT_SERIES_VERDICT_H
#define BC_VERDICT_SERIES_VERDICT_H

#include "inference/loss_test.h"
#include "verdict/series_losses.h"

/* What is known of one model so far. */
typedef struct bc_model_evidence {
    int is_scored;
    bc_losses losses;
    double score;
    bc_model_lead *leads;   /* [baseline]: for `beats`; understated if it cannot decide */
    double *worse;          /* [baseline]: its statistic for `loses` */
    bc_model_lead toughest; /* zeroed until the last baseline is in */
    double weakest;         /* the statistic that decides `beats` is at least this */
} bc_model_evidence;

typedef struct bc_series_evidence {
    const bc_series_run *run;
    const bc_series_sums *sums;
    bc_loss_test test;
    basecast_status *statuses; /* [method] */
    bc_model_evidence *models; /* in a backtest, followed by the same with a charge for blanks */
    int64_t model_count;       /* with those */
    bc_losses baseline;        /* the one at hand */
    bc_losses toughest;        /* the one with the least loss so far */
    int64_t toughest_index;
    double toughest_score;
    int64_t scored_baselines;
} bc_series_evidence;

/* Returns 0 without memory. */
int basecast__evidence_open(bc_series_evidence *evidence, const bc_series_sums *sums);

/* Notes that a model has its losses, and its count of blanks. */
void basecast__evidence_add_model(bc_series_evidence *evidence, int64_t model);

/* Tests each model that was scored against `evidence->baseline`, whose storage it may exchange. */
void basecast__evidence_add_baseline(bc_series_evidence *evidence, int64_t index);

/* Follows each batch of baselines, whose errors are still there. It makes the costly tests only
 * against those for which they could decide the verdict. */
void basecast__evidence_end_batch(bc_series_evidence *evidence, int64_t first, int64_t count,
                                  const double *errors);

/* One model's verdict before basecast__decide(), once the series has its pick. */
basecast_verdict basecast__series_verdict(const bc_series_evidence *evidence, int64_t model);

#endif
