"""`review`: one proposal at a time, one key each."""

from __future__ import annotations

import contextlib
import os
import re
import sys

from muse_memory.cli.command import Args, Reply, command
from muse_memory.cli.terminal import is_interactive, printable, say, styled
from muse_memory.config import GLOBAL, PERSONAL, SHARED
from muse_memory.errors import UsageError, UserError
from muse_memory.learn import review
from muse_memory.learn.file_proposals import may_replace
from muse_memory.learn.pending import Pending, described
from muse_memory.workspace.scopes import Workspace

_SCOPE_KEYS = {"g": GLOBAL, "p": PERSONAL, "t": SHARED}
_QUIT = ("q", "", "\x03", "\x04")


@command("review", "Review", examples=("review",))
def run_review(ws: Workspace, args: Args) -> Reply:
    """Step through the proposals: accept, edit, reject or change scope"""
    items = [described(proposal) for proposal in review.undecided(ws)]
    if items and not is_interactive():
        raise UsageError("review needs a terminal; in a script, use pending, approve and reject")
    counts = {"accepted": 0, "rejected": 0, "waiting": len(items)}
    for number, item in enumerate(items, 1):
        outcome = _decide(ws, item, f"{number}/{len(items)}")
        if outcome == "quit":
            break
        if outcome in counts:
            counts[outcome] += 1
            counts["waiting"] -= 1
    summary = ", ".join(f"{count} {what}" for what, count in counts.items())
    return Reply(counts, f"\n{summary}." if items else "Nothing is waiting.")


def _decide(ws: Workspace, item: Pending, position: str) -> str:
    text, scope = item.text, item.scope
    while True:
        say(styled(f"\n{position} · {item.kind} · {scope} · from {item.origin}", "dim"))
        say(styled(text, "bold"))
        accepting = "[a]ccept"
        if earlier := review.contradicted(ws, item.id):
            say(styled(f"Contradicts {item.contradicts}: {earlier}", "yellow"))
            replaces = may_replace(ws.scope(scope), item.contradicts.partition("/")[0])
            accepting = f"[a]ccept {'in its place' if replaces else 'here only'}  keep [b]oth"
        key = _key(f"{accepting}  [e]dit  [r]eject  [s]cope  [n]ext  [q]uit")
        try:
            if key in _QUIT:
                return "quit"
            if key == "n":
                return "skipped"
            if key == "e":
                text = _edited(text)
            elif key == "s":
                chosen = _key("[g]lobal  [p]ersonal  shared with the [t]eam")
                scope = ws.scope(_SCOPE_KEYS.get(chosen, scope)).name
            elif key == "r":
                review.reject(ws, [item.id])
                say("Rejected.")
                return "rejected"
            else:
                say(review.accept(ws, item.id, text, scope, supersede=key == "a").summary)
                return "accepted"
        except UserError as error:
            say(styled(str(error), "red"))


def _key(menu: str) -> str:
    """Wait for a key that the menu has in brackets, or for a way of quitting."""
    keys = re.findall(r"\[(\w)\]", menu)
    if sys.platform == "win32":
        import msvcrt

        say(menu)
        return next(k for k in iter(msvcrt.getwch, None) if k in keys or k in _QUIT)
    import termios
    import tty

    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal)
        say(menu)
        while True:
            # An arrow key or a paste arrives as several bytes, and must not pass for letters.
            key = os.read(terminal, 1024).decode("ascii", "replace").lower()
            if key in _QUIT or key.strip() in keys:
                return key.strip()
    except KeyboardInterrupt:
        return "q"
    finally:
        termios.tcsetattr(terminal, termios.TCSADRAIN, before)


def _edited(text: str) -> str:
    """An empty line keeps the text. Where there is readline, the line starts out filled in."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(ImportError):
            readline = __import__("readline")
            shown = printable(text, is_terminal=False)
            readline.set_startup_hook(lambda: readline.insert_text(shown))
            stack.callback(readline.set_startup_hook)
        try:
            return input("Text: ").strip() or text
        except (EOFError, KeyboardInterrupt):
            return text
