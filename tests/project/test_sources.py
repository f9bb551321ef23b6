"""Rules that the sources and the manual keep."""

import re

import header
import manual

LIB = header.ROOT / "lib"
LAYERS = [
    "base",
    "simd",
    "stats",
    "metrics",
    "method",
    "methods",
    "compose",
    "stream",
    "backtest",
    "inference",
    "summary",
    "verdict",
    "table",
    "report",
    "api",
    "csv",
]


def layer_of(file):
    return file.relative_to(LIB).parts[0]


def includes(*folders):
    """Each C file below the folders, with each header that it includes."""
    files = [
        file
        for folder in folders
        for file in folder.rglob("*")
        if file.suffix in (".c", ".h", ".cpp")
    ]
    assert files
    pattern = r'(?m)^# *include [<"](.+)[>"]'
    return [(file, name) for file in files for name in re.findall(pattern, file.read_text("utf-8"))]


def test_every_folder_of_lib_is_a_layer():
    assert {layer_of(file) for file in LIB.rglob("*.[ch]")} <= set(LAYERS)


def test_a_layer_includes_only_itself_and_those_before_it():
    def is_allowed(file, name):
        allowed = LAYERS[: LAYERS.index(layer_of(file)) + 1]
        return ".." not in name and name.split("/")[0] not in set(LAYERS) - set(allowed)

    assert [(file, name) for file, name in includes(LIB) if not is_allowed(file, name)] == []


def test_only_simd_uses_intrinsics():
    users = {layer_of(file) for file, name in includes(LIB) if re.search("intrin|neon", name)}
    assert users == {"simd"}


def test_hosts_and_core_tests_see_only_the_public_header():
    outside = includes(header.ROOT / "examples", header.ROOT / "tests" / "core")
    assert [(file, name) for file, name in outside if (LIB / name).exists() or "lib/" in name] == []


def test_every_declaration_has_a_comment_that_tools_pick_up():
    starts = re.finditer(r"(?m)^(BASECAST_API |typedef |enum ).*", header.HEADER)
    documented = {comment.end() + 1 for comment in re.finditer(r"(?s)/\*\* .*?\*/", header.HEADER)}
    assert [start[0] for start in starts if start.start() not in documented] == []


def test_the_api_page_is_current():
    page = (header.ROOT / "docs" / "api.md").read_text("utf-8")
    assert page == header.api(), "run: python3 tests/support/header.py api > docs/api.md"


def test_the_api_page_has_every_function():
    declared = header.FUNCTION.findall(header.HEADER)
    assert declared
    assert (
        re.findall(
            r"(?m)^\w.*?(basecast_\w+)\(",
            "".join(sample.code for sample in manual.samples(header.ROOT / "docs" / "api.md")),
        )
        == declared
    )


def test_the_manuals_links_lead_to_files():
    links = [
        (page, target)
        for page in manual.PAGES
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    ]
    assert links
    assert [
        (page.name, target) for page, target in links if not (page.parent / target).exists()
    ] == []
