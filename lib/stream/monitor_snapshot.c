/* A monitor's snapshot, as docs/snapshots.md describes it. */
#include "base/traps.h"
#include "stream/monitor.h"

/* It holds the states of forecasters, so it shares their versions. */
enum { FIRST_MONITOR_VERSION = 2 };
static const bc_format monitor_format = {"BCMONITR", BC_SNAPSHOT_VERSION, "monitor's snapshot"};

static void serialize_settings(bc_codec *codec, bc_monitor_settings *settings) {
    basecast__codec_integer(codec, &settings->baseline_count, 1, BC_MAX_METHODS);
    basecast__codec_integer(codec, &settings->period, 1, BC_MAX_WINDOW);
    basecast__codec_integer(codec, &settings->lead, 1, BC_MAX_HORIZON);
    basecast__codec_integer(codec, &settings->window, 0, BC_MAX_WINDOW);
    basecast__codec_integer(codec, &settings->refit, 1, BC_MAX_POINTS);
    basecast__codec_integer(codec, &settings->capacity, 0, BC_MAX_WINDOW);
    basecast__codec_integer(codec, &settings->loss, BASECAST_LOSS_SQUARED, BASECAST_LOSS_ABSOLUTE);
    bc_codec_number(codec, &settings->significance);
}

/* Oldest first, so a restored ring starts at its first slot. */
static void serialize_history(bc_codec *codec, basecast_monitor *monitor) {
    const int64_t capacity = monitor->settings.capacity;
    basecast__codec_integer(codec, &monitor->kept, 0, capacity);
    basecast__codec_values(codec, monitor->history + monitor->next_slot,
                           monitor->kept - monitor->next_slot);
    basecast__codec_values(codec, monitor->history, monitor->next_slot);
    if (codec->is_reading && monitor->kept < capacity) {
        monitor->next_slot = monitor->kept;
    }
    basecast__codec_integer(codec, &monitor->missing, 0, capacity);
    basecast__codec_integer(codec, &monitor->warm_up, 0, capacity);
    basecast__codec_integer(codec, &monitor->refit_wait, 1, monitor->settings.refit);
    basecast__codec_integer(codec, &monitor->until_refit, 0, monitor->refit_wait);
    basecast__codec_integer(codec, &monitor->failed_refits, 0, BC_MAX_SEEN);
}

static void serialize_pending(bc_codec *codec, basecast_monitor *monitor) {
    const int64_t count = monitor->settings.baseline_count;
    for (int64_t i = 0; i < monitor->settings.lead; i++) {
        double *row = bc_pending_row(monitor, (monitor->next_row + i) % monitor->settings.lead);
        basecast__codec_values(codec, row, count + 1);
        for (int64_t b = 0; b < count; b++) {
            if (isnan(row[b]) && !isnan(row[count])) {
                basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
            }
        }
    }
}

static void serialize_findings(bc_codec *codec, bc_findings *findings, int64_t baseline_count) {
    basecast__codec_numbers(codec, findings->margins, baseline_count);
    bc_codec_number(codec, &findings->p_beats);
    bc_codec_number(codec, &findings->p_loses);
    basecast__codec_integer(codec, &findings->loses_to, 0, baseline_count - 1);
    basecast__codec_integer(codec, &findings->has_won, 0, 1);
    basecast__codec_integer(codec, &findings->lately_loses_to, -1, baseline_count - 1);
}

static void serialize_monitor_progress(bc_codec *codec, basecast_monitor *monitor) {
    const int64_t count = monitor->settings.baseline_count;
    basecast__codec_integer(codec, &monitor->seen, 0, BC_MAX_SEEN);
    serialize_history(codec, monitor);
    serialize_pending(codec, monitor);
    basecast__stand_in_serialize(codec, monitor->stand_in);
    basecast__running_serialize(codec, &monitor->running, monitor->totals, count + 1);
    basecast__loss_bins_serialize(codec, &monitor->losses);
    serialize_findings(codec, &monitor->findings, count);
    for (int64_t b = 0; b < count; b++) {
        basecast__progress_serialize(codec, monitor->baselines[b]);
    }
}

static void serialize_monitor(bc_codec *codec, void *object) {
    basecast_monitor *monitor = object;
    serialize_settings(codec, &monitor->settings);
    for (int64_t b = 0; b < monitor->settings.baseline_count; b++) {
        bc_recipe *recipe = &monitor->baselines[b]->recipe;
        basecast__codec_text(codec, recipe->name, sizeof recipe->name);
    }
    serialize_monitor_progress(codec, monitor);
}

basecast_status basecast_monitor_save(const basecast_monitor *monitor, void *bytes,
                                      int64_t capacity, int64_t *length, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(monitor, error);
    return basecast__codec_save(&monitor_format, serialize_monitor, monitor, bytes, capacity,
                                length, error);
}

basecast_status basecast__monitor_snapshot_open(const void *bytes, int64_t length,
                                                const basecast_host *host, bc_codec *codec,
                                                bc_monitor_settings *settings,
                                                basecast_error *error) {
    BC_TRY(basecast__codec_open(&monitor_format, bytes, length, host, codec, error));
    serialize_settings(codec, settings);
    /* A short snapshot must not ask for arrays that it cannot fill. */
    const int64_t numbers = settings->lead * settings->baseline_count + settings->period +
                            bc_loss_bins_room(settings->baseline_count);
    if (codec->version < FIRST_MONITOR_VERSION || numbers > length / (int64_t)sizeof(double) ||
        !(settings->significance > 0 && settings->significance <= 0.5)) {
        basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
    }
    return codec->status == BASECAST_OK ? BASECAST_OK
                                        : basecast__codec_close(&monitor_format, codec, error);
}

basecast_status basecast__monitor_restore(bc_codec *codec, basecast_monitor *monitor,
                                          basecast_error *error) {
    serialize_monitor_progress(codec, monitor);
    return basecast__codec_close(&monitor_format, codec, error);
}
