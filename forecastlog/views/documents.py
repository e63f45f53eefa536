"""The JSON forms of the journal's records."""

from forecastlog.beliefs import NumericBelief, parse_belief
from forecastlog.records import Change, Event, Prediction, Round, Stream

Document = dict[str, object]


def prediction_document(prediction: Prediction) -> Document:
    document: Document = {**prediction._asdict(), "outcome_text": None, "z": None}
    if prediction.outcome is not None:
        belief = parse_belief(prediction.belief)
        document["outcome_text"] = belief.format_outcome(prediction.outcome)
        if isinstance(belief, NumericBelief):
            document["z"] = belief.z(float(prediction.outcome))
    return document


def history_document(prediction: Prediction, events: list[Event]) -> Document:
    return prediction_document(prediction) | {"history": [event._asdict() for event in events]}


def change_document(change: Change) -> Document:
    return change._asdict() | {"reverses": change.reverses and change_document(change.reverses)}


def stream_document(stream: Stream) -> Document:
    document = stream._asdict()
    document["n"] = document.pop("rounds")
    return document


def round_document(stream: str, round_: Round) -> Document:
    return {"stream": stream, **round_._asdict()}
