"""An import: its steps while it runs, and its report."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from forecastlog.text.numbers import counted
from forecastlog.views.terminal import bold, safe, width

if TYPE_CHECKING:
    from forecastlog.journal.bringing_in import ImportReport

_NOUNS = ("predictions", "outcomes", "updates", "edits", "rounds")
_KINDS = {"binary": "yes/no", "numeric": "numeric"}
_MOST_LINES = 20


def import_document(report: ImportReport) -> dict[str, object]:
    return report._asdict() | {
        "added": dict.fromkeys(_NOUNS, 0) | dict(report.added),
        "left_out": [each._asdict() for each in report.left_out],
    }


def import_text(report: ImportReport) -> str:
    lines = [bold(line) for line in _wrapped(_headline(report))]
    if report.stream is not None and report.added:
        kind = _KINDS.get(report.kind or "") or f"a choice of {', '.join(report.classes)}"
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


@contextmanager
def steps() -> Iterator[Callable[[str], object]]:
    """A function that names the step in hand. A terminal shows it, with a clock, after 0.5 s."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from threading import Timer

    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, timer = bar.add_task(""), Timer(0.5, bar.start)

    def show(step: str) -> None:
        bar.update(task, description=safe(step))
        # Not before the first step, as someone may still be typing the table in.
        if timer.ident is None:
            timer.start()

    try:
        yield show
    finally:
        timer.cancel()
        if timer.is_alive():
            timer.join()
        if bar.live.is_started:
            bar.stop()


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
