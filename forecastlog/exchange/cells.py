"""One cell of a table: when it is empty, and how text is kept from running as a formula."""

import re

# Only a workbook holds numbers. Its dates arrive as ISO text.
Cell = str | float

# In this letter case only, since 'Na', 'Nan' and 'none' are fair labels.
MISSING = frozenset(
    {"", "-", "–", "—", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
)

_FORMULA = re.compile(r"[=+\-@\t\r＝＋－＠]")


def cell_text(cell: Cell) -> str:
    """The cell as text, without the apostrophe that `guarded` adds.

    >>> cell_text("'=1+1"), cell_text("'Tis the season"), cell_text(2027.0)
    ('=1+1', "'Tis the season", '2027')
    """
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell[1:] if cell[:1] == "'" and _at_risk(cell) else cell


def guarded(text: str) -> str:
    """Put an apostrophe before text that would be taken for a formula or for an empty cell.

    >>> guarded("@home"), guarded("NA"), guarded("home")
    ("'@home", "'NA", 'home')
    """
    return f"'{text}" if _at_risk(text) else text


def _at_risk(text: str) -> bool:
    # Text that already starts with apostrophes gets one more, so that the step can be reversed.
    bare = text.lstrip("'")
    return bool(bare) and (bare in MISSING or _FORMULA.match(bare) is not None)
