/* The report's pictures. Each is left out where it has nothing to show. */
#ifndef CLI_SHOW_FIGURES_H
#define CLI_SHOW_FIGURES_H

#include "show/answer.h"

/* The series with its test span, and the ranking as bars. */
void figure_series(FILE *out, const ranking *ranks);
void figure_ranking(FILE *out, const ranking *ranks);

/* The score against the lag or the window, for each sweep. */
void figure_sweeps(FILE *out, const ranking *ranks);

/* Forecasts against actuals, and the autocorrelation of the leader's errors. */
void figure_forecasts(FILE *out, const ranking *ranks);

#endif
