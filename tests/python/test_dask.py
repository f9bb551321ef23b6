"""The Dask host, on a real cluster of two worker processes."""

import os
import signal
import sys
import time

import numpy as np
import pytest
from shell import run

import basecast

distributed = pytest.importorskip("distributed")
dask_host = pytest.importorskip("dask_host")

METHODS = "naive,seasonal_naive,naive2"
M4 = {"methods": METHODS, "metrics": "smape,mase", "period": 24, "test": 48, "horizon": 48}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path_factory.mktemp("dask"),
    )
    with cluster, distributed.Client(cluster) as connected:
        yield connected


@pytest.fixture
def table(m4_hourly):
    """Blocks of bytes cut through series, as the partitions of a real table do."""
    return dask_host.dask.dataframe.read_csv(m4_hourly, blocksize=250_000, dtype={"y": float})


def test_the_cluster_gives_the_bits_of_one_process(client, table, pd, m4_hourly):
    summary = client.compute(dask_host.summarise(table, **M4)).result(120)
    assert table.npartitions > dask_host.FAN_IN
    assert (
        summary.to_bytes() == basecast.evaluate(pd.read_csv(m4_hourly), **M4).summary().to_bytes()
    )
    assert summary.series_count == 414
    # As the M4 competition published them.
    assert summary.means["smape"][:2] == pytest.approx([43.003, 13.912], abs=5e-4)


def test_partitions_may_be_empty(client, pd, airline):
    months = pd.date_range("1949-01", periods=144, freq="MS")
    frame = pd.DataFrame({"unique_id": 1, "ds": months, "y": airline})
    job = dask_host.summarise(dask_host.dask.dataframe.from_pandas(frame, 3), methods=METHODS)
    summary = client.compute(job).result(120)
    assert summary.to_bytes() == basecast.evaluate(frame, METHODS).summary().to_bytes()


def test_the_command(client, pd, m4_hourly):
    options = [f"--{name}={value}" for name, value in M4.items()]
    address = client.scheduler.address
    printed = run(sys.executable, dask_host.__file__, m4_hourly, "--scheduler", address, *options)
    alone = basecast.evaluate(pd.read_csv(m4_hourly), keep="picks", **M4)
    assert str(alone.summary()) in printed


def in_parts(frame, count):
    return dask_host.dask.dataframe.from_pandas(frame.reset_index(drop=True), count)


@pytest.mark.parametrize("count", [2, 5])
def test_every_partition_has_the_calendar_of_the_whole(client, pd, count):
    """Alone, the series that sell on Mondays are weekly, and those that stop end early."""
    days = pd.date_range("2024-01-01", periods=140)
    spans = [days, days[::7], days[::7], days[:90], days[7::14], days[:70]]
    frame = pd.concat(
        pd.DataFrame({"unique_id": at, "ds": span, "y": span.day + at})
        for at, span in enumerate(spans)
    )
    settings = {"methods": METHODS, "absent": "zero", "test": 28}
    summary = client.compute(dask_host.summarise(in_parts(frame, count), **settings)).result(120)
    assert summary.to_bytes() == basecast.evaluate(frame, **settings).summary().to_bytes()


def test_one_sparse_partition_asks_nothing(client, pd):
    days = pd.date_range("2024-01-01", periods=140)
    spans = [days[days.day % 3 > 0], *[days] * 7]
    frame = pd.concat(
        pd.DataFrame({"unique_id": at, "ds": span, "y": span.day}) for at, span in enumerate(spans)
    )
    summary = client.compute(dask_host.summarise(in_parts(frame, 16), methods="naive")).result(120)
    assert summary.to_bytes() == basecast.evaluate(frame, "naive").summary().to_bytes()


