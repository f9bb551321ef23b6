/* The plainest members of the blend, as filters. Each has one cycle, the first of its `cycles`. */
#ifndef BC_COMPOSE_AUTO_CYCLE_SMOOTHER_H
#define BC_COMPOSE_AUTO_CYCLE_SMOOTHER_H

#include "method/filter.h"

/* seasonal_drift, which is drift for a period of 1; and seasonal_ewma with a weight of 0.5. */
extern const bc_filter basecast__cycle_drift, basecast__cycle_ewma;

#endif
