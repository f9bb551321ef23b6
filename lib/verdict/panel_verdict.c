/* A panel's evidence against a baseline is the weaker of two tests: across the series, which a few
 * lucky series cannot pass, and over time, which a shock that all the series share cannot pass. */
#include "verdict/panel_verdict.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/traps.h"
#include "verdict/decision.h"

basecast_status basecast__check_model(const basecast_summary *summary, int64_t model,
                                      basecast_error *error) {
    BC_NEED(summary, error);
    if (summary->shape.model_count == 0) {
        return BC_INVALID(error, "the summary has no verdicts: it is not from a comparison");
    }
    return basecast__summary_check_index("model", model, summary->shape.model_count, error);
}

typedef struct pair_p_values {
    double better, worse;
} pair_p_values;

/* The statistic for the model being better than the lower of two baselines' losses at each value.
 * That implies being better than both, and is not hidden by the spikes of either. */
static double test_lower_of(const bc_loss_test *test, const bc_losses *model, const bc_losses *one,
                            const bc_losses *toughest) {
    double values[BC_MAX_BINS];
    bc_losses lower = {.values = values, .shift = toughest->shift};
    const int exponent = (one->shift - toughest->shift) * test->layout.power;
    for (int64_t t = 0; t < test->mean.count; t++) {
        values[t] = fmin(ldexp(one->values[t], exponent), toughest->values[t]);
        lower.mean += values[t] / (double)test->mean.count;
    }
    return basecast__test_pair(test, model, &lower).better;
}

/* `toughest` is NULL if that is the baseline, and `leads` are those over it in each test. */
static pair_p_values test_baseline(const bc_table_tests *tests, const bc_table_losses *model,
                                   int64_t baseline, const bc_table_losses *toughest,
                                   const bc_model_lead *leads) {
    bc_table_losses other;
    basecast__table_losses(tests, baseline, &other);
    pair_p_values found = {0, 0};
    for (int i = 0; i < BC_TABLE_TESTS; i++) {
        const bc_loss_test *test = &tests->tests[i];
        if (test->mean.freedom > 0) {
            bc_pair_statistics t = basecast__test_pair(test, &model->of[i], &other.of[i]);
            if (toughest != NULL) {
                t.better =
                    basecast__test_other(test, &model->of[i], &other.of[i], t.better, leads[i]);
            }
            if (toughest != NULL && isless(t.better, 0)) {
                t.better = fmin(t.better,
                                test_lower_of(test, &model->of[i], &other.of[i], &toughest->of[i]));
            }
            found.better =
                bc_weaker(found.better, basecast__statistic_p_value(&test->mean, t.better));
            found.worse = bc_weaker(found.worse, basecast__statistic_p_value(&test->mean, t.worse));
        }
    }
    return found;
}

int64_t basecast__tests_passed(const basecast_summary *summary, int64_t method, int64_t baseline) {
    bc_table_tests tests;
    bc_table_losses own;
    bc_table_losses other;
    basecast__table_tests_open(&tests, &summary->losses->whole, bc_summary_lead(summary),
                               &summary->host);
    basecast__table_losses(&tests, method, &own);
    basecast__table_losses(&tests, baseline, &other);
    int64_t passed = 0;
    for (int i = 0; i < BC_TABLE_TESTS; i++) {
        const bc_pair_statistics t = basecast__test_pair(&tests.tests[i], &own.of[i], &other.of[i]);
        if (basecast__statistic_p_value(&tests.tests[i].mean, fmin(t.better, t.worse)) <
            summary->significance) {
            passed |= i == BC_OVER_TIME ? BASECAST_TESTED_OVER_TIME : BASECAST_TESTED_ACROSS_SERIES;
        }
    }
    return passed;
}

static void consider(bc_losing *candidates, bc_losing one, int64_t pick, int64_t reference) {
    bc_losing *least = &candidates[BC_LOSING_LEAST];
    if (least->baseline < 0 || basecast__is_better(one.p_value, least->p_value)) {
        *least = one;
    }
    if (one.baseline == pick) {
        candidates[BC_LOSING_PICK] = one;
    }
    if (one.baseline == reference) {
        candidates[BC_LOSING_REFERENCE] = one;
    }
}

