"""What only Arrow data has: dictionaries, chunks, views, and streams that are read once."""

import sys
from datetime import date
from decimal import Decimal
from uuid import UUID

import pytest
from shell import run

import basecast

pa = pytest.importorskip("pyarrow")
pl = pytest.importorskip("polars")
parquet = pytest.importorskip("pyarrow.parquet")


def naive_by_id(data):
    result = basecast.forecast(data, "naive")
    frame = result.to_frame()
    ids = frame["unique_id"]
    assert result.ids == (ids.to_pylist() if isinstance(frame, pa.Table) else ids.to_list())
    return dict(zip(result.ids, result.forecasts["naive"][:, 0], strict=True))


def test_dictionary_ids_keep_their_series(pd, tmp_path):
    ids = pd.Categorical(["H1", "H2", "H10"] * 2, ["unused", "H1", "H10", "H2"])
    frame = pd.DataFrame({"unique_id": ids, "ds": [1, 1, 1, 2, 2, 2], "y": [0, 0, 0, 1, 2, 10]})
    frame.to_parquet(path := tmp_path / "ids.parquet", row_group_size=2)
    for data in (
        pd.read_parquet(path, dtype_backend="pyarrow"),
        parquet.read_table(path),
        pl.read_parquet(path),
        pl.read_parquet(path).cast({"unique_id": pl.Enum(["H2", "H10", "H1"])}),
    ):
        assert naive_by_id(data) == {"H1": 1, "H2": 2, "H10": 10}


@pytest.mark.parametrize("kind", ["string", "large_string", "string_view", "dictionary"])
def test_chunks_batches_and_readers(pd, kind):
    def batch(ids, time, values):
        labels = pa.array(ids).dictionary_encode() if kind == "dictionary" else pa.array(ids, kind)
        decimals = pa.array([one and Decimal(one) for one in values], pa.decimal128(5, 2))
        return pa.record_batch({"unique_id": labels, "ds": [time] * 2, "y": decimals})

    long = "a name of more than twelve bytes"
    batches = [batch(["b", long], 1, ["1", "2.5"]), batch([long, "b"], 2, [None, "3.25"])]
    table = pa.Table.from_batches(batches)
    for data in (table, table.to_reader(), table.to_pandas(types_mapper=pd.ArrowDtype)):
        assert naive_by_id(data) == {"b": 3.25, long: 2.5}
    assert naive_by_id(batches[0]) == {"b": 1, long: 2.5}


@pytest.mark.parametrize("kind", ["date32", "date64", "timestamp[s]", "string"])
def test_an_index_of_arrow_times_gives_the_order(pd, kind):
    days = pa.array(["2024-01-04", "2024-01-02", "2024-01-01"]).cast("timestamp[s]").cast(kind)
    series = pd.Series([4, 2, 1], pd.Index(days, dtype=pd.ArrowDtype(days.type)))
    found = basecast.forecast(series, "drift").to_frame()
    assert (found["forecast"][0], found["ds"][0]) == (5, pd.Timestamp("2024-01-05"))


def test_polars_dates_and_text():
    frame = pl.DataFrame({"ds": ["2024-01-31", "2024-02-29", "2024-03-31"], "y": [1, None, 3]})
    assert str(basecast.forecast(frame, "drift").to_frame()["ds"][0]) == "2024-04-30 00:00:00"
    found = basecast.forecast(frame.cast({"ds": pl.Date}), "drift").to_frame()
    assert (str(found["ds"][0]), found["forecast"][0]) == ("2024-04-30", 4)


