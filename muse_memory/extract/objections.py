"""Reasons not to file a sentence: it is a one-off, a question, a hedge, or needs context."""

from __future__ import annotations

from muse_memory.extract import plain_statements, word_lists
from muse_memory.extract.features import EMPTY, PAUSE, Sentence
from muse_memory.extract.plain_statements import Stated

# A sentence this long scores by sheer number of features, and says more than its lesson.
RUN_ON_WORDS = 40
_ONE_OFF = word_lists.phrases(
    "for now|right now|this time|today|tonight|for the moment|this once|this task|this pr"
    "|this session|this commit|this review|this run|in this case|this one|never mind|temporarily"
    "|until tomorrow|for this test"
)
_POINTING = word_lists.phrases(
    "the former|the latter|do the same|the same thing|the same way|like this|like that|this way"
    "|that way|that one|do this|do that|doing this|doing that"
)
_CHOICES = frozenset("option approach suggestion proposal solution idea step".split())
_WHICH = frozenset("first second third last other previous your".split())
_HEDGES = word_lists.phrases(
    "maybe|perhaps|we might|i might|might be|i guess|i wonder|not sure|probably|i thought|what if"
    "|why not|how about|what about|would be better|would be nice|would be good|suggestion"
)
# After these, "that" opens a clause instead of pointing at something.
_BEFORE_A_CLAUSE = frozenset(
    "decided agreed is sure check verify ensure assume confirm note out".split()
)
_AFTER_AN_EMPTY_IT = word_lists.phrases(
    "was decided|was agreed|has been decided|has been agreed|is important to|is important that"
)
# How a request to remember ends, as it is written. The capture starts after it.
_LEFT_OUT = word_lists.phrases(
    "keep in mind, |keep in mind that |remember that |remember: |memorize that |reminder that |note that |memory: "
)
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


def reason_to_drop(sentence: Sentence, stated: plain_statements.Stated | None) -> str:
    """Why a sentence is not kept whatever its score, if there is a reason."""
    said, leans = sum(tag not in EMPTY for tag in sentence.tags), _refers_back(sentence)
    if stated and sentence.words[-1].replace("-", "", 1).isalpha() and "-" in sentence.words[-1]:
        said += 1  # as in "never force-push"
    has_context = sentence.before if leans else said and len(sentence.tags) > 4
    if said < 2 and not (stated and has_context):
        return "it says too little to stand alone"
    if said < 3 and leans and not sentence.before:
        return "it points at something that is not in the message"
    phrase = one_off(sentence)
    is_a_date = phrase == "today" and stated and stated.kind in ("decision", "milestone")
    return f"{phrase!r} makes it a one-off" if phrase and not is_a_date else ""


def one_off(sentence: Sentence) -> str:
    """The words that tie a sentence to the moment, if it has any."""
    is_put_off = "yet" in sentence.words and "DO" in sentence.tags[sentence.start() :][:1]
    return "yet" if is_put_off else sentence.find(_ONE_OFF)


def reason_to_hold(sentence: Sentence, stated: plain_statements.Stated | None) -> str:
    """Why a sentence may be held but is not filed, if there is a reason."""
    if _asks(sentence):
        return "it asks"
    if sentence.text.endswith(":"):
        return "it only introduces something"
    if _refers_back(sentence):
        return "it needs what came before"
    if phrase := _pointing(sentence):
        return f"{phrase!r} points at the conversation"
    # In "never cache tokens, they might be revoked", only the reason is hedged.
    clause = sentence.spaced.partition(f" {PAUSE} they ")[0].partition(" because ")[0] + " "
    if phrase := next((hedge for hedge in _HEDGES if f" {hedge} " in clause), ""):
        return f"{phrase!r} hedges"
    if sentence.spaced.endswith((" i think ", " i believe ")):
        return "it ends in a hedge"
    if not (stated and stated.firm) and sentence.text.count(" ") >= RUN_ON_WORDS:
        return "it runs on"
    return _about_the_task(sentence, stated)


