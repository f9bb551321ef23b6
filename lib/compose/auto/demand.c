#include "compose/auto/demand.h"

static const double demand_rates[BC_DEMAND_RATES] = {0.005, 0.03, 0.1, 0.3};
static const double demand_priors[BC_DEMAND_RATES] = {0.25, 1, 2, 0.75};
static const char *const demand_names[BC_DEMAND_RATES] = {"ewma:0.005", "ewma:0.03", "ewma:0.1",
                                                          "ewma:0.3"};

/* Each value counts this many times the one before it. */
#define RECENT_GROWTH 1.125
#define LASTING_GROWTH 1.01

/* However long a dry spell, a demand keeps this chance, or half its rate so far if that is less. */
#define MIN_DEMAND_CHANCE 0.05

/* The gain of the index of a phase that was closed at the fit. */
#define REOPENING_GAIN 0.25

/* After so many demands, one that is over ten times the largest is doubted. */
enum { DEMANDS_TO_DOUBT = 5, DOUBTED_MULTIPLE = 10 };

/* Joins the two neighbouring bins whose lesser weight times distance is least. The ends stay as
 * they are, so zero stays exact and the tail keeps its length. */
static void merge_demand_bins(bc_demand *self) {
    bc_demand_bin *bins = self->bins;
    int64_t best = 1;
    double least = INFINITY;
    for (int64_t i = 1; i + 2 < self->bin_count; i++) {
        const double lighter =
            bins[i].lasting < bins[i + 1].lasting ? bins[i].lasting : bins[i + 1].lasting;
        const double cost = lighter * (bins[i + 1].value - bins[i].value);
        best = cost < least ? i : best;
        least = cost < least ? cost : least;
    }
    bc_demand_bin *kept = bins + best;
    const double lasting = kept[0].lasting + kept[1].lasting;
    kept->value += (kept[1].value - kept[0].value) * (kept[1].lasting / lasting);
    kept->recent += kept[1].recent;
    kept->lasting = lasting;
    self->bin_count--;
    memmove(kept + 1, kept + 2, (size_t)(self->bin_count - best - 1) * sizeof *bins);
}

/* Brings the growing weights back to 1, about every 600 values. */
__attribute__((cold)) static void rescale_bins(bc_demand *self) {
    for (bc_demand_bin *bin = self->bins; bin < self->bins + self->bin_count; bin++) {
        bin->recent = BC_FLUSH(bin->recent / self->recent_step);
        bin->lasting = bin->lasting / self->lasting_step + 0x1p-100;
    }
    self->recent_step = self->lasting_step = 1;
}

static void add_to_bins(bc_demand *self, double value) {
    bc_demand_bin *bins = self->bins;
    int64_t at = 0;
    while (at < self->bin_count && bins[at].value < value) {
        at++;
    }
    if (at == self->bin_count || bins[at].value != value) {
        memmove(bins + at + 1, bins + at, (size_t)(self->bin_count++ - at) * sizeof *bins);
        bins[at] = (bc_demand_bin){value, 0, 0};
    }
    bins[at].recent += self->recent_step;
    bins[at].lasting += self->lasting_step;
    self->recent_step *= RECENT_GROWTH;
    self->lasting_step *= LASTING_GROWTH;
    if (self->bin_count > BC_DEMAND_BINS) {
        merge_demand_bins(self);
    }
    if (self->recent_step > 0x1p100) {
        rescale_bins(self);
    }
}

/* Cuts a doubted value to twice the largest so far. The value after it is never doubted. */
static inline double weigh_demand(bc_demand *self, bc_auto_series *series, double value) {
    series->doubt = series->doubt == 0 && self->demands >= DEMANDS_TO_DOUBT &&
                    value > DOUBTED_MULTIPLE * self->largest;
    value = series->doubt ? 2 * self->largest : value;
    self->largest = value > self->largest ? value : self->largest;
    self->demands += value != 0;
    return value;
}

