"""The report's own tables: by tag, the biggest surprises, and what is open."""

import math
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

from forecastlog.journal.reports import Report
from forecastlog.scoring.grouping import UNTAGGED
from forecastlog.scoring.scorecard import Groups, Scorecard
from forecastlog.text.numbers import counted
from forecastlog.views.score import tables
from forecastlog.views.score.tables import Table
from forecastlog.views.times import due_text

KIND_NAMES = {"numeric": "Numeric", "binary": "Yes/no", "choice": "Choice"}

_TAGS_SHOWN = 30
_SURPRISES_SHOWN = 5
_OPEN_SHOWN = 20
_BAR_REACH = 8  # the bars stop at this factor either side of 1
_PRIVATE = ("Outcome", "Belief", "Question")


class Bar(NamedTuple):
    """Where a σ_z, its interval and 1 lie, in percent of a cell's width."""

    estimate: float
    low: float
    high: float
    one: float


class Tags(NamedTuple):
    note: str
    tables: list[tuple[str, Table, list[Bar]]]


def by_tag(card: Scorecard) -> Tags | None:
    groups = card.groups
    if groups is None or set(groups.scores) <= {UNTAGGED}:
        return None
    every, note = groups.scores, tables.group_note(card, groups)
    largest = set(nlargest(_TAGS_SHOWN, every, key=lambda name: every[name].n))
    if len(largest) < len(every):
        note += f" These are the {len(largest)} largest of {len(every):,}."
    shown = replace(groups, scores={name: every[name] for name in every if name in largest})
    found = tables.by_group(shown)
    if "numeric" in found:
        note += " Each bar is σ_z with its interval, and the dashed line is 1."
    return Tags(
        note,
        [
            (KIND_NAMES[k], cells, _bars(shown) if k == "numeric" else [])
            for k, cells in found.items()
        ],
    )


def surprises(report: Report) -> list[tuple[str, Table]]:
    card = report.scores
    found = {s.kind: tables.surprises(s.worst(_SURPRISES_SHOWN)) for s in card.chances}.items()
    numeric = (
        [("numeric", tables.misses(card.numeric.worst(_SURPRISES_SHOWN)))] if card.numeric else []
    )
    return [
        (KIND_NAMES[kind], cells if report.questions else _figures_only(cells))
        for kind, cells in [*numeric, *found]
    ]


def open_summary(report: Report) -> str:
    if not report.open_count:
        return "Nothing is waiting for an outcome."
    summary = f"{counted(report.open_count, 'prediction')} open, {report.due_count:,} due."
    return summary + f" These are the first {_OPEN_SHOWN}." * (len(report.open) > _OPEN_SHOWN)


def still_open(report: Report) -> Table:
    rows = [
        (str(each.id), due_text(each.due, report.day), each.belief, each.question)
        for each in report.open[:_OPEN_SHOWN]
    ]
    return Table(("No.", "Due", "Belief", "Question"), rows, frozenset({0}))


def _bars(groups: Groups) -> list[Bar]:
    found = [kinds.numeric.calibration for kinds in groups.scores.values() if kinds.numeric]
    logs = [
        [math.log(min(max(x, 1 / _BAR_REACH), _BAR_REACH)) for x in (c.widen_by, *c.interval, 1)]
        for c in found
    ]
    low, high = min(map(min, logs)) - 0.1, max(map(max, logs)) + 0.1
    return [Bar(*(round(100 * (x - low) / (high - low), 1) for x in row)) for row in logs]


def _figures_only(cells: Table) -> Table:
    kept = len(cells.header) - len(_PRIVATE)
    return Table(cells.header[:kept], [row[:kept] for row in cells.rows])
