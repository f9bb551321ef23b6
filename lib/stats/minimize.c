#include "stats/minimize.h"

#include <math.h>

enum { MAX_ROUNDS = 40, MAX_SWEEPS = 200 };

#define SPACING 0x1p-13 /* of finite differences */
#define SMALL_GAIN 1e-8 /* as a share of the value */
#define SMALL_STEP 1e-2

/* A trust-region descent. Near `best` the function is taken to be
 * value + gradient . step + step . curvature . step / 2, for steps within `radius` on each axis. */
typedef struct descent {
    bc_point best, trial;
    double value, radius;
    double gradient[BC_MAX_AXES];
    double curvature[BC_MAX_AXES][BC_MAX_AXES];
    double promised; /* the gain that the model expects at `trial` */
    double stride;   /* the distance from `best` to `trial` */
    int is_done;
} descent;

static double clamp(double x, double low, double high) {
    x = x > low ? x : low;
    return x < high ? x : high;
}

/* Writes the grid with the first axis running fastest, and returns its size. */
static int lay_grid(const bc_search *search, bc_point *points) {
    int count = 1;
    points[0] = (bc_point){{0}};
    for (int axis = 0; axis < search->axes; axis++) {
        const int side = search->sides[axis];
        for (int k = 1; k < side; k++) {
            for (int i = 0; i < count; i++) {
                points[k * count + i] = points[i];
                points[k * count + i].at[axis] = (double)k / (side - 1);
            }
        }
        count *= side;
    }
    return count;
}

/* A plateau counts once, at its first point. */
static int is_local_minimum(const bc_search *search, const bc_point *point, const double *value) {
    int is_least = 1;
    for (int axis = 0, stride = 1; axis < search->axes; stride *= search->sides[axis++]) {
        is_least &= point->at[axis] == 0 || *value < value[-stride];
        is_least &= point->at[axis] == 1 || *value <= value[stride];
    }
    return is_least;
}

/* Starts a descent at each of the lowest local minima, best first, and returns how many. */
static int start_descents(const bc_search *search, const bc_point *points, const double *values,
                          int count, descent *descents) {
    int minima[BC_MAX_TRIALS];
    int found = 0;
    for (int i = 0; i < count; i++) {
        if (is_local_minimum(search, &points[i], &values[i])) {
            int rank = found++;
            for (; rank > 0 && values[i] < values[minima[rank - 1]]; rank--) {
                minima[rank] = minima[rank - 1];
            }
            minima[rank] = i;
        }
    }
    int k = 0;
    for (; k < found && k < search->descents; k++) {
        const bc_point start = points[minima[k]];
        descents[k] = (descent){
            .best = start, .trial = start, .value = INFINITY, .radius = 1.0 / search->sides[0]};
    }
    return k;
}

/* The centre; then, for each axis, a point on either side and one towards each earlier axis. */
static bc_point *lay_stencil(bc_point centre, int axes, bc_point *next) {
    *next++ = centre;
    for (int i = 0; i < axes; i++) {
        for (int k = 0; k < i + 2; k++) {
            next[k] = centre;
            next[k].at[i] = centre.at[i] + (k == 1 ? -SPACING : SPACING);
            if (k >= 2) {
                next[k].at[k - 2] = centre.at[k - 2] + SPACING;
            }
        }
        next += i + 2;
    }
    return next;
}

static void read_stencil(descent *down, int axes, const double *values) {
    double rise[BC_MAX_AXES];
    down->value = *values++;
    for (int i = 0; i < axes; i++) {
        rise[i] = values[0] - down->value;
        const double fall = down->value - values[1];
        down->gradient[i] = (rise[i] + fall) / (2 * SPACING);
        down->curvature[i][i] = (rise[i] - fall) / (SPACING * SPACING);
        for (int j = 0; j < i; j++) {
            const double twist = values[2 + j] - down->value - rise[i] - rise[j];
            down->curvature[i][j] = down->curvature[j][i] = twist / (SPACING * SPACING);
        }
        values += i + 2;
    }
}

