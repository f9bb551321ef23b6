"""Layouts and numbers: a file as people save it reads like a clean one, or is refused."""

import unicodedata

import pytest
from tool import last_values, parsed, refusal, rows, run

VALUES = [987.5, 1234.25, -3, 12000]
CLEAN = "month,sales\n2020-01,987.5\n2020-02,1234.25\n2020-03,-3\n2020-04,12000\n"
BODY = CLEAN.partition("\n")[2]


def table(header, pattern, values=VALUES):
    lines = [pattern.format(i=i, v=value) for i, value in enumerate(values, 1)]
    return "\n".join([header, *lines] if header else lines) + "\n"


SAME = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n  \n,\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quotes": table('"month","sales"', '"2020-0{i}","{v}"'),
    "spaces": table("month , sales ", " 2020-0{i} , {v} "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "thousands": table("month,sales", '2020-0{i},"{v:,}"'),
    "thousands points": table("m;s", "2020-0{i};{v}", ["987,5", "1.234,25", "-3", "12.000"]),
    "thousands spaces": table("m;s", "2020-0{i};{v}", ["987,5", "1 234,25", "-3", "12\xa0000"]),
    "accounting": table("m;s", "2020-0{i};{v}", ["$987.50", "$1,234.25", "($3.00)", "$ 12,000"]),
    "exponents": table("m,s", "2020-0{i},{v}", ["9.875E+02", "+1234.25", "\u22123", "12e3"]),
    "no header": BODY,
    "title": '"Sales" report\n\n' + CLEAN,
    "title, no header": "Sales report\n" + BODY,
    "metadata": "# Exported: 2024-01-31\nRows,4\nCreated,2024-01-31\n\n" + CLEAN,
    "group row": "Details,Values\n" + CLEAN,
    "units": "month,sales\n,kg\n" + BODY,
    "total": CLEAN + "Total,14218.75\n",
    "source": CLEAN + "\nSource: the shop, 2020\nAll figures are provisional\n",
    "comment": CLEAN.replace("2020-03", "# closed for a week\n2020-03"),
    "reversed columns": table("SALES,Month", "{v},2020-0{i}"),
    "remarks": table("month,sales,remark", '2020-0{i},{v},"row {i},\nchecked"'),
    "row index": table(",month,sales", "{i},2020-0{i},{v}"),
    "other numbers": table("price,y,ds", "1.5,{v},{i}"),
    "year and month": table("year,month,sales", "2020,{i},{v}"),
    "unnamed counter": table("when,sales", "{i},{v}"),
    "integer times, no header": table("", "{i},{v}"),
    "bare": table("", "{v}"),
    "bare with header and note": table("sales", "{v}") + "Source: the shop\n",
    "bare decimal commas": table("sales", "{v}").replace(".", ","),
    "bare decimal commas, no header": table("", "{v}").replace(".", ","),
    "bare thousands": table("sales", '"{v:,}"'),
    "one id": table("store,month,sales", "north,2020-0{i},{v}"),
    "row ids": table("id,month,sales", "{i},2020-0{i},{v}"),
}


@pytest.mark.parametrize("name", SAME)
def test_reads_like_the_clean_file(name):
    assert list(last_values(SAME[name], 4).values()) == [VALUES]
    assert "1 series, 4 points" in run("forecast", SAME[name], "--method naive --horizon 1").stderr


LONG = {"a": [1, 2, 3], "b": [4, 5, 6]}
PANELS = {
    "long": "unique_id,ds,y\na,1,1\na,2,2\na,3,3\nb,5,4\nb,6,5\nb,7,6\n",
    "time by time": "Y,DS,Unique ID\n3,3,a\n6,3,b\n5,2,b\n2,2,a\n1,1,a\n4,1,b\n",
    "own names": "shop,t,sold\na,1,1\na,2,2\na,3,3\nb,1,4\nb,2,5\nb,3,6\nTotal,,21\n",
    "no header": "a,1,1\na,2,2\na,3,3\nb,1,4\nb,2,5\nb,3,6\n",
    "one after the other": "store,t,v\na,1,1\na,2,2\na,3,3\nb,4,4\nb,5,5\nb,6,6\n",
    "no times": "series,value\na,1\nb,4\na,2\nb,5\na,3\nb,6\n",
    "wide": "year,a,b\n2001,1,4\n2002,2,5\n2003,3,6\n",
    "wide and ragged": "date,a,b,notes\n2020-01,1,,\n2020-02,2,4,\n2020-03,3,5,\n2020-04,,6,\n",
}


