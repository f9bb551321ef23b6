#include "backtest/stand_in.h"

basecast_status basecast__fill_blanks(bc_stand_in_walker *stand_in, const bc_scorer *scorer,
                                      int64_t origin, double *cells) {
    const bc_walk *walk = scorer->sums->walk;
    bc_work *work = scorer->work;
    bc_walker *walker = &stand_in->walker;
    const bc_method *method = walker->method;
    const int64_t gap = walk->plan.gap, horizon = walk->plan.horizon;
    const int64_t row_count = 1 + walk->probabilities.count;
    if (method->min_history > origin) {
        return BASECAST_OK;
    }
    if (walker->state == NULL) {
        walker->state = basecast__arena_take(work->arena, method->size, 1);
        stand_in->rows = BC_TAKE(work->arena, double, row_count *horizon);
        if (walker->state == NULL || stand_in->rows == NULL) {
            return BC_NO_MEMORY(work->error);
        }
        BC_TRY(basecast__method_open(method, walker->state, work));
    }
    double *own = stand_in->rows;
    BC_TRY(bc_walk_to(walker, origin, work));
    BC_TRY(row_count == 1
               ? method->family->predict(method, walker->state, gap, horizon, own, work)
               : basecast__method_quantiles(method, walker->state, gap, horizon, own,
                                            &walk->probabilities, own + horizon, horizon, work));
    int is_used = 0;
    for (int64_t row = 0; row < row_count; row++, cells += scorer->grid_size, own += horizon) {
        for (int64_t s = 0; s < horizon; s++) {
            if (isnan(cells[s]) &&
                (row == 0 || basecast_reason(cells[s]) != BASECAST_UNSUPPORTED)) {
                const int64_t target = origin + gap + s;
                cells[s] = own[s];
                is_used |= (row == 0 || walk->loss_metric != NULL) &&
                           target < walk->series.length && !isnan(walk->series.values[target]);
            }
        }
    }
    stand_in->used_origins += is_used;
    return BASECAST_OK;
}
