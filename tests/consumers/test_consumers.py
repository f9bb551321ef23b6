"""Projects outside the checkout that use basecast, made from the samples of docs/embedding.md.

Run by .ci/consumers. Those that fetch from git get the last commit.
"""

import json
import os
import shutil
from pathlib import Path

import manual
import pytest
from header import ROOT, version
from shell import run

BUILD = Path(os.environ["BASECAST_BUILD"])
SCORES = "naive 2.5\nlag:2 3\n"  # errors of -1, 4, -1, 4; and of 3, 3, 3, 3


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that was staged, as a packager does, and so is not at its own prefix."""
    stage = tmp_path_factory.mktemp("stage")
    run("meson", "install", "-C", BUILD, "--destdir", stage)
    return stage / "usr" / "local"


@pytest.fixture
def installed(prefix, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib" / "pkgconfig"))
    monkeypatch.setenv("PKG_CONFIG_SYSROOT_DIR", str(prefix.parents[1]))
    monkeypatch.setenv("CMAKE_PREFIX_PATH", str(prefix))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(prefix / "lib"))
    return prefix


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Works in a fresh folder that holds the manual's named samples."""
    monkeypatch.chdir(tmp_path)
    for sample in manual.samples(ROOT / "docs" / "embedding.md"):
        if "." in sample.label:
            Path(sample.label).write_text(sample.code)


def replace(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def is_linked_dynamically(program):
    return "libbasecast.so.1" in run("objdump", "-p", program)


@pytest.mark.parametrize("is_static", [False, True], ids=["shared", "static"])
@pytest.mark.parametrize("compiler", ["cc", "c++ -x c++ -std=c++20"], ids=["c", "c++"])
def test_pkg_config(installed, compiler, is_static):
    flags = run("pkg-config", "--cflags", "--libs", "basecast", *["--static"] * is_static)
    run(*compiler.split(), "host.c", *flags.split(), *["-static"] * is_static, "-o", "host")
    assert run("./host") == SCORES
    assert is_linked_dynamically("host") != is_static


@pytest.mark.parametrize("target", ["basecast::basecast", "basecast::static"])
def test_cmake(installed, target):
    replace("CMakeLists.txt", "basecast::basecast", target)
    run("cmake", "-G", "Ninja", "-B", "build", ".")
    run("cmake", "--build", "build")
    assert run("build/host") == SCORES
    assert is_linked_dynamically("build/host") == (target == "basecast::basecast")


def test_cmake_refuses_a_release_that_is_too_old(installed):
    replace("CMakeLists.txt", "basecast 1.0", "basecast 1.999")
    with pytest.raises(AssertionError, match=f"version: {version()}"):
        run("cmake", "-G", "Ninja", "-B", "build", ".")


def test_cmake_refuses_another_pointer_size(installed):
    replace("CMakeLists.txt", "find_package", "set(CMAKE_SIZEOF_VOID_P 4)\nfind_package")
    with pytest.raises(AssertionError, match="8-byte pointers"):
        run("cmake", "-G", "Ninja", "-B", "build", ".")


def test_cmake_builds_it_from_git():
    replace("basecast.cmake", "file:///path/to/basecast", ROOT.as_uri())
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    replace("basecast.cmake", "GIT_TAG main", f"GIT_TAG {commit}")
    replace("CMakeLists.txt", "find_package(basecast 1.0 REQUIRED)", "include(basecast.cmake)")
    run("cmake", "-G", "Ninja", "-B", "build", ".")
    run("cmake", "--build", "build")
    assert run("build/host") == SCORES
    assert not is_linked_dynamically("build/host")


def test_a_build_without_threads():
    options = ["-Dthreads=disabled", "-Dtool=disabled", "-Dtests=disabled", "-Dlibdir=lib"]
    run("meson", "setup", "library", ROOT, f"--prefix={Path.cwd()}", *options, CFLAGS="-O0")
    run("meson", "install", "-C", "library")
    assert "pthread" not in run("nm", "lib/libbasecast.a")
    replace("CMakeLists.txt", "basecast::basecast", "basecast::static")
    no_threads = "-DCMAKE_DISABLE_FIND_PACKAGE_Threads=ON"
    run("cmake", "-G", "Ninja", "-B", "build", no_threads, ".", CMAKE_PREFIX_PATH=Path.cwd())
    run("cmake", "--build", "build")
    assert run("build/host") == SCORES


@pytest.mark.parametrize(
    ("cflags", "level"), [("", "-O2"), ("-g -O0", "-O0"), ("-O2 -Os", "-Os"), ("-O3", "-O3")]
)
def test_cflags_choose_the_optimisation(cflags, level):
    run("meson", "setup", "build", ROOT, "-Dtool=disabled", "-Dtests=disabled", CFLAGS=cflags)
    commands = json.loads(Path("build/compile_commands.json").read_text())
    last_levels = {
        [flag for flag in entry["command"].split() if flag.startswith("-O")][-1]
        for entry in commands
        if entry["output"].startswith("lib/lib")
    }
    for_size = {"-Os", "-Oz"} if level == "-O2" else set()  # what seldom runs
    assert last_levels == {level, *for_size}


def test_meson_subproject_from_git():
    replace("basecast.wrap", "file:///path/to/basecast", ROOT.as_uri())
    Path("subprojects").mkdir()
    shutil.move("basecast.wrap", "subprojects")
    run("meson", "setup", "build", "--force-fallback-for=basecast")
    run("meson", "install", "-C", "build", "--destdir", "stage")
    assert run("build/host") == SCORES
    assert not is_linked_dynamically("build/host")
    assert list(Path("build/stage").rglob("*basecast*")) == []


def test_single_header_with_clang():
    shutil.copy(BUILD / "lib" / "basecast_single.h", "basecast.h")
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    run("clang", *strict, "-I.", "host.c", "basecast.c", "-lm", "-pthread", "-o", "host")
    assert run("./host") == SCORES


def test_single_header_in_webassembly():
    shutil.copy(BUILD / "lib" / "basecast_single.h", "basecast.h")
    flags = ["--target=wasm32-wasi", "-msimd128", "-Wl,-z,stack-size=1048576", "-I."]
    run("clang", *flags, "host.c", "basecast.c", "-o", "host.wasm")
    assert run(ROOT / ".ci" / "platforms" / "wasi" / "wasi-run", "host.wasm") == SCORES


def test_single_header_refuses_fast_math():
    shutil.copy(BUILD / "lib" / "basecast_single.h", "basecast.h")
    with pytest.raises(AssertionError, match="without -ffast-math"):
        run("cc", "-Ofast", "-E", "basecast.c", "-o", "basecast.i")


def test_luajit(installed):
    assert run("luajit", "host.lua") == SCORES


def test_the_installed_tool(installed):
    airline = ROOT / "examples" / "data" / "airline-passengers.csv"
    assert "Score to beat" in run(installed / "bin" / "basecast", "evaluate", airline)