@pytest.mark.parametrize("settings", [{"time_col": None}, {"repeats": "last"}])
def test_rows_keep_their_order(client, pd, settings):
    rows = np.arange(1200)
    frame = pd.DataFrame({"unique_id": rows % 3, "ds": rows // 3 % 50, "y": np.sqrt(rows)})
    job = dask_host.summarise(in_parts(frame, 8), methods="drift", **settings)
    alone = basecast.evaluate(frame, "drift", **settings).summary()
    assert client.compute(job).result(120).to_bytes() == alone.to_bytes()


@pytest.mark.parametrize("is_partitioned", [True, False])
def test_a_backtest_gives_the_bits_of_one_process(client, pd, shared, is_partitioned):
    history = pd.read_csv(shared / "data" / "online-retail.csv")
    backtest = pd.read_csv(shared / "data" / "online-retail-backtest.csv")
    # One item alone has the longest lead, so that the other partitions cannot see it.
    lead = (pd.to_datetime(backtest.date) - pd.to_datetime(backtest.cutoff)).dt.days
    backtest = backtest[(lead < 14) | (backtest["item"] == "10133")]
    names = {"id_col": ["store", "item"], "time_col": "date", "target_col": "sales"}
    settings = {"methods": "naive,seasonal_naive,ses", "absent": "zero", **names}
    rows = in_parts(backtest, 3) if is_partitioned else backtest
    job = dask_host.summarise(in_parts(history, 4), basecast.compare, models=rows, **settings)
    summary, alone = (
        client.compute(job).result(120),
        basecast.compare(history, backtest, **settings),
    )
    assert summary.to_bytes() == alone.summary().to_bytes()
    assert summary.breakdown().equals(alone.breakdown())
    assert summary.verdict().forecast_count == len(backtest)


def test_the_rows_that_runs_lack_are_the_same_in_any_partition(client, pd):
    """Some series alone would seem never to forecast the second step."""
    rows = np.arange(8 * 30)
    frame = pd.DataFrame({"unique_id": rows // 30, "ds": rows % 30, "y": np.sqrt(rows)})
    runs = [
        (i, cutoff, cutoff + lead) for i in range(8) for cutoff in (20, 24) for lead in (1, 2, 3)
    ]
    backtest = pd.DataFrame(runs, columns=["unique_id", "cutoff", "ds"]).assign(m=9.0)
    backtest = backtest.query("unique_id < 3 or ds != cutoff + 2")
    alone = basecast.compare(frame, backtest, "drift").summary()
    job = dask_host.summarise(
        in_parts(frame, 8), basecast.compare, models=backtest, methods="drift"
    )
    assert alone.verdict().filled_count == 10
    assert client.compute(job).result(120).to_bytes() == alone.to_bytes()


def test_ids_may_be_times_or_an_index_and_a_backtest_may_cover_few(client, pd):
    launches = pd.Timestamp("2020-01-01") + pd.to_timedelta([0, 24, 48, 84], "h")
    rows = np.arange(120)
    frame = pd.DataFrame({"unique_id": launches.repeat(30), "ds": rows % 30, "y": np.sqrt(rows)})
    backtest = frame[20:30].assign(cutoff=19, m=5.0, note="new").set_index(["unique_id", "ds"])
    table = in_parts(frame, 7).map_partitions(lambda part: part.set_index("unique_id"))
    for function, models in ((basecast.evaluate, {}), (basecast.compare, {"models": backtest})):
        job = dask_host.summarise(table, function, methods="drift", **models)
        alone = function(frame, methods="drift", **models).summary()
        assert client.compute(job).result(120).to_bytes() == alone.to_bytes()


@pytest.mark.parametrize("settings", [{"period": "auto"}, {"by": "unique_id"}])
def test_what_would_depend_on_the_partitions_is_refused(table, settings):
    with pytest.raises(ValueError, match="each partition"):
        dask_host.summarise(table, **settings)


def test_a_killed_worker_changes_nothing(client, table, pd, m4_hourly, tmp_path):
    calls, stalled = tmp_path / "calls", tmp_path / "stalled"

    def last_week(history, steps):
        return history[-168:][:steps]

    def stalling(history, steps):
        with calls.open("ab", buffering=0) as log:
            log.write(b".")
            if log.tell() == 200:
                stalled.symlink_to(str(os.getpid()))
                time.sleep(120)
        return last_week(history, steps)

    workers = client.run(os.getpid).values()
    job = dask_host.summarise(table, basecast.compare, models={"mine": stalling}, **M4)
    future, deadline = client.compute(job), time.monotonic() + 120
    while not stalled.is_symlink():
        assert time.monotonic() < deadline
        assert not future.done(), future.result()
        time.sleep(0.02)
    victim = int(stalled.readlink().name)
    assert victim in workers
    os.kill(victim, signal.SIGKILL)

    alone = basecast.compare(pd.read_csv(m4_hourly), {"mine": last_week}, **M4)
    summary = future.result(120)
    assert summary.to_bytes() == alone.summary().to_bytes()
    assert summary.verdict() == alone.verdict()
