/* A monitor's verdict, in numbers and in words. */
#include "base/abi.h"
#include "base/traps.h"
#include "verdict/decision.h"
#include "verdict/live_test.h"
#include "verdict/prose.h"

#include <inttypes.h>

static bc_metric_kind metric_of_loss(const basecast_monitor *monitor) {
    return monitor->settings.loss == BASECAST_LOSS_SQUARED ? BC_RMSE : BC_MAE;
}

/* Sets the scores and the skill, and returns the score of the baseline that the model may lose to.
 */
static double measure_monitor(const basecast_monitor *monitor, basecast_verdict *verdict) {
    const bc_metric_kind kind = metric_of_loss(monitor);
    double winner_score = NAN;
    verdict->score = basecast__monitor_score(monitor, monitor->settings.baseline_count, kind);
    for (int64_t b = 0; b < monitor->settings.baseline_count; b++) {
        const double score = basecast__monitor_score(monitor, b, kind);
        if (b == 0 || basecast__is_better(score, verdict->baseline_score)) {
            verdict->baseline = verdict->total_baseline = b;
            verdict->baseline_score = score;
        }
        winner_score = b == monitor->findings.loses_to ? score : winner_score;
    }
    bc_set_skill(verdict, basecast__skill_from_ratio(
                              basecast__score_ratio(verdict->score, verdict->baseline_score),
                              monitor->findings.margins[verdict->baseline]));
    verdict->total_skill = verdict->skill;
    return winner_score;
}

/* The last test may lie far back. What it found counts only if today's scores agree. */
static double if_still_so(double p_value, int agrees) {
    return agrees || isnan(p_value) ? p_value : 1;
}

static basecast_verdict monitor_verdict(const basecast_monitor *monitor) {
    const bc_findings *findings = &monitor->findings;
    basecast_verdict verdict =
        basecast__no_verdict(BASECAST_VERDICT_INCONCLUSIVE, BASECAST_TOO_SHORT);
    verdict.first = verdict.last = monitor->settings.lead;
    if (monitor->losses.count == 0) {
        return verdict;
    }
    verdict.count = verdict.forecast_count = monitor->losses.count;
    verdict.filled_count = monitor->running.missed;
    const double winner_score = measure_monitor(monitor, &verdict);
    verdict.p_value = if_still_so(findings->p_beats, verdict.score < verdict.baseline_score &&
                                                         findings->lately_loses_to < 0);
    verdict.p_value_loses = if_still_so(findings->p_loses, !(verdict.score <= winner_score));
    verdict.loses_to = findings->loses_to;
    verdict.reason = basecast_reason(verdict.p_value);
    verdict.tests = verdict.reason == BASECAST_TOO_FEW_POINTS ? 0 : BASECAST_TESTED_OVER_TIME;
    if (bc_fills_too_many(verdict.filled_count, verdict.forecast_count)) {
        basecast__withhold(&verdict, BASECAST_FAILED);
    }
    const double skill_low = verdict.skill_low;
    basecast__decide(&verdict, 1, monitor->settings.significance, NULL, NULL);
    /* A recent decline ends a win, but not the lead over the whole stream. */
    verdict.skill_low = findings->lately_loses_to >= 0 ? skill_low : verdict.skill_low;
    return verdict;
}

basecast_status basecast_monitor_verdict(const basecast_monitor *monitor, basecast_verdict *verdict,
                                         basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    const basecast_verdict found = monitor_verdict(monitor);
    return basecast__struct_write(verdict, &found, sizeof found, "verdict", error);
}

basecast_status basecast_monitor_describe(const basecast_monitor *monitor,
                                          basecast_monitor_info *info, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    basecast_monitor_info found = {.baseline_count = monitor->settings.baseline_count,
                                   .period = monitor->settings.period,
                                   .lead = monitor->settings.lead,
                                   .seen = monitor->seen,
                                   .next_test = basecast__live_test_next(monitor),
                                   .has_won = monitor->findings.has_won,
                                   .lately_loses_to = monitor->findings.lately_loses_to,
                                   .failed_refits = monitor->failed_refits,
                                   .bytes = monitor->bytes};
    found.recent_skill = basecast__recent_skill(monitor, &found.recent_count);
    return basecast__struct_write(info, &found, sizeof found, "info", error);
}