@pytest.mark.parametrize("name", PANELS)
def test_panels(name):
    assert last_values(PANELS[name], 3) == LONG


def test_ids_that_differ_in_case_may_be_two_series():
    assert last_values("unique_id,ds,y\na,1,1\nA,1,2\n", 1) == {"a": [1], "A": [2]}
    assert last_values("k,ds,y\na,1,1\nA,2,2\n", 1, "--id k") == {"a": [1], "A": [2]}


def test_integers_that_count_the_rows_are_times():
    assert last_values("Sales report\n1,5\n2,6\n3,7\n", 3) == {"column 2": [5, 6, 7]}
    assert last_values("n,sales\n1,5\n2,6\n4,7\n5,3\n", 2) == {"sales": [7, 3]}


def test_several_columns_name_a_series():
    text = "store,item,day,sold\n1,7,1,10\n1,8,1,20\n1,7,2,11\n1,8,2,21\n"
    assert last_values(text, 2) == {"1/7": [10, 11], "1/8": [20, 21]}


def test_columns_are_chosen_by_name_or_number_and_reported():
    text = "k,w,p,q\n7,1,1,5\n7,2,2,6\n8,1,3,7\n8,2,4,8\n"
    assert last_values(text, 2, "--id K --time 2 --value q") == {"7": [5, 6], "8": [7, 8]}
    notes = run("forecast", text, "--id k --time w --value q --method naive --horizon 1").stderr
    assert 'values from "q"; times from "w"; series from "k"' in notes


def test_a_column_that_is_empty_at_first_is_judged_by_the_whole_file():
    text = "t,a,b,notes\n" + "".join(f"{t},{t},,\n" for t in range(1500)) + "1500,8,9,late\n"
    assert last_values(text, 1) == {"a": [8], "b": [9]}


@pytest.mark.parametrize("word", ["", '""', "NA", "NaN", "n/a", "null", "#N/A"])
def test_missing_values_keep_their_place(word):
    assert last_values(f"t,y\n1,10\n2,20\n3,30\n4,{word}\n", 2) == {"y": [30, 20]}
    if word:
        assert last_values(f"y\n10\n20\n30\n{word}\n", 2) == {"y": [30, 20]}


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1,234", "2,5"], "", [1.234, 2.5]),
        (["1,234", "2.5"], "", [1234, 2.5]),
        (["1.234", "0.125"], "", [1.234, 0.125]),
        (["1.234", "1.234.567"], "", [1234, 1234567]),
        (["987", "1.012"], "", [987, 1012]),
        (["1,234", "12,34,567"], "", [1234, 1234567]),
        (["1,234", "5,678"], "--decimal comma", [1.234, 5.678]),
        (["1,234", "5,678"], "--decimal point", [1234, 5678]),
    ],
)
def test_the_whole_column_settles_the_decimal_mark(cells, options, values):
    assert last_values(table("t;y", "{i};{v}", cells), 2, options) == {"y": values}


def test_a_late_number_settles_the_mark_of_all_before_it():
    text = table("t;y", "{i};{v}", ["1.234"] * 3000 + ["2,5"])
    assert last_values(text, 3001)["y"] == [1234] * 3000 + [2.5]


