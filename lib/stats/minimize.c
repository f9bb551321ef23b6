#include "stats/minimize.h"

#include "stats/clamp.h"

#include <math.h>
#include <stdint.h>

enum { MAX_ROUNDS = 40, MAX_SWEEPS = 24 };

#define SPACING 0x1p-13 /* of finite differences */
#define SMALL_GAIN 1e-8 /* as a share of the value */
#define SMALL_WARM_GAIN 1e-6
#define SMALL_STEP 1e-2
#define FIRST_RADIUS 0.2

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

/* Whether a point of the grid is a local minimum; a plateau counts once, at its first point. If
 * so, `start` is near it, at the floor of the parabola through its neighbours on the first axis. */
static int is_local_minimum(const bc_search *search, const double *grid, int index,
                            bc_point *start) {
    const double *value = grid + index;
    *start = (bc_point){{0}};
    for (int axis = 0, stride = 1; axis < search->axes; stride *= search->sides[axis++]) {
        const int last = search->sides[axis] - 1;
        const int place = index % (last + 1);
        const double before = place == 0 ? INFINITY : value[-stride] - *value;
        const double after = place == last ? INFINITY : value[stride] - *value;
        if (!(before > 0 && after >= 0)) {
            return 0;
        }
        const double shift =
            axis > 0 || place == 0 || place == last ? 0 : 0.5 - after / (before + after);
        start->at[axis] = (place + shift) / last;
        index /= last + 1;
    }
    return 1;
}

/* How low the function may go near a point of the grid. A cube has few layers, so where it is steep
 * across them, a valley between two may be much deeper than either. */
static double deepest_near(const bc_search *search, const double *grid, int index, int count) {
    const int layer = search->axes < 3 ? count : search->sides[0] * search->sides[1];
    const double before = index < layer ? 0 : grid[index - layer] - grid[index];
    const double after = index + layer >= count ? 0 : grid[index + layer] - grid[index];
    return grid[index] - bc_clamp(before, after, INFINITY);
}

static int grid_size_of(const bc_search *search) {
    int count = 1;
    for (int axis = 0; axis < search->axes; axis++) {
        count *= search->sides[axis];
    }
    return count;
}

static descent descent_from(bc_point start) {
    return (descent){.best = start, .trial = start, .value = INFINITY, .radius = FIRST_RADIUS};
}

/* Starts a descent at each of the lowest local minima, best first, and returns how many. */
static int start_descents(const bc_search *search, const double *grid, double limit,
                          descent *descents) {
    const int count = grid_size_of(search);

    /* Few points pass this first test, which has no branch to mispredict. */
    uint8_t passed[BC_MAX_TRIALS] = {0};
    int passed_count = 0;
    for (int i = 0, place = 0; i < count; i++) {
        const int is_first = place == 0, is_last = place == search->sides[0] - 1;
        passed[passed_count] = (uint8_t)i;
        passed_count += (grid[i] <= grid[i - !is_first]) & (grid[i] <= grid[i + !is_last]);
        place = is_last ? 0 : place + 1;
    }
    struct {
        bc_point start;
        double value;
    } minima[BC_MAX_DESCENTS + 1];
    int found = 0;
    for (int p = 0; p < passed_count; p++) {
        bc_point start;
        if (!(deepest_near(search, grid, passed[p], count) > limit) &&
            is_local_minimum(search, grid, passed[p], &start)) {
            int rank = found;
            for (; rank > 0 && grid[passed[p]] < minima[rank - 1].value; rank--) {
                minima[rank] = minima[rank - 1];
            }
            minima[rank].start = start;
            minima[rank].value = grid[passed[p]];
            found += found < search->descents;
        }
    }
    for (int k = 0; k < found && k < BC_MAX_DESCENTS; k++) {
        descents[k] = descent_from(minima[k].start);
    }
    return found;
}

/* Whether the model has a term for two axes together. It has none for an axis at a wall, where most
 * descents end: the stencil of three axes then fills one vector of 8, not two. */
static int are_coupled(const bc_point *centre, int i, int j) {
    return centre->at[i] > 0 && centre->at[i] < 1 && centre->at[j] > 0 && centre->at[j] < 1;
}

