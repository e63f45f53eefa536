"""A file's bytes as text."""

import re
from codecs import BOM_UTF8

from forecastlog.errors import ForecastlogError, UsageError, quoted

# A few accents or symbols fit several code pages about equally, and this one is the commonest.
_PRIOR = {"Windows-1252": 1.3}


def decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a remark if it was found to be in an encoding other than UTF-8."""
    if encoding is not None:
        return _decoded(data, encoding), []
    found = _likeliest(data)
    text = _decoded(data, found)
    if text.encode() == data.removeprefix(BOM_UTF8):
        return text, []
    _refuse_damaged_utf8(data)
    word = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)
    doubt = f", as in {quoted(word[0])}. If that is garbled, add --encoding NAME" if word else ""
    return text, [f"The text was read as {found}{doubt}."]


def _likeliest(data: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )
    best = max(guesses, key=lambda each: each["confidence"] * _PRIOR.get(each["encoding"] or "", 1))
    if best["encoding"] is None:
        raise ForecastlogError(
            "The file does not look like text. Save it as CSV or xlsx, or add --encoding utf-8."
        )
    return best["encoding"]


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ForecastlogError(
            f"Line {line} has a character that is not {encoding}. "
            "Type it again, or name the file's encoding, as in --encoding cp1252."
        ) from None
    except (LookupError, ValueError):
        raise UsageError(
            f"There is no encoding {quoted(encoding)}. Name one such as utf-8 or cp1252."
        ) from None


def _refuse_damaged_utf8(data: bytes) -> None:
    """One stray byte makes a code page the only fit, and that would garble every sound accent."""
    text = data.decode(errors="replace")
    strays = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * strays:
        _decoded(data, "UTF-8")
