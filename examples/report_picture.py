"""Redraw docs/report.png from simulated records: python examples/report_picture.py

It needs the test extras, and `chromium` on PATH.
"""

import io
import random
import shutil
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from forecastlog import Journal
from forecastlog.views.report import report_page

PICTURE = Path(__file__).parent.parent / "docs" / "report.png"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def simulate(journal):
    """A forecaster whose intervals start at half the width that they need, and slowly improve."""
    chance = random.Random(3)
    for week in range(120):
        made = datetime(2022, 1, 3) + timedelta(weeks=week)
        sales = journal.predict("Simulated sales", "500 ± 40", tags=["simulated"], at=made)
        outcome = chance.gauss(500, 40 * (2 - week / 150))
        journal.resolve(sales.id, round(outcome), at=made + timedelta(days=6))


def main():
    with tempfile.TemporaryDirectory() as folder:
        journal = Journal(Path(folder) / "journal.db")
        simulate(journal)
        html = report_page(journal.report())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 940, "height": 1200})
        page.set_content(html)
        charts = page.locator("figure").first.bounding_box()
        top = {"x": 0, "y": 0, "width": 940, "height": charts["y"] + charts["height"] + 20}
        shot = page.screenshot(clip=top)
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(128).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
