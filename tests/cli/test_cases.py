"""Files that people have: the shared cases, and other files of the same kinds."""

import csv
from datetime import date, timedelta

import pytest
from tool import last_values, parsed, refusal, rows, run, shared


def test_the_shared_cases():
    folder = shared("cases")
    with (folder / "cases.csv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file))
    assert len(cases) >= 34
    for case in cases:
        options = case["options"] + ("" if "--method" in case["options"] else " --method naive")
        path = folder / case["file"]
        if case["message"]:
            assert case["message"] in refusal(path, case["options"]), case
            continue
        found = rows("forecast", path, f"--horizon 1 {options}")
        assert len(found) == int(case["series"]), case
        assert found[0]["time"].startswith(case["time"]), case
        assert float(found[0]["forecast"]) == pytest.approx(float(case["forecast"])), case


def test_an_export_of_sales_is_forecast_from_one_date():
    path = shared("data/online-retail.csv")
    assert "have no row" in refusal(path)
    assert "--absent zero" in refusal(path)
    done = run("forecast", path, "--horizon 14 --absent zero --method naive --format csv")
    firsts = [row["time"] for row in parsed(done) if row["step"] == "1"]
    assert (len(firsts), set(firsts)) == (699, {"2011-12-05"})
    assert "daily, period 7" in done.stderr


def across(headings, *lines):
    return "\n".join([headings, *lines]) + "\n"


def counted(pattern, first, count):
    return ",".join(pattern.format(i) for i in range(first, first + count))


MONTHS = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"
WORLD_BANK = (
    '"Data Source","Indicators",\n\n"Last Updated Date","2024-03-28",\n\n'
    '"Country Name","Country Code","Indicator Name","1960","1961","1962","1963",\n'
    '"A","AAA","People","","1","2","",\n"None","NON","People","","","","",\n'
    '"B","BBB","People","3","4","5","6",\n'
)

# A file, and each series' last two values with the time that follows.
LAYOUTS = {
    "world bank": (WORLD_BANK, {"A": (1, 2, "1963"), "B": (5, 6, "1964")}),
    "data bank": (
        across("Name," + counted("{0} [YR{0}]", 2020, 3), "A,..,1,2", "Source: the bank"),
        {"A": (1, 2, "2023")},
    ),
    "newest year first": (
        across("shop,2022,2021,2020", "A,3,2,1", "Total,3,2,1"),
        {"A": (2, 3, "2023")},
    ),
    "dates, two labels": (
        across("State,Country,Lat,1/30/20,1/31/20,2/1/20", ",X,1.5,1,2,3", "N,Y,2.5,4,5,6"),
        {"/X": (2, 3, "2020-02-02"), "N/Y": (5, 6, "2020-02-02")},
    ),
    "months": (across("sku,2020-11,2020-12,2021-01", "7,1,2,3"), {"7": (2, 3, "2021-02")}),
    "m4": (
        across(counted('"V{}"', 1, 5), '"Y1",1,2,3,', '"Y2",4,5,6,7'),
        {"Y1": (2, 3, "4"), "Y2": (6, 7, "5")},
    ),
    "labels last": (across("2023,2022,2021,2020,name", "4,3,2,1,A"), {"A": (3, 4, "2024")}),
    "m4 backwards": (
        across("V4,V3,V2,V1", "3,2,1,A", "6,5,4,B"),
        {"A": (2, 3, "4"), "B": (5, 6, "4")},
    ),
    "m4, trailing commas": (across("V1,V2,V3,V4,", "A,1,2,3,"), {"A": (2, 3, "4")}),
    "years with a point": (
        across("year,month,y", "2022.0,11.0,1", "2022.0,12.0,2"),
        {"y": (1, 2, "2023-01")},
    ),
    "German months": (
        across(
            "Jahr,Januar,Februar,März,April,Mai,Juni,Juli,August,September,Oktober,November,Dez",
            "2020," + counted("{}", 1, 12),
        ),
        {"value": (11, 12, "2021-01")},
    ),
    "numbered periods": (
        across("year,period,y", *(f"{2022 + i // 4},{i % 4 + 1},{i}" for i in range(6))),
        {"y": (4, 5, "2023-07")},
    ),
    "m5": (
        across("id,item_id,store_id,d_7,d_8,d_9", "a1,a,s1,1,0,3", "a2,a,s2,4,5,0"),
        {"a1": (0, 3, "10"), "a2": (5, 0, "10")},
    ),
    "no header": (
        across("a,5,1,4,1,5,9,2,6", "b,2,7,1,8,2,8,1,8,3"),
        {"a": (2, 6, "9"), "b": (8, 3, "10")},
    ),
    "year by month": (
        across(
            f"Year,{MONTHS},J-D,DJF",
            "2022," + counted("{}", 1, 12) + ",6.5,***",
            "2023,13,14" + ",***" * 12,
        ),
        {"value": (13, 14, "2023-03")},
    ),
    "year by numbered month": (
        across("year," + counted("{}", 1, 12), "2023," + counted("{}", 21, 12)),
        {"value": (31, 32, "2024-01")},
    ),
    "year by quarter, by shop": (
        across("store,year,Q1,Q2,Q3,Q4,Total", "a,2023,1,2,3,4,10", "b,2023,5,6,7,,18"),
        {"a": (3, 4, "2024-01"), "b": (6, 7, "2023-10")},
    ),
    "month by year": (
        across(
            "Month,2021,2022,2023", *(f"{m},{i},{i},{i}" for i, m in enumerate(MONTHS.split(",")))
        ),
        {"value": (10, 11, "2024-01")},
    ),
    "fiscal year": (
        across("Year,Oct,Nov,Dec,Jan,Feb", "2022/23,1,2,3,4,5"),
        {"value": (4, 5, "2023-03")},
    ),
    "day by hour": (
        across("date," + counted("{:02}:00", 0, 24), "2024-01-01," + counted("{}", 0, 24)),
        {"value": (22, 23, "2024-01-02T00:00:00")},
    ),
    "yearly averages": (
        across("year,period,value", "2022,M11,1", "2022,M12,2", "2022,M13,9", "2023,M01,3"),
        {"value": (2, 3, "2023-02")},
    ),
    "a counter before the dates": (
        across("n,day,dow,cnt", "1,2024-01-01,0,8", "2,2024-01-02,1,5", "3,2024-01-03,2,7"),
        {"cnt": (5, 7, "2024-01-04")},
    ),
    "numbered sensors": (
        across("date,s1,s2,s3", "2024-01-01,1,2,3", "2024-01-02,4,5,6"),
        {f"s{i}": (i, i + 3, "2024-01-03") for i in (1, 2, 3)},
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name):
    text, wanted = LAYOUTS[name]
    found = rows("forecast", text, "--method lag:2 --horizon 2")
    assert {
        first["series"]: (float(first["forecast"]), float(second["forecast"]), first["time"])
        for first, second in zip(found[::2], found[1::2], strict=True)
    } == wanted


def days(values):
    return "date,y\n" + "".join(
        f"{date(2024, 1, 1) + timedelta(day)},{value}\n" for day, value in enumerate(values)
    )


@pytest.mark.parametrize("mark", ["-", "?", "-999", "-9999.0", "9999", "-99.9", "closed"])
def test_the_advice_about_a_mark_gives_the_right_values(mark):
    text = days([10, 20, 30, mark])
    advice = refusal(text).partition("--missing ")[2].split()[0].strip("'")
    assert last_values(text, 2, f"--missing {advice}") == {"y": [30, 20]}


@pytest.mark.parametrize("mark", [".", "..", "***"])
def test_marks_that_are_always_missing(mark):
    assert last_values(days([10, 20, 30, mark]), 2) == {"y": [30, 20]}


def test_marks_at_the_end_of_a_year_are_no_part_of_the_series():
    text = across("Year,Jan,Feb,Mar", "2021,4,-99.99,-99.99")
    found = rows("forecast", text, "--method naive --horizon 1 --missing -99.99")
    assert (found[0]["time"], found[0]["forecast"]) == ("2021-02", "4")


def test_a_series_that_starts_with_dashes_is_not_lost():
    text = "t,a,b\n" + "".join(f"{t},{t},-\n" for t in range(1500)) + "1500,8,9\n"
    assert "--missing" in refusal(text)
    assert last_values(text, 1, "--missing -") == {"a": [8], "b": [9]}


def test_stores_stay_apart_without_times():
    text = "store_id,item_id,sales\n" + "".join(f"a,x,{t}\nb,x,{10 * t}\n" for t in range(1, 5))
    assert last_values(text, 2) == {"x/a": [3, 4], "x/b": [30, 40]}


def test_orders_with_their_own_numbers_are_repeats_and_not_series():
    text = "order,date,amount\n" + "".join(f"A{i},2024-05-0{1 + i // 3},{i}\n" for i in range(12))
    assert "--repeats" in refusal(text)
    assert last_values(text, 2, "--repeats sum") == {"amount": [21, 30]}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "shift_jis"])