/* Minimises the model one axis at a time, which needs no special case for the walls of the box
 * or for curvature that is not positive. */
static void propose(descent *down, int axes) {
    double step[BC_MAX_AXES] = {0};
    double low[BC_MAX_AXES], high[BC_MAX_AXES], slope[BC_MAX_AXES], inverse[BC_MAX_AXES];
    for (int i = 0; i < axes; i++) {
        low[i] = clamp(-down->best.at[i], -down->radius, 0);
        high[i] = clamp(1 - down->best.at[i], 0, down->radius);
        slope[i] = down->gradient[i];
        inverse[i] = down->curvature[i][i] > 0 ? 1 / down->curvature[i][i] : 0;
    }
    down->promised = 0;
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        double gain = 0;
        for (int i = 0; i < axes; i++) {
            const double downhill = slope[i] > 0 ? low[i] : slope[i] < 0 ? high[i] : step[i];
            const double to =
                inverse[i] > 0 ? clamp(step[i] - slope[i] * inverse[i], low[i], high[i]) : downhill;
            const double move = to - step[i];
            gain -= move * (slope[i] + move * down->curvature[i][i] / 2);
            step[i] = to;
            for (int j = 0; j < axes; j++) {
                slope[j] += move * down->curvature[i][j];
            }
        }
        down->promised += gain;
        if (axes == 1 || gain <= 1e-5 * down->promised) {
            break;
        }
    }
    down->stride = 0;
    for (int i = 0; i < axes; i++) {
        down->trial.at[i] = clamp(down->best.at[i] + step[i], 0, 1);
        down->stride = clamp(fabs(step[i]), down->stride, 1);
    }
}

/* Takes the values of the stencil around the trial, and chooses the next trial. */
static void descend(descent *down, int axes, const double *values) {
    const double gain = down->value - values[0];
    if (gain > 0) {
        down->best = down->trial;
        read_stencil(down, axes, values);
    }
    if (gain < down->promised / 4) {
        down->radius = down->stride / 4;
    } else if (gain > down->promised * 0.75) {
        down->radius = clamp(2 * down->stride, down->radius, 1);
    }
    propose(down, axes);
    if (!(down->promised > SMALL_GAIN * down->value)) {
        down->is_done = 1;
        /* The model is sure over so short a step, which doubles the digits that are right. */
        if (down->stride < SMALL_STEP) {
            down->best = down->trial;
        }
    }
}

bc_point basecast__minimize(const bc_search *search, bc_objective *objective, void *context) {
    bc_point points[BC_MAX_TRIALS];
    double values[BC_MAX_TRIALS];
    descent descents[BC_MAX_DESCENTS];
    const int axes = search->axes;
    const int grid_size = lay_grid(search, points);
    objective(context, points, grid_size, values);
    const int count = start_descents(search, points, values, grid_size, descents);

    int leader = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        bc_point *end = points;
        for (int k = 0; k < count; k++) {
            end = descents[k].is_done ? end : lay_stencil(descents[k].trial, axes, end);
        }
        if (end == points) {
            break;
        }
        objective(context, points, (int)(end - points), values);
        const double *stencil = values;
        for (int k = 0; k < count; k++) {
            if (!descents[k].is_done) {
                descend(&descents[k], axes, stencil);
                stencil += (axes + 1) * (axes + 2) / 2;
            }
            leader = descents[k].value < descents[leader].value ? k : leader;
        }
        /* One that has found the floor of its basin, well above the leader, has no more to give. */
        for (int k = 0; k < count; k++) {
            descent *down = &descents[k];
            down->is_done |= down->stride < down->radius / 2 &&
                             down->value - 8 * down->promised > descents[leader].value;
        }
    }
    return count > 0 ? descents[leader].best : (bc_point){{0}};
}
