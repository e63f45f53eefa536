"""The first format: changes, predictions and streams."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.schema import SchemaItem

revision = "0001"
down_revision = None


def _required(*names: str) -> list[SchemaItem]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _optional(*names: str) -> list[SchemaItem]:
    return [sa.Column(name, sa.Text) for name in names]


def _facts(table: str, owner: str, key: str, *columns: SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.Integer, primary_key=True),
        *_required("uuid"),
        sa.Column("change_id", sa.Integer, sa.ForeignKey("change.id"), nullable=False, index=True),
        sa.Column(owner, sa.Integer, sa.ForeignKey(key), nullable=False),
        *columns,
    )


def _sparse_index(name: str, table: str, column: str) -> None:
    op.create_index(name, table, [column], sqlite_where=sa.text(f"{column} IS NOT NULL"))


def upgrade() -> None:
    op.create_table(
        "change",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required("uuid", "entered", "command"),
        *_optional("source", "target"),
        sa.Column("restores", sa.Boolean),
        sa.Column("merge_id", sa.Integer, sa.ForeignKey("change.id")),
    )
    op.create_index("change_by_uuid", "change", ["uuid"])
    _sparse_index("change_by_target", "change", "target")
    _sparse_index("change_by_merge", "change", "merge_id")

    op.create_table(
        "prediction_key",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("uuid", sa.Text, nullable=False, unique=True),
    )
    prediction = ("number", "prediction_key.number")
    _facts(
        "prediction_entry",
        *prediction,
        *_required("question", "kind", "belief"),
        *_optional("name", "unit"),
        *_required("tags"),
        *_optional("note", "created", "due"),
    )
    op.create_index("entry_by_number", "prediction_entry", ["number", "uuid", "change_id"])
    _sparse_index("entry_by_name", "prediction_entry", "name")
    _facts("prediction_update", *prediction, *_required("made", "belief"), *_optional("note"))
    op.create_index("update_by_number", "prediction_update", ["number", "made", "uuid"])
    _facts(
        "prediction_resolution",
        *prediction,
        *_required("status"),
        sa.Column("value", sa.Float),
        *_optional("label", "resolved"),
    )
    op.create_index(
        "resolution_by_number", "prediction_resolution", ["number", "uuid", "change_id"]
    )
    _facts("prediction_edit", *prediction, *_required("field", "value"))
    op.create_index("edit_by_number", "prediction_edit", ["number", "field", "uuid"])

    op.create_table(
        "stream_key",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("uuid", sa.Text, nullable=False, unique=True),
        *_required("name", "kind", "classes", "measure"),
    )
    stream = ("stream_id", "stream_key.id")
    _facts("stream_edit", *stream, *_required("field", "value"))
    op.create_index("edit_by_stream", "stream_edit", ["stream_id", "field", "uuid"])
    _facts(
        "stream_round",
        *stream,
        *_required("slot", "time"),
        sa.Column("dated", sa.Boolean, nullable=False),
        sa.Column("value", sa.Float),
        *_optional("label", "stated", "covariates"),
    )
    op.create_index("round_by_stream", "stream_round", ["stream_id", "slot", "uuid", "change_id"])
