/* Each round tests whether the methods that are left are equally good, and drops the worst. A
 * method's p-value is the largest of the rounds up to its own. */
#include "inference/confidence_set.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/traps.h"
#include "inference/differential.h"
#include "inference/sample.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

/* A loss that is 2^200 times the best dominates every difference that it is in, as a larger one
 * would, and its square still fits. */
enum { WIDEST_RATIO = 200 };

typedef struct rounds {
    const bc_bootstrap *bootstrap;
    const bc_bootstrap_kernels *kernels;
    const bc_resampled *methods;
    int64_t count;    /* of distinct methods */
    int64_t *order;   /* those methods; in the end, in the order in which they are dropped */
    double *p_values; /* [round] */
    double *most;     /* [resample]: the statistic */
} rounds;

static void use_one_unit(bc_bootstrap *bootstrap) {
    const int power = bootstrap->layout->power;
    int least = INT_MAX;
    for (int64_t m = 0; m < bootstrap->count; m++) {
        const bc_resampled *method = &bootstrap->methods[m];
        if (method->mean > 0) {
            least = (int)bc_min(least, ilogb(method->mean) + power * method->shift);
        }
    }
    for (int64_t m = 0; m < bootstrap->count; m++) {
        bc_resampled *method = &bootstrap->methods[m];
        if (method->mean > 0) {
            const double factor = ldexp(
                1, (int)bc_min(power * method->shift - least, WIDEST_RATIO - ilogb(method->mean)));
            method->mean *= factor;
            for (int64_t r = 0; r < bootstrap->resamples; r++) {
                method->deviations[r] *= factor;
            }
        }
    }
}

/* The standard error of a difference of mean losses; never below their rounding. */
static double spread(const rounds *set, const bc_resampled *a, const bc_resampled *b) {
    const double squares =
        set->kernels->distance(a->deviations, b->deviations, set->bootstrap->room);
    return fmax(sqrt(squares / (double)set->bootstrap->resamples), 1e-14 * (a->mean + b->mean));
}

/* Methods with the same losses take part once. `twins` gets the one that stands for each. */
static void find_distinct(rounds *set, int64_t *twins) {
    for (int64_t m = 0; m < set->bootstrap->count; m++) {
        const bc_resampled *method = &set->methods[m];
        const double same = BC_SAME_LOSS * method->mean;
        twins[m] = m;
        for (int64_t i = 0; i < set->count && twins[m] == m; i++) {
            const bc_resampled *other = &set->methods[set->order[i]];
            if (fabs(method->mean - other->mean) <= same && spread(set, method, other) <= same) {
                twins[m] = set->order[i];
            }
        }
        if (twins[m] == m) {
            set->order[set->count++] = m;
        }
    }
}

static void clear_statistics(const rounds *set) {
    for (int64_t r = 0; r < set->bootstrap->room; r++) {
        set->most[r] = 0;
    }
}

/* Short samples tie with the observed statistic, which must count for the null hypothesis. */
static double share_above(const rounds *set, double observed) {
    int64_t above = 0;
    for (int64_t r = 0; r < set->bootstrap->resamples; r++) {
        above += set->most[r] >= observed * (1 - 1e-9);
    }
    return (double)above / (double)set->bootstrap->resamples;
}

static void drop(const rounds *set, int64_t round, int64_t place) {
    const int64_t dropped = set->order[place];
    set->order[place] = set->order[round];
    set->order[round] = dropped;
}

/* The method against which another does worst, and by how many standard errors. */
typedef struct rival {
    int64_t method;
    double excess;
} rival;

static rival find_rival(const rounds *set, int64_t round, int64_t method, const double *weights) {
    rival found = {method, 0};
    for (int64_t i = round; i < set->count; i++) {
        const int64_t other = set->order[i];
        const double excess =
            (set->methods[method].mean - set->methods[other].mean) * weights[other];
        found = excess > found.excess ? (rival){other, excess} : found;
    }
    return found;
}

/* The statistic is the largest standardised difference of any pair. The order of dropping does not
 * depend on the resampled statistics, so those are built up from the last round backwards, and each
 * pair is visited once. */
static int drop_by_range(const rounds *set, bc_arena *arena) {
    const int64_t all = set->bootstrap->count;
    double *weights = BC_TAKE(arena, double, bc_times(all, all));
    rival *rivals = BC_TAKE(arena, rival, all);
    if (weights == NULL || rivals == NULL) {
        return 0;
    }
    for (int64_t i = 0; i < set->count; i++) {
        const int64_t a = set->order[i];
        weights[a * all + a] = 0;
        for (int64_t j = 0; j < i; j++) {
            const int64_t b = set->order[j];
            weights[a * all + b] = 1 / spread(set, &set->methods[a], &set->methods[b]);
            weights[b * all + a] = weights[a * all + b];
        }
    }
    for (int64_t round = 0; round + 1 < set->count; round++) {
        int64_t worst = round;
        for (int64_t i = round; i < set->count; i++) {
            const int64_t a = set->order[i];
            if (round == 0 || rivals[a].method == set->order[round - 1]) {
                rivals[a] = find_rival(set, round, a, weights + a * all);
            }
            worst = rivals[a].excess > rivals[set->order[worst]].excess ? i : worst;
        }
        drop(set, round, worst);
    }
    clear_statistics(set);
    for (int64_t round = set->count - 2; round >= 0; round--) {
        const int64_t a = set->order[round];
        for (int64_t i = round + 1; i < set->count; i++) {
            const int64_t b = set->order[i];
            set->kernels->raise(set->most, set->methods[a].deviations, set->methods[b].deviations,
                                weights[a * all + b], 1, set->bootstrap->room);
        }
        set->p_values[round] = share_above(set, rivals[a].excess);
    }
    return 1;
}

