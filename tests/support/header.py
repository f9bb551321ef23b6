"""Reads include/basecast.h, and prints the files that are made from it.

usage: header.py api|layout|map|symbols
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = (ROOT / "include" / "basecast.h").read_text(encoding="utf-8")

COMMENT = re.compile(r"/\*\*?(.*?)\*/", re.DOTALL)
FUNCTION = re.compile(r"BASECAST_API [^;(]*?(basecast_\w+)\(")
STRUCT = re.compile(r"typedef struct (\w+) \{(.*?)\} \1;", re.DOTALL)
FIELD_BYTES = {
    "char": 1,
    "int32_t": 4,
    "basecast_status": 4,
    "int64_t": 8,
    "uint64_t": 8,
    "double": 8,
}


def version() -> str:
    return ".".join(re.findall(r"#define BASECAST_VERSION_\w+ (\d+)", HEADER))


def entries() -> list[tuple[str, str]]:
    """Each group of declarations, as its comment and its code. A heading has no code."""
    declarations = HEADER[HEADER.index("/* == ") : HEADER.rindex("#ifdef __cplusplus")]
    found = []
    for paragraph in re.split(r"\n\n(?=\S)", declarations.strip()):
        comment = COMMENT.match(paragraph)
        text = re.sub(r"(?m)^ \* ?", "", comment[1]).strip() if comment else ""
        found.append((text, paragraph[comment.end() if comment else 0 :].strip()))
    return found


def functions() -> dict[str, str]:
    """Each function's name, and the version node of the release that brought it."""
    nodes = {}
    for comment, code in entries():
        since = re.search(r"@since (\d+\.\d+)", comment)
        for name in FUNCTION.findall(code):
            nodes[name] = f"BASECAST_{since[1] if since else '1.0'}"
    return nodes


def prose(comment: str) -> str:
    """A comment as Markdown, with the names of C in code type."""
    name = r"`[^`]*`|(BASECAST_\w+\*?|basecast_\w+(?:\(\))?|(?:\w*\[[\w +\[\]]+\])+)"
    text = re.sub(name, lambda m: f"`{m[1]}`" if m[1] else m[0], comment)
    return re.sub(r"docs/(\w+\.md)", r"[\1](\1)", text)


def title(code: str) -> str:
    """The functions or the type that an entry declares, or the prefix of its constants."""
    names = FUNCTION.findall(code) or re.findall(r"(?m)^typedef (?:struct|\w+) (\w+)", code)
    prefixes = (f"{prefix}*" for prefix in re.findall(r"enum \{\s+(BASECAST_[A-Z]+_)", code))
    return ", ".join(f"`{name}`" for name in names or prefixes)


def api() -> str:
    opening = re.sub(r"(?m)^ \* ?", "", COMMENT.findall(HEADER)[0]).strip().split("\n\n")
    lead_in, conventions, *closing = opening[2:]
    parts = [
        "<!-- Made from the header by: python3 tests/support/header.py api > docs/api.md -->",
        "# C API",
        "Everything is declared in `<basecast.h>`. " + lead_in,
    ]
    rules = re.findall(r"(?m)^(\w+) +(.*(?:\n .*)*)", conventions)
    parts.append(
        "\n".join(f"- **{topic}.** {prose(re.sub(' {2,}', '  ', rule))}" for topic, rule in rules)
    )
    parts += closing
    for comment, code in entries():
        if code:
            declaration = re.sub(r"BASECAST_API ([^;]*;)", unindented, code)
            parts += [f"### {title(code)}", f"```c fragment\n{declaration}\n```", prose(comment)]
        else:
            parts.append(prose(re.sub(r"^== (.*) ==", r"## \1", comment)))
    return "\n\n".join(filter(None, parts)) + "\n"


def unindented(function: re.Match[str]) -> str:
    """A prototype without its macro, and with its parameters still aligned."""
    return function[1].replace("\n" + " " * len("BASECAST_API "), "\n")


def layout() -> str:
    """Asserts each offset from the sizes of the fields before it, which rules out padding."""
    place = "(bytes) + (pointers) * sizeof(void *)"
    lines = [
        "/* What compiled hosts rely on, for any size of pointer. Made by .ci/abi --update. */",
        "#include <basecast.h>",
        "",
        "#define AT(type, field, bytes, pointers)".ljust(99) + "\\",
        f"    _Static_assert(offsetof(type, field) == {place}, #field)",
        "#define SIZE(type, bytes, pointers)".ljust(99) + "\\",
        f"    _Static_assert(sizeof(type) == {place}, #type)",
        "#define VALUE(name, value) _Static_assert((name) == (value), #name)",
    ]
    code = COMMENT.sub("", HEADER)
    for struct, fields in STRUCT.findall(code):
        lines.append("")
        size = pointers = 0
        for field in fields.split(";")[:-1]:
            name, length = re.findall(r"(\w+)(?:\)\(|\[(\d+)\]$|$)", field)[0]
            lines.append(f"AT({struct}, {name}, {size}, {pointers});")
            if "*" in field:
                pointers += 1
            else:
                size += FIELD_BYTES[field.split()[0]] * int(length or 1)
        lines.append(f"SIZE({struct}, {size}, {pointers});")
    lines.append("")
    lines += [
        f"VALUE({name}, {value});" for name, value in re.findall(r"(BASECAST_\w+) = (\d+)", code)
    ]
    return "\n".join(lines) + "\n"


def symbols() -> str:
    nodes = functions() | {node: node for node in functions().values()}
    lines = [
        "libbasecast.so.1 libbasecast1 #MINVER#",
        "* Build-Depends-Package: libbasecast-dev",
        *(
            f" {name}@{node} {node.removeprefix('BASECAST_')}.0"
            for name, node in sorted(nodes.items())
        ),
    ]
    return "\n".join(lines) + "\n"


def version_map() -> str:
    """The linker's version script. Each later release names its own functions."""
    later = {}
    for name, node in functions().items():
        if node != "BASECAST_1.0":
            later.setdefault(node, []).append(f"        {name};\n")
    text = "/* Made by .ci/abi --update, from the header's @since marks. */\n"
    text += "BASECAST_1.0 {\n    global:\n        basecast_[a-z]*;\n    local:\n        *;\n};\n"
    for node, names in later.items():
        text += f"{node} {{\n    global:\n{''.join(names)}}};\n"
    return text


if __name__ == "__main__":
    sys.stdout.write(
        {"api": api, "layout": layout, "map": version_map, "symbols": symbols}[sys.argv[1]]()
    )
