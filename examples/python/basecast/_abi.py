"""basecast.h as ctypes sees it. A test holds these declarations to the header."""

import ctypes
from ctypes import c_char_p as text
from ctypes import c_double as double
from ctypes import c_int32 as int32
from ctypes import c_int64 as int64
from ctypes import c_uint64 as uint64
from ctypes import c_void_p as pointer
from typing import Any, ClassVar

OK = 0
NO_MEMORY = 3
CANCELLED = 5
TOO_SHORT = 10
NOT_SUITED = 11
REPEATED_TIME = 19
MODEL_GIVES_QUANTILES = 2

INSTRUCTION_SETS = {"best": 0, "baseline": 1, "avx2": 2, "avx512": 3}
KEEPS = {"forecasts": 1, "errors": 2, "step_scores": 4, "picks": 8, "confidence_set": 16}
CHOICES = {
    "intervals": {"default": 0, "empirical": 1},
    "loss": {"squared": 0, "absolute": 1},
    "variance": {"acf": 0, "bartlett": 1},
    "statistic": {"range": 0, "max": 1},
}


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Error(ctypes.Structure):
    _fields_ = (("status", int32), ("message", ctypes.c_char * 252))


class Sized(ctypes.Structure):
    """A struct that starts with its own size."""

    _fields_: ClassVar[Any] = (("size", int64),)

    def __init__(self) -> None:
        self.size = ctypes.sizeof(self)


class Host(Sized):
    _fields_ = (("instruction_set", int64), *_fields(pointer, "context allocate release execute"))


class Model(Sized):
    _fields_ = (
        ("flags", int64),
        ("name", text),
        *_fields(pointer, "context forecast create destroy fit update predict save load"),
        *_fields(pointer, "forecasts forecast_offsets"),
        ("forecast_count", int64),
    )


class Options(Sized):
    _fields_ = (
        *_fields(text, "methods metrics"),
        *_fields(int64, "period test horizon step gap window refit"),
        *_fields(pointer, "levels quantiles"),
        *_fields(int64, "level_count quantile_count intervals"),
        *_fields(pointer, "models tests"),
        *_fields(int64, "model_count loss"),
        ("significance", double),
        ("seed", uint64),
        *_fields(int64, "keep threads"),
        *_fields(pointer, "progress progress_context host memory"),
        ("memory_size", int64),
    )


class Plan(Sized):
    _fields_ = _fields(int64, "test first_origin origin_count step gap horizon refit fit_count")


class Verdict(Sized):
    _fields_ = (
        *_fields(int32, "outcome reason"),
        *_fields(int64, "baseline count left_out"),
        *_fields(double, "skill skill_low skill_high p_value p_value_loses"),
    )


class Standing(Sized):
    _fields_ = (
        *_fields(int64, "count left_out"),
        *_fields(double, "skill skill_low skill_high win_rate owa"),
        *_fields(int64, "fallbacks"),
    )


class ScoreOptions(Sized):
    _fields_ = (
        *_fields(pointer, "history upper probabilities host"),
        *_fields(int64, "history_length period probability_count"),
    )


class Test(Sized):
    _fields_ = (("count", int64), *_fields(double, "statistic p_value p_less p_greater"))


class TestOptions(Sized):
    _fields_ = (
        *_fields(int64, "horizon loss variance lags fitted_parameters statistic"),
        *_fields(int64, "resamples block_length"),
        ("seed", uint64),
    )


class Diagnosis(Sized):
    _fields_ = (
        ("count", int64),
        *_fields(double, "bias bias_p_value autocorrelation ljung_box_p_value"),
        *_fields(double, "direction_accuracy direction_p_value copy_distance"),
        ("copies_last_value", int64),
    )


class Grid(Sized):
    _fields_ = (
        *_fields(int64, "series_count step"),
        *_fields(pointer, "starts offsets"),
        *_fields(int64, "absent in_order row other_row"),
    )


Progress = ctypes.CFUNCTYPE(int32, pointer, double)
Create = ctypes.CFUNCTYPE(ctypes.c_int32, pointer, pointer, pointer)
Learn = ctypes.CFUNCTYPE(int32, pointer, pointer, int64, pointer)
Predict = ctypes.CFUNCTYPE(int32, pointer, int64, pointer, pointer, int64, pointer, pointer)
Visit = ctypes.CFUNCTYPE(None, pointer, text, double)

# Each prototype is a letter for what is returned, a colon, and a letter for each argument.
TYPES = {"p": pointer, "s": text, "i": int32, "l": int64, "d": double, "v": None}
PROTOTYPES = {
    "version": "s:",
    "status_name": "s:i",
    "status_text": "s:i",
    "reason": "i:d",
    "instruction_set": "i:p",
    "catalog": "s:lp",
    "plan_origins": "i:lppp",
    "evaluate": "i:plppp",
    "evaluate_panel": "i:pplppp",
    "forecast": "i:plppp",
    "forecast_panel": "i:pplppp",
    "compare": "i:plppp",
    "compare_panel": "i:pplppp",
    "result_destroy": "v:p",
    "result_method_count": "l:p",
    "result_method_name": "s:pl",
    "result_metric_name": "s:pl",
    "result_statuses": "p:p",
    "result_explain": "i:pllp",
    "result_counts": "p:p",
    "result_scores": "p:pl",
    "result_step_scores": "p:pl",
    "result_rank": "i:plplp",
    "result_picks": "p:p",
    "result_plan": "i:plpp",
    "result_origin_offsets": "p:p",
    "result_forecasts": "p:pl",
    "result_errors": "p:pl",
    "result_bound": "p:plli",
    "result_quantile": "p:pll",
    "verdict_name": "s:i",
    "result_verdicts": "i:pplp",
    "result_confidence_set": "p:p",
    "summary_create": "i:pspp",
    "summary_destroy": "v:p",
    "summary_merge": "i:ppp",
    "summary_series_count": "l:p",
    "summary_method_name": "s:pl",
    "summary_metric_name": "s:pl",
    "summary_reference": "l:p",
    "summary_model_count": "l:p",
    "summary_means": "i:plppp",
    "summary_rank": "i:pplp",
    "summary_standing": "i:plpp",
    "summary_verdict": "i:plpp",
    "summary_save": "i:pplpp",
    "summary_load": "i:plppp",
    "forecaster_create": "i:sppp",
    "forecaster_destroy": "v:p",
    "forecaster_fit": "i:pplp",
    "forecaster_update": "i:pplp",
    "forecaster_step": "i:pdpp",
    "forecaster_predict": "i:plpp",
    "forecaster_quantiles": "i:plplpp",
    "forecaster_score": "i:psppp",
    "forecaster_describe": "i:pppp",
    "forecaster_save": "i:pplpp",
    "forecaster_load": "i:plppp",
    "score": "i:spplppp",
    "diebold_mariano": "i:plplpppp",
    "ljung_box": "i:plpppp",
    "pesaran_timmermann": "i:pplpp",
    "autocorrelations": "i:pllppp",
    "confidence_set": "i:pllpppp",
    "diagnose": "i:ppplpppp",
    "grid_place": "i:pplpppp",
}
