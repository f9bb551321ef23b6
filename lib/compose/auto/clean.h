/* What `auto` leaves out of a history, or corrects in it, before it fits a model. */
#ifndef BC_COMPOSE_AUTO_CLEAN_H
#define BC_COMPOSE_AUTO_CLEAN_H

#include "method/history.h"

/* Where the series was launched: after its leading zeros, if chance cannot explain them; else 0. */
int64_t basecast__launch(const double *values, int64_t count);

/* Writes 0 for each phase that has always been zero by more than chance, and turns its values into
 * holes; 1 for the others. Returns whether a quarter or more of the remaining values are zero. */
int basecast__close_phases(double *values, int64_t count, int64_t period, double *is_open);

/* Draws in each lone value that lies far outside its neighbours in time and in every cycle. The
 * last value stays. Returns whether there was one. */
int basecast__draw_in_spikes(double *values, int64_t count, const bc_periods *cycles);

#endif