def standalone_text(sentence: Sentence) -> str:
    """The text to keep: without "remember that", and with the sentence that it leans on."""
    text = sentence.text
    if _refers_back(sentence):
        joined = f"{sentence.before} {text}".lstrip()
        return joined if len(joined) <= word_lists.LONGEST_CAPTURE else text
    for lead in _LEFT_OUT:
        at = text.lower().find(lead, 0, 40)
        if at >= 0 and plain_statements.request_to_remember(sentence)[0]:
            return text[at + len(lead) :].rstrip("?")
    return text


def _asks(sentence: Sentence) -> bool:
    first = sentence.start()
    is_polite = sentence.words[first : first + 2] in (["can", "you"], ["could", "you"])
    if is_polite and plain_statements.request_to_remember(sentence)[0]:
        return False
    inverted = sentence.tags[first : first + 1] in (["CAN"], ["WOULD"], ["SHOULD"], ["IS"], ["ASK"])
    return (
        sentence.asks
        or inverted
        or sentence.words[first : first + 2] in (["do", "we"], ["do", "you"])
    )


def _pointing(sentence: Sentence) -> str:
    """Some words point in one place and not in another: "see above", but "above 80%"."""
    words, tags = [*sentence.words, ""], [*sentence.tags, PAUSE]
    for at, word in enumerate(sentence.words):
        if word in ("above", "below") and tags[at + 1] not in ("number", "code", "THE", "A"):
            return word
        is_numbered = tags[at + 1] == "number" or words[at + 1] in ("a", "b", "c", "d")
        if word in _CHOICES and (is_numbered or words[at - 1] in _WHICH):
            return word
        if word in ("one", "ones") and "THE" in tags[max(0, at - 3) : max(0, at - 1)]:
            return word
    if sentence.find(("prefer the",)) and not {"INSTEAD", "FOR"}.intersection(tags):
        return "prefer the"
    return sentence.find(_POINTING)


def _refers_back(sentence: Sentence) -> bool:
    """Whether an "it", "this" or "that" comes before anything that it could stand for."""
    phrase, after = plain_statements.request_to_remember(sentence)
    said = 0
    for at in range(after if phrase else sentence.start(), len(sentence.words)):
        if sentence.tags[at] in ("IT", "THIS") and _is_pronoun(sentence, at, said > 0):
            return True
        said += sentence.tags[at] not in EMPTY
        if said > 1:
            break
    return False


def _is_pronoun(sentence: Sentence, at: int, after_a_verb: bool) -> bool:
    """It does not in "check that tests pass", "this repo" or "it takes a minute to build"."""
    words, tags = [*sentence.words, ""], [*sentence.tags, PAUSE]
    if words[at] == "that":
        takes_clause = words[at - 1] in _BEFORE_A_CLAUSE and len(words) > at + 4
        has_subject = after_a_verb and tags[at + 1] in ("WE", "THE", "ALL", "EVERY", "YOU", "A")
        return not (takes_clause or has_subject)
    if words[at] == "it":
        return not (
            (words[at - 1], words[at + 1]) == ("prefer", "when")
            or " ".join(words[at + 1 : at + 4]).startswith(_AFTER_AN_EMPTY_IT)
            or (words[at + 1] == "takes" and "to" in words[at:])
        )
    return not (
        words[at] == "this" and (tags[at + 1] == "PROJECT" or words[at + 1] in word_lists.PARTS)
    )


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


def _about_the_task(sentence: Sentence, stated: Stated | None) -> str:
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
    if wording.endswith("prefer") and _picks_an_option(sentence):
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


def _picks_an_option(sentence: Sentence) -> bool:
    """As "I prefer a dropdown" and "I prefer not to change that" do."""
    at = sentence.words.index("prefer") + 1
    first, rest = sentence.words[at : at + 1], set(sentence.tags[at:])
    if first in (["to"], ["not"]):
        return not rest.isdisjoint(("IT", "THIS", "NOW")) and "ORDER" not in rest
    is_one = first in (["a"], ["an"], ["your"], ["if"], ["we"], ["the"])
    return is_one and (first in (["your"], ["if"]) or _PRACTICE.isdisjoint(_classes(sentence)))
