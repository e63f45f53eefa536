"""A desktop notification, on Linux or macOS."""

import html
import os
import shutil
import subprocess

_APPLESCRIPT = (
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
)


def notify(title: str, body: str) -> bool:
    """False if there is no desktop to show it. The text only ever travels as arguments."""
    environment = dict(os.environ)
    if program := shutil.which("notify-send"):
        # notify-send reads backslash escapes in the body, and the desktop reads its markup.
        text = html.escape(body, quote=False).replace("\\", "\\\\")
        command = [program, "--app-name=forecastlog", "--", title, text]
        # A cron job is not told where the user's session is.
        environment.setdefault("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}")
    elif program := shutil.which("osascript"):
        command = [program, "-e", _APPLESCRIPT, title, body]
    else:
        return False
    try:
        shown = subprocess.run(command, env=environment, capture_output=True, timeout=20)
    except subprocess.TimeoutExpired:
        return False
    return shown.returncode == 0
