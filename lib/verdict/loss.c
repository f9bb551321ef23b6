#include "verdict/loss.h"

#include "base/memory.h"
#include "stats/scan.h"

#include <math.h>

/* Between these, the square of a sum of losses neither overflows nor underflows. */
#define LEAST_MEAN 0x1p-200
#define MOST_MEAN 0x1p200

int bc_shift_for(double largest) {
    return largest == 0 ? 0 : (int)bc_max(-1000, bc_min(1000, ilogb(largest)));
}

static void fill_scaled(const bc_trial *trial, const double *errors, double scale,
                        bc_losses *losses) {
    double *values = losses->values;
    double sum =
        BC_KERNELS(bc_loss_loops, trial->host->instruction_set)
            ->losses(errors, trial->origin_count, trial->horizon, trial->power, scale, values);
    if (trial->is_scored != NULL) {
        sum = 0;
        for (int64_t origin = 0, kept = 0; origin < trial->origin_count; origin++) {
            if (trial->is_scored[origin]) {
                sum += values[origin];
                values[kept++] = values[origin];
            }
        }
    }
    losses->mean = sum / (double)trial->count;
}

static double largest_error(const bc_trial *trial, const double *errors) {
    const int64_t cells = trial->origin_count * trial->horizon;
    if (trial->is_scored == NULL) {
        return bc_scan_values(trial->host, errors, cells).largest;
    }
    double largest = 0;
    for (int64_t i = 0; i < cells; i++) {
        largest = trial->is_scored[i / trial->horizon] ? fmax(largest, fabs(errors[i])) : largest;
    }
    return largest;
}

void bc_losses_fill(const bc_trial *trial, const double *errors, bc_losses *losses) {
    losses->shift = 0;
    fill_scaled(trial, errors, 1, losses);
    if (losses->mean < LEAST_MEAN || losses->mean > MOST_MEAN) {
        losses->shift = bc_shift_for(largest_error(trial, errors));
        fill_scaled(trial, errors, ldexp(1, -losses->shift), losses);
    }
}

double bc_losses_score(const bc_trial *trial, const bc_losses *losses, int64_t points) {
    const double mean = losses->mean * ((double)trial->count / (double)points);
    const double score = trial->power == 2 ? sqrt(mean) : mean;
    return losses->shift == 0 ? score : ldexp(score, losses->shift);
}

double bc_losses_log_ratio(const bc_trial *trial, const bc_losses *losses, const bc_losses *other) {
    return log(losses->mean / other->mean) / trial->power + (losses->shift - other->shift) * log(2);
}