/* The statistic is the largest standardised difference from the average of those that are left. */
static int drop_by_max(const rounds *set, bc_arena *arena) {
    const int64_t room = set->bootstrap->room;
    bc_resampled average = {.deviations = BC_TAKE(arena, double, room)};
    if (average.deviations == NULL) {
        return 0;
    }
    for (int64_t round = 0; round + 1 < set->count; round++) {
        const double share = 1 / (double)(set->count - round);
        clear_statistics(set);
        memset(average.deviations, 0, (size_t)room * sizeof(double));
        average.mean = 0;
        for (int64_t i = round; i < set->count; i++) {
            const bc_resampled *method = &set->methods[set->order[i]];
            average.mean += method->mean * share;
            /* `most` is still all zeros. */
            set->kernels->add_difference(average.deviations, method->deviations, set->most, room);
        }
        for (int64_t r = 0; r < room; r++) {
            average.deviations[r] *= share;
        }
        int64_t worst = round;
        double observed = 0;
        for (int64_t i = round; i < set->count; i++) {
            const bc_resampled *method = &set->methods[set->order[i]];
            const double weight = 1 / spread(set, method, &average);
            set->kernels->raise(set->most, method->deviations, average.deviations, weight, 0, room);
            if ((method->mean - average.mean) * weight > observed) {
                observed = (method->mean - average.mean) * weight;
                worst = i;
            }
        }
        drop(set, round, worst);
        set->p_values[round] = share_above(set, observed);
    }
    return 1;
}

int basecast__confidence_set(bc_bootstrap *bootstrap, int64_t statistic, bc_arena *arena,
                             double *p_values) {
    if (bootstrap->count == 0) {
        return 1;
    }
    basecast__bootstrap_finish(bootstrap);
    use_one_unit(bootstrap);
    rounds set = {
        .bootstrap = bootstrap,
        .kernels = BC_KERNELS(basecast__bootstrap_loops, bootstrap->layout->host->instruction_set),
        .methods = bootstrap->methods,
        .order = BC_TAKE(arena, int64_t, bootstrap->count),
        .p_values = BC_TAKE(arena, double, bootstrap->count),
        .most = BC_TAKE(arena, double, bootstrap->room),
    };
    int64_t *twins = BC_TAKE(arena, int64_t, bootstrap->count);
    if (set.order == NULL || set.p_values == NULL || set.most == NULL || twins == NULL) {
        return 0;
    }
    find_distinct(&set, twins);
    if (!(statistic == BASECAST_STATISTIC_MAX ? drop_by_max : drop_by_range)(&set, arena)) {
        return 0;
    }
    double largest = 0;
    for (int64_t round = 0; round < set.count; round++) {
        largest = round + 1 < set.count ? fmax(largest, set.p_values[round]) : 1;
        p_values[set.methods[set.order[round]].method] = largest;
    }
    for (int64_t m = 0; m < bootstrap->count; m++) {
        p_values[set.methods[m].method] = p_values[set.methods[twins[m]].method];
    }
    return 1;
}

static basecast_status run_confidence_set(bc_sample *sample, const double *errors,
                                          int64_t method_count, double *p_values) {
    const bc_loss_layout *layout = &sample->layout;
    for (int64_t m = 0; m < method_count; m++) {
        char name[48];
        (void)snprintf(name, sizeof name, "the errors of method %" PRId64, m + 1);
        BC_TRY(basecast__sample_add(sample, errors + m * layout->origin_count, name));
    }
    if (basecast__cautious_freedom(layout->count, layout->overlap) == 0) {
        for (int64_t m = 0; m < method_count; m++) {
            p_values[m] = bc_undefined(BASECAST_TOO_FEW_POINTS);
        }
        return BASECAST_OK;
    }
    if (sample->options.block_length >= layout->count) {
        return BC_INVALID(sample->error, "block_length must be less than the %" PRId64 " points",
                          layout->count);
    }
    bc_bootstrap bootstrap;
    bc_losses losses = {.values = BC_TAKE(&sample->arena, double, layout->origin_count)};
    if (losses.values == NULL || !basecast__bootstrap_open(&bootstrap, layout, method_count,
                                                           &sample->options, &sample->arena)) {
        return BC_NO_MEMORY(sample->error);
    }
    for (int64_t m = 0; m < method_count; m++) {
        basecast__losses_fill(layout, errors + m * layout->origin_count, &losses);
        basecast__bootstrap_add(&bootstrap, m, &losses);
    }
    return basecast__confidence_set(&bootstrap, sample->options.statistic, &sample->arena, p_values)
               ? BASECAST_OK
               : BC_NO_MEMORY(sample->error);
}

__attribute__((cold)) basecast_status
basecast_confidence_set(const double *errors, int64_t method_count, int64_t count,
                        const basecast_test_options *options, const basecast_host *host,
                        double *p_values, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(errors, error);
    BC_NEED(p_values, error);
    BC_TRY(basecast__check_setting("method_count", method_count, BC_MAX_METHODS, 1, error));
    if (method_count == 0) {
        return BC_INVALID(error, "method_count is 0");
    }
    bc_sample sample;
    BC_TRY(basecast__sample_open(&sample, count, options, host, error));
    const basecast_status status = run_confidence_set(&sample, errors, method_count, p_values);
    basecast__arena_close(&sample.arena);
    return status;
}
