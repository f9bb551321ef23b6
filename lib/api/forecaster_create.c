/* The entry points that make a forecaster from a name or from a snapshot. */
#include "api/forecaster_create.h"

#include "api/registry.h"
#include "api/wrap.h"
#include "backtest/options.h"
#include "backtest/walk.h"
#include "base/traps.h"
#include "compose/model.h"
#include "method/name.h"
#include "stream/running_scores.h"

#include <inttypes.h>

/* A forecaster's parts, before it has memory. */
typedef struct forecaster_parts {
    basecast_options options;
    basecast_host host;
    bc_recipe recipe;
    int is_points_only; /* nobody will ask it for a formula's intervals */
    basecast_model model;
    bc_method method;
    bc_method inside[BC_MAX_LAYERS - 1];
} forecaster_parts;

static basecast_status find_model(forecaster_parts *parts, const char *name, int64_t *found,
                                  basecast_error *error) {
    *found = 0;
    for (int64_t i = 0; !*found && i < parts->options.model_count; i++) {
        BC_TRY(basecast__model_read(&parts->options, i, &parts->model, error));
        *found = strcmp(parts->model.name, name) == 0;
    }
    if (*found && parts->model.forecasts != NULL) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED,
                       "%s is forecasts computed elsewhere, which cannot follow a stream", name);
    }
    return BASECAST_OK;
}

static basecast_status choose_method(forecaster_parts *parts, basecast_error *error) {
    const bc_recipe *recipe = &parts->recipe;
    if (recipe->is_model) {
        parts->method =
            (bc_method){.family = &basecast__challenger, .period = 1, .model = &parts->model};
    } else {
        BC_TRY(basecast__method_named(&basecast__registry, recipe->name, recipe->period,
                                      &parts->method, error));
    }
    parts->method.horizon = recipe->horizon;
    bc_method_resolve(&parts->method);
    const bc_wrapping how = {recipe->window, recipe->horizon, recipe->intervals,
                             !parts->is_points_only};
    BC_TRY(basecast__method_wrap(&parts->method, &how, parts->inside, error));
    if (parts->method.min_history == BC_NEVER) {
        return BC_INVALID(error, "%s needs more history than the window of %" PRId64, recipe->name,
                          recipe->window);
    }
    return BASECAST_OK;
}

static basecast_status add_coverage_level(bc_recipe *recipe, double level, basecast_error *error) {
    for (int64_t i = 0; i < recipe->coverage_count; i++) {
        if (recipe->coverage_levels[i] == level) {
            return BASECAST_OK;
        }
    }
    if (recipe->coverage_count == BC_MAX_COVERAGES) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "a stream keeps its coverage at %d levels at most", BC_MAX_COVERAGES);
    }
    recipe->coverage_levels[recipe->coverage_count++] = level;
    return BASECAST_OK;
}

/* Checks the metrics. As in a backtest, a plain "coverage" stands for each of the `levels`. */
static basecast_status read_metrics(const basecast_options *options, bc_recipe *recipe,
                                    basecast_error *error) {
    for (bc_text rest = bc_text_of(options->metrics); rest.at != NULL;) {
        const bc_text name = basecast__text_next(&rest, ',');
        bc_metric metric;
        BC_TRY(basecast__metric_parse(name.at, name.length, &metric, error));
        if (metric.kind != BC_COVERAGE) {
            BC_TRY(basecast__check_running_metric(metric.kind, error));
        } else if (metric.parameter != 0 || options->level_count == 0) {
            BC_TRY(add_coverage_level(
                recipe, metric.parameter != 0 ? metric.parameter : BC_DEFAULT_LEVEL, error));
        } else {
            for (int64_t i = 0; i < options->level_count; i++) {
                BC_TRY(add_coverage_level(recipe, options->levels[i], error));
            }
        }
    }
    return BASECAST_OK;
}

