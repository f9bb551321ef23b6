/* The least value of a smooth function on the unit interval, square or cube. */
#ifndef BC_STATS_MINIMIZE_H
#define BC_STATS_MINIMIZE_H

enum { BC_MAX_AXES = 3, BC_MAX_TRIALS = 192, BC_MAX_DESCENTS = 6 };

typedef struct bc_point {
    double at[BC_MAX_AXES];
} bc_point;

typedef struct bc_search {
    int axes;
    int sides[BC_MAX_AXES]; /* points of the grid along each axis; BC_MAX_TRIALS in all at most */
    int descents;           /* how many of the grid's local minima are followed down */
    int patience;           /* rounds after which only the lowest descent goes on; 0 for no limit */
} bc_search;

/* Evaluates many points at once, so that they can fill the lanes of a vector. The values must not
 * be negative. A point may lie up to 0.001 outside the box. */
typedef void bc_objective(void *context, const bc_point *points, int count, double *values);

/* Takes Newton steps from the best local minima of a grid, until a step would gain less than about
 * 1e-8 of the value. Of equal values, the one nearest the origin wins. `grid` holds the values, or
 * rough numbers in proportion to them, with the first axis running fastest, and is read before
 * `objective` is first called. A local minimum that cannot come below `limit` is left alone. */
bc_point basecast__descend(const bc_search *search, const double *grid, double limit,
                           bc_objective *objective, void *context);

/* Newton steps from one point. */
bc_point basecast__descend_from(const bc_search *search, bc_point start, bc_objective *objective,
                                void *context);

/* One Newton step from `start`, at the best of a few lengths. At most two calls of `objective`. */
bc_point basecast__step_down(int axes, bc_point start, bc_objective *objective, void *context);

#endif