/* Sets both p-values, for the model's losses times `charge`. By default a model loses only to a
 * baseline whose total loss is lower too. Returns the p-value for losing that equal weights alone
 * would give. */
static double test_baselines(const basecast_summary *summary, const bc_table_tests *tests,
                             int64_t method, double charge, basecast_verdict *verdict) {
    const bc_loss_table *table = tests->table;
    const int needs_totals = table->weighting.kind == BASECAST_WEIGHTS_DEFAULT;
    const double total = basecast__table_total_score(table, method);
    const int64_t pick = basecast__summary_pick(summary);
    const int64_t reference = summary->losses->shape.reference;
    bc_table_losses model;
    bc_table_losses toughest;
    basecast__table_losses(tests, method, &model);
    basecast__table_losses(tests, verdict->baseline, &toughest);
    for (int i = 0; i < BC_TABLE_TESTS; i++) {
        basecast__losses_multiply(&model.of[i], tests->tests[i].mean.count, charge, &model.of[i]);
    }
    bc_model_lead leads[BC_TABLE_TESTS] = {{0}};
    if (tests->tests[BC_OVER_TIME].mean.freedom > 0) {
        leads[BC_OVER_TIME] = basecast__test_toughest(
            &tests->tests[BC_OVER_TIME], &model.of[BC_OVER_TIME], &toughest.of[BC_OVER_TIME]);
    }
    const bc_losing none = {-1, NAN};
    bc_losing without_totals[BC_LOSING_CANDIDATES] = {none, none, none};
    bc_losing with_totals[BC_LOSING_CANDIDATES] = {none, none, none};
    int64_t count = 0;
    verdict->p_value = 0;
    for (int64_t b = 0; b < bc_summary_baselines(summary); b++) {
        if (!bc_table_has(table, b)) {
            continue;
        }
        count++;
        const pair_p_values p =
            test_baseline(tests, &model, b, b == verdict->baseline ? NULL : &toughest, leads);
        verdict->p_value = bc_weaker(verdict->p_value, p.better);
        const int agrees = !needs_totals || total > basecast__table_total_score(table, b);
        consider(without_totals, (bc_losing){b, p.worse}, pick, reference);
        consider(with_totals, (bc_losing){b, agrees ? p.worse : bc_weaker(p.worse, 0.5)}, pick,
                 reference);
    }
    verdict->reason = basecast_reason(verdict->p_value);
    basecast__judge_losing(verdict, without_totals, count);
    const double p_without_totals = verdict->p_value_loses;
    basecast__judge_losing(verdict, with_totals, count);
    return p_without_totals;
}

/* The p-value for `beats` with the charge for blanks. By default the total loss must bear it too.
 */
static double test_charged(const basecast_summary *summary, const bc_table_tests *tests,
                           int64_t method, basecast_verdict verdict) {
    const bc_weighting *weighting = &tests->table->weighting;
    const double charge =
        basecast__blank_charge(verdict.filled_count, verdict.forecast_count, weighting->power);
    test_baselines(summary, tests, method, charge, &verdict);
    const double total = charge * pow(1 - verdict.total_skill, (double)weighting->power);
    return weighting->kind == BASECAST_WEIGHTS_DEFAULT && total >= 1
               ? bc_weaker(verdict.p_value, 0.5)
               : verdict.p_value;
}

static int lacks_season(const basecast_summary *summary, const bc_loss_table *table) {
    for (int64_t b = 0; b < bc_summary_baselines(summary); b++) {
        if (table->filled[b] > table->point_count / 2 &&
            bc_is_required(summary->methods[b].name, summary->settings[BC_SETTING_PERIOD],
                           summary->settings[BC_SETTING_WINDOW])) {
            return 1;
        }
    }
    return 0;
}

