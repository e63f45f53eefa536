"""The SQL views, which derive the present from the history. Every migration rebuilds them."""

# True of a fact whose change has not been undone.
STANDS = "change_id NOT IN (SELECT id FROM undone_changes)"


def _switched_off(undos: str) -> str:
    """The ids of the changes whose latest undo, among those picked, is not a redo."""
    return f"""(
        SELECT target FROM (
            SELECT target, restores, max(uuid) FROM change
            WHERE target IS NOT NULL AND {undos} GROUP BY target
        ) WHERE NOT restores
    )"""


def _latest(table: str) -> str:
    return f"""(
        SELECT id FROM {table} WHERE number = k.number AND {STANDS} ORDER BY uuid DESC LIMIT 1
    )"""


def _edited(field: str, entered: str) -> str:
    # Most predictions are never edited, and the IN test costs far less than the lookup.
    return f"""CASE WHEN k.number IN (SELECT number FROM prediction_edit) THEN nullif(coalesce((
        SELECT value FROM prediction_edit
        WHERE number = k.number AND field = '{field}' AND {STANDS} ORDER BY uuid DESC LIMIT 1
    ), {entered}), '') ELSE {entered} END"""


def _stream_edit(field: str) -> str:
    return f"""(
        SELECT value FROM stream_edit
        WHERE stream_id = k.id AND field = '{field}' AND {STANDS} ORDER BY uuid DESC LIMIT 1
    )"""


_TAGS = f"""CASE WHEN k.number IN (SELECT number FROM prediction_edit) THEN (
        SELECT json_group_array(tag) FROM (
            SELECT tag, kept, max(uuid) FROM (
                SELECT value AS tag, 1 AS kept, '' AS uuid FROM json_each(e.tags)
                UNION ALL
                SELECT substr(field, 5), value != '', uuid FROM prediction_edit
                WHERE number = k.number AND field GLOB 'tag:*' AND {STANDS}
            ) GROUP BY tag ORDER BY tag
        ) WHERE kept
    ) ELSE e.tags END"""

_LAST_UPDATE = f"""CASE WHEN k.number IN (SELECT number FROM prediction_update) THEN (
        SELECT belief FROM prediction_update
        WHERE number = k.number AND made <= coalesce(r.resolved, made) AND {STANDS}
        ORDER BY made DESC, uuid DESC LIMIT 1
    ) END"""

VIEWS = {
    # Only this journal's own undos can take back a merge, so merges are settled first.
    "undone_merges": f"""
    SELECT id FROM change WHERE command = 'merge' AND uuid IN {_switched_off("merge_id IS NULL")}
    """,
    "undone_changes": f"""
    SELECT id FROM change
    WHERE uuid IN {_switched_off("coalesce(merge_id, 0) NOT IN undone_merges")}
    UNION ALL
    SELECT id FROM change WHERE merge_id IN undone_merges
    """,
    # CROSS JOIN fixes the order, so that a query for open predictions skips the rest early.
    "predictions": f"""
    SELECT k.number, k.uuid,
    {_edited("name", "e.name")} AS name,
    {_edited("question", "e.question")} AS question,
    e.kind,
    coalesce({_LAST_UPDATE}, {_edited("belief", "e.belief")}) AS belief,
    {_edited("belief", "e.belief")} AS first_belief,
    {_edited("unit", "e.unit")} AS unit,
    {_TAGS} AS tags,
    {_edited("note", "e.note")} AS note,
    e.created,
    {_edited("due", "e.due")} AS due,
    coalesce(r.status, 'open') AS status,
    coalesce(r.value, r.label) AS outcome,
    r.resolved,
    (SELECT entered FROM change WHERE id = e.change_id) AS entered
    FROM prediction_key AS k
    LEFT JOIN prediction_resolution AS r ON r.id = {_latest("prediction_resolution")}
    CROSS JOIN prediction_entry AS e ON e.id = {_latest("prediction_entry")}
    WHERE k.number NOT IN (
        SELECT number FROM prediction_edit WHERE field = 'deleted' AND {STANDS}
    )
    """,
    "updates": f"""
    SELECT u.number, u.made, u.belief, u.note, u.made <= coalesce(p.resolved, u.made) AS scored
    FROM prediction_update AS u CROSS JOIN predictions AS p ON p.number = u.number
    WHERE u.id = (
        SELECT id FROM prediction_update
        WHERE number = u.number AND made = u.made AND {STANDS} ORDER BY uuid DESC LIMIT 1
    )
    """,
    # A merge or an undo can leave two streams with one name. Each must stay reachable.
    "streams": f"""
    SELECT id, uuid, kind, classes, measure,
    CASE WHEN row_number() OVER (PARTITION BY name ORDER BY uuid) = 1 THEN name
    ELSE name || '-' || substr(uuid, 1, 6) END AS name
    FROM (
        SELECT k.id, k.uuid, k.kind, k.measure,
        coalesce({_stream_edit("name")}, k.name) AS name, (
            SELECT json_group_array(label) FROM (
                SELECT label FROM (
                    SELECT value AS label, key AS place FROM json_each(k.classes)
                    UNION ALL
                    SELECT value, +uuid FROM stream_edit
                    WHERE stream_id = k.id AND field = 'class' AND {STANDS}
                ) GROUP BY label ORDER BY min(place)
            )
        ) AS classes
        FROM stream_key AS k
        WHERE {_stream_edit("deleted")} IS NULL
        AND EXISTS (SELECT 1 FROM stream_round WHERE stream_id = k.id AND {STANDS})
    )
    """,
    "standing_rounds": f"""
    SELECT stream_id, slot, time, dated, coalesce(value, label) AS outcome, stated, covariates,
    max(uuid) AS uuid
    FROM stream_round WHERE {STANDS} GROUP BY stream_id, slot
    """,
    "rounds": """
    SELECT s.name AS stream,
    row_number() OVER (PARTITION BY s.name ORDER BY r.time, r.slot) AS number,
    CASE WHEN r.dated THEN r.time END AS time, r.outcome, r.stated, r.covariates
    FROM streams AS s JOIN standing_rounds AS r ON r.stream_id = s.id
    """,
}
