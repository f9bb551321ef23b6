#include "verdict/comparison.h"

#include "base/abi.h"
#include "base/error.h"
#include "verdict/decision.h"

#include <inttypes.h>

bc_comparison *basecast__comparison_create(const basecast_result *result) {
    const int64_t cells = result->series_count * result->method_count;
    const int64_t verdicts = result->series_count * (result->method_count - result->baseline_count);
    const int has_set = (result->options.keep & BASECAST_KEEP_CONFIDENCE_SET) != 0;
    const int64_t head = bc_round_up(sizeof(bc_comparison), sizeof(double));
    const int64_t numbers = has_set * cells;
    char *memory = basecast__allocate(
        &result->host,
        head + verdicts * (int64_t)sizeof(basecast_verdict) + numbers * (int64_t)sizeof(double), 1);
    if (memory == NULL) {
        return NULL;
    }
    bc_comparison *comparison = (bc_comparison *)memory;
    comparison->verdicts = (basecast_verdict *)(memory + head);
    double *columns = (double *)(comparison->verdicts + verdicts);
    comparison->confidence_set = has_set ? columns : NULL;
    return comparison;
}

void basecast__comparison_blank(const basecast_result *result, int64_t series) {
    const bc_comparison *comparison = result->comparison;
    const basecast_status status = result->facts[series].status;
    const int64_t model_count = result->method_count - result->baseline_count;
    for (int64_t m = 0; m < model_count; m++) {
        comparison->verdicts[series * model_count + m] =
            basecast__no_verdict(BASECAST_VERDICT_FAILED, status);
    }
    for (int64_t m = 0; m < result->method_count; m++) {
        if (comparison->confidence_set != NULL) {
            comparison->confidence_set[series * result->method_count + m] = bc_undefined(status);
        }
    }
}

basecast_status basecast_result_verdicts(const basecast_result *result, basecast_verdict *verdicts,
                                         int64_t count, basecast_error *error) {
    BC_NEED(result, error);
    const bc_comparison *comparison = result->comparison;
    if (comparison == NULL) {
        return BC_INVALID(error, "the result has no verdicts: it is not from a comparison");
    }
    const int64_t needed = result->series_count * (result->method_count - result->baseline_count);
    if (count < needed) {
        return BC_INVALID(error, "count is %" PRId64 ", but there are %" PRId64 " verdicts", count,
                          needed);
    }
    for (int64_t i = 0; i < needed; i++) {
        void *next = verdicts;
        if (i > 0) {
            next = (char *)verdicts + i * verdicts->size;
            memcpy(next, &verdicts->size, sizeof verdicts->size);
        }
        BC_TRY(basecast__struct_write(next, &comparison->verdicts[i], sizeof *verdicts, "verdicts",
                                      error));
    }
    return BASECAST_OK;
}

const double *basecast_result_confidence_set(const basecast_result *result) {
    const bc_comparison *comparison = result == NULL ? NULL : result->comparison;
    return comparison == NULL ? NULL : comparison->confidence_set;
}
