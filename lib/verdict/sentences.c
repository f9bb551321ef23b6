/* A summary's headline and verdicts in words, for every host. */
#include "base/error.h"
#include "base/traps.h"
#include "verdict/decision.h"
#include "verdict/panel_verdict.h"
#include "verdict/prose.h"

#include <inttypes.h>

static const char *name_of(const basecast_summary *summary, int64_t method) {
    return summary->methods[method].name;
}

/* One series has its first metric as it is, unless a comparison's loss ranks the methods. */
static int shows_metric(const basecast_summary *summary, const basecast_overview *overview) {
    return overview->scored_count == 1 && summary->shape.model_count == 0;
}

static bc_figure shown_score(const basecast_summary *summary, const basecast_overview *overview,
                             int64_t method) {
    return basecast__figure(shows_metric(summary, overview)
                                ? basecast__summary_mean(summary, method, 0)
                                : basecast__summary_score(summary, method));
}

static void say_headline(bc_prose *prose, const basecast_summary *summary) {
    basecast_overview overview;
    basecast__summary_describe(summary, &overview);
    if (overview.best < 0) {
        basecast__say(prose, "No baseline could be scored.");
        return;
    }
    basecast__say(
        prose, "The score to beat is %s (%s", shown_score(summary, &overview, overview.best).text,
        shows_metric(summary, &overview) ? summary->metrics[0].name : overview.score_name);
    if (overview.scored_count > 1) {
        basecast__say(prose, " over %" PRId64 " series", overview.scored_count);
    }
    basecast__say(prose, "), set by %s", name_of(summary, overview.best));
    const double pooled = basecast__summary_pooled(summary, overview.best, 0);
    if (overview.scored_count > 1 && overview.weighting != BASECAST_WEIGHTS_VOLUME &&
        !isnan(pooled)) {
        basecast__say(prose, ", whose pooled %s is %s", summary->metrics[0].name,
                      basecast__figure(pooled).text);
    }
    if (summary->shape.builtin_count == 1) {
        basecast__say(prose, ".");
    } else if (overview.pick == overview.best) {
        basecast__say(prose, ". It was also the best before the test span.");
    } else if (overview.pick >= 0) {
        basecast__say(
            prose, ". It was chosen with hindsight; the best before the test span, %s, scores %s.",
            name_of(summary, overview.pick), shown_score(summary, &overview, overview.pick).text);
    } else {
        basecast__say(prose, ". It was chosen with hindsight.");
    }
}

basecast_status basecast_summary_headline(const basecast_summary *summary, char *text,
                                          int64_t capacity, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    bc_prose prose = {0};
    say_headline(&prose, summary);
    return basecast__prose_write(&prose, text, capacity, error);
}

static void say_doubt(bc_prose *prose, const basecast_summary *summary, int64_t method,
                      const basecast_verdict *verdict) {
    const int64_t both = BASECAST_TESTED_OVER_TIME | BASECAST_TESTED_ACROSS_SERIES;
    const int64_t passed =
        verdict->tests == both ? basecast__tests_passed(summary, method, verdict->baseline) : 0;
    const char *side = verdict->skill > 0 ? "better" : "worse";
    if (passed == BASECAST_TESTED_OVER_TIME) {
        basecast__say(
            prose, "it is steadily %s over time, but that rests on too few of the series.", side);
    } else if (passed == BASECAST_TESTED_ACROSS_SERIES) {
        basecast__say(prose, "it is %s across the series, but not steadily over time.", side);
    } else {
        basecast__say(prose, "the data cannot tell it from the best baselines.");
    }
}

static void say_cause(bc_prose *prose, const basecast_summary *summary, int64_t method,
                      const basecast_verdict *verdict) {
    switch (verdict->reason) {
    case BASECAST_OK:
        say_doubt(prose, summary, method, verdict);
        break;
    case BASECAST_WEIGHTS_DISAGREE:
        basecast__say(prose,
                      "it is %s when each series counts equally, but its total loss in the data's "
                      "units is %s. Set the weights to equal or volume to say which matters.",
                      verdict->total_skill > 0 ? "worse" : "better",
                      verdict->total_skill > 0 ? "lower" : "higher");
        break;
    case BASECAST_FAILED:
        basecast__say(prose,
                      bc_fills_too_many(verdict->filled_count, verdict->forecast_count)
                          ? "it left out more than 5%% of its forecasts, which rules out a win."
                          : "its lead would not hold if the forecasts that it left out were its "
                            "worst. Fill them in.");
        break;
    case BASECAST_TOO_FEW_POINTS:
        basecast__say(prose, "there are too few origins for a test. Raise test, or add cutoffs.");
        break;
    case BASECAST_TOO_SHORT:
        basecast__say(prose, "the baselines that matter had too little history to be scored. Lower "
                             "test or drop the first cutoffs, or check period.");
        break;
    case BASECAST_SAME_LOSSES:
        basecast__say(prose, "its losses are those of a baseline.");
        break;
    case BASECAST_NO_VARIANCE:
        basecast__say(prose, "its difference from a baseline hardly varies, so no test applies.");
        break;
    case BASECAST_ZERO_SCALE:
        basecast__say(prose,
                      verdict->baseline_score == 0
                          ? "it errs too seldom to be told from an exact baseline."
                          : "no series changes enough to have a scale. Set the weights to volume.");
        break;
    case BASECAST_OLD_SUMMARY:
        basecast__say(prose, "the summary was saved by basecast 1.0.0, which kept too little for a "
                             "sound test. Run the comparison again.");
        break;
    default:
        basecast__say(prose, "%s.", basecast_status_text(verdict->reason));
    }
}

