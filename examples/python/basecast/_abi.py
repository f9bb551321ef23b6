"""basecast.h as ctypes sees it. A test holds these declarations to the header."""

import ctypes
import re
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
MODEL_GIVES_QUANTILES = 2
KEEP_STEP_VERDICTS = 32
BY_STEP, BY_SEGMENT = 0, 1
SEARCH_BEFORE_TEST, SEARCH_ALL = 0, 1
WORDING_KEYWORDS = 2
LEADS_FROM_ZERO, LEADS_FROM_ONE = 1, 2
EXTREME_COUNT = 10
TEXT_CAPACITY = 2048
ROW_COUNTS = 32

INSTRUCTION_SETS = {"best": 0, "baseline": 1, "avx2": 2, "avx512": 3}
KEEPS = {"forecasts": 1, "errors": 2, "step_scores": 4, "picks": 8, "confidence_set": 16}
WEIGHTS = {"equal": 1, "volume": 2}
CHOICES = {
    "intervals": {"default": 0, "empirical": 1},
    "loss": {"squared": 0, "absolute": 1, "pinball": 2},
    "variance": {"acf": 0, "bartlett": 1},
    "statistic": {"range": 0, "max": 1},
    "repeats": {"sum": 1, "mean": 2, "last": 3},
    "absent": {"zero": 1, "missing": 2},
    "dates": {"dmy": 1, "mdy": 2, "ymd": 3},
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

    @property
    def address(self) -> int:
        return ctypes.addressof(self)


class Host(Sized):
    _fields_ = (("instruction_set", int64), *_fields(pointer, "context allocate release execute"))


class Model(Sized):
    _fields_ = (
        ("flags", int64),
        ("name", text),
        *_fields(pointer, "context forecast create destroy fit update predict save load"),
        *_fields(pointer, "forecasts forecast_offsets"),
        ("forecast_count", int64),
        *_fields(pointer, "quantiles probabilities"),
        ("probability_count", int64),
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
        *_fields(int64, "memory_size weighting"),
        *_fields(pointer, "weights starts segments series_numbers"),
        *_fields(pointer, "origins origin_offsets is_scored scales"),
    )


class Plan(Sized):
    _fields_ = _fields(int64, "test first_origin origin_count step gap horizon refit fit_count")


class Verdict(Sized):
    _fields_ = (
        *_fields(int32, "outcome reason"),
        *_fields(int64, "baseline count left_out"),
        *_fields(double, "skill skill_low skill_high p_value p_value_loses score baseline_score"),
        ("total_baseline", int64),
        ("total_skill", double),
        *_fields(int64, "loses_to tests forecast_count filled_count first last"),
    )


class Standing(Sized):
    _fields_ = (
        *_fields(int64, "count left_out"),
        *_fields(double, "skill skill_low skill_high win_rate owa"),
        ("fallbacks", int64),
        ("score", double),
        *_fields(int64, "same_as own_intervals"),
    )


class Overview(Sized):
    _fields_ = (
        *_fields(int64, "best pick scored_count unscaled_count forecast_count origin_count"),
        *_fields(int64, "first_time last_time"),
        ("volume_share", double),
        *_fields(int64, "weighting version"),
        ("score_name", ctypes.c_char * 160),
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


class Column(Sized):
    _fields_ = (
        ("flags", int64),
        *_fields(text, "name format"),
        *_fields(int64, "length stride"),
        *_fields(pointer, "data offsets validity mask dictionary padding"),
    )


class FrameOptions(Sized):
    _fields_ = (
        ("host", pointer),
        ("notes", text),
        *_fields(pointer, "context line_of utc_offsets release"),
    )


class TableOptions(Sized):
    _fields_ = (
        *(("ids", pointer), ("time", text), ("values", pointer), ("missing", pointer)),
        *_fields(int64, "id_count value_count missing_count repeats absent dates wording"),
        *(("calendar", pointer), ("padding", pointer), ("calendar_length", int64)),
    )


class TableInfo(Sized):
    _fields_ = (
        *_fields(pointer, "values offsets"),
        ("series_count", int64),
        *_fields(pointer, "starts first_rows"),
        *_fields(int64, "row_count absent_count period has_step"),
        *_fields(text, "calendar time_format"),
        *(("local_times", int64), ("notes", text), ("padding", pointer)),
    )


class BacktestOptions(Sized):
    _fields_ = (
        *_fields(pointer, "models ids"),
        *_fields(int64, "model_count id_count"),
        *_fields(text, "time cutoff lead actual"),
        *(("leads", int64), ("level", double)),
        *_fields(int64, "is_part min_lead max_lead horizon step gap"),
        *_fields(pointer, "row_counts padding"),
    )


class BacktestInfo(Sized):
    _fields_ = (
        *_fields(pointer, "origins origin_offsets is_scored models levels"),
        ("notes", text),
        *_fields(int64, "model_count level_count horizon gap min_lead max_lead series_count"),
        *_fields(int64, "scored_count unknown_count too_early_count no_actual_count repeat_count"),
        *_fields(pointer, "row_counts padding"),
    )


class MonitorInfo(Sized):
    _fields_ = (
        *_fields(int64, "baseline_count period lead seen next_test has_won lately_loses_to"),
        *(("recent_count", int64), ("recent_skill", double)),
        *_fields(int64, "failed_refits bytes"),
    )


class Report(Sized):
    _fields_ = (
        *_fields(pointer, "summary options values offsets"),
        *(("series_count", int64), ("title", text), ("notes", text)),
        *_fields(pointer, "table series_names segments segment_names"),
        *(("segment_title", text), ("doubts", pointer)),
    )


Progress = ctypes.CFUNCTYPE(int32, pointer, double)
Create = ctypes.CFUNCTYPE(ctypes.c_int32, pointer, pointer, pointer)
Learn = ctypes.CFUNCTYPE(int32, pointer, pointer, int64, pointer)
Predict = ctypes.CFUNCTYPE(int32, pointer, int64, pointer, pointer, int64, pointer, pointer)
Offsets = ctypes.CFUNCTYPE(int32, pointer, text, pointer, int64, pointer)
Write = ctypes.CFUNCTYPE(int32, pointer, pointer, int64)
Visit = ctypes.CFUNCTYPE(None, pointer, text, double)

# Each prototype is returned:name(arguments), with a letter for each type.
TYPES = {"p": pointer, "s": text, "i": int32, "l": int64, "d": double, "v": None}
_PROTOTYPES = """
    s:version() s:status_name(i) s:status_text(i) i:reason(d) i:instruction_set(p) s:catalog(lp)
    i:plan_origins(lppp) i:evaluate(plppp) i:evaluate_panel(pplppp) i:forecast(plppp)
    i:forecast_panel(pplppp) i:compare(plppp) i:compare_panel(pplppp) s:verdict_name(i)
    i:score(spplppp) i:diebold_mariano(plplpppp) i:ljung_box(plpppp) i:pesaran_timmermann(pplpp)
    i:autocorrelations(pllppp) i:confidence_set(pllpppp) i:diagnose(ppplpppp)
    v:result_destroy(p) l:result_method_count(p) s:result_method_name(pl) s:result_metric_name(pl)
    p:result_statuses(p) i:result_explain(pllp) p:result_counts(p) p:result_scores(pl)
    p:result_step_scores(pl) i:result_rank(plplp) p:result_picks(p) i:result_plan(plpp)
    p:result_origin_offsets(p) p:result_forecasts(pl) p:result_errors(pl) p:result_bound(plli)
    p:result_quantile(pll) i:result_verdicts(pplp) p:result_confidence_set(p)
    i:summary_create(pspp) v:summary_destroy(p) i:summary_merge(ppp) l:summary_series_count(p)
    s:summary_method_name(pl) s:summary_metric_name(pl) l:summary_reference(p)
    l:summary_model_count(p) i:summary_means(plppp) i:summary_rank(pplp) i:summary_standing(plpp)
    i:summary_verdict(plpp) i:summary_save(pplpp) i:summary_load(plppp) i:summary_describe(ppp)
    i:summary_leaders(pplpp) i:summary_pooled(plplp) i:summary_headline(pplp)
    i:summary_sentence(plplp) i:summary_warning(plplp) l:summary_row_count(pi)
    i:summary_breakdown(pillpp) i:summary_extremes(plipplpp)
    i:forecaster_create(sppp) v:forecaster_destroy(p) i:forecaster_fit(pplp)
    i:forecaster_update(pplp) i:forecaster_step(pdpp) i:forecaster_predict(plpp)
    i:forecaster_quantiles(plplpp) i:forecaster_score(psppp) i:forecaster_describe(pppp)
    i:forecaster_save(pplpp) i:forecaster_load(plppp)
    i:frame_create(plppp) i:frame_from_arrow_stream(pppp) i:table_create(pppp) v:table_destroy(p)
    i:table_describe(ppp) s:table_series_name(pl) i:table_times(ppplpp) i:table_column(psplp)
    i:table_attribute(psplp) i:table_segments(pspp) v:segments_destroy(p) p:segments_indices(p)
    s:segments_name(pl) i:calendar_read(ppplpp) i:calendar_merge(plplplpp)
    i:backtest_create(ppppp) i:backtest_from_columns(pppp) v:backtest_destroy(p)
    i:backtest_apply(plpp) i:backtest_describe(ppp) i:report_write(pppp) l:table_time_text(pllpl)
    i:find_period(plippp) i:find_period_panel(pplippp) p:result_doubts(p)
    i:forecaster_refit(pplp) i:forecaster_skip(plp) s:forecaster_method(p) l:forecaster_period(p)
    l:forecaster_seen(p) i:forecaster_is_fitted(p)
    i:monitor_create(plppp) v:monitor_destroy(p) i:monitor_observe(pddp) i:monitor_update(ppplp)
    i:monitor_skip(plp) i:monitor_verdict(ppp) i:monitor_sentence(pplp) i:monitor_describe(ppp)
    s:monitor_method_name(pl) i:monitor_score(plspp) i:monitor_save(pplpp) i:monitor_load(plppp)
"""
PROTOTYPES = {found[1]: found[::2] for found in re.findall(r"(.):(\w+)\((\w*)\)", _PROTOTYPES)}
