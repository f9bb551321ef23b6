#include "summary/panel_losses.h"

#include "base/error.h"

static bc_loss_table empty_table(const bc_losses_shape *shape, int64_t buckets, int64_t bins) {
    return (bc_loss_table){.weighting = shape->weighting,
                           .method_count = shape->method_count,
                           .buckets.capacity = buckets,
                           .bins.capacity = bins};
}

static int64_t row_count_of(const bc_losses_shape *shape) {
    return shape->step_rows + shape->segment_count;
}

static char *place_table(bc_loss_table *table, const bc_loss_table *empty, char *memory) {
    *table = *empty;
    basecast__table_place(table, memory);
    return memory + basecast__table_bytes(table);
}

__attribute__((cold)) bc_panel_losses *basecast__panel_losses_create(const bc_losses_shape *shape,
                                                                     const basecast_host *host) {
    const bc_loss_table whole =
        empty_table(shape, BC_MAX_BUCKETS, shape->model_count > 0 ? BC_MAX_BINS : 0);
    const bc_loss_table before_test = empty_table(shape, 1, 0);
    const bc_loss_table row = empty_table(shape, BC_ROW_BUCKETS, BC_ROW_BINS);
    const int64_t rows = row_count_of(shape);
    const int64_t head = (int64_t)sizeof(bc_panel_losses) + rows * (int64_t)sizeof row +
                         bc_pair_count(shape) * (int64_t)sizeof(bc_model_pair) +
                         shape->model_count * (int64_t)sizeof(bc_model_facts);
    const int64_t arrays = basecast__table_bytes(&whole) + basecast__table_bytes(&before_test) +
                           rows * basecast__table_bytes(&row);
    char *memory = basecast__allocate(host, head + arrays, 1);
    if (memory == NULL) {
        return NULL;
    }
    bc_panel_losses *losses = memset(memory, 0, (size_t)head);
    losses->shape = *shape;
    losses->steps = (bc_loss_table *)(losses + 1);
    losses->segments = losses->steps + shape->step_rows;
    losses->pairs = (bc_model_pair *)(losses->steps + rows);
    losses->models = (bc_model_facts *)(losses->pairs + bc_pair_count(shape));
    memory = place_table(&losses->before_test, &before_test, memory + head);
    memory = place_table(&losses->whole, &whole, memory);
    for (int64_t i = 0; i < rows; i++) {
        memory = place_table(&losses->steps[i], &row, memory);
    }
    return losses;
}

static int is_more_extreme(const bc_extreme *a, const bc_extreme *b) {
    if (a->log_size != b->log_size) {
        return a->log_size > b->log_size;
    }
    return a->number != b->number ? a->number < b->number : a->skill > b->skill;
}

void basecast__extremes_add(bc_extremes *extremes, bc_extreme series) {
    int64_t place = extremes->count;
    for (; place > 0 && is_more_extreme(&series, &extremes->series[place - 1]); place--) {
        if (place < BASECAST_EXTREME_COUNT) {
            extremes->series[place] = extremes->series[place - 1];
        }
    }
    if (place < BASECAST_EXTREME_COUNT) {
        extremes->series[place] = series;
        extremes->count = bc_min(extremes->count + 1, BASECAST_EXTREME_COUNT);
    }
}

static void merge_pair(bc_model_pair *pair, bc_model_pair other) {
    for (int bin = 0; bin < BASECAST_SPREAD_BINS; bin++) {
        bc_add_count(&pair->spread[bin], other.spread[bin]);
    }
    for (int64_t i = 0; i < other.gains.count; i++) {
        basecast__extremes_add(&pair->gains, other.gains.series[i]);
    }
    for (int64_t i = 0; i < other.losses.count; i++) {
        basecast__extremes_add(&pair->losses, other.losses.series[i]);
    }
}

__attribute__((cold)) void basecast__panel_losses_merge(bc_panel_losses *losses,
                                                        const bc_panel_losses *other) {
    const bc_losses_shape *shape = &other->shape;
    for (int64_t m = 0; m < shape->model_count; m++) {
        bc_model_facts *model = &losses->models[m];
        bc_add_count(&model->copying_count, other->models[m].copying_count);
        bc_add_count(&model->too_close_count, other->models[m].too_close_count);
        if (other->whole.series_count > 0) {
            model->verdict =
                losses->whole.series_count == 0 ? other->models[m].verdict : (basecast_verdict){0};
        }
    }
    basecast__table_merge(&losses->whole, &other->whole);
    basecast__table_merge(&losses->before_test, &other->before_test);
    for (int64_t i = 0; i < row_count_of(shape); i++) {
        basecast__table_merge(&losses->steps[i], &other->steps[i]);
    }
    for (int64_t i = 0; i < bc_pair_count(shape); i++) {
        merge_pair(&losses->pairs[i], other->pairs[i]);
    }
    for (int i = 0; i < BC_USUAL_PERIOD_COUNT; i++) {
        bc_add_count(&losses->seasons[i], other->seasons[i]);
    }
    bc_add_count(&losses->unjudged_count, other->unjudged_count);
    bc_span_merge(&losses->origins, other->origins);
    basecast__binned_merge(&losses->volume, &other->volume);
    basecast__binned_merge(&losses->scored_volume, &other->scored_volume);
}

static void serialize_counts(bc_codec *codec, int64_t *counts, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        basecast__codec_integer(codec, &counts[i], 0, BC_MAX_SUMMARISED);
    }
}

