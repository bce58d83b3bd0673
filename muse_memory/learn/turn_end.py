"""At the end of a turn: keep the reply's question or finding, and where the work stands."""

from __future__ import annotations

import time

from muse_memory.extract import prose
from muse_memory.extract.turn import Turn
from muse_memory.hosts.event import ASSISTANT
from muse_memory.redaction import redact, redact_unasked
from muse_memory.store.project_state import LastWork

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.workspace.scopes import Workspace
    from muse_memory.workspace.session import Session

OPENING_CHARS, CLOSING_CHARS = 250, 450
SHORTEST_FINDING = 80


def end_turn(ws: Workspace, session: Session, reply: str) -> None:
    turn = Turn(**session.turn)
    turn.question = turn.finding = ""
    # A reply may repeat what was private, or recite memory: "Forgot that we use npm".
    may_keep = ws.config["capture_enabled"] and not (session.had_private or turn.quotes_memory)
    if may_keep and reply.strip():
        text = prose.without_private(reply)
        ends = prose.opening(text, 4000), text[4000:][-4000:].partition("\n")[2]
        said = [sentence for part in ends for sentence, _ in prose.sentences(redact_unasked(part))]
        turn.question = "".join([s for s in said[-2:] if s.endswith("?")][-1:])[:300]
        if len(text) >= SHORTEST_FINDING and not (session.read_outside or turn.requests):
            from muse_memory.learn.proposals import signals_in

            turn.finding = "".join(s.text for s in signals_in(ws.config, ASSISTANT, text))
        if not turn.asks_for_last_work:
            _note_work(ws, session, turn, said)
    session.turn = turn.as_json()


def _note_work(ws: Workspace, session: Session, turn: Turn, said: list[str]) -> None:
    """A turn that only said "thanks" or "commit" leaves the account of the work as it was."""
    reply = " ".join(said)
    if len(reply) > OPENING_CHARS + CLOSING_CHARS:  # what is left to do comes last
        opening, closing = reply[:OPENING_CHARS], reply[-CLOSING_CHARS:]
        reply = f"{opening.rpartition(' ')[0]} … {closing.partition(' ')[2]}"
    if turn.edited or len(reply) > 25:
        work = LastWork(ws.project.id, ws.project.branch)
        work.session, work.time = session.id, int(time.time())
        work.prompt, work.reply, work.edited = turn.prompt, reply, list(map(redact, turn.edited))
        work.save()
