/* From past errors to quantiles. At step h, counted from 0, the half-width is
 *
 *     one-step half-width * growth(h) * (1 + (z^2 + 1) / 8 * min(1, h / n))
 *
 * growth(h) is the mean error at that step over the mean one-step error. Past the furthest step
 * that has errors, and across a hole, its square grows as a random walk's variance does.
 *
 * The last factor allows for overlap: the n errors at step h share most of their surprises, so they
 * tell less than n separate ones. It is the first term of Student's t over the normal z, for 2n / h
 * degrees of freedom but at least 2. */
#include "compose/past_errors.h"

#include "base/error.h"
#include "compose/compose.h"
#include "method/bands.h"

typedef struct error_growth {
    double means[BC_MAX_FOLLOWED_STEPS], counts[BC_MAX_FOLLOWED_STEPS];
    double overlaps[BC_MAX_FOLLOWED_STEPS];
    int64_t furthest; /* of the followed steps, with two errors or more */
    int64_t stride;
    double per_mean; /* turns a mean into growth */
    double hole;     /* what a hole longer than usual adds to the square of the growth */
} error_growth;

static double growth_at(const error_growth *growth, int64_t step) {
    const int64_t below = bc_min(step / growth->stride, growth->furthest);
    const double known = below == 0 ? 1 : growth->means[below] * growth->per_mean;
    const int64_t from = below * growth->stride;
    if (below == growth->furthest) {
        return sqrt(known * known * (double)(step + 1) / (double)(from + 1) + growth->hole);
    }
    const double next = growth->means[below + 1] * growth->per_mean;
    const double share = (double)(step - from) / (double)growth->stride;
    return sqrt(known * known * (1 - share) + next * next * share + growth->hole);
}

static void write_growth(const error_growth *growth, int64_t first, int32_t steps,
                         double *restrict sizes, double *restrict overlaps) {
    int32_t s = 0;
    if (growth->stride == 1 && growth->hole == 0 && growth->furthest > 0) {
        const int32_t known = (int32_t)bc_max(bc_min(steps, growth->furthest + 1 - first), 0);
        for (; s < known; s++) {
            sizes[s] = growth->means[first + s] * growth->per_mean;
            overlaps[s] = growth->overlaps[first + s];
        }
    }
    for (; s < steps; s++) {
        const int64_t followed = bc_min((first + s) / growth->stride, growth->furthest);
        sizes[s] = growth_at(growth, first + s);
        overlaps[s] = followed == 0 ? 0 : growth->overlaps[followed];
    }
}

/* Where the values seldom change, as in a dry spell, nearly all errors may be 0. The tails then
 * stay open by this size for each unit of z beyond 1.3. */
static double dry_spell_size(const bc_past_errors *state, bc_block_facts facts) {
    return facts.unchanged > facts.values / 2
               ? state->usual_change * (2 * facts.unchanged / facts.values - 1)
               : 0;
}

void basecast__past_error_bands(const bc_method *method, bc_past_errors *state, int64_t first,
                                int64_t steps, int64_t origins, const double *points,
                                const bc_probabilities *wanted, double *rows, int64_t stride,
                                const basecast_host *host) {
    const bc_step_errors *by_step = bc_by_step(method, state);
    error_growth growth;
    const bc_block_facts facts = basecast__step_errors_read(
        by_step, &(bc_step_means){growth.means, growth.counts, growth.overlaps}, host);
    growth.stride = state->stride;
    growth.per_mean = 1 / growth.means[0];
    growth.furthest = isfinite(growth.per_mean) ? by_step->steps - 1 : 0;
    while (growth.furthest > 0 && !(growth.counts[growth.furthest] >= 2)) {
        growth.furthest--;
    }
    growth.hole = 0;
    if (state->missed > 0) {
        const bc_method *named = method->inner->family == &basecast__training_window
                                     ? method->inner->inner
                                     : method->inner;
        const double cycle = method->traits & BC_ESTIMATES ? 1 : (double)named->period;
        const double usual = facts.values > 0 ? facts.missed / facts.values : 0;
        growth.hole = fmax(0, (cycle + (double)state->missed) / (cycle + usual) - 1);
    }
    const double dry_spell = dry_spell_size(state, facts);

    double sizes[BC_BAND_STEPS], overlaps[BC_BAND_STEPS];
    bc_bands bands;
    bands.sizes = sizes;
    bands.overlaps = overlaps;
    bands.origins = origins;
    bands.origin_stride = steps;
    bands.has_floor = !state->has_negative;
    for (int64_t done = 0; done < wanted->count; done += BC_BAND_ROWS) {
        bands.row_count = bc_min(BC_BAND_ROWS, wanted->count - done);
        for (int64_t row = 0; row < bands.row_count; row++) {
            const double p = wanted->values[done + row], z = fabs(wanted->normal[done + row]);
            const double width =
                basecast__error_window_half_width(&state->one_step, p < 0.5 ? p : 1 - p, z, host);
            const double open_width = (z - 1.3) * dry_spell > width ? (z - 1.3) * dry_spell : width;
            bands.multiples[row] = p < 0.5 && !isnan(width) ? -open_width : open_width;
            bands.widenings[row] = (z * z + 1) / 8;
        }
        for (int64_t s = 0; s < steps; s += BC_BAND_STEPS) {
            bands.points = points + s;
            bands.steps = bc_min(BC_BAND_STEPS, steps - s);
            write_growth(&growth, first + s, (int32_t)bands.steps, sizes, overlaps);
            BC_KERNELS(basecast__bands, host->instruction_set)
                ->write(&bands, rows + done * stride + s, stride);
        }
    }
}
