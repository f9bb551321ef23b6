/* A model beats the baselines when it is significantly better than each of them. That takes no
 * correction for their number: the largest p-value is itself a valid one (Berger, 1982). */
#include "verdict/series_verdict.h"

#include "backtest/result.h"
#include "base/error.h"
#include "verdict/decision.h"

/* A baseline whose score is this many times a model's does not have the same losses. */
#define CLEARLY_HIGHER 1.001

int basecast__evidence_open(bc_series_evidence *evidence, const bc_series_sums *sums) {
    const bc_job *job = sums->run->job;
    bc_arena *arena = sums->run->work->arena;
    const int64_t models =
        (job->method_count - job->baseline_count) * (sums->run->series.origins != NULL ? 2 : 1);
    const int64_t row = bc_round_up(sums->layout.origin_count, BC_MAX_LANES);
    double *rows = BC_TAKE(arena, double, (models + 4) * row);
    bc_model_lead *leads = BC_TAKE(arena, bc_model_lead, models * job->baseline_count);
    double *worse = BC_TAKE(arena, double, models * job->baseline_count);
    *evidence = (bc_series_evidence){
        .run = sums->run,
        .sums = sums,
        .test = {sums->layout, basecast__serial_test(sums->layout.count, sums->layout.overlap),
                 rows},
        .statuses = BC_TAKE(arena, basecast_status, job->method_count),
        .models = BC_TAKE(arena, bc_model_evidence, models),
        .model_count = models,
        .toughest_index = -1};
    if (rows == NULL || leads == NULL || worse == NULL || evidence->statuses == NULL ||
        evidence->models == NULL) {
        return 0;
    }
    evidence->test.layout.overlap = 1;
    evidence->baseline.values = rows + 2 * row;
    evidence->toughest.values = rows + 3 * row;
    memset(evidence->models, 0, (size_t)models * sizeof *evidence->models);
    for (int64_t m = 0; m < models; m++) {
        bc_model_evidence *model = &evidence->models[m];
        model->losses.values = rows + (4 + m) * row;
        model->leads = leads + m * job->baseline_count;
        model->worse = worse + m * job->baseline_count;
        model->weakest = -INFINITY;
    }
    return 1;
}

static double score_of(const bc_series_evidence *evidence, const bc_losses *losses) {
    return basecast__losses_score(&evidence->test.layout, losses,
                                  evidence->sums->whole.point_count);
}

void basecast__evidence_add_model(bc_series_evidence *evidence, int64_t model) {
    const bc_loss_layout *layout = &evidence->test.layout;
    const bc_loss_sums_row *whole = &evidence->sums->whole;
    const int64_t blanks = whole->filled[evidence->run->job->baseline_count + model];
    bc_model_evidence *own = &evidence->models[model];
    own->is_scored = 1;
    own->score = score_of(evidence, &own->losses);
    if (blanks > 0) {
        bc_model_evidence *charged = own + evidence->model_count / 2;
        basecast__losses_multiply(&own->losses, layout->count,
                                  basecast__blank_charge(blanks, whole->point_count, layout->power),
                                  &charged->losses);
        charged->is_scored = 1;
        charged->score = score_of(evidence, &charged->losses);
    }
}

/* A model cannot lose to a baseline with a higher loss, and once it trails another, its lead there
 * decides nothing. */
static void test_against(const bc_series_evidence *evidence, bc_model_evidence *model,
                         int64_t index, double score) {
    const bc_loss_test *test = &evidence->test;
    bc_model_lead *lead = &model->leads[index];
    *lead = model->weakest < 0 && test->mean.freedom > 0
                ? basecast__least_lead(test, &model->losses, &evidence->baseline)
                : (bc_model_lead){0};
    model->worse[index] = BC_CERTAIN;
    if (!(score > CLEARLY_HIGHER * model->score) || test->mean.freedom == 0) {
        const bc_pair_statistics found =
            basecast__test_pair(test, &model->losses, &evidence->baseline);
        model->worse[index] = found.worse;
        lead->statistic =
            basecast__test_ratio(test, &model->losses, &evidence->baseline, found.better);
        model->weakest =
            lead->statistic < 0 ? model->weakest : bc_weaker(model->weakest, lead->statistic);
    }
}