/* The figures of a verdict that need no test. */
static basecast_verdict measure(const basecast_summary *summary, const bc_loss_table *table,
                                int64_t method) {
    const int64_t baselines = bc_summary_baselines(summary);
    const int64_t toughest = basecast__table_best(table, baselines, basecast__table_score);
    if (!bc_table_has(table, method) || toughest < 0) {
        return basecast__no_verdict(BASECAST_VERDICT_FAILED,
                                    table->point_count == 0        ? BASECAST_EMPTY
                                    : !bc_table_has(table, method) ? BASECAST_FAILED
                                                                   : BASECAST_TOO_SHORT);
    }
    const int has_scales = table->unscaled_count < table->series_count;
    basecast_verdict verdict = basecast__no_verdict(
        BASECAST_VERDICT_INCONCLUSIVE, has_scales ? BASECAST_TOO_FEW_POINTS : BASECAST_ZERO_SCALE);
    verdict.baseline = toughest;
    verdict.count = table->series_count;
    verdict.score = basecast__table_score(table, method);
    verdict.baseline_score = basecast__table_score(table, toughest);
    verdict.forecast_count = table->point_count;
    verdict.filled_count = table->filled[method];
    verdict.total_baseline = basecast__table_best(table, baselines, basecast__table_total_score);
    if (verdict.total_baseline >= 0) {
        const double ratio =
            basecast__score_ratio(basecast__table_total_score(table, method),
                                  basecast__table_total_score(table, verdict.total_baseline));
        verdict.total_skill = basecast__skill_from_ratio(ratio, NAN).value;
    }
    return verdict;
}

/* The verdict before Holm's correction. */
static basecast_verdict judge_part(const basecast_summary *summary, const bc_panel_part *part,
                                   const bc_table_tests *tests, int64_t method) {
    const bc_loss_table *table = part->table;
    const double rows = (double)part->row_count;
    basecast_verdict verdict = measure(summary, table, method);
    if (verdict.outcome == BASECAST_VERDICT_FAILED) {
        return verdict;
    }
    bc_set_skill(&verdict, basecast__table_skill(tests, method, verdict.baseline,
                                                 summary->significance / rows));
    verdict.tests =
        (tests->tests[BC_OVER_TIME].mean.freedom > 0 ? BASECAST_TESTED_OVER_TIME : 0) |
        (tests->tests[BC_ACROSS_SERIES].mean.freedom > 0 ? BASECAST_TESTED_ACROSS_SERIES : 0);
    if (verdict.tests == 0) {
        return verdict;
    }
    const double p_without_totals = test_baselines(summary, tests, method, 1, &verdict);
    verdict.p_value = verdict.p_value * rows > 1 ? 1 : verdict.p_value * rows;
    verdict.p_value_loses = verdict.p_value_loses * rows > 1 ? 1 : verdict.p_value_loses * rows;
    const int totals_object = verdict.total_skill > 0
                                  ? p_without_totals * rows < summary->significance
                                  : verdict.skill > 0;
    if (bc_fills_too_many(verdict.filled_count, verdict.forecast_count)) {
        basecast__withhold(&verdict, BASECAST_FAILED);
    } else if (lacks_season(summary, table)) {
        basecast__withhold(&verdict, BASECAST_TOO_SHORT);
    } else if (table->weighting.kind == BASECAST_WEIGHTS_DEFAULT && totals_object &&
               verdict.reason == BASECAST_OK) {
        basecast__withhold(&verdict, BASECAST_WEIGHTS_DISAGREE);
    } else if (verdict.filled_count > 0) {
        basecast__judge_blanks(&verdict,
                               fmin(1, rows * test_charged(summary, tests, method, verdict)),
                               summary->significance);
    }
    return verdict;
}