def test_an_encoding_is_named_and_never_guessed(encoding):
    name = "売上" if encoding == "shift_jis" else "Café"
    text = "unique_id,ds,y\n" + "".join(f"a,{t},1\n" for t in range(30000))
    text += "".join(f"{name},{t},{t}\n" for t in range(30000))
    message = refusal(text.encode(encoding))
    assert "--encoding" in message
    assert encoding == "utf-16" or "line 30002" in message
    found = last_values(text.encode(encoding), 1, f"--encoding {encoding}")
    assert found == last_values(text, 1) == {"a": [1], name: [29999]}


@pytest.mark.parametrize(("encoding", "name"), [("cp1258", "Hanoi"), ("cp1255", "חיפה")])
def test_the_last_letter_of_a_file_is_kept(encoding, name):
    """These converters hold a letter back until they know that no accent follows."""
    text = f"ds,y,unique_id\n1,5,{name}\n2,6,{name}"
    assert last_values(text.encode(encoding), 2, f"--encoding {encoding}") == {name: [5, 6]}


def test_an_inch_mark_is_text_beside_quoted_cells_too():
    text = 'unique_id,ds,y\n12" pizza,1,"1,000.5"\n12" pizza,2,7.5\n'
    assert last_values(text, 2) == {'12" pizza': [1000.5, 7.5]}