void basecast__evidence_add_baseline(bc_series_evidence *evidence, int64_t index) {
    const double score = score_of(evidence, &evidence->baseline);
    evidence->scored_baselines++;
    for (int64_t m = 0; m < evidence->model_count; m++) {
        if (evidence->models[m].is_scored) {
            test_against(evidence, &evidence->models[m], index, score);
        }
    }
    if (evidence->toughest_index < 0 || basecast__is_better(score, evidence->toughest_score)) {
        const bc_losses spare = evidence->toughest;
        evidence->toughest = evidence->baseline;
        evidence->baseline = spare;
        evidence->toughest_index = index;
        evidence->toughest_score = score;
    }
}

static int could_decide(const bc_model_evidence *model, int64_t baseline) {
    return bc_lead_statistic(model->leads[baseline], model->toughest) > model->weakest;
}

static void complete_lead(bc_series_evidence *evidence, bc_model_evidence *model, int64_t baseline,
                          const double *errors) {
    const bc_loss_test *test = &evidence->test;
    double *statistic = &model->leads[baseline].statistic;
    basecast__losses_fill(&evidence->sums->layout, errors, &evidence->baseline);
    *statistic = basecast__test_ratio(test, &model->losses, &evidence->baseline, *statistic);
    if (could_decide(model, baseline)) {
        *statistic =
            fmin(*statistic, basecast__test_pair(test, &model->losses, &evidence->baseline).better);
    }
}

void basecast__evidence_end_batch(bc_series_evidence *evidence, int64_t first, int64_t count,
                                  const double *errors) {
    const bc_loss_test *test = &evidence->test;
    const int64_t cells = test->layout.origin_count * test->layout.horizon;
    const int is_last = first + count == evidence->run->job->baseline_count;
    for (int64_t m = 0; m < evidence->model_count && evidence->toughest_index >= 0; m++) {
        bc_model_evidence *model = &evidence->models[m];
        if (model->is_scored && is_last) {
            double *worse = &model->worse[evidence->toughest_index];
            model->toughest = basecast__test_toughest(test, &model->losses, &evidence->toughest);
            model->weakest = bc_weaker(model->toughest.statistic, model->weakest);
            *worse = *worse == BC_CERTAIN ? bc_opposite(model->toughest.statistic) : *worse;
        }
        for (int64_t b = first; model->is_scored && b < first + count; b++) {
            if (evidence->statuses[b] != BASECAST_OK || !could_decide(model, b)) {
                continue;
            }
            complete_lead(evidence, model, b, errors + (b - first) * cells);
            /* With overlap, the lead may yet be raised by that over a tougher baseline. */
            if (is_last || test->mean.overlap == 1) {
                model->weakest =
                    bc_weaker(model->weakest, bc_lead_statistic(model->leads[b], model->toughest));
            }
        }
    }
}

/* The largest p-value for `beats`. */
static double test_beating(const bc_series_evidence *evidence, const bc_model_evidence *model) {
    double weakest = model->weakest;
    for (int64_t b = 0; b < evidence->run->job->baseline_count; b++) {
        if (evidence->statuses[b] == BASECAST_OK) {
            weakest = bc_weaker(weakest, bc_lead_statistic(model->leads[b], model->toughest));
        }
    }
    return basecast__statistic_p_value(&evidence->test.mean, weakest);
}

static void judge_series_losing(const bc_series_evidence *evidence, const double *worse,
                                basecast_verdict *verdict) {
    const bc_mean_test *test = &evidence->test.mean;
    int64_t least = evidence->toughest_index;
    for (int64_t b = 0; b < evidence->run->job->baseline_count; b++) {
        if (evidence->statuses[b] == BASECAST_OK && basecast__is_better(worse[b], worse[least])) {
            least = b;
        }
    }
    const basecast_result *result = evidence->run->result;
    bc_losing candidates[BC_LOSING_CANDIDATES] = {{result->picks[evidence->run->index], NAN},
                                                  {result->losses->shape.reference, NAN},
                                                  {least, NAN}};
    for (bc_losing *one = candidates; one < candidates + BC_LOSING_CANDIDATES; one++) {
        if (one->baseline >= 0 && evidence->statuses[one->baseline] == BASECAST_OK) {
            one->p_value = basecast__statistic_p_value(test, worse[one->baseline]);
        } else {
            one->baseline = -1;
        }
    }
    basecast__judge_losing(verdict, candidates, evidence->scored_baselines);
}

