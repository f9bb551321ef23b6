/* Which columns of a backtest are models, and which their quantiles. */
#include "base/limits.h"
#include "table/backtest.h"
#include "table/backtest_names.h"

static const char forecast_words[] = "forecast forecasts fcst fc yhat pred prediction predictions "
                                     "predicted mean model";
/* What backtests carry besides forecasts. */
static const char other_words[] =
    "id index fold window split version flag is price cost revenue margin discount promo promotion "
    "weight weights stock inventory onhand holiday temperature temp error errors err residual "
    "residuals resid diff bias accuracy abs ae se ape mape smape wape mae mse rmse mase coverage "
    "std sd sigma var variance cap floor actual actuals";

typedef struct model_search {
    basecast_backtest *backtest;
    const basecast_frame *frame;
    bc_backtest_columns *found;
    bc_quantile_name *names; /* [column] */
    bool *is_used;           /* [column] */
} model_search;

static bool belongs_to(const bc_quantile_name *name, bc_cell model) {
    return name->is_quantile && bc_cell_length(name->model) == bc_cell_length(model) &&
           memcmp(name->model.at, model.at, bc_cell_length(model)) == 0;
}

/* 0 for a column that is no model, 1 if it may be one, 2 if its name or its bounds say so. */
static int model_likelihood(const model_search *search, int32_t index) {
    const bc_frame_column *column = &search->frame->columns[index];
    const bc_cell name = bc_cell_of(column->name);
    if (search->is_used[index] || search->names[index].is_quantile || bc_is_empty(name) ||
        bc_is_word(name, "__index_level_0__") || !bc_holds_numbers(column)) {
        return 0;
    }
    if (bc_name_is_listed(basecast__last_word(name), forecast_words)) {
        return 2;
    }
    if (basecast__column_like(search->backtest->history->frame, column->name) != NULL ||
        basecast__heading_of(name) != BC_HEADING_UNKNOWN ||
        bc_name_is_listed(name, BC_LEAD_NAMES) || bc_name_is_listed(name, BC_CUTOFF_NAMES) ||
        bc_name_is_listed(name, BC_ACTUAL_NAMES) || bc_name_is_listed(name, BC_ISSUE_NAMES) ||
        bc_name_is_listed(name, BC_QUANTILE_NAMES) ||
        bc_name_is_listed(basecast__first_word(name), other_words) ||
        bc_name_is_listed(basecast__last_word(name), other_words)) {
        return 0;
    }
    bool has_bounds = false;
    for (int32_t i = 0; i < search->frame->names.count; i++) {
        has_bounds |= belongs_to(&search->names[i], name);
    }
    return has_bounds || bc_name_is_listed(basecast__first_word(name), forecast_words) ? 2 : 1;
}

static void add_model_column(model_search *search, bc_cell name, const bc_frame_column *column) {
    search->is_used[column - search->frame->columns] = true;
    search->found->models[search->found->model_count++] =
        (bc_model_columns){name, .points = column};
}

/* A model that has only quantiles forecasts by its median. `name` may be NULL, for any. */
static void add_medians(model_search *search, const char *name) {
    const basecast_frame *frame = search->frame;
    for (int32_t i = 0; i < frame->names.count; i++) {
        const bc_quantile_name *read = &search->names[i];
        if (read->probability != 0.5 || search->is_used[i] ||
            (name != NULL && !belongs_to(read, bc_cell_of(name)))) {
            continue;
        }
        if (bc_is_empty(read->model)) {
            if (search->found->model_count == 0) {
                add_model_column(search, bc_cell_of(frame->columns[i].name), &frame->columns[i]);
            }
        } else if (basecast__names_find(&frame->names, read->model) < 0) {
            add_model_column(search, read->model, &frame->columns[i]);
        }
    }
}

static void add_likely(model_search *search, int least) {
    for (int32_t i = 0; i < search->frame->names.count; i++) {
        const bc_frame_column *column = &search->frame->columns[i];
        if (model_likelihood(search, i) >= least) {
            add_model_column(search, bc_cell_of(column->name), column);
        }
    }
}

