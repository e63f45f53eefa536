"""The tests of races, kills, size limits and random commands, at full size.

python benchmarks/durability.py

That is 40 processes at once, 20 races to resolve, 200 kills and 300 random histories.
"""

import os
import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    os.environ["FULL_SIZE"] = "1"
    tests = Path(__file__).parent.parent / "tests"
    files = [tests / "store" / "test_durability.py", tests / "journal" / "test_against_a_model.py"]
    sys.exit(pytest.main([*map(str, files), "--verbose", "--capture=no"]))
