"""ctypes trusts what it is told, so the binding's declarations are held to the header."""

import ctypes
import re

import header
import pytest

import basecast
from basecast import _abi

HEADERS = sorted((header.ROOT / "include").glob("*.h"))
CODE = header.COMMENT.sub("", "".join(path.read_text("utf-8") for path in HEADERS))
LETTERS = {"int32_t": "i", "basecast_status": "i", "int64_t": "l", "double": "d", "void": "v"}
CONSTANTS = {name: int(value) for name, value in re.findall(r"BASECAST_(\w+) = (\d+)", CODE)}


def letter(declaration):
    if re.fullmatch(r"\s*const char \*\w*\s*", declaration):
        return "s"
    return "p" if "*" in declaration else LETTERS[declaration.split()[0]]


def test_prototypes():
    declared = {}
    for returned, name, rest in re.findall(
        r"BASECAST_API ([^;(#]*?)basecast_(\w+)\(([^;]*)\);", CODE
    ):
        arguments = re.sub(r"\)\([^)]*\)", ")", rest).split(",")
        declared[name] = letter(returned), "".join(map(letter, arguments)).strip("v")
    assert {name: declared[name] for name in _abi.PROTOTYPES} == _abi.PROTOTYPES


STRUCTS = {name: one for name, one in vars(_abi).items() if one in _abi.Sized.__subclasses__()}


@pytest.mark.parametrize("label", STRUCTS)
def test_struct(label):
    struct = STRUCTS[label]
    name = "basecast" + re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), label)
    declared = []
    for field in dict(header.STRUCT.findall(CODE))[name].split(";")[:-1]:
        if text := re.search(r"char (\w+)\[(\d+)\]", field):
            declared.append((text[1], ctypes.c_char * int(text[2])))
        else:
            kind = ctypes.c_uint64 if "uint64_t" in field else _abi.TYPES[letter(field)]
            declared.append((re.findall(r"(\w+)(?:\)\(|$)", field)[0], kind))
    assert [*_abi.Sized._fields_, *struct._fields_] == declared


def test_constants():
    groups = {
        "ISA": _abi.INSTRUCTION_SETS,
        "KEEP": _abi.KEEPS,
        "WEIGHTS": _abi.WEIGHTS,
        **_abi.CHOICES,
    }
    ours = {
        f"{prefix}_{name}".upper(): value
        for prefix, group in groups.items()
        for name, value in group.items()
    }
    ours |= {name: value for name, value in vars(_abi).items() if isinstance(value, int)}
    assert {name: CONSTANTS[name] for name in ours} == ours


def test_version():
    assert basecast.__version__ == header.version()
