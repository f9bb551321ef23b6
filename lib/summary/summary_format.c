/* The stored form of a summary, which docs/summary-format.md describes. */
#include "summary/summary.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/traps.h"

#include <math.h>

static const bc_format format = {"BCSUMMRY", 2, "summary"};

static void serialize_head(bc_codec *codec, basecast_summary *summary) {
    for (int i = 0; i < BC_SETTINGS; i++) {
        const int is_seed = i == BC_SETTING_SEED;
        const int64_t lowest = is_seed ? INT64_MIN : i == BC_SETTING_HORIZON;
        basecast__codec_integer(codec, &summary->settings[i], lowest,
                                is_seed ? INT64_MAX : BC_MAX_POINTS);
    }
    bc_codec_number(codec, &summary->significance);
    if (!(summary->significance > 0 && summary->significance < 1)) {
        basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
    }
    basecast__codec_integer(codec, &summary->series_count, 0, BC_MAX_SUMMARISED);
    bc_summary_shape *shape = &summary->shape;
    basecast__codec_integer(codec, &shape->method_count, 1, BC_MAX_METHODS);
    basecast__codec_integer(codec, &shape->metric_count, 1, BC_MAX_METRICS);
    basecast__codec_integer(codec, &shape->model_count, 0, shape->method_count - 1);
    basecast__codec_integer(codec, &shape->has_owa, 0, 1);
    basecast__codec_integer(codec, &summary->reference, 0, shape->method_count - 1);
    if (codec->version == 1) {
        shape->is_old = 1;
        shape->builtin_count = bc_summary_baselines(summary);
        return;
    }
    basecast__codec_integer(codec, &shape->is_old, 0, 1);
    const int64_t baselines = bc_summary_baselines(summary);
    basecast__codec_integer(codec, &shape->builtin_count, shape->model_count > 0 ? baselines : 0,
                            baselines);
}

/* The bytes that are left must hold what the head announces, before that is allocated. */
static void make_summary_room(bc_codec *codec, basecast_summary *summary) {
    const bc_summary_shape *shape = &summary->shape;
    const int64_t least =
        shape->method_count * bc_summary_sum_count(summary) * (int64_t)sizeof(bc_exact_sum) +
        shape->is_old * bc_summary_baselines(summary) * shape->model_count *
            (int64_t)sizeof(bc_log_ratios);
    if (least > codec->end - codec->position) {
        basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
    }
    if (codec->status == BASECAST_OK && !basecast__summary_allocate(summary)) {
        basecast__codec_fail(codec, BASECAST_NO_MEMORY);
    }
}

static void serialize_metric(bc_codec *codec, bc_summary_metric *metric) {
    double parameter = metric->metric.parameter;
    basecast__codec_text(codec, metric->name, sizeof metric->name);
    basecast__codec_values(codec, &parameter, 1);
    if (codec->is_reading) {
        if (isnan(parameter) || basecast__metric_parse(metric->name, (int64_t)strlen(metric->name),
                                                       &metric->metric, NULL) != BASECAST_OK) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
        }
        metric->metric.parameter = parameter;
    }
}

static void serialize_added_in_2(bc_codec *codec, const basecast_summary *summary,
                                 bc_summary_method *method) {
    basecast__codec_integer(codec, &method->own_intervals, 0, 1);
    basecast__codec_integer(codec, &method->fallbacks, 0, summary->series_count);
    basecast__codec_integer(codec, &method->wins.count, 0, summary->series_count);
    basecast__codec_integer(codec, &method->wins.net, -method->wins.count, method->wins.count);
    for (int bin = 0; bin < BASECAST_SPREAD_BINS; bin++) {
        basecast__codec_integer(codec, &method->spread[bin], 0, method->wins.count);
    }
    for (int64_t i = 0; i < summary->shape.metric_count; i++) {
        basecast__binned_serialize(codec, &method->pooled[i].sum, 1, 1);
        basecast__binned_serialize(codec, &method->pooled[i].divisor, 1, 0);
    }
}

static void serialize_method(bc_codec *codec, const basecast_summary *summary, int64_t index) {
    bc_summary_method *method = &summary->methods[index];
    basecast__codec_text(codec, method->name, sizeof method->name);
    for (int64_t m = 0; codec->is_reading && m < index; m++) {
        if (strcmp(summary->methods[m].name, method->name) == 0) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
        }
    }
    basecast__codec_integer(codec, &method->is_optional, 0, 1);
    for (int64_t i = 0; i < bc_summary_sum_count(summary); i++) {
        basecast__exact_serialize(codec, &method->sums[i], summary->series_count);
    }
    for (int64_t i = 0; i < bc_summary_log_ratio_count(summary, index); i++) {
        basecast__log_ratios_serialize(codec, &method->log_ratios[i], summary->series_count);
    }
    if (codec->version == 1) {
        method->wins = method->log_ratios->wins;
    } else {
        serialize_added_in_2(codec, summary, method);
    }
}

static void serialize(bc_codec *codec, void *object) {
    basecast_summary *summary = object;
    serialize_head(codec, summary);
    if (codec->is_reading) {
        make_summary_room(codec, summary);
    }
    for (int64_t i = 0; codec->status == BASECAST_OK && i < summary->shape.metric_count; i++) {
        serialize_metric(codec, &summary->metrics[i]);
    }
    for (int64_t m = 0; codec->status == BASECAST_OK && m < summary->shape.method_count; m++) {
        serialize_method(codec, summary, m);
    }
    if (codec->status == BASECAST_OK && !summary->shape.is_old) {
        basecast__panel_losses_serialize(codec, &summary->losses, summary->shape.method_count,
                                         summary->shape.model_count,
                                         summary->settings[BC_SETTING_HORIZON]);
    }
}

basecast_status basecast_summary_save(const basecast_summary *summary, void *bytes,
                                      int64_t capacity, int64_t *length, basecast_error *error) {
    BC_NEED(summary, error);
    return basecast__codec_save(&format, serialize, summary, bytes, capacity, length, error);
}

basecast_status basecast_summary_load(const void *bytes, int64_t length, const basecast_host *host,
                                      basecast_summary **summary, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    *summary = NULL;
    basecast_summary made = {0};
    BC_TRY(basecast__host_read(host, &made.host, error));
    bc_codec codec;
    BC_TRY(basecast__codec_open(&format, bytes, length, &made.host, &codec, error));
    serialize(&codec, &made);
    const basecast_status status = basecast__codec_close(&format, &codec, error);
    if (status != BASECAST_OK) {
        basecast__summary_release(&made);
        return status;
    }
    return basecast__summary_hand_over(&made, summary, error);
}