def test_an_unknown_encoding_is_refused():
    assert "iconv" in refusal("y\n1\n", "--encoding no-such")


def test_row_order_is_not_advised_for_rows_out_of_order():
    assert "--row-order" not in refusal("t,y\n31,1\n30,2\n9,3\n7,4\n0,5\n")


def next_times(text, options=""):
    found = rows("forecast", text, f"--method naive --horizon 1 {options}")
    return {row["series"]: (row["time"], float(row["forecast"])) for row in found}


@pytest.mark.parametrize("name", ["tea", "101"])
@pytest.mark.parametrize(
    ("headings", "following"),
    [
        ("201511,201512,201601,201602", "2016-03"),
        ("11.2015,12.2015,01.2016,02.2016", "2016-03"),
        ("2015.11,2015.12,2016.01,2016.02", "2016-03"),
        ("20151130,20151231,20160131,20160229", "2016-03-31"),
        ("201951,201952,202001,202002", "2020-01-13"),
        ("2019.51,2019.52,2020.01,2020.02", "2020-01-13"),
        ("51.2019,52.2019,01.2020,02.2020", "2020-01-13"),
        ("42005,42036,42064,42095", "2015-05-01"),
        ("42005,42006,42007,42008", "2015-01-05"),
    ],
)
def test_headings_may_be_dates_written_as_numbers(headings, following, name):
    text = across(f"Material,{headings}", f"{name},5,9,6,7", f"{name}2,1,4,2,3")
    assert next_times(text) == {name: (following, 7), f"{name}2": (following, 3)}


def test_numbers_that_only_look_like_dates():
    codes = across("date,201501,201502,201503,201504", "2020-01-01,1,2,3,4", "2020-01-02,5,6,7,8")
    assert last_values(codes, 2)["201502"] == [2, 6]
    meters = across("meter,Jan,Feb,Mar,Apr", "a,42005,42006,42007,42008", "b,1,5,3,4")
    assert last_values(meters, 1) == {"a": [42008], "b": [4]}


@pytest.mark.parametrize(
    ("headings", "unread"),
    [
        ("Jan-15,Feb-15,Mrz-15,Apr-15", "Mrz-15"),
        ("Aug-17,Sep-17,Oct-17,Dez-17", "Dez-17"),
        ("Jan-15,Feb-15,Mra-15,Apr-15", "Mra-15"),
    ],
)
def test_a_month_that_cannot_be_read_is_no_total(headings, unread):
    assert f'"{unread}" is not a time' in refusal(across(f"item,{headings}", "a,1,5,3,4"))