static void serialize_extremes(bc_codec *codec, bc_extremes *extremes) {
    basecast__codec_integer(codec, &extremes->count, 0, BASECAST_EXTREME_COUNT);
    for (bc_extreme *one = extremes->series; one < extremes->series + extremes->count; one++) {
        basecast__codec_values(codec, &one->log_size, 1);
        basecast__codec_integer(codec, &one->number, INT64_MIN, INT64_MAX);
        basecast__codec_values(codec, &one->skill, 1);
    }
}

static void serialize_code(bc_codec *codec, int32_t *code, int64_t highest) {
    int64_t wide = *code;
    basecast__codec_integer(codec, &wide, 0, highest);
    if (codec->is_reading) {
        *code = (int32_t)wide;
    }
}

static void serialize_verdict(bc_codec *codec, basecast_verdict *verdict, int64_t baselines) {
    serialize_code(codec, &verdict->outcome, BASECAST_VERDICT_FAILED);
    serialize_code(codec, &verdict->reason, UINT8_MAX);
    const int has_failed = verdict->outcome == BASECAST_VERDICT_FAILED;
    const int has_lost = verdict->outcome == BASECAST_VERDICT_LOSES;
    basecast__codec_integer(codec, &verdict->baseline, has_failed ? -1 : 0, baselines - 1);
    basecast__codec_integer(codec, &verdict->loses_to, has_lost ? 0 : -1, baselines - 1);
    basecast__codec_integer(codec, &verdict->tests, 0, BASECAST_TESTED_OVER_TIME);
    double *numbers[] = {&verdict->skill, &verdict->skill_low, &verdict->skill_high,
                         &verdict->p_value, &verdict->p_value_loses};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        basecast__codec_values(codec, numbers[i], 1);
    }
}

static void serialize_shape(bc_codec *codec, bc_losses_shape *shape, int64_t horizon) {
    const int has_rows = shape->model_count > 0;
    const int64_t step_rows = has_rows && horizon > 1 ? bc_step_rows(horizon) : 0;
    basecast__codec_integer(codec, &shape->weighting.kind, 0, BASECAST_WEIGHTS_VOLUME);
    basecast__codec_integer(codec, &shape->weighting.power, 1, 2);
    basecast__codec_integer(codec, &shape->weighting.is_unit_free, 0, !has_rows);
    basecast__codec_integer(codec, &shape->step_rows, 0, step_rows);
    basecast__codec_integer(codec, &shape->segment_count, 0, has_rows ? BC_MAX_SEGMENTS : 0);
    basecast__codec_integer(codec, &shape->reference, 0,
                            shape->method_count - shape->model_count - 1);
    /* The bytes that are left must hold what the shape announces, before that is allocated. */
    const int64_t cells = row_count_of(shape) * shape->method_count;
    const int64_t words = 2 * cells + bc_pair_count(shape) * BASECAST_SPREAD_BINS;
    if ((shape->step_rows != 0 && shape->step_rows != step_rows) || cells > BC_MAX_ROW_METHODS ||
        (has_rows && bc_pair_count(shape) == 0) || 8 * words > codec->end - codec->position) {
        basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
    }
}

__attribute__((cold)) void basecast__panel_losses_serialize(bc_codec *codec,
                                                            bc_panel_losses **losses,
                                                            int64_t method_count,
                                                            int64_t model_count, int64_t horizon) {
    bc_losses_shape shape = {.method_count = method_count, .model_count = model_count};
    if (!codec->is_reading) {
        shape = (*losses)->shape;
    }
    serialize_shape(codec, &shape, horizon);
    if (codec->is_reading && codec->status == BASECAST_OK) {
        *losses = basecast__panel_losses_create(&shape, codec->host);
    }
    bc_panel_losses *all = *losses;
    if (all == NULL) {
        basecast__codec_fail(codec, BASECAST_NO_MEMORY);
        return;
    }
    basecast__table_serialize(codec, &all->whole);
    basecast__table_serialize(codec, &all->before_test);
    for (int64_t i = 0; i < row_count_of(&shape); i++) {
        basecast__table_serialize(codec, &all->steps[i]);
    }
    for (bc_model_pair *pair = all->pairs; pair < all->pairs + bc_pair_count(&shape); pair++) {
        serialize_counts(codec, pair->spread, BASECAST_SPREAD_BINS);
        serialize_extremes(codec, &pair->gains);
        serialize_extremes(codec, &pair->losses);
    }
    for (bc_model_facts *model = all->models; model < all->models + model_count; model++) {
        serialize_counts(codec, &model->copying_count, 1);
        serialize_counts(codec, &model->too_close_count, 1);
        if (all->whole.series_count == 1) {
            serialize_verdict(codec, &model->verdict, method_count - model_count);
        }
    }
    bc_origin_span *origins = &all->origins;
    basecast__codec_integer(codec, &origins->count, 0, BC_MAX_POINTS);
    basecast__codec_integer(codec, &origins->first_time, -BC_MAX_COUNT, BC_MAX_COUNT);
    basecast__codec_integer(codec, &origins->last_time, origins->first_time, BC_MAX_COUNT);
    serialize_counts(codec, &all->unjudged_count, 1);
    serialize_counts(codec, all->seasons, BC_USUAL_PERIOD_COUNT);
    basecast__binned_serialize(codec, &all->volume, 1, 0);
    basecast__binned_serialize(codec, &all->scored_volume, 1, 0);
}