/* The centre; then, for each axis, a point on either side and one towards each earlier axis that it
 * is coupled with. */
static bc_point *lay_stencil(const bc_point *centre, int axes, bc_point *next) {
    *next++ = *centre;
    for (int i = 0; i < axes; i++) {
        next[0] = next[1] = *centre;
        next[0].at[i] = centre->at[i] + SPACING;
        next[1].at[i] = centre->at[i] - SPACING;
        next += 2;
        for (int j = 0; j < i; j++) {
            if (are_coupled(centre, i, j)) {
                *next = *centre;
                next->at[i] = centre->at[i] + SPACING;
                next->at[j] = centre->at[j] + SPACING;
                next++;
            }
        }
    }
    return next;
}

static void read_stencil(descent *down, int axes, const double *values) {
    double rise[BC_MAX_AXES];
    down->value = *values++;
    for (int i = 0; i < axes; i++) {
        rise[i] = *values++ - down->value;
        const double fall = down->value - *values++;
        down->gradient[i] = (rise[i] + fall) / (2 * SPACING);
        down->curvature[i][i] = (rise[i] - fall) / (SPACING * SPACING);
        for (int j = 0; j < i; j++) {
            const double twist =
                are_coupled(&down->best, i, j) ? *values++ - down->value - rise[i] - rise[j] : 0;
            down->curvature[i][j] = down->curvature[j][i] = twist / (SPACING * SPACING);
        }
    }
}

/* A step within its bounds, and the model's slope there. */
typedef struct proposal {
    double step[BC_MAX_AXES], low[BC_MAX_AXES], high[BC_MAX_AXES], slope[BC_MAX_AXES];
} proposal;

/* Goes on in the direction of `moves` while the model falls, and returns the gain. With two free
 * axes that ends at the floor, to which steps along the axes would only zigzag. */
static double extrapolate(const descent *down, int axes, const double *moves, proposal *next) {
    double slope_change[BC_MAX_AXES] = {0};
    double slope = 0, curvature = 0, length = INFINITY;
    for (int i = 0; i < axes; i++) {
        for (int j = 0; j < axes; j++) {
            slope_change[i] += down->curvature[i][j] * moves[j];
        }
        slope += next->slope[i] * moves[i];
        curvature += slope_change[i] * moves[i];
        if (moves[i] != 0) {
            const double wall = moves[i] > 0 ? next->high[i] : next->low[i];
            length = bc_clamp((wall - next->step[i]) / moves[i], 0, length);
        }
    }
    if (!(slope < 0 && length < INFINITY)) {
        return 0;
    }
    length = curvature > 0 ? bc_clamp(-slope / curvature, 0, length) : length;
    for (int i = 0; i < axes; i++) {
        next->step[i] = bc_clamp(next->step[i] + length * moves[i], next->low[i], next->high[i]);
        next->slope[i] += length * slope_change[i];
    }
    return -length * (slope + length * curvature / 2);
}

/* Minimises the model one axis at a time, which needs no special case for the walls of the box
 * or for curvature that is not positive. */