static void say_why_inconclusive(bc_prose *prose, const basecast_monitor *monitor,
                                 basecast_status reason) {
    basecast__say(prose, "The verdict on the model is inconclusive: ");
    if (reason == BASECAST_TOO_SHORT) {
        basecast__say(prose, "scoring starts when every baseline has the history that it needs.");
    } else if (reason == BASECAST_TOO_FEW_POINTS) {
        basecast__say(prose, "the first test comes after %" PRId64 " scored points.",
                      basecast__live_test_next(monitor));
    } else if (reason == BASECAST_FAILED) {
        basecast__say(prose, "it missed more than 5%% of its forecasts, which rules out a win.");
    } else if (reason == BASECAST_OK) {
        basecast__say(prose, "the data cannot yet tell it from the best baselines.");
    } else {
        basecast__say(prose, "%s.", basecast_status_text(reason));
    }
}

static void say_monitor_outcome(bc_prose *prose, const basecast_monitor *monitor,
                                const basecast_verdict *verdict) {
    const bc_findings *findings = &monitor->findings;
    int64_t count = 0;
    const double skill = basecast__recent_skill(monitor, &count);
    if (verdict->outcome == BASECAST_VERDICT_BEATS && skill < 0) {
        basecast__say(
            prose,
            "The model beats every baseline over the whole stream, but not on the latest %" PRId64
            " points, where its skill is %s.",
            count, basecast__percentage(skill).text);
    } else if (verdict->outcome == BASECAST_VERDICT_BEATS) {
        basecast__say(prose, "The model beats every baseline.");
    } else if (verdict->outcome == BASECAST_VERDICT_LOSES) {
        basecast__say(prose, "The model loses: it is significantly worse than %s.",
                      basecast_monitor_method_name(monitor, verdict->loses_to));
    } else if (findings->lately_loses_to >= 0) {
        basecast__say(prose, "The model was winning, but has lately begun to lose to %s",
                      basecast_monitor_method_name(monitor, findings->lately_loses_to));
        if (!isnan(skill)) {
            basecast__say(prose, ": its skill on the latest %" PRId64 " points is %s", count,
                          basecast__percentage(skill).text);
        }
        basecast__say(prose, ".");
    } else {
        say_why_inconclusive(prose, monitor, verdict->reason);
    }
}

/* A monitor does not store when forecasts were missed. But if the stand-in is also a baseline, a
 * model that has stopped has exactly that baseline's latest losses. */
static void say_missed(bc_prose *prose, const basecast_monitor *monitor) {
    enum { MIN_SILENT_POINTS = 4 };
    const int64_t model = monitor->settings.baseline_count, missed = monitor->running.missed;
    const char *stand_in = monitor->settings.period > 1 ? "seasonal_naive" : "naive";
    basecast__say(prose, " It missed %" PRId64 " of them, where %s stood in.", missed, stand_in);
    for (int64_t b = 0; b < model; b++) {
        const int64_t silent = bc_min(basecast__latest_ties(&monitor->losses, model, b), missed);
        if (silent >= MIN_SILENT_POINTS &&
            strcmp(basecast_monitor_method_name(monitor, b), stand_in) == 0) {
            basecast__say(prose,
                          " It may have stopped: its latest %" PRId64 " errors are those of %s.",
                          silent, stand_in);
        }
    }
}

basecast_status basecast_monitor_sentence(const basecast_monitor *monitor, char *text,
                                          int64_t capacity, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    const basecast_verdict verdict = monitor_verdict(monitor);
    bc_prose prose = {0};
    say_monitor_outcome(&prose, monitor, &verdict);
    if (verdict.count == 0) {
        return basecast__prose_write(&prose, text, capacity, error);
    }
    basecast__say(&prose, " Over %" PRId64 " point%s at lead time %" PRId64, verdict.count,
                  verdict.count == 1 ? "" : "s", verdict.last);
    basecast__say(&prose, ", its skill against %s, the toughest baseline, is %s in %s",
                  basecast_monitor_method_name(monitor, verdict.baseline),
                  basecast__percentage(verdict.skill).text,
                  basecast__metric_word(metric_of_loss(monitor)));
    basecast__say_interval(&prose, &verdict, monitor->settings.significance);
    basecast__say(&prose, ".");
    if (basecast__say_if_narrow(&prose, &verdict)) {
        basecast__say(&prose, " The last test was at %" PRId64 " points.",
                      basecast__live_test_next(monitor) / 2);
    }
    if (verdict.filled_count > 0) {
        say_missed(&prose, monitor);
    }
    return basecast__prose_write(&prose, text, capacity, error);
}
