#include "metrics/metric.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#include <math.h>

static const char *const words[BC_METRIC_KINDS] = {
    "me",   "mae",   "mse", "rmse",    "mdae",    "mpe",  "mape",     "smape",   "wape",
    "mase", "rmsse", "r2",  "theil_u", "pinball", "crps", "coverage", "winkler", "msis"};

const char *basecast__metric_word(bc_metric_kind kind) {
    return words[kind];
}

basecast_status basecast__check_level(double level, basecast_error *error) {
    if (level >= 1 && level < 100) {
        return BASECAST_OK;
    }
    return BC_INVALID(error, "a level is a percentage from 1 to below 100, such as 95");
}

basecast_status basecast__check_probability(double probability, basecast_error *error) {
    if (probability > 0 && probability < 1) {
        return BASECAST_OK;
    }
    return BC_INVALID(error, "a quantile's probability lies between 0 and 1, such as 0.9");
}

basecast_status basecast__metric_parse(const char *name, int64_t length, bc_metric *metric,
                                       basecast_error *error) {
    const bc_text whole = {name, length};
    bc_text rest = whole;
    const bc_text word = basecast__text_next(&rest, ':');
    int kind = 0;
    while (kind < BC_METRIC_KINDS && !bc_text_is(word, words[kind])) {
        kind++;
    }
    if (kind == BC_METRIC_KINDS) {
        return BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                       "unknown metric \"%.*s\"; the metrics are me, mae, mse, rmse, mdae, mpe, "
                       "mape, smape, wape, mase, rmsse, r2, theil_u, pinball, crps, coverage, "
                       "winkler and msis",
                       BC_SHOW(whole));
    }
    *metric = (bc_metric){.kind = (bc_metric_kind)kind};
    if (rest.at == NULL) {
        return BASECAST_OK;
    }
    if (kind != BC_PINBALL && kind < BC_COVERAGE) {
        return BC_INVALID(error, "metric \"%.*s\": %s takes no number", BC_SHOW(whole),
                          words[kind]);
    }
    if (!basecast__text_number(rest, &metric->parameter)) {
        return BC_INVALID(error, "metric \"%.*s\": a number must follow the colon", BC_SHOW(whole));
    }
    return kind == BC_PINBALL ? basecast__check_probability(metric->parameter, error)
                              : basecast__check_level(metric->parameter, error);
}

double basecast__metric_badness(const bc_metric *metric, double score) {
    switch (metric->kind) {
    case BC_R2:
        return 1 - score;
    case BC_COVERAGE:
        return fabs(score - metric->parameter / 100);
    default:
        return fabs(score);
    }
}

int basecast__is_better(double badness, double than) {
    return isnan(than) ? !isnan(badness) : badness < than - 1e-12 * fabs(than);
}

/* Binary insertion: there are at most a few thousand methods. */
void basecast__rank(const double *badness, int64_t count, int32_t *order) {
    for (int64_t i = 0; i < count; i++) {
        int64_t low = 0;
        int64_t high = i;
        while (low < high) {
            const int64_t middle = (low + high) / 2;
            if (basecast__is_better(badness[i], badness[order[middle]])) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        memmove(order + low + 1, order + low, (size_t)(i - low) * sizeof *order);
        order[low] = (int32_t)i;
    }
}

basecast_status basecast__ranking_open(const basecast_host *host, int64_t methods,
                                       const int32_t *order, int64_t count, double **badness,
                                       basecast_error *error) {
    BC_NEED(order, error);
    if (count < 1 || count > methods) {
        return BC_INVALID(error, "count must be from 1 to the number of methods, %d", (int)methods);
    }
    *badness = basecast__allocate(host, methods, sizeof(double) + sizeof(int32_t));
    return *badness == NULL ? BC_NO_MEMORY(error) : BASECAST_OK;
}
