"""Remarks about the task at hand that are worded like lessons. They are held, never filed."""

from __future__ import annotations

from muse_memory.extract.form import PAUSE, Sentence
from muse_memory.extract.plain import Stated

# Word classes that tell of how people work, and not of what a program does.
_PRACTICE = frozenset(("GIT", "TEST", "DOC", "NORM", "PLACE", "PROJECT", "name"))
_SHOWING = frozenset(
    "show shows shown display displays displayed click hide hidden visible".split()
)
_ON_A_SCREEN = frozenset("open close expand collapse sort highlight scroll".split())
_PROGRAMS_DO = frozenset(
    "return call read write set reset close clear await load fetch send create update start "
    "retry save get reach".split()
)
_JOBS = frozenset(
    "add create build implement fix find think investigate explain review research draft install".split()
)
_TASKS = _JOBS | {"write", "rename", "refactor"}
_GOALS = frozenset("pass passing green compile".split())
_ELSEWHERE = tuple(f" {at} a {new} " for at in ("in", "on") for new in ("new", "separate", "fresh"))
_CHECKOUTS = ("branch", "worktree", "pr")
_FINITE = frozenset(
    "IS WAS HAVE DO MUST SHOULD CAN WILL ALWAYS ONLY word-s USE-s NEED-s RUN-s KEEP-s LIVE-s "
    "REQUIRE-s FAIL-s WORK-s".split()
)
_BEFORE_A_STATE = frozenset(("THE", "THERE", "IT", "A", "NOT"))
_AT_HAND = (
    *("the wrong", "a hardcoded", "it should", "fix it", "fix them", "on line"),
    *("this import", "this variable", "this function", "this method", "this endpoint", "that call"),
    *("the loop", "the other", "a different", "two different", "and then get", "you would"),
)
_UNFINISHED = ("i asked", "i have not", "you have not", "forward with", "the next task")
_BRIEFS = ("you are a ", "you are an ", "you are the ", "your task", "your job is")


def is_a_plan(message: str) -> bool:
    return f"\n{message}".count("\n#") > 2


def is_a_brief(sentences: list[Sentence]) -> bool:
    """Whether a message is a plan, or gives an agent a role. Its rules end with that job."""
    return any(each.in_plan or each.text.lower().startswith(_BRIEFS) for each in sentences[:2])


def limits_a_job(sentence: Sentence, message: list[Sentence]) -> bool:
    """Beside "make the tests pass", a "never" says how that may not be done."""
    clauses = (clause for each in message if "never" in sentence.words for clause in _clauses(each))
    return any(
        clause[0] in ("make", "get") and "sure" not in clause and not _GOALS.isdisjoint(clause)
        for clause in clauses
    )


def _clauses(sentence: Sentence) -> list[list[str]]:
    words = [*sentence.words, PAUSE]
    starts = {sentence.start(at) for at in range(len(words)) if words[at - 1] == PAUSE}
    return [words[at : words.index(PAUSE, at)] for at in sorted(starts) if at < len(words) - 1]


def why(sentence: Sentence, stated: Stated | None) -> str:
    wording = stated.wording if stated else ""
    is_always = wording.endswith(("always", "never"))
    if (is_always or not stated) and _is_a_request(sentence):
        return "it reads as a feature request"
    if (is_always or not (stated and stated.firm)) and orders_work(sentence):
        return "it orders a piece of work"
    if wording.startswith("we ") and any(clause[0] in _TASKS for clause in _clauses(sentence)):
        return "it also orders a piece of work"
    if sentence.spaced.startswith(_ELSEWHERE) and sentence.find(_CHECKOUTS):
        return "it says where to do this one task"
    if sentence.find((", just make", ", just fix", ", just get", ", only fix")):
        return "it is about how to do this one task"
    if is_always and _tells_behaviour(sentence, wording):
        return "it tells what the program does"
    if wording.startswith("we ") and (phrase := sentence.find(_AT_HAND)):
        return f"{phrase!r} ties it to the work at hand"
    if wording == "we use" and sentence.find(("use the old",)) and "FOR" not in sentence.tags:
        return "'the old' ties it to the work at hand"
    if sentence.find(("in mind the",)) and _FINITE.isdisjoint(sentence.tags):
        return "it names a thing, and says nothing of it"
    if wording.endswith("prefer") and _picks(sentence):
        return "it picks among what was offered"
    if phrase := sentence.find(_UNFINISHED):
        return f"{phrase!r} ties it to the work at hand"
    return ""


def _classes(sentence: Sentence) -> set[str]:
    """The first word has a capital without being a name."""
    return {tag.partition("-")[0] for tag in sentence.tags[1:]}


def _is_a_request(sentence: Sentence) -> bool:
    """How a screen should look is the product's behaviour, not a way of working."""
    tags = " ".join(sentence.tags)
    if not _SHOWING.isdisjoint(sentence.words):
        return "SCREEN" in tags or "ALWAYS SHOW THE" in tags
    moves = not _ON_A_SCREEN.isdisjoint(sentence.words)
    return moves and "SCREEN" in tags and _PRACTICE.isdisjoint(_classes(sentence))


def orders_work(sentence: Sentence) -> bool:
    """As "add a...", "let's build the..." and "on the home page, find a way to..." do."""
    words, first = sentence.words, sentence.start()
    if sentence.tags[first : first + 1] == ["IN"] and PAUSE in words[first:]:
        first = sentence.start(words.index(PAUSE, first))
    first += 2 * (words[first : first + 2] == ["let", "us"])
    return not _JOBS.isdisjoint(words[first : first + 1])


def _tells_behaviour(sentence: Sentence, wording: str) -> bool:
    """A bug report ("we never set the flag") or a specification ("if it is missing, always...")."""
    words, tags = sentence.words, sentence.tags
    at = words.index(wording.rpartition(" ")[2])
    verb = next((word for word in words[at + 1 :] if word not in ("ever", "actually")), "")
    is_ours = wording in ("we always", "we never")
    is_mechanical = verb in _PROGRAMS_DO or (is_ours and verb == "check")
    if not is_mechanical or not _PRACTICE.isdisjoint(_classes(sentence)):
        return False
    has_a_condition = any(
        one in ("if", "when") and other in _BEFORE_A_STATE for one, other in zip(words, tags[1:])
    )
    is_particular = "THE" in tags[at:] or "here" in words
    return has_a_condition or (is_ours and is_particular)


def _picks(sentence: Sentence) -> bool:
    """As "I prefer a dropdown" and "I prefer not to change that" do."""
    at = sentence.words.index("prefer") + 1
    first, rest = sentence.words[at : at + 1], set(sentence.tags[at:])
    if first in (["to"], ["not"]):
        return not rest.isdisjoint(("IT", "THIS", "NOW")) and "ORDER" not in rest
    is_one = first in (["a"], ["an"], ["your"], ["if"], ["we"], ["the"])
    return is_one and (first in (["your"], ["if"]) or _PRACTICE.isdisjoint(_classes(sentence)))
