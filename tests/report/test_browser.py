"""Opens a report of each kind in Chromium: on a phone, on a desktop and on paper."""

import html
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from shell import run

PAGES = ["backtest", "long_names", "panel", "panel_forecast", "series", "series_forecast"]
# In CSS pixels; paper is A4 within its margins.
WIDTHS = {"phone": 360, "desktop": 1280, "print": 718}
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if shutil.which("chromium") is None:
        pytest.skip("needs chromium")
    made = tmp_path_factory.mktemp("pages")
    run(os.environ["BASECAST_PAGES"], made)
    return made


def chromium(page, *flags):
    # Chromium refuses to start as root with its sandbox.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    profile = f"--user-data-dir={page.parent / 'profile'}"
    return run("chromium", *FLAGS, *as_root, profile, *flags, page.as_uri())


@pytest.fixture(scope="module")
def faults(folder):
    """A report runs no script, so another page holds each in a frame and measures it."""
    frames = "".join(
        f"<iframe name='{page} {media}' src='{page}.html' width='{width}' data-media='{media}' "
        "scrolling='no'></iframe>"
        for page in PAGES
        for media, width in WIDTHS.items()
    )
    script = Path(__file__).with_name("measure.js").read_text("utf-8")
    (folder / "frames.html").write_text(f"<script>{script}</script><body>{frames}", "utf-8")
    printed = chromium(folder / "frames.html", "--allow-file-access-from-files", "--dump-dom")
    found = re.search(r"<body>(\{.*\})</body>", printed)
    assert found, printed
    return json.loads(html.unescape(found[1]))


@pytest.mark.parametrize("media", WIDTHS)
@pytest.mark.parametrize("page", PAGES)
def test_fits_and_can_be_read(faults, page, media):
    assert faults[f"{page} {media}"] == [], faults[f"{page} {media}"]


def test_a_backtest_prints_on_a_few_sheets(folder):
    chromium(folder / "backtest.html", f"--print-to-pdf={folder / 'backtest.pdf'}")
    sheets = re.findall(rb"/Type /Page\b", (folder / "backtest.pdf").read_bytes())
    assert 2 <= len(sheets) <= 4


def test_the_locale_changes_nothing(folder, tmp_path):
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("needs the sources of locales")
    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    assert run(os.environ["BASECAST_PAGES"], tmp_path, LOCPATH=tmp_path, LC_ALL="de_DE") == "0,5\n"
    for page in PAGES:
        assert (tmp_path / f"{page}.html").read_bytes() == (folder / f"{page}.html").read_bytes()
