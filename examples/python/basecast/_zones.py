"""The rules of time zones, which the library leaves to its host. Times are in seconds."""

from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

import numpy as np

from ._arrays import Integers

_DAY = 86400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def zone_named(name: str | None) -> tzinfo | None:
    """Arrow writes a zone as a name in the tz database, or as an offset such as +07:30."""
    if not name:
        return None
    if name.upper() in ("UTC", "Z"):
        return UTC
    return datetime.strptime(name.ljust(5, "0"), "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)


def _ask(zone: tzinfo, times: Integers) -> Integers:
    local = ((_EPOCH + timedelta(0, time)).astimezone(zone) for time in times.tolist())
    # The library keeps offsets to the nearest quarter of an hour, and so must the way back.
    quarters = [round((one.utcoffset() or timedelta()) / timedelta(minutes=15)) for one in local]
    return 900 * np.array(quarters, np.int64)


def utc_offsets(zone: tzinfo, times: Integers) -> Integers:
    """Asks the zone about each day that occurs, and about each time on a day with a change."""
    if len(times) == 0:
        return times
    first = times.min() // _DAY
    days = times // _DAY - first
    occurring = np.flatnonzero(np.bincount(days))
    by_day = np.zeros((2, occurring[-1] + 1), np.int64)
    by_day[:, occurring] = [_ask(zone, (first + occurring + end) * _DAY) for end in (0, 1)]
    offsets: Integers = by_day[0, days]
    changing = (by_day[0] != by_day[1])[days]
    distinct, which = np.unique(times[changing], return_inverse=True)
    offsets[changing] = _ask(zone, distinct)[which]
    return offsets


def local_offsets(zone: tzinfo, local: Integers) -> Integers:
    """A time that the clock shows twice is the earlier; one that it skips moves past the change."""
    before, after = utc_offsets(zone, local - _DAY), utc_offsets(zone, local + _DAY)
    is_later = utc_offsets(zone, local - before) != before
    return np.where(is_later & (utc_offsets(zone, local - after) == after), after, before)
