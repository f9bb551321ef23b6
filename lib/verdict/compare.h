/* The comparison of each model with every baseline, series by series. */
#ifndef BC_VERDICT_COMPARE_H
#define BC_VERDICT_COMPARE_H

#include "backtest/result.h"

/* Runs a job with at least one baseline and one model, and fills its fresh result. */
basecast_status basecast__compare(const bc_job *job, basecast_result *result, bc_work *work);

#endif