REFUSED = {
    "word": (CLEAN.replace("-3", "oops"), 'line 4, column 2 (sales): "oops"'),
    "word in the first row": (CLEAN.replace("987.5", "about 9"), "line 2, column 2"),
    "word in the last row": (CLEAN.replace("12000", "#DIV/0!"), "line 5, column 2"),
    "word atop a bare column": ("temp\noops\n1\n2\n", "line 2, column 1"),
    "word below a bare column": ("temp\n1\n2\noops\n", "line 4, column 1"),
    "after a cell of two lines": ('t,y,n\n1,1,"a\nb"\n2,2,c\n3,x,d\n', "line 5, column 2"),
    "hexadecimal": ("y\n1\n0x10\n", "line 3"),
    "infinity": ("y\n1\ninf\n2\n4\n6\n", 'line 3: value 2 of "y" is infinite'),
    "overflow": ("y\n1\n1e999\n", "infinite"),
    "either mark": ("t;y\n1;1,234\n2;5,678\n", "--decimal"),
    "two marks": ("t;y\n1;1,5\n2;2.5\n", "another decimal mark than line 2"),
    "two units": ("t,y\n1,5%\n2,0.06\n", "another unit"),
    "unquoted thousands": (CLEAN.replace("12000", "12,000"), "line 5 has 3 cells"),
    "spaces": ("1 112\n2 118\n", "--separator space"),
    "open quote": (CLEAN.replace("-3", '"-3'), "line 4 has a quote"),
    "subtotal": (CLEAN.replace("2020-03", "Total,5\n2020-03"), "data follows on line 5"),
    "bad last time": (CLEAN.replace("2020-04", "2020-14"), "line 5, column 1"),
    "two values": ("id,t,a,b\nx,1,1,2\ny,1,3,4\n", "--value"),
    "months with no year": ("month,y\n11,1\n12,2\n1,3\n2,4\n", "line 4: the times start over"),
    "two spellings": ("unique_id,ds,y\nnorth,1,1\nNorth,2,2\n", "look like one series"),
    "units in cells": ("date,load\n2020-01,5 kWh\n2020-02,6 kWh\n", "line 2, column 2"),
    "empty id": ("unique_id,ds,y\na,1,1\n,2,2\n", "line 3 names no series"),
    "times both ways": ("year,2001,2002,2003\n2020,1,2,3\n2021,4,5,6\n", "across the columns"),
    "no values": ("month,sales\n2020-01,\n2020-02,\n", "no numbers"),
    "header only": ("month,sales\n", "no rows"),
    "empty": ("", "no rows"),
    "utf-16": (CLEAN.encode("utf-16"), "save it as UTF-8 CSV"),
    "utf-16 with no mark": (CLEAN.encode("utf-16-be"), "save it as UTF-8 CSV"),
    "xlsx": (b"PK\x03\x04\x14\x00", "save it as UTF-8 CSV"),
    "long line": (CLEAN + "9" * 5_000_000, "limit of 4 MiB"),
    "many columns": (CLEAN + "1," * 100_001, "limit of 100000 columns"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_is_refused_with_its_cause(name):
    text, cause = REFUSED[name]
    assert cause in refusal(text)


def test_an_unknown_column_lists_those_that_there_are():
    assert '"month", "sales"' in refusal(CLEAN, "--value cost")


def test_a_separator_can_be_given():
    assert last_values("1 112\n2 118\n", 2, "--separator space") == {"column 2": [112, 118]}


def test_numbers_read_back_exactly():
    values = [0.1, 1 / 3, -2.5e-300, 1.7e308, 123456789.12345679, 2000000001.0]
    assert last_values(table("y", "{v!r}", values), 6) == {"y": values}


def test_names_stay_text():
    names = ["=1+1", "@x", 'a,"b"', "\x1b[2J", "-5", "Zoë"]
    text = "unique_id,ds,y\n" + "".join(
        '"{}",{},1\n'.format(name.replace('"', '""'), t) for name in names for t in (1, 2)
    )
    found = rows("forecast", text, "--method naive --horizon 1")
    assert [row["series"] for row in found] == ["'=1+1", "'@x", *names[2:]]
    shown = run("forecast", text, "--method naive --horizon 1").stdout
    assert "\x1b" not in shown
    assert "Zoë" in shown
    assert "\x1b" not in refusal("y\n1\n2\n\x1b[2J\n")


def test_a_day_absent_keeps_the_phase():
    days = zip([1, 2, 3, 4, 6, 7], [10, 20, 30, 10, 30, 10], strict=True)
    text = "date,y\n" + "".join(f"2023-05-0{day},{value}\n" for day, value in days)
    done = run("forecast", text, "--method lag:3 --horizon 3 --format csv")
    assert [row["forecast"] for row in parsed(done)] == ["20", "30", "10"]
    assert "1 absent time" in done.stderr


def test_rows_out_of_order_are_sorted():
    found = rows("forecast", "t,y\n3,30\n1,10\n4,40\n2,20\n", "--method drift --horizon 1")
    assert (found[0]["time"], found[0]["forecast"]) == ("5", "50")


@pytest.mark.parametrize("count", [4, 12, 13])
def test_years_and_their_parts_need_a_header(count):
    lines = [[year, *(year % 7 + part for part in range(count))] for year in range(2019, 2023)]
    text = "".join(",".join(map(str, line)) + "\n" for line in lines)
    assert "--time 1" in refusal(text)
    assert len(last_values(text, 1, "--time 1")) == count


def test_a_backtest_needs_only_the_ids_that_tell_the_series_apart(tmp_path):
    series = [(1, "dairy", "a"), (1, "snacks", "b"), (2, "dairy", "a")]
    history = "store,dept,sku,date,y\n" + "".join(
        f"{store},{dept},{sku},2024-01-{day:02},{10 * i + day % 3}\n"
        for i, (store, dept, sku) in enumerate(series)
        for day in range(1, 29)
    )

    def compare(heading, pattern, status=0):
        lines = [
            f"{pattern.format(*ids)},2024-01-{day},1,{10 * i}\n"
            for i, ids in enumerate(series)
            for day in range(20, 29)
        ]
        path = tmp_path / "backtest.csv"
        path.write_text(f"{heading},date,lead,m\n" + "".join(reversed(lines)))
        return run("compare", history, ["--backtest", path, "--format", "csv"], status)

    whole = compare("store,dept,sku", "{0},{1},{2}").stdout
    assert compare("sku,store", "{2},{0}").stdout == whole
    assert compare("store,dept", "{0},{1}").stdout == whole
    refused = compare("dept,sku", "{1},{2}", status=2).stderr
    assert 'no column "store" to tell "1/dairy/a" from "2/dairy/a"' in refused
    assert "--id" in refused


def two_spellings(one, other, times=(1, 2, 3, 4)):
    names = [one, other, one, one]
    lines = [f"{name},tea,{t},{t}\n" for name, t in zip(names, times, strict=True)]
    return "store,item,t,y\n" + "".join(lines) + "".join(f"x,tea,{t},0\n" for t in range(1, 5))


def test_a_row_that_totals_the_times_too_is_left_out():
    rows = "unique_id,ds,y\n" + "".join(f"{name},{t},{t}\n" for name in "ab" for t in (1, 2, 3))
    assert last_values(rows + "Total,12,12\n", 3) == {"a": [1, 2, 3], "b": [1, 2, 3]}
    assert last_values(rows + "Total,1,2\nTotal,2,4\nTotal,3,6\n", 3)["Total"] == [2, 4, 6]


def test_a_letter_and_its_accents_are_the_accented_letter():
    ranges = [(0xC0, 0x21C), (0x386, 0x3CF), (0x400, 0x460), (0x1E00, 0x1F70), (0x3041, 0x3100)]
    ranges += [(0x622, 0x627), (0x9CB, 0x9CD)]
    letters = [chr(code) for span in ranges for code in range(*span)]
    letters += [chr(code) for code in range(0xAC00, 0xD7A4, 13)] + ["\U0001f600"]
    names = {unicodedata.normalize("NFC", f"<{letter}{i}>") for i, letter in enumerate(letters)}
    lines = [f"{name},1,1\n{unicodedata.normalize('NFD', name)},2,2\n" for name in sorted(names)]
    assert last_values("unique_id,ds,y\n" + "".join(lines), 2) == {name: [1, 2] for name in names}


@pytest.mark.parametrize("other", ["Zo\u200bë", "Zoë\xa0", "\xa0Zoe\u0308"])
def test_an_id_that_looks_the_same_is_the_same(other):
    assert last_values(two_spellings("Zoë", other), 4)["Zoë/tea"] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("UK", "UK."),
        ("UK", "\uff35\uff2b"),
        ("New York", "New  York"),
        ("Köln", "KÖLN"),
        ("Москва", "москва"),
        ("Shop 1", "shop 1"),
    ],
)
def test_a_slip_in_an_id_is_never_silent(one, other):
    pair = f'"{one}/tea" on line 2 and "{other}/tea" on line 3'
    assert f"{pair} look like one series" in refusal(two_spellings(one, other))
    options = "--method naive --horizon 1"
    named = run("forecast", two_spellings(one, other), f"{options} --id store --id item")
    assert f"kept apart from it: {pair}" in named.stderr
    at_one_time = run("forecast", two_spellings(one, other, (1, 3, 2, 3)), options)
    assert f"kept apart from it: {pair}" in at_one_time.stderr


