import os
import shutil
import subprocess
from pathlib import Path

import pexpect
import pytest

from forecastlog.cli.app import COMMANDS

COMPLETIONS = Path(__file__).parents[2] / "completions"


@pytest.fixture(autouse=True)
def record(journal):
    journal.predict("Rain [maybe] $(touch x)", "70%", tags=["at home"], name="rain")
    journal.predict("Cup final", "home=50% draw=30% away=20%", tags=["sport:uk"])
    journal.void(journal.predict("Closed", "70%").id)
    journal.observe("sky", "sun", classes=["sun", "light rain"])


@pytest.fixture
def offered(fl, monkeypatch):
    monkeypatch.setenv("FL_COMPLETE", "1")
    return lambda *words: dict(line.split("\t") for line in fl(*words).out.splitlines())


def test_tab_offers_open_predictions_with_their_questions(offered):
    rain = "Rain [maybe] $(touch x)"
    assert offered("resolve", "") == {"1": rain, "2": "Cup final", "rain": rain}


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ([""], list(COMMANDS)),
        (["stream", "re"], ["rename"]),
        (["resolve", "2", ""], ["home", "draw", "away"]),
        (["resolve", "--at", "today", "rain", ""], ["yes", "no"]),
        (["resolve", "9", ""], []),
        (["resolve", "3"], []),
        (["show", "3"], ["3"]),
        (["resolve", "1", "--v"], ["--void"]),
        (["predict", "'Q", "--tag", "'at"], ["at home"]),
        (["score", "--by", ""], ["tag", "month", "year", "horizon"]),
        (["defend", ""], ["sky"]),
        (["export", "--stream", ""], ["sky"]),
        (["observe", "sky", ""], ["sun", "light rain"]),
        (["stream", "fix", "sky", "1", "l"], ["light rain"]),
        (["--journal", "another.db", "show", ""], []),
    ],
)
def test_tab_offers_what_fits_the_place(offered, words, values):
    assert list(offered(*words)) == values


@pytest.mark.parametrize(
    ("shell", "file"), [("bash", "fl.bash"), ("zsh", "_fl"), ("fish", "fl.fish")]
)
def test_the_printed_script_is_the_one_in_the_folder(fl, shell, file):
    assert fl("completion", shell).out == (COMPLETIONS / file).read_text()


def require(shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")


@pytest.fixture
def environment(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").touch()
    path = f"{Path(script).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "HOME": str(tmp_path), "TERM": "xterm"}


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        ("bash --norc", 'eval "$(fl completion bash)"'),
        ("zsh -f", 'autoload compinit; compinit -uD; eval "$(fl completion zsh)"'),
        ("zsh -f", f"fpath=('{COMPLETIONS}' $fpath); autoload compinit; compinit -uD"),
    ],
    ids=["bash", "zsh", "zsh-fpath"],
)
def test_tab_completes_in_a_real_shell(environment, shell, setup):
    require(shell.split()[0])
    with pexpect.spawn(shell, env=environment, encoding="utf-8", timeout=60) as child:
        child.sendline(f"set -o emacs; {setup}; echo ready$((1))")
        child.expect("ready1")
        for typed, words in [
            ("fl obs\tsky l\t", "<observe><sky><light rain>"),
            ("fl list --tag sport:\t--tag 'at\t", "<list><--tag><sport:uk><--tag><at home>"),
            ("fl import ta\t", "<import><table.csv>"),
        ]:
            # The completed line is printed word by word, in place of being run.
            child.sendline(f"{typed}\x01printf '<%s>' ")
            child.expect_exact(words)
        child.send("fl resolve \t\t")
        child.expect_exact("Rain [maybe] $(touch x)")
    assert not Path("x").exists()


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("fl resolve ", "1\tRain [maybe] $(touch x)"),
        ("fl observe sky l", "light rain"),
        ("fl import ta", "table.csv"),
    ],
)
def test_tab_completes_in_fish(environment, typed, offer):
    require("fish")
    command = ["fish", "--no-config", "-c", f"fl completion fish | source; complete -C '{typed}'"]
    assert subprocess.check_output(command, env=environment, text=True).startswith(offer)