static basecast_status choose_models(model_search *search, basecast_error *error) {
    const basecast_frame *frame = search->frame;
    const bc_backtest_columns *found = search->found;
    const char *option = basecast__backtest_words(search->backtest)->models;
    /* In statsforecast's frame, every column besides the keys is a model, none is named as a
     * forecast, and if one has bounds, all do. */
    bool all_are = found->cutoff != NULL && strcmp(found->cutoff->name, "cutoff") == 0;
    int32_t quantile_count = 0;
    int32_t last = 0;
    for (int32_t i = 0; i < frame->names.count; i++) {
        all_are &= !search->names[i].is_quantile && model_likelihood(search, i) < 2;
        quantile_count += search->names[i].is_quantile;
        last = search->names[i].is_quantile ? i : last;
    }
    add_likely(search, all_are ? 1 : 2);
    add_medians(search, NULL);
    const bool is_sure = found->model_count > 0;
    if (!is_sure) {
        add_likely(search, 1);
    }
    if (found->model_count == 0 && quantile_count == 1 && search->names[last].probability != 0) {
        const bc_cell model = search->names[last].model;
        add_model_column(search, bc_is_empty(model) ? bc_cell_of(frame->columns[last].name) : model,
                         &frame->columns[last]);
    }
    if (!is_sure && found->model_count > 1) {
        return BC_INVALID(error,
                          "\"%.50s\" and \"%.50s\" could both be forecasts; name those that are "
                          "with %s",
                          found->models[0].points->name, found->models[1].points->name, option);
    }
    return found->model_count > 0
               ? BASECAST_OK
               : BC_FAIL(error, BASECAST_UNKNOWN_NAME,
                         "no column of the backtest looks like forecasts; name one with %s",
                         option);
}

static basecast_status take_models(model_search *search, basecast_error *error) {
    const basecast_backtest_options *options = &search->backtest->options;
    for (int64_t m = 0; m < options->model_count; m++) {
        const char *name = options->models[m];
        const int64_t before = search->found->model_count;
        BC_NEED(name, error);
        add_medians(search, name);
        if (search->found->model_count == before) {
            bc_frame_column *column = NULL;
            BC_TRY(basecast__frame_column(search->frame, name, &column, error));
            if (search->is_used[column - search->frame->columns]) {
                return BC_INVALID(error, "the column \"%.60s\" is asked for twice", name);
            }
            add_model_column(search, bc_cell_of(column->name), column);
        }
    }
    return BASECAST_OK;
}

/* The probability of a column as a quantile of the model, or 0 if it is none. */
static double probability_for(const model_search *search, const bc_model_columns *model,
                              int32_t index) {
    const bc_quantile_name *name = &search->names[index];
    const bool is_bare = name->is_quantile && bc_is_empty(name->model);
    const bool is_points = &search->frame->columns[index] == model->points;
    if ((search->is_used[index] && !is_points) ||
        !(is_bare ? search->found->model_count == 1 : belongs_to(name, model->name))) {
        return 0;
    }
    const double given = search->backtest->options.level;
    const double level = given == 0 && bc_is_word(model->name, "yhat") ? 80 : given;
    return name->probability != 0 || level == 0 ? name->probability
                                                : (100 + name->side * level) / 200;
}

