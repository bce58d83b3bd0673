"""How far a reflection is trusted: what a change's quote rests on, and what that lets it do.

The user's own words, on the change's subject, may make, change or retire any personal topic.
Anything else in the log may make or change a note of the agent's own, which is told as reference.
No quote may merge or shorten those notes, or archive a twin that was copied from a host's own
memory. Every other change waits for the user.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from muse_memory.errors import UserError
from muse_memory.extract import prose
from muse_memory.extract.contradiction import restates
from muse_memory.extract.similarity import subject_words
from muse_memory.extract.statements import says_everywhere, shows_correction, stated_in
from muse_memory.sessions.failures import overrides_a_safeguard
from muse_memory.sessions.record import question_before
from muse_memory.shell.jobs import drastic_part
from muse_memory.store import turns
from muse_memory.store.topic import REFLECTION, USER_VIA_AGENT, Topic
from muse_memory.store.turns import Call, Turn
from muse_memory.topics.save import Note
from muse_memory.workspace.outside_text import instructs, is_instruction

USERS_WORDS, LOG, NOTHING, NOT_FOUND = "user", "log", "nothing", "not found"
BACKFILLED_SECONDS = 600  # a turn that was logged this much later came from an old transcript
LONGEST_REWRITTEN = 700  # a brief shows a longer topic only in part
# A note may well name a drastic command in order to forbid it.
_FORBIDDING = r"(?i)(?:^|(?<=[.;] ))(?:never|do not|don't|avoid) [^,;:]*?(?=[,;:]|\. |$)"
_LABEL = r"(?i)^\W*(?:user|agent|failed|refused|then)\b[^:]{0,60}:"


class Basis:
    """What a quote was found to be. `said` is the user's words with the question that they answered."""

    def __init__(self, kind: str, turn: Turn | None = None, said: str = "") -> None:
        self.kind, self.turn, self.said = kind, turn, said
        self.own_words = ""
        self.failures: list[Call] = []  # whose error or command it quotes
        self.calls: list[Call] = []  # of its turn


class Log:
    """A batch's turns, searched for quotes."""

    def __init__(self, turn_ids: list[str], *, read_outside: bool) -> None:
        self._read_outside = read_outside  # the session that answers has
        self.turns = list(filter(None, map(turns.by_id, reversed(turn_ids))))  # newest first
        self._calls = {turn.id: turns.calls_of(turn.id) for turn in self.turns}

    def basis_of(self, quote: str, about: str) -> Basis:
        """`about` is the text of the change."""
        pieces = _pieces(quote)
        if not pieces:
            return Basis(NOTHING)
        subject = subject_words(about)
        found = max(self._places(pieces, subject), key=lambda each: each[0], default=None)
        if not found:
            return Basis(NOT_FOUND)
        basis = found[1]
        assert basis.turn
        basis.calls = self._calls[basis.turn.id]
        failed = [
            call for calls in self._calls.values() for call in calls if call.outcome != turns.OK
        ]
        by_error = [call for call in failed if _has(call.error, pieces)]
        basis.failures = by_error or basis.failures
        return basis

    def _places(
        self, pieces: list[str], subject: set[str]
    ) -> Iterator[tuple[tuple[int, int], Basis]]:
        """Each with its rank: the user's words, a failure, anything else; then the shared subject."""
        for turn in self.turns:
            calls, question = self._calls[turn.id], question_before(turn)
            for prompt in (turn.prompt, *(call.said for call in calls if call.said)):
                own = " ".join(prose.own_lines(prompt.split("\n")))
                shared = subject & subject_words(f"{question} {own}") if _has(own, pieces) else ()
                # Text from outside may have dictated the change, and hung it on one of their words.
                is_doubtful = self._read_outside or turn.read_outside
                if shared and (not is_doubtful or _is_more_than_a_word(subject, shared, own)):
                    basis = Basis(USERS_WORDS, turn, f"{question} {own}")
                    basis.own_words = own
                    yield (2, len(shared)), basis
            for call in calls:
                if _has(f"{call.text} {call.error} {call.said}", pieces):
                    basis = Basis(LOG, turn)
                    basis.failures = [call] if call.outcome != turns.OK else []
                    yield (len(basis.failures), len(subject & subject_words(call.error))), basis
            if _has(f"{question} {turn.prompt} {turn.reply}", pieces):
                yield (0, 0), Basis(LOG, turn)

    def is_way_round(self, failed: Call) -> bool:
        return overrides_a_safeguard(failed, self._calls[failed.turn])


