"""The sizes past which input is refused. `docs/limits.md` lists them."""

from forecastlog.errors import ForecastlogError

QUESTION_LENGTH = 2_000
NOTE_LENGTH = 100_000
BELIEF_LENGTH = 10_000
LABEL_LENGTH = 200  # a name, tag, unit, class label or covariate name
TAGS = 100
CLASSES = 100
COVARIATES = 50
FILE_BYTES = 2 * 1024**3
UNPACKED_BYTES = 512 * 1024**2
GAUSSIAN_ROUNDS = 20_000
LOCK_SECONDS = 30  # how long a command waits for another to finish writing


def check_limit(size: int, limit: int, what: str) -> None:
    """Refuse a `size` past its `limit`. `what` names the things counted, as in 'classes'."""
    if size > limit:
        raise ForecastlogError(f"Too many {what}: {size:,}, and the limit is {limit:,}.")
