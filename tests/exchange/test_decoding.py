"""A file's encoding is found, named in the report, or given."""

import pytest

from forecastlog.errors import ForecastlogError, UsageError
from forecastlog.exchange.decoding import decode


def table(question):
    return f"question,probability,outcome\n{question},0.7,yes\nShip in May,0.4,no\n"


@pytest.mark.parametrize(
    ("encoding", "question"),
    [
        ("cp1252", "Café opens"),
        ("cp1252", "Won’t cost £800 ± 5"),
        ("cp1252", "La città è più grande"),
        ("cp1252", "Não há ação"),
        ("cp1252", "„Spaß“ in München"),
        ("cp1251", "Дождь в пятницу"),
        ("cp1250", "Jutro będzie padać w Łodzi"),
        ("cp1250", "Čeština příliš žluťoučký"),
        ("cp932", "明日は雨が降る"),
        ("utf-16", "Дождь"),
        ("utf-16-be", "Rain"),
    ],
)
def test_another_encoding_is_read_and_named(encoding, question):
    text, (remark,) = decode(table(question).encode(encoding), None)
    assert text == table(question)
    assert remark.startswith("The text was read as ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("question", ["Rain", "Café", "明日"])
def test_utf8_needs_no_remark(encoding, question):
    for told in None, "utf-8":
        assert decode(table(question).encode(encoding), told) == (table(question), [])


def test_the_remark_shows_a_word_to_judge_by():
    (remark,) = decode(table("The Café opens").encode("cp1252"), None)[1]
    assert "Windows-1252, as in 'Café'" in remark


@pytest.mark.parametrize("question", ["Café", "Дождь", "明日"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_in_utf8_is_refused_by_line(question, encoding):
    with pytest.raises(ForecastlogError, match=r"Line 4 .* not UTF-8.* --encoding"):
        decode(table(question).encode(encoding) + b"It\x92s,0.5,no\n", None)


def test_a_given_encoding_is_followed():
    assert decode(table("Да").encode("koi8-r"), "koi8-r") == (table("Да"), [])
    for name in "klingon", "hex", "":
        with pytest.raises(UsageError, match="no encoding"):
            decode(b"question", name)