def test_a_total_among_the_months_is_left_out():
    text = across("item,Nov-15,Dec-15,Total 15,Jan-16,Plan 16", "a,1,5,6,4,9")
    assert last_values(text, 3) == {"a": [1, 5, 4]}


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Jan-20,Feb-20,Mar-20,Q1-20,Apr-20", "1,2,3,6,4"),
        ("2020-01,2020-02,2020-03,2020-04,2020Q1,2020Q2,2020Q3", "1,2,3,4,6,4,"),
    ],
)
def test_quarters_among_the_months_are_subtotals(headings, cells):
    assert last_values(across(f"item,{headings}", f"a,{cells}"), 4) == {"a": [1, 2, 3, 4]}


def test_of_two_headers_the_one_that_tells_the_columns_apart_names_them():
    body = ["2021-01-01,1,5", "2021-01-02,2,6"]
    text = across(",North,South", "Date,Actual,Actual", *body)
    assert last_values(text, 1) == {"North": [2], "South": [6]}
    assert list(last_values(across("Date,Actual,Actual", *body), 1).values()) == [[2], [6]]


def test_years_over_numbered_months_are_refused():
    text = across("year,2015,2015,2015,2016,2016", "month,10,11,12,1,2", "a,7,3,9,4,6")
    assert "lines 1 and 2 are a header of years and one of their parts" in refusal(text)


def test_a_year_and_a_period_are_no_day_of_the_year():
    text = across("period,qty", "2018011,1", "2018012,2", "2019001,3", "2019002,4")
    assert "line 2: 2018011 looks like a year and a period; write it like 2019-06" in refusal(text)
    days = across("period,qty", "2018364,1", "2018365,2", "2019001,3")
    assert next_times(days) == {"qty": ("2019-01-02", 3)}


SOLD = [[3, "", 4, "", "", 2, "", 5, 1, ""], ["", 1, "", 2, "NA", "", 6, "", "", 7]]
SOLD_DAYS = [f"2024-01-{day:02}" for day in range(1, 11)]
PIVOTS = {
    "across": [["item", *SOLD_DAYS], ["a", *SOLD[0]], ["b", *SOLD[1]]],
    "down": [["date", "a", "b"], *zip(SOLD_DAYS, *SOLD, strict=True)],
    "newest first": [["date", "a", "b"], *list(zip(SOLD_DAYS, *SOLD, strict=True))[::-1]],
    "future rows": [["date", "a", "b"], *zip(SOLD_DAYS, *SOLD, strict=True), ["2024-01-11", ""]],
}


def joined(lines):
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def means(text, options=""):
    found = rows("forecast", text, f"--method expanding_mean --horizon 1 {options}")
    return [(row["time"], pytest.approx(float(row["forecast"]))) for row in found]


@pytest.mark.parametrize("name", PIVOTS)
def test_the_empty_cells_of_a_pivot_are_asked_about(name):
    text = joined(PIVOTS[name])
    assert "--absent zero or --absent missing" in refusal(text)
    zeros = [("2024-01-11", 15 / 10), ("2024-01-11", 16 / 8)]
    assert means(text, "--absent zero") == zeros
    assert means(text.replace("NA", "-"), "--absent zero --missing -") == zeros
    assert means(text.replace("NA", "-99"), "--absent zero --missing -99") == zeros
    assert means(text, "--absent missing") == [("2024-01-10", 3), ("2024-01-11", 4)]


def test_gaps_in_years_or_measurements_are_missing():
    years = joined([["land", *range(2001, 2011)], ["a", *SOLD[0]], ["b", *SOLD[1]]])
    assert means(years) == [("2010", 3), ("2011", 4)]
    said = joined([cell or "NA" for cell in line] for line in PIVOTS["across"])
    assert means(said) == [("2024-01-10", 3), ("2024-01-11", 4)]
    measured = joined(PIVOTS["down"]).replace(",3,", ",3.5,")
    assert means(measured) == [("2024-01-10", 3.1), ("2024-01-11", 4)]


def test_rows_with_no_number_make_no_pivot():
    days = [(date(2024, 1, 1) + timedelta(day), day % 7 < 5) for day in range(40)]
    lines = [(day, 3, 4) if is_open else (day, "", "") for day, is_open in days]
    assert [mean for _, mean in means(joined([("date", "a", "b"), *lines]))] == [3, 4]


def test_a_few_zeros_do_not_settle_absent_times():
    days = [date(2024, 1, 1) + timedelta(day) for day in range(200) if day % 5 != 3]

    def with_zeros(count):
        return joined([("date", "y"), *((day, int(i >= count)) for i, day in enumerate(days))])

    assert "hardly a value is zero" in refusal(with_zeros(3))
    assert means(with_zeros(4)) == [("2024-07-19", 156 / 160)]