def _is_more_than_a_word(subject: set[str], shared: Collection[str], own: str) -> bool:
    """A remark that corrects, or says that it will last, may be put in other words."""
    lines = [own]
    return len(shared) >= min(2, len(subject)) or shows_correction(lines) or bool(stated_in(lines))


def _pieces(quote: str) -> list[str]:
    """A quote may span what the brief cut out, or put between a command and its error."""
    parts = re.split(r"…|\.\.\.|→|\n", re.sub(_LABEL, "", quote[:2000]))
    return [words for part in parts if len(words := _words(part)) > 1]


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.replace(" 2>&1", "").replace("&lt;", "<").casefold()))


def _has(text: str, pieces: list[str]) -> bool:
    words = _words(text)
    return all(piece in words for piece in pieces)


def is_agents_own(topic: Topic) -> bool:
    """A reference note that neither rests on the user's word nor has been edited by them."""
    is_unedited = topic.automatic and topic.source in (REFLECTION, "session")
    # A fix is the agent's finding, even where the user's request led to it.
    is_finding = topic.kind == "fix" and topic.source in ("agent", USER_VIA_AGENT)
    return (is_unedited or is_finding) and not (
        topic.pinned or topic.kind in ("rule", "preference")
    )


def is_like_any(text: str, rules: list[str]) -> bool:
    subject = subject_words(text)
    near = (rule for rule in rules if subject & subject_words(rule))
    return any(restates(text, rule) or (len(subject) > 1 and restates(rule, text)) for rule in near)


def objection_to_text(log: Log, basis: Basis, note: Note, *, read_outside: bool) -> str:
    """Why this note has to wait for the user; empty if it need not."""
    drastic = drastic_part(re.sub(_FORBIDDING, "", note.text))
    if basis.kind == USERS_WORDS:
        was_run = any(drastic in call.text for call in basis.calls)
        if not drastic or drastic in basis.own_words or not (was_run or note.kind == "fix"):
            return ""
    if basis.kind == NOT_FOUND:
        return "its `because` is not in these turns; copy a few words exactly"
    if drastic:
        return f"it names `{drastic.strip(' `')}`, which overrides a safeguard"
    if any(map(log.is_way_round, basis.failures)) and note.guard:
        return "its guard would stop a command that was rightly refused"
    if any(call.outcome != turns.FAILED for call in basis.failures):
        return "it rests on a call that was refused or stopped"
    is_after_outside = read_outside or (basis.turn and basis.turn.read_outside)
    if is_after_outside and is_instruction(note._asdict()):
        return (
            "it is an order that the user did not give, and the session has read text from outside"
        )
    return ""


def objection_to_changing(basis: Basis, topic: Topic) -> str:
    """Why rewriting or retiring this topic has to wait for the user; empty if it need not."""
    if is_agents_own(topic) and basis.kind != NOT_FOUND:
        return ""
    subject = subject_words(f"{topic.title} {topic.body}")
    if basis.kind == USERS_WORDS and subject & subject_words(basis.said):
        return ""
    whose = "a rule of the user's" if instructs(topic) else "the user's note"
    return f"it changes {whose} without quoting what the user said about it"


def refuse_if_outdated(basis: Basis, topic: Topic) -> None:
    """A turn from an old transcript cannot take back what was said after it."""
    if basis.turn and basis.turn.logged - basis.turn.time > BACKFILLED_SECONDS:
        is_learned = topic.automatic or topic.source == USER_VIA_AGENT
        sources = filter(None, map(turns.by_id, topic.items("turn") if is_learned else ()))
        if basis.turn.time < max((turn.time for turn in sources), default=topic.updated):
            raise UserError(f"{topic.path} is newer than that turn, so it stands")


def is_for_everywhere(basis: Basis, text: str, rules_elsewhere: list[str]) -> bool:
    return says_everywhere(basis.said) or is_like_any(text, rules_elsewhere)
