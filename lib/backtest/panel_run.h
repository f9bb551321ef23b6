/* Takes a job through the series of its panel, on its threads. */
#ifndef BC_BACKTEST_PANEL_RUN_H
#define BC_BACKTEST_PANEL_RUN_H

#include "backtest/series_run.h"

/* What is done with each series. The arena is rewound afterwards. A failure ends the call. */
typedef basecast_status bc_visit(const bc_series_run *run);

/* Visits each series that has a plan, and gives the others their status. */
basecast_status basecast__job_run(const bc_job *job, basecast_result *result, bc_visit *visit,
                                  bc_work *work);

#endif
