"""The facts that can be added about a prediction, as rows of a draft."""

from datetime import datetime

from forecastlog.records import Outcome, PredictionRow, Status, Update
from forecastlog.store.cells import list_cell, outcome_cells, time_cell
from forecastlog.store.draft import Draft


def add_entry(draft: Draft, number: int, row: PredictionRow) -> None:
    draft.add_fact(
        "prediction_entry",
        number=number,
        question=row.question,
        kind=row.kind,
        belief=row.belief,
        name=row.name,
        unit=row.unit,
        tags=list_cell(row.tags),
        note=row.note,
        created=row.created and time_cell(row.created),
        due=row.due and row.due.isoformat(),
    )


def add_update(draft: Draft, number: int, update: Update) -> None:
    draft.add_fact(
        "prediction_update",
        number=number,
        made=time_cell(update.made),
        belief=update.belief,
        note=update.note or None,
    )


def add_resolution(
    draft: Draft,
    number: int,
    status: Status,
    outcome: Outcome | None = None,
    resolved: datetime | None = None,
) -> None:
    value, label = outcome_cells(outcome)
    draft.add_fact(
        "prediction_resolution",
        number=number,
        status=status,
        value=value,
        label=label,
        resolved=resolved and time_cell(resolved),
    )


def add_edit(draft: Draft, number: int, field: str, value: object) -> None:
    """None clears the field."""
    draft.add_fact(
        "prediction_edit", number=number, field=field, value="" if value is None else str(value)
    )