static basecast_status find_quantiles(model_search *search, bc_model_columns *model,
                                      basecast_error *error) {
    const basecast_frame *frame = search->frame;
    int64_t count = 0;
    for (int32_t i = 0; i < frame->names.count; i++) {
        count += probability_for(search, model, i) != 0;
    }
    const bc_frame_column **columns =
        BC_ARRAY(&search->backtest->arena, const bc_frame_column *, count + 1);
    double *probabilities = BC_ARRAY(&search->backtest->arena, double, count + 1);
    if (columns == NULL || probabilities == NULL) {
        return BC_NO_MEMORY(error);
    }
    columns[0] = model->points;
    count = 0;
    for (int32_t i = 0; i < frame->names.count; i++) {
        const double probability = probability_for(search, model, i);
        if (probability == 0) {
            continue;
        }
        int64_t at = count++;
        for (; at > 0 && probabilities[at - 1] > probability - 1e-9; at--) {
            if (probabilities[at - 1] < probability + 1e-9) {
                return BC_INVALID(error, "\"%.60s\" and \"%.60s\" are the same quantile; drop one",
                                  columns[at]->name, frame->columns[i].name);
            }
            probabilities[at] = probabilities[at - 1];
            columns[at + 1] = columns[at];
        }
        probabilities[at] = probability;
        columns[at + 1] = &frame->columns[i];
        search->is_used[i] = true;
    }
    *model = (bc_model_columns){model->name, model->points, columns, probabilities, count};
    for (int64_t i = 0; i <= count; i++) {
        bc_frame_column *checked = NULL;
        BC_TRY(basecast__frame_column(frame, columns[i]->name, &checked, error));
    }
    search->found->forecast_count += 1 + count;
    return BASECAST_OK;
}

static void note_columns(const model_search *search) {
    basecast_backtest *backtest = search->backtest;
    const bc_backtest_words *words = basecast__backtest_words(backtest);
    bc_phrase unused = {""};
    for (int32_t i = 0; i < search->frame->names.count; i++) {
        const bc_frame_column *column = &search->frame->columns[i];
        const bc_quantile_name *name = &search->names[i];
        if (name->side < 0 && name->probability == 0 && backtest->options.level == 0) {
            basecast__backtest_note(
                backtest,
                search->is_used[i] ? "\"%.60s\" is taken to bound an 80%% interval, Prophet's "
                                     "default; if it is another, give %s\n"
                                   : "\"%.60s\" is not scored, as it names no level; give %s\n",
                column->name, words->level);
        }
        if (!search->is_used[i] && name->side == 0 && bc_holds_numbers(column) &&
            backtest->options.model_count == 0) {
            unused =
                basecast__phrase("%s%s\"%s\"", unused.text, *unused.text ? ", " : "", column->name);
        }
    }
    if (*unused.text != '\0') {
        basecast__backtest_note(backtest, "not taken as forecasts, unless %s names them: %s\n",
                                words->models, unused.text);
    }
}

basecast_status basecast__backtest_find_models(basecast_backtest *backtest,
                                               const basecast_frame *frame,
                                               bc_backtest_columns *found, basecast_error *error) {
    const int32_t count = frame->names.count;
    if (count > BC_MAX_METHODS) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "a backtest has at most %d columns",
                       BC_MAX_METHODS);
    }
    model_search search = {backtest, frame, found,
                           BC_ARRAY(&backtest->arena, bc_quantile_name, count + 1),
                           BC_ARRAY(&backtest->arena, bool, count + 1)};
    found->models = BC_ARRAY(&backtest->arena, bc_model_columns, count + 1);
    if (search.names == NULL || search.is_used == NULL || found->models == NULL) {
        return BC_NO_MEMORY(error);
    }
    const bool is_beside = frame == backtest->history->frame;
    for (int32_t i = 0; i < count; i++) {
        const bc_frame_column *column = &frame->columns[i];
        search.is_used[i] = basecast__backtest_is_key(found, column);
        search.names[i] = basecast__quantile_name(column->name);
        /* The history's `low` and `high` are prices, not bounds. */
        if (search.is_used[i] || bc_holds_times(column) ||
            (!is_beside && basecast__column_like(backtest->history->frame, column->name) != NULL)) {
            search.names[i] = (bc_quantile_name){.model = bc_cell_of("")};
        }
    }
    BC_TRY(backtest->options.model_count > 0 ? take_models(&search, error)
                                             : choose_models(&search, error));
    for (int64_t m = 0; m < found->model_count; m++) {
        BC_TRY(find_quantiles(&search, &found->models[m], error));
    }
    note_columns(&search);
    return BASECAST_OK;
}
