"""What the wording alone settles: plain statements, and sentences that are unfit to keep."""

from __future__ import annotations

from muse_memory.capture import cues
from muse_memory.capture.form import PAUSE, Sentence, signals
from muse_memory.capture.word_classes import GRAMMAR

_STAND_INS = frozenset(("IT", "THIS"))
_EMPTY = frozenset((*GRAMMAR, PAUSE, "ALWAYS", "NOW", "CHAT", "JUST", "POINTER", "WANT", "ASIDE"))
_NO_VERB = frozenset((*GRAMMAR, PAUSE, "number", "code", "quote", "NOW")) - {
    "DO",
    "BE",
    "LET",
    "HAVE",
}
_MARKS = frozenset(" ".join(cues.HEREAFTER + cues.EVERYWHERE).split()) & {
    *"now here point forward henceforth rule sessions times circumstances".split(),
    *"project projects repo repos repository repositories".split(),
}


def statement(sentence: Sentence) -> tuple[str, str] | None:
    """The kind of plain statement that a sentence makes, and the words that make it one."""
    first = sentence.start()
    for at in _clause_starts(sentence, first):
        if found := _always(sentence, at) or _saying(sentence, at) or _norm(sentence, at):
            return found
    if phrase := request_to_remember(sentence):
        return "fact", phrase.rstrip(" ,")
    if not _MARKS.isdisjoint(sentence.words):
        opens = _opens(sentence, first, cues.EVERYWHERE, after=("in", "for", "across"))
        ordered = sentence.tags[first : first + 1] in (["USE"], ["KEEP"], ["PREFER"], ["DO"])
        everywhere = opens or (sentence.find(cues.EVERYWHERE) if ordered else "")
        if phrase := sentence.find(cues.HEREAFTER) or everywhere:
            return "rule", phrase
    if phrase := _opens(sentence, first, cues.SCOPES):
        rest = sentence.tags[sentence.start(first + len(phrase.split())) :]
        if {"USE", "KEEP", "DO", "PREFER", "MUST", "ONLY", "ALL", "EVERY"}.intersection(rest[:2]):
            return "rule", phrase
    label, colon, _ = sentence.text[:24].lower().partition(": ")
    if colon and (kind := cues.LABELS.get(label.rpartition(" ")[2])) and label.count(" ") < 2:
        return kind, f"{label}:"
    return None


def request_to_remember(sentence: Sentence) -> str:
    at = 0
    while sentence.tags[at : at + 1] in (["CHAT"], ["AND"], ["PLEASE"], ["JUST"], [PAUSE]):
        at += 1
    if sentence.words[at : at + 2] in (["remember", "we"], ["remember", "our"]):
        return "remember"
    return _opens(sentence, at, cues.REMEMBER)


def _opens(
    sentence: Sentence, at: int, phrases: tuple[str, ...], after: tuple[str, ...] = ()
) -> str:
    """The one of these phrases that stands at a position, or one word of `after` later."""
    rest = " ".join(sentence.words[at : at + 7]) + " "
    if rest.startswith(phrases):
        return next((phrase for phrase in phrases if rest.startswith(phrase + " ")), "")
    return _opens(sentence, at + 1, phrases) if rest.partition(" ")[0] in after else ""


def _clause_starts(sentence: Sentence, first: int) -> list[int]:
    words = sentence.words
    starts = [first] + [
        sentence.start(at + 1)
        for at in range(first, len(words))
        if words[at] in (PAUSE, "but", "so")
    ]
    for lead in (cues.REMEMBER, cues.SCOPES, cues.HEREAFTER, ("that",)):
        if phrase := _opens(sentence, first, lead):
            starts.append(sentence.start(first + len(phrase.split())))
    if sentence.words[first : first + 1] in (["in"], ["for"], ["before"], ["after"], ["when"]):
        # "Before pushing always run the linter" has no comma to go by.
        tags = sentence.tags
        always = tags.index("ALWAYS") if "ALWAYS" in tags else 0
        if always and tags[always - 1] not in GRAMMAR:
            starts.append(always)
        if "we" in words[first + 2 : first + 5] and words[first] != "when":
            starts.append(words.index("we", first + 2))
    return [at for at in starts if at < len(words) - 1]


def _always(sentence: Sentence, start: int) -> tuple[str, str] | None:
    """An order with "always" or "never" in it, as opposed to a report of what keeps happening."""
    words, tags, at = sentence.words, sentence.tags, start
    while at < len(words) and words[at] in cues.BEFORE_ALWAYS:
        at += 1
    if at + 1 >= len(words) or words[at] not in ("always", "never", "ever"):
        return None
    lead = words[start:at]
    verb = at + 1 + (words[at + 1] in ("ever", "always") and at + 2 < len(words))
    inflected = "-" in tags[verb] or words[verb].endswith("ed")
    if (
        tags[verb] in _NO_VERB
        or words[verb] == "does"
        or (inflected and words[verb] not in cues.VERBS_LIKE_INFLECTED)
        or lead[:1] in (["should"], ["will"], ["would"], ["have"], ["that"])
        or lead[:2] in (["do", "we"], ["do", "you"], ["do", "i"])
    ):
        return None
    ordered = "should" in lead or "must" in lead or "not" in lead
    if (
        words[verb] in cues.REPORTING
        and not ordered
        and (lead or words[verb] not in ("have", "get", "end", "forget", "fail"))
    ):
        return None
    if (
        lead in (["you"], ["we", "do", "not"], ["i", "do", "not"], ["we", "have"], ["i", "have"])
        and words[at] != "ever"
    ):
        return None  # "you always forget" complains, and "we don't always" denies
    if words[at] == "ever" and "not" not in lead:
        return None
    liking = words[verb] == "prefer" or lead == ["i"]
    return "preference" if liking else "rule", " ".join(words[start : at + 1])


