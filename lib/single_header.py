"""Joins the public header and all of lib/ into one header.

usage: single_header.py OUTPUT DEPFILE [INSTRUCTION_SET=LANES:FEATURE,FEATURE,...]...

Each file's private names get a suffix, so that the files can share one translation unit. The
kernels, and the headers built on the vector type, are repeated for each wide instruction set.
"""

import re
import sys
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

LIB = Path(__file__).resolve().parent
PUBLIC_HEADER = LIB.parent / "include" / "basecast.h"
VECTOR_HEADER = LIB / "simd" / "vector.h"

INCLUDE = re.compile(r'^#include (?:"(.+)"|<basecast\.h>).*\n', re.MULTILINE)
DIRECTIVE = re.compile(r"^#(?:.*\\\n)*.*", re.MULTILINE)
COMMENT = r"/\*[\s\S]*?\*/|//.*"
TOKEN = re.compile(
    rf"""{COMMENT}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#include.*|\.?\d[\w.]*|\w+|->|\S"""
)
ATTRIBUTE = re.compile(r"__attribute__\(\((?:[^()]|\([^()]*\))*\)\)|_Alignas\([^()]*\)")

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


@cache
def private_names(code: str) -> set[str]:
    """The statics, typedefs, tags and enum constants that `code` declares at file scope."""
    bare = ATTRIBUTE.sub("", DIRECTIVE.sub("", code))
    tokens = [";", *(t for t in TOKEN.findall(bare) if not re.fullmatch(COMMENT, t)), ";"]
    names = set()
    nesting: list[str] = []
    is_private = in_initialiser = False
    for i in range(1, len(tokens) - 1):
        before, token, after = tokens[i - 1 : i + 2]
        if token in ("(", "[", "{"):
            is_body = token == "{" and before == ")" and not in_initialiser
            is_enum = token == "{" and "enum" in (before, tokens[i - 2])
            nesting.append("body" if is_body else "enum" if is_enum else token)
        elif token in (")", "]", "}"):
            if nesting.pop() == "body" and not nesting:
                is_private = False
        elif not nesting and token in ("=", ",", ";"):
            in_initialiser = token == "="
            is_private = is_private and token != ";"
        elif not nesting and token in ("static", "typedef", "BC_INLINE"):
            is_private = True
        elif token.isidentifier() and "body" not in nesting and not in_initialiser:
            is_tag = before in ("struct", "union", "enum") and after == "{"
            is_constant = nesting[-1:] == ["enum"] and before in ("{", ",")
            is_plain = not nesting and after in ("(", "[", "=", ",", ";") and tokens[i + 2 :][:1] != ["*"]
            is_pointer = nesting == ["("] and tokens[i - 2] == "(" and before == "*"
            if is_tag or is_constant or (is_private and (is_plain or is_pointer)):
                names.add(token)
    return names


def renamed(code: str, new_names: dict[str, str]) -> str:
    """Replaces the names, except where they stand for the members of a struct."""
    matches = [m for m in TOKEN.finditer(code) if not re.fullmatch(COMMENT, m[0])]
    pieces = []
    copied = 0
    recent = ["", "", "", ""]
    in_struct = [False]
    for match, following in pairwise(matches):
        token = match[0]
        if token == "{":
            in_struct.append(bool({"struct", "union"} & set(recent[-2:])))
        elif token == "}":
            in_struct.pop()
        is_member = (
            recent[-1] in (".", "->")
            or (recent[0] == "offsetof" and recent[-1] == ",")
            or (in_struct[-1] and following[0] in (";", ",", "[", ":", ")"))
        )
        if token in new_names and not is_member:
            pieces += [code[copied : match.start()], new_names[token]]
            copied = match.end()
        recent = [*recent[1:], token]
    return "".join(pieces) + code[copied:]


def body(file: Path) -> str:
    return f"\n/* ---- lib/{file.relative_to(LIB).as_posix()} ---- */\n" + INCLUDE.sub("", read(file))


def undefine_macros(code: str) -> str:
    macros = dict.fromkeys(re.findall(r"^#define (\w+)", code, re.MULTILINE))
    return "".join(f"#undef {macro}\n" for macro in macros)


@cache
def is_vectorised(header: Path) -> bool:
    return VECTOR_HEADER in (header, *headers_of([header]))


def vector_code(files: list[Path]) -> str:
    """The headers, of those that the files reach, that differ between instruction sets."""
    return "".join(body(header) for header in headers_of(files) if is_vectorised(header))


def with_suffix(names: Iterable[str], suffix: str) -> dict[str, str]:
    return {name: f"{name}_{suffix}" for name in names}


def unit(source: Path, instruction_set: str) -> str:
    """One source file, with its private names made unique and its macros undefined after it."""
    code = body(source)
    headers = "".join(map(read, [PUBLIC_HEADER, *headers_of([source])]))
    completed_types = re.findall(r"\bstruct (\w+)", headers)
    quoted_in_messages = re.findall(r"BC_NEED\((\w+)", code)
    own_names = private_names(code).difference(completed_types, quoted_in_messages)
    new_names = with_suffix(private_names(vector_code([source])), instruction_set)
    new_names |= with_suffix(own_names, f"in_{source.parent.name}_{source.stem}_{instruction_set}")
    return renamed(code, new_names) + undefine_macros(code)


def section(sources: list[Path], instruction_set: str) -> str:
    """The sources for one instruction set, after the headers that depend on its vector type."""
    headers = vector_code(sources)
    code = renamed(headers, with_suffix(private_names(headers), instruction_set))
    code += "".join(unit(source, instruction_set) for source in sources)
    return f"\n#define BC_ISA {instruction_set}\n{code}{undefine_macros(headers)}#undef BC_ISA\n"


def main(output: str, depfile: str, *wide_sets: str) -> None:
    sources = sorted(LIB.glob("*/*.c"))
    kernels = [source for source in sources if source.stem.endswith("_kernel")]
    headers = headers_of(sources)
    text = OPENING.format(public_header=read(PUBLIC_HEADER))
    text += "".join(body(header) for header in headers if not is_vectorised(header))
    text += section(sources, "baseline")
    for wide_set in wide_sets:
        name, lanes, features = re.split("[=:]", wide_set)
        text += WIDE_SECTION.format(features=features, lanes=lanes, code=section(kernels, name))
    Path(output).write_text(text + "\n#endif\n", encoding="utf-8")
    inputs = (str(path).replace(" ", "\\ ") for path in (PUBLIC_HEADER, *headers, *sources))
    Path(depfile).write_text(f"{output}: {' '.join(inputs)}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
