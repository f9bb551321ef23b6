"""What the built libraries export, import and hold, and what the header asks of a compiler."""

import os
import re
import shutil

import header
import pytest
from shell import run

LIBRARY = os.environ["BASECAST_LIBRARY"]
ARCHIVE = os.environ["BASECAST_ARCHIVE"]
INCLUDE = header.ROOT / "include"

STRICT = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Wcast-qual -Wpadded -Werror"
DIALECTS = [
    ("cc", "-x c -std=c99 -Wstrict-prototypes"),
    ("clang", "-x c -std=c99 -Wstrict-prototypes"),
    ("c++", "-x c++ -std=c++11 -Wold-style-cast"),
    ("clang++", "-x c++ -std=c++11 -Wold-style-cast"),
]


def symbols(*arguments):
    """Each symbol's name and kind, as nm gives them."""
    return dict(re.findall(r"(?m)^(\S+) (\w) ", run("nm", "--portability", *arguments)))


def test_the_exports_are_the_headers_functions_under_their_versions():
    exports = {
        name: kind for name, kind in symbols("-D", "--defined-only", LIBRARY).items() if kind != "A"
    }
    assert exports == {f"{name}@@{node}": "T" for name, node in header.functions().items()}


def test_the_static_library_takes_no_name_that_a_host_might_use():
    names = symbols("--extern-only", "--defined-only", ARCHIVE)
    assert "basecast_version" in names
    assert [name for name in names if not name.startswith(("basecast_", "__"))] == []


def test_the_library_has_no_writable_data():
    table = run("objdump", "--syms", ARCHIVE)
    sections = set(re.findall(r"(?m)^\w+ .{6}O (\S+)", table))
    assert sections
    assert [name for name in sections if not name.startswith((".rodata", ".data.rel.ro"))] == []


def test_the_library_never_prints_aborts_or_reads_the_environment_or_the_locale():
    forbidden = (
        "v?f?printf|f?puts|f?write|abort|_?exit|assert_fail|getenv|s?rand|"
        "setlocale|localeconv|atof|sscanf|ctype_.*_loc"
    )
    imports = symbols("-D", "--undefined-only", LIBRARY)
    assert any(name.startswith("malloc") for name in imports)
    assert [
        name for name in imports if re.match(rf"(__)?(isoc\d+_)?({forbidden})(_chk)?(@|$)", name)
    ] == []


def test_the_library_needs_only_libc_and_libm():
    needed = re.findall(r"NEEDED +(lib\w+)", run("objdump", "-p", LIBRARY))
    assert "libc" in needed
    assert set(needed) <= {"libc", "libm", "libpthread"}  # part of libc since glibc 2.34


def test_the_soname_and_the_build_carry_the_headers_version():
    assert os.environ["BASECAST_VERSION"] == header.version()
    soname = re.findall(r"SONAME +(\S+)", run("objdump", "-p", LIBRARY))
    assert soname == [f"libbasecast.so.{header.version().split('.')[0]}"]


def test_the_layouts_and_constants_are_the_asserted_ones():
    layout = header.ROOT / "tests" / "abi" / "layout.c"
    run("cc", "-std=c11", "-fsyntax-only", "-I", INCLUDE, layout)
    assert layout.read_text() == header.layout(), "the header grew: run .ci/abi --update"


@pytest.mark.parametrize(("compiler", "flags"), [d for d in DIALECTS if shutil.which(d[0])])
def test_the_header_compiles_alone(compiler, flags):
    run(compiler, *flags.split(), *STRICT.split(), "-fsyntax-only", INCLUDE / "basecast.h")