@pytest.mark.parametrize(("one", "other"), [("85123A", "85123a"), ("1.1", "11"), ("é", "e")])
def test_codes_that_are_nearly_alike_stay_apart(one, other):
    text = f"unique_id,ds,y\n{one},1,1\n{other},2,2\n{one},3,3\n"
    assert last_values(text, 1) == {one: [3], other: [2]}


def test_a_slip_is_found_after_many_ids_that_are_only_alike():
    alike = "".join(f"{name} {i},1,1\n" for i in range(50) for name in ("a", "A"))
    assert '"b" on line 102 and "B"' in refusal(f"unique_id,ds,y\n{alike}b,1,1\nB,2,2\n")


def test_a_heading_that_names_a_series_is_spelled_as_an_id():
    assert list(last_values("t,Zoe\u0308,New\xa0York\n1,5,6\n2,5,6\n", 1)) == ["Zoë", "New York"]


def test_an_id_for_each_row_does_not_hide_the_series():
    sold = [(store, day) for day in (1, 2, 3) for store in "aabb"]
    lines = [f"{i},{store},7,2024-01-0{day},{i}\n" for i, (store, day) in enumerate(sold)]
    found = last_values("id,store,item,date,sales\n" + "".join(lines), 2, "--repeats sum")
    assert found == {"a/7": [9, 17], "b/7": [13, 21]}


