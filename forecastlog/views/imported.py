"""The report of an import."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from forecastlog.beliefs.shape import Shape
from forecastlog.text.numbers import counted
from forecastlog.views.terminal import bold, safe, width

if TYPE_CHECKING:
    from forecastlog.journal.importing.files import ImportReport

_NOUNS = ("predictions", "outcomes", "updates", "edits", "rounds")
_MOST_LINES = 20


def import_document(report: ImportReport) -> dict[str, object]:
    return report._asdict() | {
        "added": dict.fromkeys(_NOUNS, 0) | dict(report.added),
        "left_out": [each._asdict() for each in report.left_out],
    }


def import_text(report: ImportReport) -> str:
    lines = [bold(line) for line in _wrapped(_headline(report))]
    if report.kind and report.added:
        kind = Shape(report.kind, report.classes, report.measure).subject
        kind += f" of {', '.join(report.classes)}" if report.classes else ""
        lines += _wrapped(f"The stream {report.stream} is {kind}.")
    if report.already:
        noun = "round" if report.stream is not None else "prediction"
        count = (
            f"{report.already:,}" if report.format == "export" else counted(report.already, noun)
        )
        lines.append(f"Already there: {count}.")
    left_out = [f"line {line}: {cause}" for line, cause in report.left_out]
    lines += _section(f"Left out: {counted(len(left_out), 'row')}.", left_out)
    lines += _section(f"{counted(len(report.conflicts), 'conflict')}:", report.conflicts)
    lines += _section("Notes:", report.remarks)
    if report.unused_columns:
        lines += _wrapped(f"Columns not used: {', '.join(report.unused_columns)}")
    return "\n".join(lines)


def next_step(report: ImportReport) -> str | None:
    if report.dry_run:
        return "This was a dry run, and nothing was written."
    return None if report.change is None else f"'fl undo {report.change}' takes it back."


def _headline(report: ImportReport) -> str:
    origin = "" if report.format in ("table", "export") else f" ({report.format})"
    counts = [counted(n, noun.removesuffix("s")) for noun, n in report.added.items() if n]
    if not counts:
        return f"Nothing new in {report.source}{origin}."
    listed = " and ".join(filter(None, (", ".join(counts[:-1]), counts[-1])))
    return f"{'Would add' if report.dry_run else 'Added'} {listed} from {report.source}{origin}."


def _section(heading: str, items: Sequence[str]) -> list[str]:
    shown = items[:_MOST_LINES] if width() else items
    lines = [line for item in shown for line in _wrapped(item, indent="  ")]
    if len(shown) < len(items):
        lines.append(f"  and {len(items) - len(shown):,} more, which --json lists")
    return [heading, *lines] if items else []


def _wrapped(text: str, indent: str = "") -> list[str]:
    columns = width()
    if not columns:
        return [indent + safe(text)]
    return textwrap.wrap(
        safe(text), columns, initial_indent=indent, subsequent_indent=indent + "  "
    )
