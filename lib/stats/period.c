/* A line and a first-order autoregression are taken out of the series, which leaves noise if it is
 * white noise or a random walk. Each possible period then gets an analysis of variance by phase.
 * Of the significant periods, the one with the least
 * information criterion wins. Periods of the calendar need less evidence than others.
 *
 * A cycle that is too long or too smooth for this is sought in the means of 4, 16, 64... points,
 * and its length is then refined at each finer scale. */
#include "stats/period.h"

#include "stats/moments.h"

#include <math.h>
#include <string.h>

enum { MAX_SCANNED = 1024, MIN_SCANNED = 8, MIN_COARSE_LAG = 6, COARSENING = 4 };

/* Evidence is a normal deviate. This much is needed of a period that is not of the calendar, and
 * after this much no coarser scale is tried. */
#define USUAL_EVIDENCE 4.3
#define STRONG_EVIDENCE 8

typedef struct period_search {
    const basecast_host *host;
    const bc_period_kernels *kernels;
    bc_arena *arena;
    double *noise, *mask; /* [MAX_SCANNED + BC_LAG_BLOCK] */
    double *products, *pairs;
    double *room; /* two numbers for each phase of any period */
    int64_t count;
    double observed;
    double negligible; /* a variance that is only rounding */
} period_search;

/* For a period that is known to within `slack`. */
static double needed_evidence(int64_t period, int64_t slack) {
    static const struct {
        int32_t period;
        float evidence;
    } calendar[] = {{4, 2.3F},     {12, 2.3F},   {7, 2.7F},    {24, 2.7F},   {52, 2.7F},
                    {5, 3.5F},     {48, 3.5F},   {60, 3.5F},   {96, 3.5F},   {144, 3.5F},
                    {168, 3.5F},   {288, 3.5F},  {365, 3.5F},  {720, 3.5F},  {1440, 3.5F},
                    {2016, 3.5F},  {2880, 3.5F}, {3600, 3.5F}, {8640, 3.5F}, {10080, 3.5F},
                    {17280, 3.5F}, {43200, 3.5F}};
    for (size_t i = 0; i < sizeof calendar / sizeof *calendar; i++) {
        if (period - slack <= calendar[i].period && calendar[i].period <= period + slack) {
            return calendar[i].evidence;
        }
    }
    return USUAL_EVIDENCE;
}