/* Until a level has seen as many values as it remembers, it is their mean. */
static inline void smooth_demand(bc_demand *self, double value, double index, double *squares) {
    self->observed += 1;
    const double mean_gain = 1 / self->observed;
    for (int r = 0; r < BC_DEMAND_RATES; r++) {
        const double error = value - self->levels[r] * index;
        const double gain = mean_gain > demand_rates[r] ? mean_gain : demand_rates[r];
        squares[r] += error * error;
        self->levels[r] = BC_FLUSH(self->levels[r] + gain * error / (index > 1 ? index : 1));
    }
}

static double demand_level(const bc_demand *self) {
    double level = 0;
    for (int r = 0; r < BC_DEMAND_RATES; r++) {
        level += self->weights[r] * self->levels[r];
    }
    return level;
}

void basecast__demand_update(bc_demand *self, bc_auto_series *series, double value) {
    double *index = &self->indices[series->phase];
    if (isnan(value)) {
        return;
    }
    value = value > 0 ? value : 0; /* a return is no demand */
    if (*index <= 0) {
        const double own = value > 0 ? value / fmax(demand_level(self), value / 4) : 0;
        *index = BC_FLUSH(*index - REOPENING_GAIN * (own + *index));
        return;
    }
    double squares[BC_DEMAND_RATES] = {0};
    value = weigh_demand(self, series, value);
    smooth_demand(self, value, *index, squares);
    add_to_bins(self, value / *index);
}

/* Each open phase's mean over the mean of all, drawn towards 1 by the share of their variance that
 * chance would give. */
static void fit_indices(double *indices, int64_t period, const double *values, int64_t count,
                        const double *is_open, double *counts) {
    double total = 0, squares = 0, observed = 0, phases = 0, between = 0;
    for (int64_t phase = 0; phase < period; phase++) {
        double sum = 0, seen = 0;
        for (int64_t t = phase; t < count; t += period) {
            const double value = isnan(values[t]) ? 0 : values[t];
            sum += value;
            squares += value * value;
            seen += !isnan(values[t]);
        }
        indices[phase] = sum;
        counts[phase] = seen;
        total += sum;
        observed += seen;
        phases += seen > 0;
        between += seen > 0 ? sum * sum / seen : 0;
    }
    const double mean = total / observed, within = squares - between;
    between -= total * mean;
    const double chance = (1 + 4 * phases / observed) * within * (phases - 1) / (observed - phases);
    const double trust =
        observed > phases && between > chance ? fmin(1 - chance / between, 0.95) : 0;
    for (int64_t phase = 0; phase < period; phase++) {
        const int is_known = trust > 0 && mean > 0 && counts[phase] > 0;
        const double own = is_known ? indices[phase] / (counts[phase] * mean) : 1;
        indices[phase] = is_open[phase] * (1 + trust * (own - 1));
    }
}

void basecast__demand_fit(bc_demand *self, bc_auto_series *series, const double *values,
                          int64_t count, const double *is_open, double *room) {
    const int64_t period = series->cycles.lengths[0];
    *self = (bc_demand){.recent_step = 1, .lasting_step = 1};
    fit_indices(self->indices, period, values, count, is_open, room);
    double squares[BC_DEMAND_RATES] = {0};
    for (int64_t t = 0, phase = 0; t < count; t++, phase = bc_next_phase(phase, period)) {
        if (!isnan(values[t])) {
            const double value = weigh_demand(self, series, values[t]);
            smooth_demand(self, value, self->indices[phase], squares);
            add_to_bins(self, value / self->indices[phase]);
        }
    }
    /* The weights are likelihoods, with the count of demands as the size of the sample. */
    double least = INFINITY, total = 0;
    for (int r = 0; r < BC_DEMAND_RATES; r++) {
        least = fmin(least, squares[r]);
    }
    for (int r = 0; r < BC_DEMAND_RATES; r++) {
        const double ratio = squares[r] > 0 ? least / squares[r] : 1;
        self->weights[r] = demand_priors[r] * pow(ratio, 0.5 * self->demands);
        total += self->weights[r];
    }
    for (int r = 0; r < BC_DEMAND_RATES; r++) {
        self->weights[r] /= total;
    }
    /* Where the slow ewmas do best, older values count for more in the quantiles too. */
    self->recent_share = 0.95 - 0.4 * (self->weights[0] + self->weights[1] / 2);
}

