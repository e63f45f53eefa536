import re
import shutil
import stat

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from scipy import stats

from forecastlog import Defender

SCRIPT = "<script>document.title='run'</script><img src=x.png> $a_$ {{ 7 * 7 }}"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def full(fl, journal):
    """Every kind, with faults to report, and 'secret' in each word that is the user's."""
    rows = [("12,345 ± 10", 12_345 + 25 * (-1) ** n) for n in range(40)]
    rows += [("90%", "yes" if n % 2 else "no") for n in range(40)]
    rows += [("SecretA=40% secretB=30% secretC=30%", f"secret{'AC'[n % 2]}") for n in range(60)]
    table = "".join(
        f'secret {n},"{belief}",{outcome},secret-tag{n % 2},secret-{n},secret note,secret unit\n'
        for n, (belief, outcome) in enumerate(rows)
    )
    header = "question,belief,outcome,tags,name,note,unit\n"
    assert fl("import", "-", stdin=header + table).status == 0
    journal.resolve(journal.predict(SCRIPT + " secret", "1%", tags=["secret<b>"]).id, True)
    journal.predict("secret " + "long" * 100, "secretX=50% secretY=50%", due="2020-01-01")


def page(fl, *options):
    result = fl("report", "-", *options)
    assert (result.status, result.err) == (0, "")
    return result.out


def test_it_says_what_score_and_defend_say_and_captions_every_chart(fl, journal, full):
    html = page(fl)
    for line in fl("score").out.splitlines()[:2]:
        assert line in html
    assert f"gain in Brier is {journal.defend().gain.mean:.3f}" in html
    assert re.findall("<section>\n<h2>(.*)</h2>", html) == [
        "Numeric predictions",
        "Yes/no predictions",
        "Choice predictions",
        "By tag",
        "What defending would have gained",
        "Biggest surprises",
        "Still open",
    ]
    assert html.index("You are overconfident") < html.index("<svg")
    assert html.count("<svg") == html.count("<figcaption>") == 11
    assert "overrate &#39;secretB&#39;" in html


def test_no_questions_leaves_out_every_word_and_value_of_the_users(fl, full):
    html = page(fl, "--no-questions", "--not-tag", "secret-filter")
    assert "secret" not in html.lower()
    assert "12,3" not in html
    assert "σ_z 2.50 from 40 predictions" in html
    assert "overrate &#39;option 2&#39;" in html


@pytest.mark.parametrize(
    "pairs",
    [
        [],
        [("5 ± 1", 5), ("100%", "no"), ("a=50% b=50%", "a"), ("x=50% y=50%", "x")],
        [("1e300 ± 1e-300", -1e300)] * 6,
        [("0 ± 1e300", 1e-20)] * 6,
    ],
)
def test_an_empty_or_degenerate_record_still_gets_a_page(fl, journal, pairs):
    for belief, outcome in pairs:
        journal.resolve(journal.predict("Q", belief, tags=["t"]).id, outcome)
    html = page(fl)
    assert not re.search(r"\b(nan|inf|None)\b", html)
    assert ("Nothing is resolved" in html) == (not pairs) == (not journal.path.exists())


def test_the_file_is_private_and_replaces_only_an_earlier_report(fl, tmp_path):
    target = tmp_path / "forecast-report.html"
    assert fl("report").status == fl("report").status == 0
    assert stat.S_IMODE(target.stat().st_mode) == 0o600
    target.write_text("<!DOCTYPE html>mine")
    assert "--force" in fl("report").err
    assert target.read_text() == "<!DOCTYPE html>mine"
    assert fl("report", "--force").status == 0
    assert "Forecast report" in target.read_text()


def test_it_never_replaces_the_journal(fl, journal):
    journal.predict("Q", "70%")
    before = journal.path.read_bytes()
    assert fl("report", journal.path, "--force").status == 1
    assert journal.path.read_bytes() == before


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
def test_in_a_browser_it_loads_nothing_runs_nothing_and_fits_a_phone(fl, full, tmp_path):
    assert fl("report", "page.html").status == 0
    address, requests, complaints = (tmp_path / "page.html").as_uri(), [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        # With the page's own policy off, a lapse in escaping would show.
        tab = browser.new_page(
            viewport={"width": 340, "height": 700}, bypass_csp=True, offline=True
        )
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: complaints.append(message.text))
        tab.goto(address)
        assert (requests, complaints) == ([address], [])
        assert tab.title().startswith("Forecast report")
        assert tab.locator("script, img").count() == 0
        assert SCRIPT in tab.inner_text("main")
        assert tab.evaluate("document.documentElement.scrollWidth") == 340
        ink = "getComputedStyle(document.querySelector('svg text')).fill"
        light = tab.evaluate(ink)
        tab.emulate_media(color_scheme="dark")
        assert tab.evaluate(ink) != light
        tab.emulate_media(media="print")
        assert tab.evaluate(ink) == light


def test_the_gain_of_defending_follows_use_and_level(fl, journal):
    for number in range(1, 41):
        journal.predict("Q", "10%", at=f"{1900 + number}-01-01")
        journal.update(number, "99%", at=f"{1900 + number}-02-01")
        journal.resolve(number, True, at=f"{1900 + number}-03-01")
    defender, gains = Defender(["no", "yes"], lags=False), []
    for _ in range(40):
        gains.append(0.9**2 - defender.forecast({"no": 0.9, "yes": 0.1})["no"] ** 2)
        defender.observe("yes")
    low, high = stats.norm.interval(0.99, np.mean(gains), stats.sem(gains))
    finding = f"Brier is {np.mean(gains):.3f} (99% interval {low:.3f} to {high:.3f})"
    assert finding in page(fl, "--use", "first", "--level", "99%")


@pytest.mark.parametrize("options", [[], ["--no-questions"]])
def test_a_filter_that_matches_nothing_is_not_an_empty_journal(fl, journal, options):
    journal.resolve(journal.predict("Q", "70%").id, True)
    html = page(fl, "--tag", "absent", *options)
    assert "No resolved predictions match" in html
    assert "Nothing is resolved" not in html


def test_the_reliability_chart_says_that_it_pools(fl, journal):
    journal.resolve(journal.predict("Q", "70%").id, True)
    assert "Neighbouring chances are pooled" in page(fl)


@pytest.mark.parametrize("name", ["r.pdf", "R.PDF", "r.png"])
def test_html_is_not_written_under_the_name_of_another_format(fl, tmp_path, name):
    result = fl("report", name, "--force")
    assert (result.status, list(tmp_path.iterdir())) == (1, [])
    assert "print that from a browser" in result.err
