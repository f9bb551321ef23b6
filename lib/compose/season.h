/* Seasonal adjustment, as in the M4 competition.
 *
 * A series of n >= 3 * period values is seasonal if its autocorrelations r satisfy
 *
 *     |r[period]| > 1.645 * sqrt((1 + 2 * (r[1]^2 + ... + r[period - 1]^2)) / n)
 *
 * A phase's index is then the mean ratio of its values to a centred moving average, or their mean
 * difference from it when a value is not positive. The indices average 1, or 0. */
#ifndef BC_COMPOSE_SEASON_H
#define BC_COMPOSE_SEASON_H

#include "base/cpu.h"
#include "method/method.h"

enum { BC_NOT_SEASONAL, BC_MULTIPLICATIVE, BC_ADDITIVE };

typedef struct bc_season {
    int64_t kind;
    int64_t phase;    /* of the next value */
    double indices[]; /* [period], unless it is not seasonal */
} bc_season;

/* Estimates the season of values whose first, at time `start`, is observed, and leaves it at that
 * one's phase. `room` holds 2 * count numbers. */
void basecast__season_fit(bc_season *season, int64_t period, int64_t start, const double *values,
                          int64_t count, int is_positive, double *room, const basecast_host *host);

typedef struct bc_season_kernels {
    void (*remove)(bc_season *season, int64_t period, const double *values, int64_t count,
                   double *adjusted);
    void (*restore)(const bc_season *season, int64_t period, int64_t first, int64_t steps,
                    double *numbers);
} bc_season_kernels;
BC_DECLARE_KERNELS(bc_season_kernels, basecast__seasons);

/* Moves past the values and returns them adjusted: in `adjusted`, unless they need no change. */
static inline const double *bc_season_remove(bc_season *season, int64_t period,
                                             const double *values, int64_t count, double *adjusted,
                                             int64_t instruction_set) {
    if (season->kind == BC_NOT_SEASONAL) {
        return values;
    }
    BC_KERNELS(basecast__seasons, instruction_set)->remove(season, period, values, count, adjusted);
    return adjusted;
}

/* Puts the season back into numbers for the steps after the `first`. */
static inline void bc_season_restore(const bc_season *season, int64_t period, int64_t first,
                                     int64_t steps, double *numbers, int64_t instruction_set) {
    if (season->kind != BC_NOT_SEASONAL) {
        BC_KERNELS(basecast__seasons, instruction_set)
            ->restore(season, period, first, steps, numbers);
    }
}

void basecast__season_serialize(bc_codec *codec, bc_season *season, int64_t period);

#endif
