"""The top-level folders that ship with the package."""

from pathlib import Path


def shipped_folder(name: str) -> Path:
    """A wheel holds the folder inside the package. A checkout has it beside the package."""
    package = Path(__file__).parent.parent
    packed = package / f"_{name}"
    return packed if packed.is_dir() else package.parent / name