static basecast_status parts_from_name(forecaster_parts *parts, const char *method,
                                       const basecast_options *given, basecast_error *error) {
    BC_NEED(method, error);
    const basecast_options *options = &parts->options;
    BC_TRY(basecast__options_read(given, &parts->options, &parts->host, error));
    const size_t length = strlen(method);
    if (length > BC_MAX_NAME) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "the method's name is over %d bytes",
                       BC_MAX_NAME);
    }
    parts->recipe =
        (bc_recipe){.period = options->period,
                    .window = options->window,
                    .horizon = options->horizon,
                    .keeps_scores = options->metrics != NULL && options->metrics[0] != '\0'};
    memcpy(parts->recipe.name, method, length);
    if (options->metrics != NULL && parts->recipe.keeps_scores) {
        BC_TRY(read_metrics(options, &parts->recipe, error));
    }
    if (options->level_count + options->quantile_count + options->intervals +
            parts->recipe.coverage_count >
        0) {
        parts->recipe.intervals = BC_INTERVALS_ASKED + options->intervals;
    }
    BC_TRY(find_model(parts, method, &parts->recipe.is_model, error));
    bc_name_pattern built_in;
    if (parts->recipe.is_model &&
        basecast__pattern_parse(&basecast__registry, bc_text_of(method), options->period, &built_in,
                                NULL) == BASECAST_OK) {
        return BC_INVALID(error, "the name %s is taken: give the model another", method);
    }
    return choose_method(parts, error);
}

static basecast_status open_from_parts(const forecaster_parts *parts,
                                       basecast_forecaster **forecaster, basecast_error *error) {
    return basecast__forecaster_open(&parts->recipe, &parts->method, &parts->host,
                                     parts->options.memory, parts->options.memory_size, forecaster,
                                     error);
}

basecast_status basecast__forecaster_from_recipe(const bc_recipe *recipe, const basecast_host *host,
                                                 basecast_forecaster **forecaster,
                                                 basecast_error *error) {
    forecaster_parts parts = {.host = *host, .recipe = *recipe, .is_points_only = 1};
    BC_TRY(choose_method(&parts, error));
    return open_from_parts(&parts, forecaster, error);
}

basecast_status basecast_forecaster_create(const char *method, const basecast_options *options,
                                           basecast_forecaster **forecaster,
                                           basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    *forecaster = NULL;
    forecaster_parts parts = {0};
    BC_TRY(parts_from_name(&parts, method, options, error));
    return open_from_parts(&parts, forecaster, error);
}

basecast_status basecast_forecaster_size(const char *method, const basecast_options *options,
                                         int64_t *bytes, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(bytes, error);
    forecaster_parts parts = {0};
    BC_TRY(parts_from_name(&parts, method, options, error));
    *bytes = basecast__forecaster_bytes(&parts.recipe, &parts.method);
    return BASECAST_OK;
}

/* Leaves `codec` after the recipe. */
static basecast_status parts_from_snapshot(forecaster_parts *parts, const void *bytes,
                                           int64_t length, const basecast_options *options,
                                           bc_codec *codec, basecast_error *error) {
    BC_TRY(basecast__options_read(options, &parts->options, &parts->host, error));
    BC_TRY(basecast__snapshot_open(bytes, length, &parts->host, codec, &parts->recipe, error));
    if (codec->version == 1 && !parts->recipe.is_model && strcmp(parts->recipe.name, "auto") == 0 &&
        parts->recipe.intervals == BC_INTERVALS_ASKED) {
        parts->recipe.intervals = BC_EMPIRICAL_INTERVALS_ASKED; /* it then had none of its own */
    }
    int64_t has_model = 0;
    if (parts->recipe.is_model) {
        BC_TRY(find_model(parts, parts->recipe.name, &has_model, error));
    }
    if (parts->recipe.is_model && !has_model) {
        return BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                       "the snapshot is of the model %s, which is not in options->models",
                       parts->recipe.name);
    }
    basecast_error cause;
    if (choose_method(parts, &cause) != BASECAST_OK) {
        return BC_FAIL(error, BASECAST_BAD_SNAPSHOT, "the snapshot cannot be used: %s",
                       cause.message);
    }
    return BASECAST_OK;
}

basecast_status basecast_forecaster_load(const void *bytes, int64_t length,
                                         const basecast_options *options,
                                         basecast_forecaster **forecaster, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    *forecaster = NULL;
    forecaster_parts parts = {0};
    bc_codec codec;
    BC_TRY(parts_from_snapshot(&parts, bytes, length, options, &codec, error));
    BC_TRY(open_from_parts(&parts, forecaster, error));
    return basecast__snapshot_restore(&codec, forecaster, error);
}

basecast_status basecast_forecaster_load_size(const void *bytes, int64_t length,
                                              const basecast_options *options, int64_t *size,
                                              basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(size, error);
    forecaster_parts parts = {0};
    bc_codec codec;
    BC_TRY(parts_from_snapshot(&parts, bytes, length, options, &codec, error));
    *size = basecast__forecaster_bytes(&parts.recipe, &parts.method);
    return BASECAST_OK;
}