def _norm(sentence: Sentence, start: int) -> tuple[str, str] | None:
    """ "Migrations must always" binds a whole kind of thing; "the button must always" only one."""
    words, tags = sentence.words, sentence.tags
    for at in range(start + 1, min(start + 5, len(words) - 2)):
        if words[at] in ("must", "should") and words[at + 1] in ("always", "never"):
            counted = tags[start] in ("ALL", "EVERY")
            subject = tags[start + counted : at]
            if _EMPTY.isdisjoint(subject) and (counted or words[at - 1].endswith("s")):
                return "rule", " ".join(words[at : at + 2])
    return None


def _saying(sentence: Sentence, start: int) -> tuple[str, str] | None:
    words = sentence.words
    subject, at = words[start], start + 1
    if subject == "prefer" and sentence.find(("over", "to", "instead of", "rather than")):
        return "preference", subject
    if subject in ("this", "the", "our") and words[at] in cues.GROUPS:
        is_whole = subject == "our" or words[at] in cues.GROUPS[:10]
        if is_whole and (phrase := _opens(sentence, at + 1, cues.BUILT_WITH)):
            return "fact", f"{subject} {words[at]} {phrase}"
    if subject not in cues.SAYINGS:
        return None
    while at < len(words) and words[at] in cues.ADVERBS:
        at += 1
    for kind, phrases in cues.SAYINGS[subject].items():
        if phrase := _opens(sentence, at, phrases):
            return kind, f"{subject} {phrase.rstrip(' ,')}"
    return None


def kind(sentence: Sentence) -> str:
    if stated := statement(sentence):
        return stated[0]
    found = signals(sentence) | {tag.partition("-")[0] for tag in sentence.tags}
    return next((kind for kind, marks in cues.KIND_MARKS.items() if found & marks), "fact")


def standing_alone(sentence: Sentence) -> str:
    """The text to keep: without "remember that", and with the sentence that it leans on."""
    text = sentence.text
    if leans_back(sentence):
        joined = f"{sentence.before} {text}".lstrip()
        return joined if len(joined) <= cues.LONGEST_CAPTURE else text
    for lead in ("remember that ", "remember: "):
        at = text.lower().find(lead, 0, 30)
        if at >= 0 and request_to_remember(sentence):
            return text[at + len(lead) :]
    return text


def unfit(sentence: Sentence) -> str:
    """Why a sentence is not kept whatever its score, if there is a reason."""
    said, leans = sum(tag not in _EMPTY for tag in sentence.tags), leans_back(sentence)
    if said < 2 and not (leans and sentence.before and statement(sentence)):
        return "it says too little to stand alone"
    if said < 3 and leans and not sentence.before:
        return "it points at something that is not in the message"
    if phrase := sentence.find(cues.ONE_OFF):
        return f"{phrase!r} makes it a one-off"
    return ""


def doubt(sentence: Sentence) -> str:
    """Why a sentence may be held but is not filed as it stands, if there is a reason."""
    tags, first = sentence.tags, sentence.start()
    inverted = tags[first : first + 1] in (["CAN"], ["WOULD"], ["SHOULD"], ["IS"], ["ASK"])
    if (
        sentence.asks
        or inverted
        or sentence.words[first : first + 2] in (["do", "we"], ["do", "you"])
    ):
        return "it asks"
    if sentence.text.endswith(":"):
        return "it only introduces something"
    if leans_back(sentence):
        return "it needs what came before"
    if phrase := sentence.find(cues.POINTING):
        return f"{phrase!r} points at the conversation"
    if phrase := sentence.find(cues.HEDGES):
        return f"{phrase!r} hedges"
    stems = {tag.partition("-")[0] for tag in tags}
    if {"SHOW", "SCREEN"} <= stems:
        return "it reads as a feature request"
    return ""


def leans_back(sentence: Sentence) -> bool:
    """Whether an "it", "this" or "that" comes before anything that it could stand for."""
    words, tags = sentence.words, [*sentence.tags, PAUSE]
    said = 0
    start = sentence.start()
    if phrase := request_to_remember(sentence):
        start = sentence.spaced[: sentence.spaced.index(f" {phrase} ")].count(" ") + len(
            phrase.split()
        )
    for at in range(start, len(words)):
        is_conjunction = (
            words[at] == "that"
            and said
            and tags[at + 1] in ("WE", "THE", "ALL", "EVERY", "YOU", "A")
        )
        names_project = tags[at] == "THIS" and tags[at + 1] == "PROJECT"
        if tags[at] in _STAND_INS and not (is_conjunction or names_project):
            takes_clause = words[at - 1] in cues.BEFORE_A_CLAUSE and len(words) > at + 3
            return not (words[at] == "that" and takes_clause)
        said += tags[at] not in _EMPTY
        if said > 1:
            break
    return False