/* A large value in a quiet phase would otherwise be multiplied out of reach in a busy one. */
static inline double at_phase(const bc_demand *self, double amount, int64_t phase) {
    return bc_clamp(amount * fabs(self->indices[phase]), 0, 2 * self->largest);
}

void basecast__demand_predict(const bc_demand *self, const bc_auto_series *series, int64_t first,
                              int64_t steps, double *points) {
    const double level = demand_level(self);
    const int64_t period = series->cycles.lengths[0];
    int64_t phase = bc_phase_after(series->phase, first, period);
    for (int64_t s = 0; s < steps; s++, phase = bc_next_phase(phase, period)) {
        points[s] = at_phase(self, level, phase);
    }
}

/* Writes the chance of a value up to each bin's. */
static void accumulate_bins(const bc_demand *self, double *below) {
    const bc_demand_bin *bins = self->bins;
    double recent = 0, lasting = 0, sum = 0; /* without the lowest bin, which holds zero */
    for (int64_t i = 1; i < self->bin_count; i++) {
        recent += bins[i].recent;
        lasting += bins[i].lasting;
    }
    const double share = self->recent_share;
    const double of_recent = share / (recent + bins[0].recent);
    double of_lasting = (1 - share) / (lasting + bins[0].lasting);
    const double least = fmin(MIN_DEMAND_CHANCE, 0.5 * self->demands / self->observed);
    if (lasting > 0 && of_recent * recent + of_lasting * lasting < least) {
        of_lasting = (least - of_recent * recent) / lasting;
    }
    for (int64_t i = self->bin_count - 1; i >= 0; i--) {
        below[i] = 1 - sum;
        sum += of_recent * bins[i].recent + of_lasting * bins[i].lasting;
    }
}

void basecast__demand_quantiles(const bc_demand *self, const bc_auto_series *series, int64_t first,
                                int64_t steps, const bc_probabilities *wanted, double *rows,
                                int64_t stride) {
    double below[BC_DEMAND_BINS];
    accumulate_bins(self, below);
    const int64_t period = series->cycles.lengths[0];
    const int64_t first_phase = bc_phase_after(series->phase, first, period);
    for (int64_t q = 0; q < wanted->count; q++) {
        int64_t at = 0;
        while (at + 1 < self->bin_count && below[at] < wanted->values[q]) {
            at++;
        }
        const double quantile = self->bins[at].value;
        for (int64_t s = 0, phase = first_phase; s < steps;
             s++, phase = bc_next_phase(phase, period)) {
            rows[q * stride + s] = at_phase(self, quantile, phase);
        }
    }
}

__attribute__((cold)) void basecast__demand_serialize(bc_demand *self, int64_t period,
                                                      bc_codec *codec) {
    basecast__codec_numbers(codec, self->weights, BC_DEMAND_RATES);
    basecast__codec_numbers(codec, self->levels, BC_DEMAND_RATES);
    double *const fields[] = {&self->observed,     &self->demands,     &self->largest,
                              &self->recent_share, &self->recent_step, &self->lasting_step};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        bc_codec_number(codec, fields[i]);
    }
    basecast__codec_integer(codec, &self->bin_count, 1, BC_DEMAND_BINS);
    for (int64_t i = 0; i < self->bin_count; i++) {
        bc_codec_number(codec, &self->bins[i].value);
        bc_codec_number(codec, &self->bins[i].recent);
        bc_codec_number(codec, &self->bins[i].lasting);
    }
    basecast__codec_numbers(codec, self->indices, period);
}

__attribute__((cold)) void basecast__demand_describe(const bc_demand *self,
                                                     bc_visit_estimate *visit, void *context) {
    for (int r = 0; r < BC_DEMAND_RATES; r++) {
        visit(context, demand_names[r], self->weights[r]);
    }
}
