"""Joins the public header and all of lib/ into one header.

usage: single_header.py OUTPUT DEPFILE [INSTRUCTION_SET=LANES:FEATURE,FEATURE,...]...

Each file's private names get a suffix, so that the files can share one translation unit. The
kernels, and the headers built on the vector type, are repeated for each wide instruction set.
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
HEADERS = sorted(file for file in LIB.glob("*/**/*.h") if file.parent.name != "csv")

INCLUDE = re.compile(r'^#include (?:"(.+)"|<basecast\.h>).*\n', re.MULTILINE)
DIRECTIVE = re.compile(r"^#(?:.*\\\n)*.*", re.MULTILINE)
MACRO = re.compile(r"^#define (\w+)\((.*?)\)((?:.*\\\n)*.*)", re.MULTILINE)
COMMENT = r"/\*[\s\S]*?\*/|//.*"
TOKEN = re.compile(
    rf"""{COMMENT}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#include.*|\.?\d[\w.]*|\w+|->|\S"""
)
ATTRIBUTE = re.compile(r"__attribute__ ?\( ?\((?:[^()]|\([^()]*\))*\) ?\)|_Alignas ?\([^()]*\)")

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


def with_definitions_expanded(code: str) -> str:
    """Expands the calls, at file scope, of macros that define things."""
    for name, parameters, text in MACRO.findall(code):
        for call in re.finditer(rf"^{name}\((.*)\)", code, re.MULTILINE):
            arguments = dict(zip(parameters.split(", "), call[1].split(", "), strict=False))
            expansion = (
                arguments.get(token, token) for token in TOKEN.findall(text) if token != "\\"
            )
            code = code.replace(call[0], " ".join(expansion))
    return code


@cache
def private_names(code: str) -> set[str]:
    """The statics, typedefs, tags and enum constants that `code` declares at file scope."""
    bare = ATTRIBUTE.sub("", DIRECTIVE.sub("", with_definitions_expanded(code)))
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
            is_plain = (
                not nesting and after in ("(", "[", "=", ",", ";") and tokens[i + 2 :][:1] != ["*"]
            )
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
    for i, match in enumerate(matches[:-1]):
        token, following = match[0], matches[i + 1][0]
        if token == "{":
            in_struct.append(bool({"struct", "union"} & set(recent[-2:])))
        elif token == "}":
            in_struct.pop()
        is_member = (
            recent[-1] in (".", "->")
            or (recent[0] == "offsetof" and recent[-1] == ",")
            or (in_struct[-1] and following in (";", ",", "[", ":", ")"))
        )
        if token in new_names and not is_member:
            pieces += [code[copied : match.start()], new_names[token]]
            copied = match.end()
        recent = [*recent[1:], token]
    return "".join(pieces) + code[copied:]


@cache
def is_vectorised(header: Path) -> bool:
    return VECTOR_HEADER in (header, *headers_of([header]))


@cache
def shared_types() -> set[str]:
    """The structs that a header announces and another file completes."""
    headers = "".join(map(read, [PUBLIC_HEADER, *HEADERS]))
    return set(re.findall(r"\bstruct (\w+)(?!\w| \{)", headers))


@cache
def names_to_change(file: Path) -> set[str]:
    """A source's private names; a header's only if it is repeated or they are not unique."""
    code = read(file)
    names = private_names(code) - shared_types() - set(re.findall(r"BC_NEED\((\w+)", code))
    if file.suffix == ".c" or is_vectorised(file):
        return names
    others = (header for header in HEADERS if header != file and not is_vectorised(header))
    return names & set().union(*(private_names(read(header)) for header in others))


def text_of(file: Path, instruction_set: str) -> str:
    """The file without its includes, and with new names for its own and its headers' things."""
    new_names: dict[str, str] = {}
    for owner in (*headers_of([file]), file):
        suffix = f"{owner.parent.name}_{owner.stem}"
        if owner.stem.endswith("_kernel") or is_vectorised(owner):
            suffix += f"_{instruction_set}"
        new_names |= {name: f"{name}__{suffix}" for name in names_to_change(owner)}
    code = renamed(INCLUDE.sub("", read(file)), new_names)
    return f"\n/* ---- lib/{file.relative_to(LIB).as_posix()} ---- */\n{code}"


def undefine_macros(*files: Path) -> str:
    macros = re.findall(r"^#define (\w+)", "".join(map(read, files)), re.MULTILINE)
    return "".join(f"#undef {macro}\n" for macro in dict.fromkeys(macros))


def section(sources: list[Path], instruction_set: str) -> str:
    """The sources for one instruction set, after the headers that depend on its vector type."""
    headers = list(filter(is_vectorised, headers_of(sources)))
    code = "".join(text_of(header, instruction_set) for header in headers)
    code += "".join(text_of(file, instruction_set) + undefine_macros(file) for file in sources)
    return f"\n#define BC_ISA {instruction_set}\n{code}{undefine_macros(*headers)}#undef BC_ISA\n"


def main(output: str, depfile: str, *wide_sets: str) -> None:
    kernels = [source for source in SOURCES if source.stem.endswith("_kernel")]
    text = OPENING.format(public_header=read(PUBLIC_HEADER))
    text += "".join(text_of(file, "") for file in headers_of(SOURCES) if not is_vectorised(file))
    text += section(SOURCES, "baseline")
    for wide_set in wide_sets:
        name, lanes, features = re.split("[=:]", wide_set)
        text += WIDE_SECTION.format(features=features, lanes=lanes, code=section(kernels, name))
    Path(output).write_text(text + "\n#endif\n", encoding="utf-8")
    inputs = (str(path).replace(" ", "\\ ") for path in (PUBLIC_HEADER, *HEADERS, *SOURCES))
    Path(depfile).write_text(f"{output}: {' '.join(inputs)}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
