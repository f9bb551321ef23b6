"""Joins the public header and all of lib/ into one header.

usage: single_header.py OUTPUT DEPFILE [INSTRUCTION_SET=LANES:FEATURE,FEATURE,...]...

Names at file scope are unique across lib/, so the files are simply put one after another. The
kernels, and the headers built on the vector type, come again for each wide instruction set, with
macros that give that copy's names a suffix.
"""

import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

LIB = Path(__file__).resolve().parent
PUBLIC_HEADER = LIB.parent / "include" / "basecast.h"
VECTOR_HEADER = LIB / "simd" / "vector.h"
SOURCES = sorted(file for file in LIB.glob("*/**/*.c") if file.parent.name != "csv")

INCLUDE = re.compile(r'^#include (?:"(.+)"|<basecast\.h>).*\n', re.MULTILINE)
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# These rely on the project's format, in which only a definition at file scope starts a line.
DEFINITIONS = (
    r"^(?:__attribute__\S* )?(?:static|BC_INLINE)[^(=;[]*?(\w+) ?[(=[]",
    r"^typedef (?:struct|union|enum) (\w+) \{",
    r"^typedef \w+ (\w+)(?: __attribute__.*)?;",
)
MACRO_CALL = re.compile(r"^(?!BC_INLINE)[A-Z_]+\((.*)\)", re.MULTILINE)
ENUM = re.compile(r"^(?:typedef )?enum (?:\w+ )?\{([^}]*)\}", re.MULTILINE)

OPENING = """\
/* basecast in one file, generated from its sources.
 *
 * Include it wherever you would include basecast.h. In exactly one C file, define
 * BASECAST_IMPLEMENTATION first. Link with -lm -pthread. */
{public_header}
#if defined(BASECAST_IMPLEMENTATION) && !defined(BASECAST_IMPLEMENTED)
#define BASECAST_IMPLEMENTED

#ifdef __cplusplus
#error "define BASECAST_IMPLEMENTATION in a C file; C++ files may include the declarations"
#endif

/* Fused multiply-adds appear only where the source asks for them, so that results repeat. */
#ifdef __clang__
#pragma clang fp contract(off)
#else
#pragma GCC optimize("fp-contract=off", "no-math-errno")
#endif

/* In one file, a local name may hide a type that was private to another. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"

#if defined(__x86_64__) && !defined(_WIN32)
#define BC_WIDE_KERNELS
#endif
"""

WIDE_SECTION = """
#ifdef BC_WIDE_KERNELS
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("{features}"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("{features}")
#endif
#define BC_LANES {lanes}
{code}
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif
"""


@cache
def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def headers_of(files: Iterable[Path]) -> list[Path]:
    """Every private header that the files reach, each after those that it includes."""
    found: dict[Path, None] = {}

    def visit(file: Path) -> None:
        for name in filter(None, INCLUDE.findall(read(file))):
            if LIB / name not in found:
                visit(LIB / name)
                found[LIB / name] = None

    for file in files:
        visit(file)
    return list(found)


def is_vectorised(header: Path) -> bool:
    return VECTOR_HEADER in (header, *headers_of([header]))


def text_of(file: Path) -> str:
    return (
        f"\n/* ---- lib/{file.relative_to(LIB).as_posix()} ---- */\n{INCLUDE.sub('', read(file))}"
    )


def undefine(names: Iterable[str]) -> str:
    return "".join(f"#undef {name}\n" for name in dict.fromkeys(names))


def macros_of(file: Path) -> list[str]:
    return re.findall(r"^#define (\w+)", read(file), re.MULTILINE)


def names_of(file: Path) -> list[str]:
    """The functions, types and constants that a kernel or a vector header defines."""
    code = COMMENT.sub("", read(file))
    names = [name for form in DEFINITIONS for name in re.findall(form, code, re.MULTILINE)]
    names += re.findall(r"\b(?!bc_)[a-z]+_[a-z_]+", " ".join(MACRO_CALL.findall(code)))
    constants = (
        item.split("=")[0].strip() for body in ENUM.findall(code) for item in body.split(",")
    )
    return list(dict.fromkeys([*names, *filter(str.isidentifier, constants)]))


def section(sources: list[Path], instruction_set: str) -> str:
    """The sources for one instruction set, after the headers that depend on its vector type."""

    def opening(file: Path) -> str:
        names = [] if instruction_set == "baseline" else names_of(file)
        return "".join(f"#define {name} {name}_{instruction_set}\n" for name in names)

    def closing(file: Path) -> str:
        return undefine(macros_of(file) + ([] if instruction_set == "baseline" else names_of(file)))

    headers = list(filter(is_vectorised, headers_of(sources)))
    code = "".join(opening(file) + text_of(file) for file in headers)
    code += "".join(opening(file) + text_of(file) + closing(file) for file in sources)
    code += "".join(map(closing, headers))
    return f"\n#define BC_ISA {instruction_set}\n{code}#undef BC_ISA\n"


def main(output: str, depfile: str, *wide_sets: str) -> None:
    kernels = [source for source in SOURCES if source.stem.endswith("_kernel")]
    text = OPENING.format(public_header=read(PUBLIC_HEADER))
    text += "".join(text_of(file) for file in headers_of(SOURCES) if not is_vectorised(file))
    text += section(SOURCES, "baseline")
    for wide_set in wide_sets:
        name, lanes, features = re.split("[=:]", wide_set)
        text += WIDE_SECTION.format(features=features, lanes=lanes, code=section(kernels, name))
    Path(output).write_text(text + "\n#pragma GCC diagnostic pop\n#endif\n", encoding="utf-8")
    inputs = (
        str(path).replace(" ", "\\ ") for path in (PUBLIC_HEADER, *headers_of(SOURCES), *SOURCES)
    )
    Path(depfile).write_text(f"{output}: {' '.join(inputs)}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
