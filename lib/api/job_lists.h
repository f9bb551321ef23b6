/* From the lists in a job's options to its methods and its metrics, in the arena. */
#ifndef BC_API_JOB_LISTS_H
#define BC_API_JOB_LISTS_H

#include "backtest/job.h"

/* Checks the options and the panel of a job whose `purpose` and `panel` are set, and sets the rest.
 */
basecast_status basecast__job_read(bc_job *job, const basecast_options *given, bc_work *work);

/* Sets `metrics` and `probabilities`. */
basecast_status basecast__job_read_metrics(bc_job *job, bc_work *work);

/* Sets `methods`, once the metrics are read. A model that is not thread safe sets `threads` to 1.
 */
basecast_status basecast__job_read_methods(bc_job *job, bc_work *work);

#endif