static void say_skill(bc_prose *prose, const basecast_summary *summary,
                      const basecast_overview *overview, const basecast_verdict *verdict) {
    if (verdict->baseline_score == 0) {
        basecast__say(prose, " Its skill is undefined, because %s made no error.",
                      name_of(summary, verdict->baseline));
    }
    if (isnan(verdict->skill) || verdict->baseline < 0) {
        return;
    }
    basecast__say(prose, " Its skill against %s, the toughest baseline, is %s",
                  name_of(summary, verdict->baseline), basecast__percentage(verdict->skill).text);
    if (!summary->shape.is_old) {
        basecast__say(prose, " in %s", overview->score_name);
    }
    basecast__say_interval(prose, verdict, summary->significance);
    if (verdict->count > 1 && overview->weighting == BASECAST_WEIGHTS_DEFAULT &&
        !isnan(verdict->total_skill)) {
        basecast__say(prose, "; in pooled %s it is %s, against %s",
                      basecast__summary_loss_name(summary),
                      basecast__percentage(verdict->total_skill).text,
                      name_of(summary, verdict->total_baseline));
    }
    basecast__say(prose, ".");
    basecast__say_if_narrow(prose, verdict);
}

static void say_scope(bc_prose *prose, const basecast_summary *summary,
                      const basecast_overview *overview, const basecast_verdict *verdict) {
    if (verdict->first == verdict->last) {
        basecast__say(prose, " This covers lead time %" PRId64, verdict->last);
    } else {
        basecast__say(prose, " This covers lead times %" PRId64 " to %" PRId64, verdict->first,
                      verdict->last);
    }
    const int is_even = verdict->forecast_count / overview->scored_count ==
                        overview->origin_count * summary->settings[BC_SETTING_HORIZON];
    basecast__say(prose, " from %s%" PRId64 " origin%s",
                  is_even || overview->scored_count == 1 ? "" : "up to ", overview->origin_count,
                  overview->origin_count == 1 ? "" : "s");
    const int64_t span = overview->last_time - overview->first_time + 1;
    if (span > overview->origin_count) {
        basecast__say(prose, " over a span of %" PRId64 " points", span);
    }
    if (verdict->left_out > 0) {
        basecast__say(prose, ", on %" PRId64 " of %" PRId64 " series", verdict->count,
                      summary->series_count);
        if (!isnan(overview->volume_share)) {
            basecast__say(prose, " with %s of the volume",
                          basecast__percentage(overview->volume_share).text);
        }
    } else if (verdict->count > 1) {
        basecast__say(prose, ", on all %" PRId64 " series", verdict->count);
    }
    basecast__say(prose, ".");
    if (verdict->filled_count > 0) {
        basecast__say(prose, " A baseline stood in for %" PRId64 " of its %" PRId64 " forecasts.",
                      verdict->filled_count, verdict->forecast_count);
    }
    if (verdict->tests == BASECAST_TESTED_ACROSS_SERIES) {
        basecast__say(prose, " With so few origins a shock that the series share cannot show, so "
                             "the verdict speaks for this holdout alone.");
    } else if (verdict->tests == BASECAST_TESTED_OVER_TIME && verdict->count > 1) {
        basecast__say(prose, " With so few series the verdict speaks for these alone.");
    }
}

basecast_status basecast_summary_sentence(const basecast_summary *summary, int64_t model,
                                          char *text, int64_t capacity, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_TRY(basecast__check_model(summary, model, error));
    basecast_verdict verdict;
    basecast_overview overview;
    BC_TRY(basecast__panel_verdict(summary, model, &verdict, error));
    basecast__summary_describe(summary, &overview);
    const int64_t method = bc_summary_baselines(summary) + model;
    const char *name = name_of(summary, method);
    bc_prose prose = {0};
    if (verdict.outcome == BASECAST_VERDICT_FAILED) {
        basecast__say(&prose, "%s could not be judged: %s.", name,
                      basecast_status_text(verdict.reason));
        if (summary->settings[BC_SETTING_LOSS] == BASECAST_LOSS_PINBALL) {
            basecast__say(&prose, summary->methods[method].own_intervals
                                      ? " Check that it has each quantile that the run scores."
                                      : " It has no quantiles of its own for pinball loss.");
        }
        return basecast__prose_write(&prose, text, capacity, error);
    }
    if (verdict.outcome == BASECAST_VERDICT_BEATS) {
        basecast__say(&prose, "%s beats every baseline.", name);
    } else if (verdict.outcome == BASECAST_VERDICT_LOSES) {
        basecast__say(&prose, "%s loses: it is significantly worse than %s.", name,
                      name_of(summary, verdict.loses_to));
    } else {
        basecast__say(&prose, "The verdict on %s is inconclusive: ", name);
        say_cause(&prose, summary, method, &verdict);
    }
    say_skill(&prose, summary, &overview, &verdict);
    if (!summary->shape.is_old && overview.scored_count > 0) {
        say_scope(&prose, summary, &overview, &verdict);
    }
    return basecast__prose_write(&prose, text, capacity, error);
}