/* A model must not win because seasonal_naive could not be scored, or because the test span starts
 * so early that most baselines lack a history which half the series would give them. */
static int lacks_baselines(const bc_series_evidence *evidence) {
    const bc_job *job = evidence->run->job;
    const int64_t length = evidence->run->series.length;
    const bc_loss_sums_row *whole = &evidence->sums->whole;
    int64_t starved = 0;
    int64_t scored = evidence->scored_baselines;
    for (int64_t m = 0; m < job->baseline_count; m++) {
        const int is_mostly_filled =
            evidence->statuses[m] == BASECAST_OK && whole->filled[m] > whole->point_count / 2;
        if (evidence->statuses[m] != BASECAST_TOO_SHORT && !is_mostly_filled) {
            continue;
        }
        scored -= is_mostly_filled;
        if (length > job->options.period &&
            bc_is_required(bc_name_at(&job->method_names, m), job->options.period,
                           job->options.window)) {
            return 1;
        }
        const int64_t needs = bc_run_methods(evidence->run)[m].min_history;
        starved +=
            (is_mostly_filled || needs > evidence->run->plan.first_origin) && needs <= length / 2;
    }
    return starved > scored;
}

static void measure_skill(const bc_series_evidence *evidence, const bc_losses *model,
                          basecast_verdict *verdict) {
    verdict->score = bc_in_range(score_of(evidence, model));
    verdict->baseline_score = bc_in_range(evidence->toughest_score);
    const double ratio = basecast__score_ratio(verdict->score, verdict->baseline_score);
    const double margin =
        isnan(ratio) ? ratio
                     : basecast__log_ratio_margin(&evidence->test, model, &evidence->toughest,
                                                  evidence->run->job->options.significance);
    bc_set_skill(verdict, basecast__skill_from_ratio(ratio, margin));
    verdict->total_skill = verdict->skill;
}

basecast_verdict basecast__series_verdict(const bc_series_evidence *evidence, int64_t model) {
    const bc_series_run *run = evidence->run;
    const int64_t method = run->job->baseline_count + model;
    const basecast_status status = evidence->statuses[method];
    if (status != BASECAST_OK || evidence->toughest_index < 0) {
        return basecast__no_verdict(BASECAST_VERDICT_FAILED,
                                    status != BASECAST_OK ? status : evidence->statuses[0]);
    }
    const bc_model_evidence *own = &evidence->models[model];
    basecast_verdict verdict = basecast__no_verdict(BASECAST_VERDICT_INCONCLUSIVE, BASECAST_EMPTY);
    verdict.baseline = verdict.total_baseline = evidence->toughest_index;
    verdict.count = verdict.forecast_count = evidence->sums->whole.point_count;
    verdict.filled_count = evidence->sums->whole.filled[method];
    verdict.tests = evidence->test.mean.freedom > 0 ? BASECAST_TESTED_OVER_TIME : 0;
    verdict.first = run->plan.gap + 1;
    verdict.last = run->plan.gap + run->plan.horizon;
    measure_skill(evidence, &own->losses, &verdict);
    verdict.p_value = test_beating(evidence, own);
    verdict.reason = basecast_reason(verdict.p_value);
    if (bc_fills_too_many(verdict.filled_count, verdict.forecast_count)) {
        basecast__withhold(&verdict, BASECAST_FAILED);
    } else if (lacks_baselines(evidence)) {
        basecast__withhold(&verdict, BASECAST_TOO_SHORT);
    } else if (verdict.filled_count > 0) {
        basecast__judge_blanks(&verdict, test_beating(evidence, own + evidence->model_count / 2),
                               run->job->options.significance);
    }
    judge_series_losing(evidence, own->worse, &verdict);
    return verdict;
}