def test_an_item_that_changes_category_is_one_series():
    text = "category,item,t,sales\nnew,a,1,1\nfood,a,2,2\nfood,b,1,3\nfood,b,2,4\n"
    assert last_values(text, 2) == {"a": [1, 2], "b": [3, 4]}


@pytest.mark.parametrize("shared_times", [1, 3, 40])
def test_an_id_that_few_rows_need_is_kept(shared_times):
    lines = [f"north,{item},{t},1\n" for item in "abc" for t in range(1, 201)]
    lines += [f"south,a,{t},2\n" for t in range(201 - shared_times, 203)]
    found = last_values("store_id,item_id,t,sales\n" + "".join(lines), 1)
    assert found == {"north/a": [1], "north/b": [1], "north/c": [1], "south/a": [2]}


def test_the_target_of_autogluon_is_the_value():
    text = "item_id,timestamp,target,units\na,2024-01-01,1,9\na,2024-01-02,2,9\n"
    assert last_values(text, 2) == {"a": [1, 2]}


def test_a_plan_is_not_taken_for_the_sales():
    assert last_values("t,target,actual\n1,9,1\n2,9,2\n", 2) == {"actual": [1, 2]}
    text = "store,t,sales,target\na,1,1,9\na,2,2,9\nb,1,3,9\nb,2,4,9\n"
    assert '"sales", "target" could each hold the values' in refusal(text)
    assert '"revenue", "target" could each' in refusal(text.replace("sales", "revenue"))


def two_by_two(header, pattern):
    """Two stores and two items on three days. A value's digits are its store, item and day."""
    keys = [(s, i, d) for s in (1, 2) for i in (3, 4) for d in (1, 2, 3)]
    lines = [
        pattern.format(n=n, s=s, i=i, d=f"2024-01-0{d}", v=f"{s}{i}{d}", odd=d % 2 == 1)
        for n, (s, i, d) in enumerate(keys)
    ]
    return "\n".join([header, *lines]) + "\n"


@pytest.mark.parametrize("options", ["", "--repeats sum"])
@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("store_id,item_id,date,sales", "{s},{i},{d},{v}"),
        ("id,date,store_nbr,item_nbr,unit_sales,on_offer", "{n},{d},{s},{i},{v},{odd}"),
        ("date,store_nbr,item_nbr,unit_sales,on_offer", "{d},{s},{i},{v},{odd}"),
        ("Plant,Material,Date,Amount", "{s},{i},{d},{v}"),
        ("store,sku,date,qty,product,state_id", "{s},{i},{d},{v},tea {odd},7"),
        ("store,item,date,price,sales,visitors", "{s},{i},{d},2.5,{v},{n}"),
    ],
)
def test_the_keys_of_retail(header, pattern, options):
    expected = {f"{s}/{i}": [100 * s + 10 * i + 3] for s in (1, 2) for i in (3, 4)}
    assert last_values(two_by_two(header, pattern), 1, options) == expected


def test_a_further_id_hides_no_empty_id():
    assert "line 3 names no series" in refusal("item_id,t,y,shop\na,1,1,x\n,2,2,x\na,3,2,x\n")


def test_a_word_beside_the_sales_matters_only_without_ids():
    text = "store,t,sales,closed\na,1,1,0\nb,1,2,0\na,2,3,x\nb,2,4,0\n"
    assert last_values(text, 2) == {"a": [1, 3], "b": [2, 4]}
    text = "id,t,sales,visits\n1,1,1,0\n2,2,2,0\n3,3,3,x\n4,4,4,0\n"
    assert 'line 4, column 4 (visits): "x"' in refusal(text)
    assert last_values(text.replace("x", "5"), 1) == {"sales": [4], "visits": [0]}