static void propose(descent *down, int axes) {
    proposal next;
    double inverse[BC_MAX_AXES], moves[BC_MAX_AXES];
    int is_coupled = 0;
    for (int i = 0; i < axes; i++) {
        next.step[i] = 0;
        next.low[i] = bc_clamp(-down->best.at[i], -down->radius, 0);
        next.high[i] = bc_clamp(1 - down->best.at[i], 0, down->radius);
        next.slope[i] = down->gradient[i];
        inverse[i] = down->curvature[i][i] > 0 ? 1 / down->curvature[i][i] : 0;
        for (int j = 0; j < i; j++) {
            is_coupled |= down->curvature[i][j] != 0;
        }
    }
    down->promised = 0;
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        double gain = 0;
        for (int i = 0; i < axes; i++) {
            const double from = next.step[i], slope = next.slope[i];
            const double downhill = slope > 0 ? next.low[i] : slope < 0 ? next.high[i] : from;
            next.step[i] = inverse[i] > 0
                               ? bc_clamp(from - slope * inverse[i], next.low[i], next.high[i])
                               : downhill;
            moves[i] = next.step[i] - from;
            gain -= moves[i] * (slope + moves[i] * down->curvature[i][i] / 2);
            for (int j = 0; j < axes; j++) {
                next.slope[j] += moves[i] * down->curvature[i][j];
            }
        }
        down->promised += gain;
        if (!is_coupled || !(gain > 1e-5 * down->promised)) {
            break;
        }
        if (sweep % 2 == 1) {
            down->promised += extrapolate(down, axes, moves, &next);
        }
    }
    down->stride = 0;
    for (int i = 0; i < axes; i++) {
        down->trial.at[i] = bc_clamp(down->best.at[i] + next.step[i], 0, 1);
        down->stride = bc_clamp(fabs(next.step[i]), down->stride, 1);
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
        down->radius = bc_clamp(2 * down->stride, down->radius, 1);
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

/* A descent has no more to give once it has come within a cell of the leader, or has found the
 * floor of its basin well above it. */
static int is_futile(const bc_search *search, const descent *down, const descent *leader) {
    double apart = 0;
    for (int i = 0; i < search->axes; i++) {
        apart = bc_clamp(fabs(down->trial.at[i] - leader->trial.at[i]), apart, 1);
    }
    return apart * search->sides[0] < 1 ||
           (down->stride < down->radius / 2 && down->value - 8 * down->promised > leader->value);
}

static bc_point follow_descents(const bc_search *search, descent *descents, int count,
                                bc_objective *objective, void *context) {
    bc_point points[BC_MAX_TRIALS];
    double values[BC_MAX_TRIALS];
    const int axes = search->axes;
    int leader = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        bc_point *end = points;
        const double *stencils[BC_MAX_DESCENTS];
        for (int k = 0; k < count; k++) {
            stencils[k] = values + (end - points);
            end = descents[k].is_done ? end : lay_stencil(&descents[k].trial, axes, end);
        }
        if (end == points) {
            break;
        }
        objective(context, points, (int)(end - points), values);
        for (int k = 0; k < count; k++) {
            if (!descents[k].is_done) {
                descend(&descents[k], axes, stencils[k]);
            }
            leader = descents[k].value < descents[leader].value ? k : leader;
        }
        for (int k = 0; k < count; k++) {
            descents[k].is_done |=
                k != leader && (round + 1 == search->patience ||
                                is_futile(search, &descents[k], &descents[leader]));
        }
    }
    return count > 0 ? descents[leader].best : (bc_point){{0}};
}

bc_point basecast__descend(const bc_search *search, const double *grid, double limit,
                           bc_objective *objective, void *context) {
    descent descents[BC_MAX_DESCENTS];
    const int count = start_descents(search, grid, limit, descents);
    return follow_descents(search, descents, count, objective, context);
}

bc_point basecast__descend_from(const bc_search *search, bc_point start, bc_objective *objective,
                                void *context) {
    descent down = descent_from(start);
    return follow_descents(search, &down, 1, objective, context);
}

bc_point basecast__step_down(int axes, bc_point start, bc_objective *objective, void *context) {
    static const double lengths[] = {0, 1, 0.1, 0.25, 0.5, 0.75, 1.5, 2.5};
    enum { LENGTHS = sizeof lengths / sizeof *lengths, MAX_STENCIL = 10 };
    bc_point points[MAX_STENCIL];
    double values[MAX_STENCIL];
    descent down = descent_from(start);
    objective(context, points, (int)(lay_stencil(&start, axes, points) - points), values);
    read_stencil(&down, axes, values);
    propose(&down, axes);
    if (!(down.promised > SMALL_WARM_GAIN * down.value)) {
        return start;
    }
    for (int k = 0; k < LENGTHS; k++) {
        for (int i = 0; i < BC_MAX_AXES; i++) {
            points[k].at[i] =
                bc_clamp(start.at[i] + lengths[k] * (down.trial.at[i] - start.at[i]), 0, 1);
        }
    }
    objective(context, points, LENGTHS, values);
    int best = 0;
    for (int k = 1; k < LENGTHS; k++) {
        best = values[k] < values[best] ? k : best;
    }
    return points[best];
}
