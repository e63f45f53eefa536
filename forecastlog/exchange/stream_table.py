"""A table with one round of a stream to a row: reading any, and writing ours."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from forecastlog import limits
from forecastlog.beliefs import Belief, Binary, Choice, Normal, parse_belief
from forecastlog.errors import ForecastlogError
from forecastlog.exchange import delimited, headers
from forecastlog.exchange.amounts import Amount, amounts, is_amount
from forecastlog.exchange.cells import Cell, cell_text, guarded
from forecastlog.exchange.locating import find_table
from forecastlog.exchange.moments import moments
from forecastlog.exchange.outcomes import folded, read_outcomes, verdict_in, yes_no
from forecastlog.exchange.reading import Hints, Reading
from forecastlog.exchange.sheet import Sheet
from forecastlog.exchange.stated import Beliefs, class_labels, for_each, read_beliefs
from forecastlog.exchange.table import Table
from forecastlog.exchange.writing import outcome_cell, time_cell
from forecastlog.records import Kind, LeftOut, Round, RoundRow, Stream
from forecastlog.text.numbers import parse_number


class Shape(NamedTuple):
    """What a stream's outcomes are. A numeric one's `example` is a belief in its units."""

    kind: Kind
    classes: tuple[str, ...] = ()
    example: str | None = None


def read(
    sheets: Sequence[Sheet], hints: Hints, shape: Shape | None
) -> tuple[Shape, Reading[RoundRow]]:
    """The rounds, and the `shape` that the table shows if none is known."""
    table = find_table(sheets, headers.ROUNDS, ["outcome"], hints)
    stated = read_beliefs(table)
    shape = shape or _shape(table, stated)
    if table.lines and shape.kind == "choice" and len(shape.classes) < 2:
        raise ForecastlogError("A choice needs two classes or more, as in --classes dry,wet.")
    verdicts = read_outcomes(table, _readers(table, stated, shape))
    texts = for_each(table, stated, str)
    columns = zip(verdicts, moments(table, "time"), texts, _covariates(table), strict=True)
    rows = []
    for row, ((status, outcome), time, belief, known) in enumerate(columns):
        if row in table.faults:
            continue
        line = table.lines[row]
        if outcome is None:
            table.left_out.append(LeftOut(line, "No outcome." if status == "open" else "Void."))
        else:
            rows.append(RoundRow(line, outcome, time, belief, known))
    return shape, table.reading("table", rows)


def write(stream: Stream, rounds: Sequence[Round]) -> Iterator[bytes]:
    """A choice gets a column for each class, which also carries the classes that never came up."""
    names = list(dict.fromkeys(name for each in rounds for name in each.covariates))
    about = next((each.stated for each in rounds if each.stated), None)

    def forecast(stated: str | None) -> Sequence[object]:
        belief = parse_belief(stated) if stated and stream.kind != "numeric" else None
        if isinstance(belief, Choice):
            chances = dict(zip(map(str.casefold, belief.labels), belief.probabilities, strict=True))
            return [chances.get(label.casefold()) for label in stream.classes]
        if isinstance(belief, Binary):
            return [belief.probability]
        return [stated and guarded(stated)] * max(len(stream.classes), 1)

    forecasts = {stated: forecast(stated) for stated in {each.stated for each in rounds}}
    header = {
        "binary": ["probability"],
        "choice": [f"p_{label}" for label in stream.classes],
        "numeric": ["belief"],
    }[stream.kind]
    rows = (
        (
            time_cell(each.time),
            *forecasts[each.stated],
            outcome_cell(each.outcome, about),
            *map(each.covariates.get, names),
        )
        for each in rounds
    )
    return delimited.write(chain([["time", *header, "outcome", *(f"x_{n}" for n in names)]], rows))


def _shape(table: Table, stated: Beliefs) -> Shape:
    kinds = Counter(belief.kind for belief in stated if belief)
    labels = class_labels(table)
    if labels or kinds:
        kind = kinds.most_common(1)[0][0] if kinds else "choice"
        choices = (belief.labels for belief in stated if isinstance(belief, Choice))
        return Shape(kind, _distinct(labels or chain.from_iterable(choices)))
    cells = Counter(cell for cell in table.peek("outcome") if cell is not None)
    sorts = Counter[str]()
    for cell, count in cells.items():
        sorts[_sort(cell)] += count
    # A few words among many numbers or yeses are slips, not the classes of a choice.
    if sorts["label"] >= max(sorts["answer"] + sorts["bit"] + sorts["number"], 1):
        return Shape("choice", _distinct(map(cell_text, cells)))
    return Shape("numeric" if sorts["number"] > sorts["answer"] else "binary")


def _sort(cell: Cell) -> str:
    if is_amount(cell):
        return "number" if yes_no(cell) is None else "bit"
    return "void" if verdict_in(cell) else "label" if yes_no(cell) is None else "answer"


def _distinct(labels: Iterable[str]) -> tuple[str, ...]:
    """Labels that differ only in case are one class, spelt as it was first."""
    found: dict[str, str] = {}
    for label in labels:
        found.setdefault(folded(label), label)
    limits.check_limit(len(found), limits.CLASSES, "classes in the outcome column")
    return tuple(found.values())


def _readers(table: Table, stated: Beliefs, shape: Shape) -> list[Belief]:
    """For each row, a belief that knows the stream's classes or units."""
    usual: Belief = Binary(0.5)
    if shape.kind == "choice":
        usual = Choice(shape.classes, (1 / len(shape.classes),) * len(shape.classes))
    elif shape.example:
        usual = parse_belief(shape.example)
    elif shape.kind == "numeric":
        usual = next((each for each in stated if each and each.kind == "numeric"), Normal(0, 1))

    measure = getattr(usual, "measure", None)

    def check(belief: Belief) -> None:
        if isinstance(belief, Choice) and isinstance(usual, Choice):
            for label in belief.labels:
                usual.parse_outcome(label)
        elif belief.kind != usual.kind or measure != getattr(belief, "measure", None):
            usual.check_comparable(belief)

    for_each(table, stated, check)
    return [usual] * len(stated)


def _covariates(table: Table) -> list[dict[str, float] | None]:
    fields = [field for field in table.fields if field.startswith("x_")]
    if not fields:
        return [None] * len(table.lines)
    limits.check_limit(len(fields), limits.COVARIATES, "covariates")
    names = [field[2:] for field in fields]
    columns = [table.read(field, _covariate, amounts(table, field)) for field in fields]
    return [
        {name: value for name, value in zip(names, values, strict=True) if value is not None}
        for values in zip(*columns, strict=True)
    ]


def _covariate(value: Amount) -> float:
    if isinstance(value, float):
        return value
    answer = yes_no(value)
    return parse_number(value.removesuffix("%")) if answer is None else float(answer)
