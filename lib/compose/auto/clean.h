/* What `auto` corrects in a history before it fits the blend. */
#ifndef BC_COMPOSE_AUTO_CLEAN_H
#define BC_COMPOSE_AUTO_CLEAN_H

#include "method/history.h"

/* Draws in each value, or short run of them, that lies far outside its neighbours in time and in
 * every cycle. The last value stays. Returns whether there was one. */
int basecast__draw_in_spikes(double *values, int64_t count, const bc_periods *cycles,
                             const basecast_host *host);

#endif
