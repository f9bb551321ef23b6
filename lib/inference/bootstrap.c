#include "inference/bootstrap.h"

#include "stats/random.h"

#include <math.h>
#include <string.h>

enum { USUAL_RESAMPLES = 1000, RUNNING_CELLS = 1 << 16 };

int basecast__bootstrap_open(bc_bootstrap *bootstrap, const bc_loss_layout *layout,
                             int64_t most_methods, const basecast_test_options *options,
                             bc_arena *arena) {
    const int64_t resamples = options->resamples != 0 ? options->resamples : USUAL_RESAMPLES;
    const int64_t room = bc_round_up(resamples, BC_MAX_LANES);
    const int64_t usual_block = bc_max((int64_t)sqrt((double)layout->count), layout->overlap);
    const int64_t width =
        bc_round_up(bc_min(most_methods, bc_ceil_div(RUNNING_CELLS, layout->count)), BC_MAX_LANES);
    *bootstrap = (bc_bootstrap){
        .layout = layout,
        .resamples = resamples,
        .room = room,
        .block_length = options->block_length != 0 ? options->block_length : usual_block,
        .seed = options->seed,
        .methods = BC_TAKE(arena, bc_resampled, most_methods),
        .running = BC_TAKE(arena, double, (layout->count + 1) * width),
        .totals = BC_TAKE(arena, double, width),
        .width = width,
    };
    double *deviations = BC_TAKE(arena, double, bc_times(most_methods, room));
    if (bootstrap->methods == NULL || bootstrap->running == NULL || bootstrap->totals == NULL ||
        deviations == NULL) {
        return 0;
    }
    memset(bootstrap->running, 0, (size_t)((layout->count + 1) * width) * sizeof(double));
    memset(deviations, 0, (size_t)(most_methods * room) * sizeof(double));
    for (int64_t m = 0; m < most_methods; m++) {
        bootstrap->methods[m].deviations = deviations + m * room;
    }
    return 1;
}

void basecast__bootstrap_add(bc_bootstrap *bootstrap, int64_t method, const bc_losses *losses) {
    bc_resampled *added = &bootstrap->methods[bootstrap->count];
    *added = (bc_resampled){method, losses->mean, losses->shift, added->deviations};
    double *column = bootstrap->running + (bootstrap->count - bootstrap->finished);
    double sum = 0;
    for (int64_t t = 0; t < bootstrap->layout->count; t++) {
        sum += losses->values[t] - losses->mean;
        column[(t + 1) * bootstrap->width] = sum;
    }
    bootstrap->count++;
    if (bootstrap->count - bootstrap->finished == bootstrap->width) {
        basecast__bootstrap_finish(bootstrap);
    }
}

/* A resample is made of blocks of geometric length, and a block's sum is the difference of two
 * cumulative sums. Centred losses sum to 0, so that also holds for a block that wraps around. */
void basecast__bootstrap_finish(bc_bootstrap *bootstrap) {
    const bc_bootstrap_kernels *kernels =
        BC_KERNELS(basecast__bootstrap_loops, bootstrap->layout->host->instruction_set);
    const int64_t points = bootstrap->layout->count;
    const int64_t width = bootstrap->width;
    const int64_t waiting = bootstrap->count - bootstrap->finished;
    const double length_factor = 1 / log1p(-1 / (double)bootstrap->block_length);
    const double share = 1 / (double)points;
    uint64_t state = bootstrap->seed;
    for (int64_t r = 0; waiting > 0 && r < bootstrap->resamples; r++) {
        memset(bootstrap->totals, 0, (size_t)width * sizeof(double));
        for (int64_t left = points; left > 0;) {
            const int64_t start = bc_random_below(&state, points);
            const int64_t length =
                bc_min(left, 1 + (int64_t)(log(bc_random_uniform(&state)) * length_factor));
            const int64_t end = start + length - (start + length > points ? points : 0);
            kernels->add_difference(bootstrap->totals, bootstrap->running + end * width,
                                    bootstrap->running + start * width, width);
            left -= length;
        }
        for (int64_t m = 0; m < waiting; m++) {
            bootstrap->methods[bootstrap->finished + m].deviations[r] =
                bootstrap->totals[m] * share;
        }
    }
    bootstrap->finished = bootstrap->count;
}