def test_a_column_that_is_not_used_may_hold_anything(pd):
    columns = {"ds": range(9), "y": range(9), "mine": range(9), "tags": [[1, 2]] * 9}
    anything = pl.DataFrame(columns).with_columns(pl.Series("it", [object()] * 9))
    for data in (pa.table(columns), anything, pd.DataFrame({**columns, "it": 1j})):
        assert basecast.compare(data, "mine", "naive").scores["rmse"].tolist() == [1, 0]
    arrow_backed = pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype)
    assert basecast.compare(arrow_backed, "mine", "naive").scores["rmse"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("package", "frame", "barred"),
    [
        ("polars", "polars.DataFrame(columns)", ["pandas", "pyarrow"]),
        ("pyarrow", "pyarrow.table(columns)", ["pandas", "polars"]),
        ("numpy", "columns", ["pandas", "polars", "pyarrow"]),
    ],
)
def test_a_package_needs_no_other(package, frame, barred):
    script = f"""
import sys, basecast
class Bar:
    def find_spec(self, name, *_):
        if name in {barred}:
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Bar())
import {package}
columns = {{"unique_id": ["a", "a"], "ds": ["2024-01", "2024-02"], "y": [1, 2]}}
result = basecast.forecast({frame}, "drift")
assert {package == "numpy"} or len(result.to_frame()) == 1
print(result.ids, result.forecasts["drift"])
"""
    assert run(sys.executable, "-c", script).strip() == "['a'] [[3.]]"


@pytest.mark.parametrize(
    "kind", [pa.decimal128(12, 2), pa.decimal128(38, 18), pa.decimal256(76, 40)]
)
def test_decimals_are_rounded_once(kind):
    values = [Decimal(cents) / 100 for cents in range(-9001, 99999, 37)] + [Decimal(0)]
    table = pa.table({"y": pa.array(values, kind)})
    read = basecast.forecast(table, f"lag:{len(values)}", horizon=len(values), time_col=None)
    assert read.to_frame()["forecast"].to_pylist() == list(map(float, values))


def two_series(ids):
    return {"unique_id": ids, "ds": [1, 2, 3, 4], "y": [1.0, 2.0, 3.0, 4.0]}


def test_ids_that_a_double_or_an_address_would_confuse():
    big = [Decimal(10**30 + last) for last in (1, 1, 2, 2)]
    for table in (
        pa.table(two_series(pa.array(big, pa.decimal128(38, 3)))),
        pa.table(two_series(pa.array([b"a", b"a", b"b", b"b"], pa.binary_view()))),
        pl.DataFrame(two_series(pl.Series([1, 1, 2, 2], dtype=pl.Int128))),
        pl.DataFrame(two_series(pl.Series([UUID(int=n) for n in (1, 1, 2, 2)], dtype=pl.Object))),
    ):
        assert list(naive_by_id(table).values()) == [2, 4]


@pytest.mark.parametrize("kind", ["bytes", "date", "timestamp", "boolean"])
def test_ids_match_across_libraries_and_units(pd, kind):
    noon = pd.Timestamp("2020-01-01 12:00:00.5")
    first, second = {
        "bytes": (b"a", b"b"),
        "date": (noon.date(), date(1969, 5, 6)),
        "timestamp": (noon, noon.normalize()),
        "boolean": (True, False),
    }[kind]
    history = pd.DataFrame(two_series([first, first, second, second]))
    backtest = pa.table({"unique_id": [first, second], "cutoff": [1, 3], "ds": [2, 4], "m": [2, 4]})
    assert basecast.compare(history, backtest, "naive").scores["rmse"].tolist() == [[1, 0], [1, 0]]


def test_a_null_in_a_dictionary_is_missing():
    values = pa.chunked_array([pa.array([10.0, None, 30.0, 99.0]).dictionary_encode()])
    assert basecast.mae(values, [10, 0, 30, 99]) == 0


def test_text_columns_without_bytes(pd):
    history = pd.DataFrame(two_series(pd.array([""] * 4, "string[pyarrow]")))
    backtest = history[2:].assign(cutoff=2, m=3.0, note=pd.array([None] * 2, "string[pyarrow]"))
    assert basecast.compare(history, backtest, "naive").models == ["m"]


def test_periods_keep_their_calendar(pd):
    table = pa.table(pd.DataFrame({"ds": pd.period_range("2020-01", periods=40, freq="M"), "y": 1}))
    for data in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        assert basecast.evaluate(data, "naive").period == 12


def test_boxed_booleans_are_numbers(pd):
    for flags in ([False, True, None], pd.Categorical([False, True, None])):
        frame = pd.DataFrame({"ds": [1, 2, 3], "y": flags})
        assert basecast.forecast(frame, "expanding_mean").to_frame()["forecast"].tolist() == [0.5]
