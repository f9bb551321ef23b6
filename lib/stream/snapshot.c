/* Snapshots, as docs/snapshots.md describes them, and copies made through them. */
#include "base/traps.h"
#include "stream/forecaster_scores.h"

static const bc_format snapshot_format = {"BASECAST", BC_SNAPSHOT_VERSION, "snapshot"};

static void serialize_recipe(bc_codec *codec, bc_recipe *recipe) {
    basecast__codec_text(codec, recipe->name, sizeof recipe->name);
    basecast__codec_integer(codec, &recipe->is_model, 0, 1);
    basecast__codec_integer(codec, &recipe->period, 1, BC_MAX_WINDOW);
    basecast__codec_integer(codec, &recipe->window, 0, BC_MAX_WINDOW);
    basecast__codec_integer(codec, &recipe->horizon, 1, BC_MAX_HORIZON);
    basecast__codec_integer(codec, &recipe->intervals, 0, BC_EMPIRICAL_INTERVALS_ASKED);
    basecast__codec_integer(codec, &recipe->keeps_scores, 0, 1);
    if (codec->version >= 2) {
        const int can_cover = recipe->keeps_scores && recipe->intervals != BC_NO_INTERVALS_ASKED;
        basecast__codec_integer(codec, &recipe->coverage_count, 0,
                                can_cover ? BC_MAX_COVERAGES : 0);
        basecast__codec_numbers(codec, recipe->coverage_levels, recipe->coverage_count);
    }
    for (int64_t i = 0; i < recipe->coverage_count; i++) {
        if (basecast__check_level(recipe->coverage_levels[i], NULL) != BASECAST_OK) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
        }
    }
}

void basecast__progress_serialize(bc_codec *codec, basecast_forecaster *forecaster) {
    const bc_method *method = forecaster->layers;
    basecast__codec_integer(codec, &forecaster->seen, 0, BC_MAX_SEEN);
    if (codec->version >= 2) {
        basecast__codec_integer(codec, &forecaster->earlier, 0, BC_MAX_SEEN);
    }
    basecast__codec_integer(codec, &forecaster->is_fitted, !(method->traits & BC_ESTIMATES), 1);
    basecast__codec_integer(codec, &forecaster->has_huge, 0, 1);
    if (forecaster->recipe.keeps_scores) {
        basecast__scores_serialize(codec, forecaster);
    }
    if (forecaster->is_fitted) {
        codec->seen = forecaster->seen;
        basecast__method_serialize(method, bc_forecaster_state(forecaster), codec);
    }
    if (codec->is_reading) {
        basecast__forecaster_choose_step(forecaster);
    }
}

static void serialize_forecaster(bc_codec *codec, void *object) {
    basecast_forecaster *forecaster = object;
    serialize_recipe(codec, &forecaster->recipe);
    basecast__progress_serialize(codec, forecaster);
}

basecast_status basecast_forecaster_save(const basecast_forecaster *forecaster, void *bytes,
                                         int64_t capacity, int64_t *length, basecast_error *error) {
    BC_NEED(forecaster, error);
    const basecast_model *model = &forecaster->model;
    if (model->update != NULL && (model->save == NULL || model->load == NULL)) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED, "model %s needs save and load", model->name);
    }
    return basecast__codec_save(&snapshot_format, serialize_forecaster, forecaster, bytes, capacity,
                                length, error);
}

basecast_status basecast__snapshot_open(const void *bytes, int64_t length,
                                        const basecast_host *host, bc_codec *codec,
                                        bc_recipe *recipe, basecast_error *error) {
    BC_TRY(basecast__codec_open(&snapshot_format, bytes, length, host, codec, error));
    *recipe = (bc_recipe){0};
    serialize_recipe(codec, recipe);
    return codec->status == BASECAST_OK ? BASECAST_OK
                                        : basecast__codec_close(&snapshot_format, codec, error);
}

basecast_status basecast__snapshot_restore(bc_codec *codec, basecast_forecaster **forecaster,
                                           basecast_error *error) {
    basecast__progress_serialize(codec, *forecaster);
    const basecast_status status = basecast__codec_close(&snapshot_format, codec, error);
    if (status != BASECAST_OK) {
        basecast_forecaster_destroy(*forecaster);
        *forecaster = NULL;
    }
    return status;
}

static basecast_status copy_through(const basecast_forecaster *forecaster, void *bytes,
                                    int64_t length, basecast_forecaster **clone,
                                    basecast_error *error) {
    bc_codec codec;
    bc_recipe recipe;
    BC_TRY(basecast_forecaster_save(forecaster, bytes, length, &length, error));
    BC_TRY(basecast__snapshot_open(bytes, length, &forecaster->host, &codec, &recipe, error));
    BC_TRY(basecast__forecaster_open(&recipe, forecaster->layers, &forecaster->host, NULL, 0, clone,
                                     error));
    return basecast__snapshot_restore(&codec, clone, error);
}

basecast_status basecast_forecaster_clone(const basecast_forecaster *forecaster,
                                          basecast_forecaster **clone, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(clone, error);
    *clone = NULL;
    BC_NEED(forecaster, error);
    if (forecaster->model.fit != NULL && forecaster->model.create == NULL) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED, "model %s needs create, to have a second state",
                       forecaster->model.name);
    }
    int64_t length = 0;
    BC_TRY(basecast_forecaster_save(forecaster, NULL, 0, &length, error));
    void *bytes = basecast__allocate(&forecaster->host, length, 1);
    if (bytes == NULL) {
        return BC_NO_MEMORY(error);
    }
    const basecast_status status = copy_through(forecaster, bytes, length, clone, error);
    basecast__release(&forecaster->host, bytes);
    return status;
}
