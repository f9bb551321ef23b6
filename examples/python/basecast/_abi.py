"""basecast.h as ctypes sees it. A test holds these declarations to the header."""

import ctypes
import re
from collections.abc import Mapping
from ctypes import c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
from typing import Any, ClassVar, Self

import numpy as np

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
ROLE_NONE, ROLE_ID, ROLE_TIME, ROLE_VALUE, ROLE_OTHER = range(5)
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


# A letter for each type.
TYPES: dict[str, Any] = {"p": c_void_p, "s": c_char_p, "d": c_double, "v": None}
TYPES |= {"i": c_int32, "l": c_int64, "u": c_uint64}


def _fields(listed: str) -> list[tuple[str, Any]]:
    """Each "letter:" gives the type of the names after it. A number is that many characters."""
    groups = re.findall(r"(\w+):([\w\s]+)(?:\s|$)", listed)
    return [
        (name, TYPES.get(kind) or ctypes.c_char * int(kind))
        for kind, names in groups
        for name in names.split()
    ]


class Error(ctypes.Structure):
    _fields_ = _fields("i:status 252:message")


class Sized(ctypes.Structure):
    """A struct that starts with its own size, and keeps alive what it points to."""

    _fields_: ClassVar[Any] = _fields("l:size")
    held: Mapping[str, Any] = {}

    def __init__(self, **fields: Any) -> None:
        self.size = ctypes.sizeof(self)
        self.set(**fields)

    def set(self, **fields: Any) -> None:
        """A pointer takes a numpy array, a ctypes array or a struct."""
        self.held = {**self.held, **fields}
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                setattr(self, name, value.ctypes.data)
            else:
                is_pointee = isinstance(value, (ctypes.Array, Sized))
                setattr(self, name, ctypes.addressof(value) if is_pointee else value)

    def copy(self) -> Self:
        other = type(self).from_buffer_copy(self)
        vars(other).update(vars(self), original=self)
        return other

    @property
    def address(self) -> int:
        return ctypes.addressof(self)


class Model(Sized):
    _fields_ = _fields("""
        l:flags s:name p:context forecast create destroy fit update predict save load forecasts
        forecast_offsets l:forecast_count p:quantiles probabilities l:probability_count
    """)


class Options(Sized):
    _fields_ = _fields("""
        s:methods metrics l:period test horizon step gap window refit p:levels quantiles
        l:level_count quantile_count intervals p:models tests l:model_count loss d:significance
        u:seed l:keep threads p:progress progress_context host memory l:memory_size weighting
        p:weights starts segments series_numbers origins origin_offsets is_scored scales
    """)


class Column(Sized):
    _fields_ = _fields("""
        l:flags s:name format l:length stride p:data offsets validity mask dictionary padding
    """)


def _struct(listed: str) -> type[Sized]:
    return type("Struct", (Sized,), {"_fields_": _fields(listed)})


Host = _struct("l:instruction_set p:context allocate release execute")
Plan = _struct("l:test first_origin origin_count step gap horizon refit fit_count")
Verdict = _struct(
    """i:outcome reason l:baseline count left_out d:skill skill_low skill_high p_value
    p_value_loses score baseline_score l:total_baseline d:total_skill l:loses_to tests
    forecast_count filled_count first last"""
)
Standing = _struct(
    """l:count left_out d:skill skill_low skill_high win_rate owa l:fallbacks d:score l:same_as
    own_intervals"""
)
Overview = _struct(
    """l:best pick scored_count unscaled_count forecast_count origin_count first_time last_time
    d:volume_share l:weighting version 160:score_name"""
)
ScoreOptions = _struct(
    "p:history upper probabilities host l:history_length period probability_count"
)
Test = _struct("l:count d:statistic p_value p_less p_greater")
TestOptions = _struct(
    "l:horizon loss variance lags fitted_parameters statistic resamples block_length u:seed"
)
Diagnosis = _struct(
    """l:count d:bias bias_p_value autocorrelation ljung_box_p_value direction_accuracy
    direction_p_value copy_distance l:copies_last_value"""
)
FrameOptions = _struct("p:host s:notes p:context line_of utc_offsets release")
TableOptions = _struct(
    """p:ids s:time p:values missing l:id_count value_count missing_count repeats absent dates
    wording p:calendar padding l:calendar_length"""
)
TableInfo = _struct(
    """p:values offsets l:series_count p:starts first_rows l:row_count absent_count period has_step
    s:calendar time_format l:local_times s:notes p:padding"""
)
BacktestOptions = _struct(
    """p:models ids l:model_count id_count s:time cutoff lead actual l:leads d:level l:is_part
    min_lead max_lead horizon step gap p:row_counts padding"""
)
BacktestInfo = _struct(
    """p:origins origin_offsets is_scored models levels s:notes l:model_count level_count horizon
    gap min_lead max_lead series_count scored_count unknown_count too_early_count no_actual_count
    repeat_count p:row_counts padding"""
)
MonitorInfo = _struct(
    """l:baseline_count period lead seen next_test has_won lately_loses_to recent_count
    d:recent_skill l:failed_refits bytes"""
)
Report = _struct(
    """p:summary options values offsets l:series_count s:title notes p:table series_names segments
    segment_names s:segment_title p:doubts"""
)

Progress, Create, Learn, Predict, Offsets, Write, Visit = (
    ctypes.CFUNCTYPE(*map(TYPES.__getitem__, letters))  # the type returned, then the arguments
    for letters in ("ipd", "ippp", "ipplp", "iplpplpp", "ipsplp", "ippl", "vpsd")
)

# Each prototype is returned:name(arguments).
_PROTOTYPES = """
    s:version() s:status_name(i) i:reason(d) i:instruction_set(p) s:catalog(lp)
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
    i:frame_find_roles(pplp)
    i:forecaster_refit(pplp) i:forecaster_skip(plp) s:forecaster_method(p) l:forecaster_period(p)
    l:forecaster_seen(p) i:forecaster_is_fitted(p)
    i:monitor_create(plppp) v:monitor_destroy(p) i:monitor_observe(pddp) i:monitor_update(ppplp)
    i:monitor_skip(plp) i:monitor_verdict(ppp) i:monitor_sentence(pplp) i:monitor_describe(ppp)
    s:monitor_method_name(pl) i:monitor_score(plspp) i:monitor_save(pplpp) i:monitor_load(plppp)
"""
PROTOTYPES = {found[1]: found[::2] for found in re.findall(r"(.):(\w+)\((\w*)\)", _PROTOTYPES)}
