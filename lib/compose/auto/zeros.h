/* What the zeros of a history are: the time before a launch, closed phases, outages, the low part
 * of a cycle, or sparse demand. */
#ifndef BC_COMPOSE_AUTO_ZEROS_H
#define BC_COMPOSE_AUTO_ZEROS_H

#include "method/history.h"

/* Where the series was launched: after its leading zeros, if chance cannot explain them; else 0. */
int64_t basecast__launch(const double *values, int64_t count);

/* Turns closed phases and outages into holes, and returns whether what remains is sparse. If a
 * longer cycle explains the zeros, it becomes the only one. `is_open` has room for the longest
 * cycle, and gets 0 for each closed phase of the period and 1 for the others. */
int basecast__explain_zeros(double *values, int64_t count, bc_periods *cycles, double *is_open);

#endif
