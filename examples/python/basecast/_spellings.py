"""Finds ids that differ in nothing that shows, and so split a series unseen.

They are not merged, as a file's are: a result's ids must still join to the caller's frame.
"""

import unicodedata
import warnings
from typing import Any

from ._arrays import as_list
from ._library import BasecastError, BasecastWarning

_UNSEEN = {0xA0: " ", 0x202F: " ", 0x200B: None, 0xFEFF: None}


def check_spellings(labels: list[Any], *, may_refuse: bool) -> None:
    """`labels` has each column of ids, with an item for each series."""
    if all(map(_is_tidy, labels)):
        return
    seen: dict[tuple[Any, ...], tuple[Any, ...]] = {}
    for ids in zip(*map(as_list, labels), strict=True):
        looks = tuple(_tidy(one) if isinstance(one, str) else one for one in ids)
        if (earlier := seen.setdefault(looks, ids)) is not ids:
            both = (ascii(one if len(one) > 1 else one[0]) for one in (earlier, ids))
            cause = "the ids {} and {} look the same".format(*both)
            if may_refuse:
                raise BasecastError(f"{cause}; spell them alike, or give id_col to keep them apart")
            warnings.warn(f"{cause}, but are kept apart", BasecastWarning, stacklevel=2)
            return


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip(" \t")


def _is_tidy(column: Any) -> bool:
    """One pass over all the text, so that a clean panel pays little."""
    if getattr(getattr(column, "dtype", None), "kind", "O") in "biufmM":
        return True
    ids = as_list(column)
    try:
        text = "\n".join(ids)
    except TypeError:
        text = "\n".join(one for one in ids if isinstance(one, str))
    return " \n" not in text and "\n " not in text and "\t" not in text and _tidy(text) == text
