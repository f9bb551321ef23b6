"""What score must a forecasting model beat on this data, and does mine beat it?

evaluate() scores the baselines, compare() judges a model against them, forecast() looks past the
end of the data, a Forecaster follows a stream, and a Monitor judges a live model.
"""

from . import _library
from ._backtest import Leads
from ._elsewhere import Forecasts
from ._evaluation import Comparison, Evaluation, compare, evaluate, leads
from ._forecast import Forecast, forecast
from ._forecaster import Forecaster
from ._library import BasecastError, BasecastWarning, catalog, reason
from ._monitor import Monitor, MonitorState
from ._options import Settings, TableSettings, instruction_set
from ._panel import calendar
from ._plan import Plan, plan
from ._summary import Standing, Summary, Verdict
from ._table import Calendar

from ._statistics import (  # isort: skip
    Diagnosis, Significance, autocorrelations, confidence_set, diagnose, diebold_mariano, ljung_box,
    mae, mape, mase, mdae, me, mpe, mse, pesaran_timmermann, r2, rmse, rmsse, score, smape, theil_u,
    wape,
)  # fmt: skip

__version__: str = _library.lib.version().decode()

__all__ = [
    "BasecastError", "BasecastWarning", "Calendar", "Comparison", "Diagnosis", "Evaluation",
    "Forecast", "Forecaster", "Forecasts", "Leads", "Monitor", "MonitorState", "Plan", "Settings",
    "Significance", "Standing", "Summary", "TableSettings", "Verdict", "autocorrelations",
    "calendar", "catalog", "compare", "confidence_set", "diagnose", "diebold_mariano", "evaluate",
    "forecast", "instruction_set", "leads", "ljung_box", "mae", "mape", "mase", "mdae", "me", "mpe",
    "mse", "pesaran_timmermann", "plan", "r2", "reason", "rmse", "rmsse", "score", "smape",
    "theil_u", "wape",
]  # fmt: skip