basecast_status basecast__part_verdict(const basecast_summary *summary, const bc_panel_part *part,
                                       int64_t model, basecast_verdict *verdict,
                                       basecast_error *error) {
    const int64_t count = summary->shape.model_count;
    basecast_verdict *verdicts = basecast__allocate(
        &summary->host, count, sizeof *verdicts + sizeof(double) + sizeof(int32_t));
    if (verdicts == NULL) {
        return BC_NO_MEMORY(error);
    }
    bc_table_tests tests;
    basecast__table_tests_open(&tests, part->table, part->lead, &summary->host);
    for (int64_t m = 0; m < count; m++) {
        verdicts[m] = judge_part(summary, part, &tests, bc_summary_baselines(summary) + m);
    }
    double *numbers = (double *)(verdicts + count);
    basecast__decide(verdicts, count, summary->significance, numbers, (int32_t *)(numbers + count));
    *verdict = verdicts[model];
    basecast__release(&summary->host, verdicts);
    return BASECAST_OK;
}

/* Version 1 kept too little for a test that holds. Its skill is still that against the toughest of
 * the baselines that were scored on at least half as many series as any other. */
static basecast_verdict old_verdict(const basecast_summary *summary, int64_t model) {
    basecast_verdict verdict =
        basecast__no_verdict(BASECAST_VERDICT_INCONCLUSIVE, BASECAST_OLD_SUMMARY);
    int64_t most = 1;
    for (int64_t b = 0; b < bc_summary_baselines(summary); b++) {
        most = bc_max(most, summary->methods[b].log_ratios[1 + model].wins.count);
    }
    const bc_log_ratios *toughest = NULL;
    for (int64_t b = 0; b < bc_summary_baselines(summary); b++) {
        const bc_log_ratios *ratios = &summary->methods[b].log_ratios[1 + model];
        if (2 * ratios->wins.count >= most &&
            (toughest == NULL || basecast__is_better(-basecast__log_ratios_mean(ratios),
                                                     -basecast__log_ratios_mean(toughest)))) {
            toughest = ratios;
            verdict.baseline = b;
        }
    }
    if (toughest != NULL) {
        verdict.count = basecast__log_ratios_count(toughest);
        bc_set_skill(&verdict,
                     basecast__log_ratios_skill(toughest, summary->significance,
                                                (uint64_t)summary->settings[BC_SETTING_SEED]));
    }
    return verdict;
}

/* A panel of one series has that series' own verdict, which saw every origin apart. */
static basecast_verdict only_verdict(const basecast_summary *summary, int64_t model) {
    const basecast_verdict *own = &summary->losses->models[model].verdict;
    basecast_verdict verdict =
        measure(summary, &summary->losses->whole, bc_summary_baselines(summary) + model);
    if (own->outcome == BASECAST_VERDICT_FAILED || verdict.outcome == BASECAST_VERDICT_FAILED) {
        return basecast__no_verdict(BASECAST_VERDICT_FAILED, own->reason);
    }
    verdict.outcome = own->outcome;
    verdict.reason = own->reason;
    verdict.baseline = own->baseline;
    verdict.loses_to = own->loses_to;
    verdict.tests = own->tests;
    verdict.p_value = own->p_value;
    verdict.p_value_loses = own->p_value_loses;
    bc_set_skill(&verdict, (bc_skill){own->skill, own->skill_low, own->skill_high});
    return verdict;
}

basecast_status basecast__panel_verdict(const basecast_summary *summary, int64_t model,
                                        basecast_verdict *verdict, basecast_error *error) {
    if (summary->shape.is_old) {
        *verdict = old_verdict(summary, model);
    } else if (summary->losses->whole.series_count == 1) {
        *verdict = only_verdict(summary, model);
    } else {
        const bc_panel_part whole = {&summary->losses->whole, bc_summary_lead(summary), 1};
        BC_TRY(basecast__part_verdict(summary, &whole, model, verdict, error));
    }
    verdict->left_out = summary->series_count - verdict->count;
    verdict->first = summary->settings[BC_SETTING_GAP] + 1;
    verdict->last = bc_summary_lead(summary);
    return BASECAST_OK;
}

basecast_status basecast_summary_verdict(const basecast_summary *summary, int64_t model,
                                         basecast_verdict *verdict, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_TRY(basecast__check_model(summary, model, error));
    basecast_verdict found;
    BC_TRY(basecast__panel_verdict(summary, model, &found, error));
    return basecast__struct_write(verdict, &found, sizeof found, "verdict", error);
}