/* Copies the values with the two highest and the two lowest held near the rest. */
static void copy_without_extremes(const double *values, int64_t count, double *copy) {
    double top[2][3] = {{-INFINITY, -INFINITY, -INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int64_t t = 0; t < count; t++) {
        for (int side = 0; side < 2; side++) {
            double value = side ? -values[t] : values[t];
            for (int rank = 0; value > top[side][2] && rank < 3; rank++) {
                const double held = top[side][rank];
                top[side][rank] = value > held ? value : held;
                value = value > held ? held : value;
            }
        }
    }
    const double high = top[0][2], low = -top[1][2];
    const double margin = high > low ? high - low : INFINITY;
    for (int64_t t = 0; t < count; t++) {
        const double value = values[t];
        copy[t] = value > high + margin  ? high + margin
                  : value < low - margin ? low - margin
                                         : value;
    }
}

/* Takes out one or two steps that dwarf every other change: stairs less a line look like a cycle.
 * They stay if the other changes make up for them, as in a sawtooth. */
static void remove_steps(double *values, int64_t count) {
    double steps[3] = {0}, total = 0; /* the largest changes, in falling order */
    int64_t times[3] = {0};
    for (int64_t t = 1; t < count; t++) {
        const double change = values[t] - values[t - 1];
        total += isnan(change) ? 0 : change;
        for (int rank = 2; rank >= 0 && fabs(change) > fabs(steps[rank]); rank--) {
            if (rank < 2) {
                steps[rank + 1] = steps[rank];
                times[rank + 1] = times[rank];
            }
            steps[rank] = change;
            times[rank] = t;
        }
    }
    const double sizes = fabs(steps[0]) + fabs(steps[1]);
    const int are_stairs = 2 * fabs(total - steps[0] - steps[1]) < sizes;
    for (int rank = 0; are_stairs && rank < 2 && fabs(steps[rank]) > 2 * fabs(steps[2]); rank++) {
        for (int64_t t = times[rank]; t < count; t++) {
            values[t] -= steps[rank];
        }
    }
}

static void remove_line(double *values, int64_t count, const basecast_host *host) {
    const bc_line line = bc_line_through(host, values, count, 1, 0);
    for (int32_t t = 0; t < (int32_t)count; t++) { /* 32 bits let compilers use vectors */
        values[t] -= line.start + line.slope * (t + 1);
    }
}

/* Sets `noise`, centred and with zeros in the holes, and `mask`. Returns 0 if nothing varies. */
static int whiten(period_search *search, const double *values, int64_t count) {
    double *noise = search->noise;
    memcpy(noise, values, (size_t)count * sizeof *noise);
    remove_line(noise, count, search->host);
    double squares = 0, changes = 0, last = NAN;
    for (int64_t t = 0; t < count; t++) {
        if (!isnan(noise[t])) {
            squares += noise[t] * noise[t];
            changes += isnan(last) ? 0 : (noise[t] - last) * (noise[t] - last);
            last = noise[t];
        }
    }
    if (!(squares > search->negligible * (double)count)) {
        return 0;
    }
    /* Removing the line lowers the autocorrelation by about 4 / count. */
    const double carried = fmax(0, fmin(1, 1 - changes / (2 * squares) + 4 / (double)count));
    double sum = 0, sizes = 0, observed = 0;
    last = NAN;
    for (int64_t t = 0; t < count; t++) {
        const double value = noise[t], left = value - carried * last;
        last = isnan(value) ? last : value;
        search->mask[t] = !isnan(left);
        noise[t] = isnan(left) ? 0 : left;
        sizes += fabs(noise[t]);
        observed += search->mask[t];
    }
    const double limit = 5 * sizes / observed; /* so that two spikes make no cycle */
    for (int64_t t = 0; t < count; t++) {
        noise[t] = noise[t] > limit ? limit : noise[t] < -limit ? -limit : noise[t];
        sum += noise[t];
    }
    for (int64_t t = 0; t < count; t++) {
        noise[t] -= search->mask[t] * (sum / observed);
    }
    memset(noise + count, 0, BC_LAG_BLOCK * sizeof *noise);
    memset(search->mask + count, 0, BC_LAG_BLOCK * sizeof *noise);
    search->count = count;
    search->observed = observed;
    return observed >= MIN_SCANNED - 1;
}

/* Sets `room` to each phase's sum, and then each phase's count. Holes are zeros in `mask` or, if
 * that is NULL, NaN in `values`. */
static void sum_phases(const double *values, const double *mask, int64_t count, int64_t period,
                       double *room) {
    double *sums = room, *counts = room + period;
    memset(room, 0, 2 * (size_t)period * sizeof *room);
    for (int64_t start = 0; start < count; start += period) {
        const int64_t run = bc_min(period, count - start);
        for (int64_t phase = 0; mask != NULL && phase < run; phase++) {
            sums[phase] += values[start + phase];
            counts[phase] += mask[start + phase];
        }
        for (int64_t phase = 0; mask == NULL && phase < run; phase++) {
            const double value = values[start + phase];
            sums[phase] += isnan(value) ? 0 : value;
            counts[phase] += isnan(value) ? 0 : 1.0;
        }
    }
}

/* The sum of squares between the phases, and how many of them are observed. */
static double between_phases(const double *room, int64_t period, double *phases) {
    double between = 0;
    *phases = 0;
    for (int64_t phase = 0; phase < period; phase++) {
        const double count = room[period + phase];
        between += count > 0 ? room[phase] * room[phase] / count : 0;
        *phases += count > 0;
    }
    return between;
}

/* Paulson's normal approximation to the F statistic of a share of explained variance. */
static double evidence_of(double explained, double phases, double count) {
    const double between = fmax(phases - 1, 1), within = count - phases;
    const double root = cbrt(explained * within / ((1 - explained) * between));
    const double a = 2 / (9 * between), b = 2 / (9 * within);
    return ((1 - b) * root - (1 - a)) / sqrt(a + b * root * root);
}

typedef struct period_fit {
    int64_t period;   /* 0 if it is not significant */
    double explained; /* the share of the variance that lies between the phases */
    double surplus;   /* evidence beyond what was needed */
    double criterion;
} period_fit;

static const period_fit no_period = {0, 0, 0, INFINITY};

/* Noise that is not quite white gives a long period more evidence by chance (Bartlett's formula).
 */
static double colour_of(const period_search *search) {
    double squares = 0;
    for (int lag = 1; lag <= 3; lag++) {
        squares += search->products[lag] * search->products[lag];
    }
    return fmin(sqrt(1 + 4 * squares / (search->products[0] * search->products[0])), 1.6);
}

/* The lagged products rule most periods out, and the rest are analysed exactly. */
static period_fit analyse_phases(const period_search *search, int64_t period, int64_t block) {
    double products = 0, pairs = 0;
    for (int64_t lag = period; lag < search->count; lag += period) {
        products += search->products[lag];
        pairs += search->pairs[lag];
    }
    const double count = search->observed, total = search->products[0];
    const double score = products * count / total; /* over sqrt(pairs), it is about normal */
    if (!(score > 0 && score * score > 2 * pairs && pairs >= 4)) {
        return no_period;
    }
    const double usual = needed_evidence(period * block, (block - 1) / 2);
    const double needed =
        usual == USUAL_EVIDENCE ? usual * colour_of(search) : usual + 0.4 * (block > 1);
    if (usual == USUAL_EVIDENCE &&
        (2 * search->count < 5 * period || 2 * score * score < needed * needed * pairs)) {
        return no_period;
    }
    double phases = 0;
    sum_phases(search->noise, search->mask, search->count, period, search->room);
    const double explained = fmin(between_phases(search->room, period, &phases) / total, 0.99);
    const double surplus = evidence_of(explained, phases, count) - needed;
    /* Akaike's, corrected for few cycles, and less for a period of the calendar. */
    const double penalty = 2 * phases * count / (count - phases) + 0.5 * usual * usual;
    return surplus > 0
               ? (period_fit){period, explained, surplus, count * log(1 - explained) + penalty}
               : no_period;
}

/* The best period from `shortest` up in the latest values, each the mean of `block` points. */
static period_fit scan_periods(period_search *search, const double *values, int64_t count,
                               int64_t shortest, int64_t block) {
    const int64_t scanned = bc_min(count, MAX_SCANNED);
    if (scanned < 2 * shortest || !whiten(search, values + count - scanned, scanned)) {
        return no_period;
    }
    search->kernels->all_lagged_products(search->noise, scanned, search->products);
    if (search->observed < (double)(scanned - 1)) {
        search->kernels->all_lagged_products(search->mask, scanned, search->pairs);
    } else {
        for (int64_t lag = 0; lag < scanned; lag++) {
            search->pairs[lag] = (double)(scanned - 1 - lag);
        }
    }
    period_fit best = no_period;
    for (int64_t period = shortest; 2 * period <= scanned; period++) {
        const period_fit fit = analyse_phases(search, period, block);
        best = fit.criterion < best.criterion ? fit : best;
    }
    /* A cycle gives way to a part that explains nearly all of it. So does a week of hours to the
     * day, or any cycle to a fifth of it or less, if that explains much. */
    period_fit part = no_period;
    for (int64_t period = shortest; 2 * period <= best.period; period++) {
        if (best.period % period == 0) {
            const period_fit fit = analyse_phases(search, period, block);
            const double share = period >= 5 && 5 * period <= best.period ? 0.4 : 0.9;
            part = fit.explained > share * best.explained && fit.criterion < part.criterion ? fit
                                                                                            : part;
        }
    }
    return part.period > 0 ? part : best;
}

/* Values that have no line, at one scale. */
typedef struct refinement {
    const double *values;
    int64_t count;
    double squares, observed;
    double *room;
} refinement;

static double within_phases(const refinement *of, int64_t period) {
    double phases = 0;
    sum_phases(of->values, NULL, of->count, period, of->room);
    const double between = between_phases(of->room, period, &phases);
    return (of->squares - between) / (of->observed - phases);
}

/* Sets `*least` to the variance that the best period near `guess` leaves. */
static int64_t best_near(const refinement *of, int64_t guess, int64_t slack, double *least) {
    int64_t best = guess;
    *least = INFINITY;
    for (int64_t period = guess - slack; period <= guess + slack; period++) {
        const double own = within_phases(of, period);
        best = own < *least ? period : best;
        *least = own < *least ? own : *least;
    }
    return best;
}

/* Makes a period from the next coarser scale exact. That scale may have needed two or three cycles
 * to make a whole number of its blocks. At the finest scale a period of the calendar within 4% is
 * taken, unless it is clearly worse. */
static int64_t refine_period(refinement of, int64_t guess, int64_t shortest, int is_finest) {
    for (int64_t t = 0; t < of.count; t++) {
        of.squares += isnan(of.values[t]) ? 0 : of.values[t] * of.values[t];
        of.observed += !isnan(of.values[t]);
    }
    double least = 0, own = 0;
    int64_t best = best_near(&of, guess, COARSENING, &least);
    const double tolerance = 1 + 4 / sqrt(of.observed);
    for (int64_t parts = 3; parts >= 2; parts--) {
        if (best / parts > shortest) {
            const int64_t part = best_near(&of, best / parts, 1, &own);
            /* What a part must explain, as a share of what the whole does. */
            if (own - least < 0.1 * (of.squares / of.observed - least)) {
                best = part;
                least = own;
            }
        }
    }
    const int64_t slack = is_finest ? best / 25 + 1 : -1;
    for (int64_t period = bc_max(best - slack, shortest); period <= best + slack; period++) {
        if (needed_evidence(period, 0) < USUAL_EVIDENCE &&
            within_phases(&of, period) <= least * tolerance) {
            return period;
        }
    }
    return best;
}

/* Gives the period in values of this scale. Returns 0 for lack of memory. */
// NOLINTNEXTLINE(misc-no-recursion): each call has a quarter of the values
static int search_scales(period_search *search, const double *values, int64_t count,
                         int64_t shortest, int64_t block, period_fit *found) {
    *found = scan_periods(search, values, count, shortest, block);
    const int64_t blocks = count / COARSENING;
    if (found->surplus > STRONG_EVIDENCE - USUAL_EVIDENCE || blocks < 4 * MIN_COARSE_LAG) {
        return 1;
    }
    double *means = BC_TAKE(search->arena, double, blocks);
    if (means == NULL) {
        return 0;
    }
    for (int64_t i = 0; i < blocks; i++) {
        const double *members = values + count - (blocks - i) * COARSENING;
        double sum = 0, observed = 0;
        for (int k = 0; k < COARSENING; k++) {
            sum += isnan(members[k]) ? 0 : members[k];
            observed += !isnan(members[k]);
        }
        means[i] = observed > 0 ? sum / observed : NAN;
    }
    period_fit coarse;
    if (!search_scales(search, means, blocks, bc_max(shortest / COARSENING + 2, MIN_COARSE_LAG),
                       block * COARSENING, &coarse)) {
        return 0;
    }
    if (coarse.surplus > found->surplus) {
        coarse.period = refine_period((refinement){values, count, 0, 0, search->room},
                                      coarse.period * COARSENING, shortest, block == 1);
        /* A multiple of what this scale found is the same cycle. */
        *found = found->period > 0 && coarse.period % found->period == 0 ? *found : coarse;
    }
    return 1;
}

static void remove_phase_means(double *values, int64_t count, int64_t period, double *room) {
    sum_phases(values, NULL, count, period, room);
    for (int64_t phase = 0; phase < period; phase++) {
        room[phase] /= fmax(room[period + phase], 1);
    }
    for (int64_t start = 0; start < count; start += period) {
        for (int64_t phase = 0; phase < bc_min(period, count - start); phase++) {
            values[start + phase] -= room[phase];
        }
    }
}

int basecast__find_cycle(const double *values, int64_t count, int64_t known, int64_t *found,
                         bc_arena *arena, const basecast_host *host) {
    const int64_t searched = bc_min(count, BC_SEARCHED_POINTS);
    *found = 0;
    if (searched < MIN_SCANNED * known) {
        return 1;
    }
    const bc_arena_mark mark = bc_arena_here(arena);
    const int64_t length = bc_round_up(bc_min(searched, MAX_SCANNED), BC_LAG_BLOCK) + BC_LAG_BLOCK;
    double *room = BC_TAKE(arena, double, 4 * length + 3 * searched);
    if (room == NULL) {
        return 0;
    }
    period_search search = {.host = host,
                            .kernels = BC_KERNELS(basecast__periods, host->instruction_set),
                            .arena = arena,
                            .noise = room,
                            .mask = room + length,
                            .products = room + 2 * length,
                            .pairs = room + 3 * length,
                            .room = room + 4 * length + searched};
    double *copy = room + 4 * length;
    copy_without_extremes(values + count - searched, searched, copy);
    search.negligible = 0x1p-80 * bc_moments_of(host, copy, searched).squares / (double)searched;
    remove_steps(copy, searched);
    if (known > 1) {
        remove_phase_means(copy, searched, known, search.room);
    }
    remove_line(copy, searched, host);
    if (known > 1) { /* again, as the line had a share in the means */
        remove_phase_means(copy, searched, known, search.room);
    }
    period_fit best;
    const int has_memory = search_scales(&search, copy, searched, 2 * known, 1, &best);
    bc_arena_rewind(arena, mark);
    *found = best.period;
    return has_memory;
}
