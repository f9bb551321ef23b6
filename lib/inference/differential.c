#include "inference/differential.h"

#include "base/memory.h"
#include "inference/mean_test.h"

#include <math.h>
#include <string.h>

/* One pass serves any overlap h. Each value times the sum of the h - 1 before it gives the lagged
 * products. The squared sums of all windows of h values, with zeros beyond the ends, hold those at
 * lag k with the weight h - k, which is Bartlett's. */
typedef struct lagged {
    int64_t lags, count;
    double before, wide_before;
    double products, wide_products, windows;
} lagged;

/* The values already taken, or twice `lags` of them, lie just before `centred`. */
static void take_lagged(lagged *sums, const double *centred, int64_t count) {
    lagged at = *sums;
    for (int64_t t = 0; at.lags > 0 && t < count; t++) {
        const double x = centred[t];
        at.products += x * at.before;
        at.wide_products += x * at.wide_before;
        at.windows += (at.before + x) * (at.before + x);
        at.before += at.count + t >= at.lags ? x - centred[t - at.lags] : x;
        at.wide_before += at.count + t >= 2 * at.lags ? x - centred[t - 2 * at.lags] : x;
    }
    at.count += count;
    *sums = at;
}

/* `end` is just past the last value. */
__attribute__((noinline)) static void finish_lagged(lagged *sums, const double *end,
                                                    bc_moments *moments) {
    moments->truncated = moments->bartlett = moments->wide = moments->variance;
    if (sums->lags == 0 || sums->lags >= sums->count) {
        return;
    }
    for (int64_t t = -sums->lags; t < 0; t++) {
        sums->windows += sums->before * sums->before;
        sums->before -= end[t];
    }
    const double count = (double)sums->count;
    moments->truncated += 2 * sums->products / count;
    moments->wide += 2 * sums->wide_products / count;
    moments->bartlett = sums->windows / (count * (double)(sums->lags + 1));
}

void basecast__long_run(const double *centred, int64_t count, int64_t overlap,
                        bc_moments *moments) {
    lagged sums = {.lags = overlap - 1};
    take_lagged(&sums, centred, count);
    finish_lagged(&sums, centred + count, moments);
}

int64_t basecast__differential_room(const bc_loss_layout *layout) {
    return 2 * layout->overlap + 2 * bc_max(BC_LOSS_BLOCK, layout->overlap);
}

/* Losses that are stored make one block. Others come in many, each after the end of the last. */
static bc_moments weighted_difference(const bc_loss_layout *layout, const bc_losses *a,
                                      double a_weight, const bc_losses *b, double b_weight,
                                      double *scratch) {
    const double centre = a->mean * a_weight - b->mean * b_weight;
    const int is_stored = a->values != NULL;
    const int64_t block = is_stored ? layout->origin_count : bc_max(BC_LOSS_BLOCK, layout->overlap);
    const int64_t carried = is_stored ? 0 : 2 * layout->overlap;
    double *centred = scratch + carried;
    bc_loss_sums all = {0};
    lagged sums = {.lags = layout->overlap - 1};
    int64_t count = 0;
    for (int64_t first = 0; first < layout->origin_count; first += block) {
        if (is_stored) {
            count = layout->count;
        } else {
            const int64_t origins = bc_min(block, layout->origin_count - first);
            double sum = 0;
            memmove(scratch, scratch + count, (size_t)carried * sizeof *scratch);
            count = basecast__losses_block(layout, a, first, origins, centred, &sum);
            basecast__losses_block(layout, b, first, origins, centred + block, &sum);
        }
        const bc_loss_sums some = BC_KERNELS(basecast__loss_loops, layout->host->instruction_set)
                                      ->difference(is_stored ? a->values : centred, a_weight,
                                                   is_stored ? b->values : centred + block,
                                                   b_weight, centre, count, centred);
        all = (bc_loss_sums){all.plain + some.plain, all.squares + some.squares};
        take_lagged(&sums, centred, count);
    }
    const double share = 1 / (double)layout->count;
    const double residue = all.plain * share;
    bc_moments moments = {.mean = centre + residue,
                          .variance = all.squares * share - residue * residue};
    finish_lagged(&sums, centred + count, &moments);
    return moments;
}

static basecast_status find_obstacle(const bc_moments *moments) {
    if (moments->mean * moments->mean + moments->variance <= moments->same * moments->same) {
        return BASECAST_SAME_LOSSES;
    }
    const int varies = moments->variance > moments->noise * moments->noise && moments->bartlett > 0;
    return varies ? BASECAST_OK : BASECAST_NO_VARIANCE;
}

basecast_status basecast__differential(const bc_loss_layout *layout, const bc_losses *a,
                                       const bc_losses *b, double *scratch, bc_moments *moments) {
    double a_weight = 1;
    double b_weight = 1;
    double rounding = layout->rounding;
    if (a->shift != 0 || b->shift != 0) {
        const int follows_a = b->mean == 0 || (a->mean != 0 && a->shift > b->shift);
        const int shift = follows_a ? a->shift : b->shift;
        a_weight = a->mean == 0 ? 0 : ldexp(1, (a->shift - shift) * layout->power);
        b_weight = b->mean == 0 ? 0 : ldexp(1, (b->shift - shift) * layout->power);
        rounding = ldexp(rounding, -shift);
    }
    *moments = weighted_difference(layout, a, a_weight, b, b_weight, scratch);

    /* How far rounding, of the errors and then of the losses, can move one origin's loss. */
    const double level = a->mean * a_weight + b->mean * b_weight;
    const double steps = (double)layout->horizon;
    const double reach = layout->power == 2 ? 2 * sqrt(steps * level) + steps * rounding : steps;
    moments->level = level;
    moments->noise = rounding * reach + 1e-14 * level;
    moments->same = moments->noise + BC_SAME_LOSS / 2 * level;
    return find_obstacle(moments);
}

double basecast__standard_error(double long_run_variance, int64_t count, int64_t overlap) {
    const double free_points = (double)(count - overlap);
    return sqrt(long_run_variance * (double)count / (free_points * (free_points + 1)));
}

double basecast__cautious_error(const bc_moments *moments, int64_t count, int64_t overlap) {
    double variance = moments->bartlett > 0 ? moments->bartlett : 0;
    variance = moments->truncated > variance ? moments->truncated : variance;
    variance = moments->wide > variance ? moments->wide : variance;
    return basecast__standard_error(variance, count, overlap);
}

double basecast__cautious_freedom(int64_t count, int64_t overlap) {
    return count < bc_min_serial_count(overlap) ? 0 : (double)count / (double)overlap - 1;
}
