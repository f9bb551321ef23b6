#include "inference/loss.h"

#include "base/memory.h"
#include "stats/scale.h"
#include "stats/scan.h"

#include <math.h>

/* Between these, the square of a sum of losses neither overflows nor underflows. */
#define MIN_MEAN 0x1p-200
#define MAX_MEAN 0x1p200

int64_t basecast__losses_block(const bc_loss_layout *layout, const bc_losses *losses, int64_t first,
                               int64_t count, double *values, double *sum) {
    const bc_loss_kernels *kernels =
        BC_KERNELS(basecast__loss_loops, layout->host->instruction_set);
    *sum =
        kernels->losses(losses->errors + first * layout->horizon, count, layout->horizon,
                        layout->power, losses->shift == 0 ? 1 : ldexp(1, -losses->shift), values);
    if (layout->is_scored == NULL) {
        return count;
    }
    /* Holes come at random, so this has no branch to mispredict. */
    const uint8_t *is_scored = layout->is_scored + first;
    int64_t kept = 0;
#pragma GCC unroll 4
    for (int64_t origin = 0; origin < count; origin++) {
        values[kept] = values[origin];
        kept += is_scored[origin];
    }
    *sum = kernels->losses(values, kept, 1, 1, 1, values);
    return kept;
}

static void fill_shifted(const bc_loss_layout *layout, int shift, bc_losses *losses) {
    double room[BC_LOSS_BLOCK];
    const int64_t block = losses->values == NULL ? BC_LOSS_BLOCK : layout->origin_count;
    double total = 0;
    losses->shift = shift;
    for (int64_t first = 0; first < layout->origin_count; first += block) {
        double sum = 0;
        basecast__losses_block(layout, losses, first, bc_min(block, layout->origin_count - first),
                               losses->values == NULL ? room : losses->values, &sum);
        total += sum;
    }
    losses->mean = total / (double)layout->count;
}

static double largest_error(const bc_loss_layout *layout, const double *errors) {
    const int64_t cells = layout->origin_count * layout->horizon;
    if (layout->is_scored == NULL) {
        return bc_scan_values(layout->host, errors, cells).largest;
    }
    double largest = 0;
    for (int64_t i = 0; i < cells; i++) {
        largest = layout->is_scored[i / layout->horizon] ? fmax(largest, fabs(errors[i])) : largest;
    }
    return largest;
}

void basecast__losses_fill(const bc_loss_layout *layout, const double *errors, bc_losses *losses) {
    losses->errors = errors;
    fill_shifted(layout, 0, losses);
    if (losses->mean < MIN_MEAN || losses->mean > MAX_MEAN) {
        const double largest = largest_error(layout, errors);
        fill_shifted(layout, largest == 0 ? 0 : -ilogb(bc_scale_for(largest)), losses);
    }
}

void basecast__losses_multiply(const bc_losses *losses, int64_t count, double factor,
                               bc_losses *product) {
    for (int64_t t = 0; t < count; t++) {
        product->values[t] = losses->values[t] * factor;
    }
    product->mean = losses->mean * factor;
    product->shift = losses->shift;
}

double basecast__losses_score(const bc_loss_layout *layout, const bc_losses *losses,
                              int64_t points) {
    const double mean = losses->mean * ((double)layout->count / (double)points);
    const double score = layout->power == 2 ? sqrt(mean) : mean;
    return losses->shift == 0 ? score : ldexp(score, losses->shift);
}

double basecast__losses_log_ratio(const bc_loss_layout *layout, const bc_losses *losses,
                                  const bc_losses *other) {
    return log(losses->mean / other->mean) +
           (losses->shift - other->shift) * layout->power * log(2);
}
