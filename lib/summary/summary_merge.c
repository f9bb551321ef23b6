/* Adding one summary to another. */
#include "summary/summary.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/traps.h"

static const char setting_names[BC_SETTINGS][10] = {"period", "test",  "horizon",   "step", "gap",
                                                    "window", "refit", "intervals", "loss", "seed"};

static basecast_status refuse(const char *what, basecast_error *error) {
    return BC_INVALID(error, "the summaries cannot be merged: they differ in %s", what);
}

/* The index in `among` of a method of `summary`, or -1. Baselines may have moved; models not. */
static int64_t find_in(const basecast_summary *among, const basecast_summary *summary,
                       int64_t method) {
    const char *name = summary->methods[method].name;
    const int64_t baselines = bc_summary_baselines(among);
    if (method >= bc_summary_baselines(summary)) {
        const int64_t model = baselines + method - bc_summary_baselines(summary);
        return strcmp(among->methods[model].name, name) == 0 ? model : -1;
    }
    for (int64_t i = 0; i < baselines; i++) {
        if (strcmp(among->methods[(method + i) % baselines].name, name) == 0) {
            return (method + i) % baselines;
        }
    }
    return -1;
}

/* `wide` may have optional methods that `narrow` lacks. */
static basecast_status check_methods(const basecast_summary *wide, const basecast_summary *narrow,
                                     basecast_error *error) {
    for (int side = 0; side < 2; side++) {
        const basecast_summary *one = side == 0 ? narrow : wide;
        for (int64_t m = 0; m < one->shape.method_count; m++) {
            const int may_lack = side == 1 && one->methods[m].is_optional;
            if (!may_lack && find_in(side == 0 ? wide : narrow, one, m) < 0) {
                return BC_INVALID(error, "the summaries cannot be merged: only one has \"%s\"",
                                  one->methods[m].name);
            }
        }
    }
    return find_in(wide, narrow, narrow->reference) == wide->reference
               ? BASECAST_OK
               : refuse("the reference", error);
}

static basecast_status check_alike(const basecast_summary *wide, const basecast_summary *narrow,
                                   basecast_error *error) {
    for (int i = 0; i < BC_SETTINGS; i++) {
        if (wide->settings[i] != narrow->settings[i]) {
            return refuse(setting_names[i], error);
        }
    }
    if (wide->significance != narrow->significance) {
        return refuse("significance", error);
    }
    if (wide->shape.model_count != narrow->shape.model_count) {
        return refuse("the models that were compared", error);
    }
    BC_TRY(check_methods(wide, narrow, error));
    int is_alike = wide->shape.metric_count == narrow->shape.metric_count &&
                   wide->shape.has_owa == narrow->shape.has_owa;
    for (int64_t i = 0; is_alike && i < wide->shape.metric_count; i++) {
        is_alike = strcmp(wide->metrics[i].name, narrow->metrics[i].name) == 0 &&
                   wide->metrics[i].metric.parameter == narrow->metrics[i].metric.parameter;
    }
    return is_alike ? BASECAST_OK : refuse("their metrics", error);
}

static basecast_status check_losses(const basecast_summary *summary, const basecast_summary *other,
                                    basecast_error *error) {
    const bc_losses_shape *own = &summary->losses->shape;
    const bc_losses_shape *others = &other->losses->shape;
    for (int64_t m = 0; m < other->shape.method_count; m++) {
        if (own->method_count != others->method_count || find_in(summary, other, m) != m) {
            return refuse("their lists of methods", error);
        }
    }
    if (memcmp(&own->weighting, &others->weighting, sizeof own->weighting) != 0) {
        return refuse("weighting", error);
    }
    return own->step_rows == others->step_rows ? BASECAST_OK
                                               : refuse("whether they keep step verdicts", error);
}

/* Adds all but the losses. */
static void add_methods(const basecast_summary *wide, const basecast_summary *narrow) {
    for (int64_t m = 0; m < narrow->shape.method_count; m++) {
        const bc_summary_method *from = &narrow->methods[m];
        bc_summary_method *to = &wide->methods[find_in(wide, narrow, m)];
        to->fallbacks += from->fallbacks;
        to->wins.count += from->wins.count;
        to->wins.net += from->wins.net;
        for (int bin = 0; bin < BASECAST_SPREAD_BINS; bin++) {
            to->spread[bin] += from->spread[bin];
        }
        for (int64_t i = 0; i < bc_summary_sum_count(narrow); i++) {
            basecast__exact_merge(&to->sums[i], &from->sums[i]);
        }
        for (int64_t i = 0; i < narrow->shape.metric_count; i++) {
            basecast__binned_merge(&to->pooled[i].sum, &from->pooled[i].sum);
            basecast__binned_merge(&to->pooled[i].divisor, &from->pooled[i].divisor);
        }
        for (int64_t i = 0; i < bc_summary_log_ratio_count(narrow, m); i++) {
            basecast__log_ratios_merge(&to->log_ratios[i], &from->log_ratios[i]);
        }
    }
}

/* Makes a summary an old one with the methods of `like`, in that one's order. */
static basecast_status make_old(basecast_summary *summary, const basecast_summary *like,
                                basecast_error *error) {
    basecast_summary old = *summary;
    old.shape = like->shape;
    old.shape.is_old = 1;
    old.reference = like->reference;
    old.losses = NULL;
    if (!basecast__summary_allocate(&old)) {
        return BC_NO_MEMORY(error);
    }
    memcpy(old.metrics, like->metrics, (size_t)like->shape.metric_count * sizeof *like->metrics);
    for (int64_t m = 0; m < like->shape.method_count; m++) {
        memcpy(old.methods[m].name, like->methods[m].name, sizeof like->methods[m].name);
        old.methods[m].is_optional = like->methods[m].is_optional;
        old.methods[m].own_intervals = like->methods[m].own_intervals;
    }
    add_methods(&old, summary);
    basecast__summary_release(summary);
    *summary = old;
    return BASECAST_OK;
}

static basecast_status add_panel_losses(basecast_summary *summary, const bc_panel_losses *other,
                                        basecast_error *error) {
    if (summary->losses->shape.segment_count < other->shape.segment_count) {
        bc_panel_losses *wider = basecast__panel_losses_create(&other->shape, &summary->host);
        if (wider == NULL) {
            return BC_NO_MEMORY(error);
        }
        basecast__panel_losses_merge(wider, summary->losses);
        basecast__release(&summary->host, summary->losses);
        summary->losses = wider;
    }
    basecast__panel_losses_merge(summary->losses, other);
    return BASECAST_OK;
}

basecast_status basecast_summary_merge(basecast_summary *summary, const basecast_summary *other,
                                       basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_NEED(other, error);
    const int is_narrower = summary->shape.method_count < other->shape.method_count;
    BC_TRY(is_narrower ? check_alike(other, summary, error) : check_alike(summary, other, error));
    if (summary->series_count + other->series_count > BC_MAX_SUMMARISED) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "a summary holds at most %d series",
                       BC_MAX_SUMMARISED);
    }
    if (summary->shape.is_old || other->shape.is_old) {
        BC_TRY(is_narrower || !summary->shape.is_old
                   ? make_old(summary, is_narrower ? other : summary, error)
                   : BASECAST_OK);
    } else {
        BC_TRY(check_losses(summary, other, error));
        BC_TRY(add_panel_losses(summary, other->losses, error));
    }
    add_methods(summary, other);
    summary->series_count += other->series_count;
    return BASECAST_OK;
}