@pytest.mark.parametrize("dash", [" -   ", "\u2013", "$ -"])
def test_a_dash_may_be_zero(dash):
    text = joined([("t", "qty"), (1, dash), (2, 6), (3, dash), (4, 2)])
    assert "--missing" in refusal(text)
    assert "if it stands for zero, give --absent zero" in refusal(text)
    assert means(text, "--absent zero") == [("5", 2)]
    wide = joined([("item", "2020-01", "2020-02", "2020-03"), ("a", dash, 6, dash)])
    assert means(wide, "--absent zero") == [("2020-04", 2)]
    unsold = wide.replace("a,", f"z,{dash},{dash},{dash}\na,")
    assert means(unsold, "--absent zero") == [("2020-04", 0), ("2020-04", 2)]
    assert "a dash is read as zero" in run("forecast", text, "--horizon 1 --absent zero").stderr


@pytest.mark.parametrize("name", ["Fiscal Period", "fiscal_period", "PostingMonth"])
def test_times_that_cannot_be_read_are_not_ignored(name):
    text = across(f"{name},qty", "2019-P03,3", "2019-P02,2", "2019-P01,1")
    assert '"2019-P03" is not a time' in refusal(text)
    assert last_values(text, 3, "--row-order") == {"qty": [3, 2, 1]}
    assert last_values(text.replace(name, "update"), 3) == {"qty": [3, 2, 1]}


def test_melted_days_are_counted():
    text = across("item_id,d,sales", "d_1,d_10,3", "d_1,d_9,2", "d_2,d_9,4", "d_2,d_10,5")
    assert next_times(text) == {"d_1": ("11", 3), "d_2": ("11", 5)}


FISCAL = [(2016 + i // 12, (i + 6) % 12 + 1, i) for i in range(8, 34)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_year_may_run_from_july_to_june(order):
    text = joined([("Year", "Month", "qty"), *FISCAL[::order]])
    assert last_values(text, 26) == {"qty": list(range(8, 34))}
    assert next_times(text) == {"qty": ("2019-05", 33)}
    assert "start in its month 7" in run("forecast", text, "--horizon 1").stderr


def test_a_column_may_run_from_july_to_june():
    text = joined(
        [("Month", 2016, 2017, 2018), *(((i + 6) % 12 + 1, i, i + 12, i + 24) for i in range(12))]
    )
    assert list(last_values(text, 36).values()) == [list(range(36))]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("start", [date(2018, 6, 4), date(2018, 12, 31)])
def test_iso_weeks_beside_calendar_years(start, order):
    """Week 1 starts in December 2018 and 2019, and then in January 2021."""
    mondays = [start + timedelta(7 * week) for week in range(130)]
    lines = [(day.year, day.isocalendar().week, qty) for qty, day in enumerate(mondays)]
    shops = [(shop, *line) for shop in "ab" for line in lines[: 130 if shop == "a" else 100]]
    text = joined([("store", "Year", "Week", "qty"), *shops[::order]])
    assert last_values(text, 100) == {"a": list(range(30, 130)), "b": list(range(100))}


def test_fiscal_years_beside_calendar_years_are_refused():
    lines = [("a", *line) for line in FISCAL] + [("b", 2016, month, 1) for month in range(1, 13)]
    assert "run past December" in refusal(joined([("store", "Year", "Month", "qty"), *lines]))


def test_months_that_repeat_do_not_run_past_december():
    text = joined([("Year", "Month", "qty"), *[(2016, month, 1) for month in range(1, 13)] * 2])
    assert next_times(text, "--repeats sum") == {"qty": ("2017-01", 2)}


def test_a_date_may_end_at_midnight():
    def hours(first):
        clocks = [f"{(first + hour) % 24:02}:00" for hour in range(24)]
        days = [(f"2024-01-0{day + 1}", range(24 * day, 24 * day + 24)) for day in range(3)]
        long = [(day, *cell) for day, kwh in days for cell in zip(clocks, kwh, strict=True)]
        wide = [(day, *kwh) for day, kwh in days]
        return joined([("date", "time", "kwh"), *long]), joined([("date", *clocks), *wide])

    for text in (*hours(0), *hours(1)):
        assert list(last_values(text, 72).values()) == [list(range(72))]
    for text in hours(6):
        assert "run past midnight, but the date stays the same" in refusal(text)
