"""Explicit wording, such as "always" or "we decided", that makes a sentence a lesson."""

from __future__ import annotations

from muse_memory.extract import word_lists
from muse_memory.extract.features import EMPTY, PAUSE, Sentence, phrase_features
from muse_memory.extract.word_lists import GRAMMAR

_NO_VERB = {*GRAMMAR, PAUSE, "number", "code", "quote", "NOW"} - {"DO", "BE", "LET", "HAVE"}
_ORDERS = frozenset(("USE", "KEEP", "PREFER", "DO"))
_VERBS = _ORDERS | {"RUN", "GIT", "EDIT", "LOOK", "ALWAYS"}


class Stated:
    """A plain statement. One that is not `firm` is worded in a way that passing remarks often share."""

    def __init__(self, kind: str, wording: str, firm: bool = True) -> None:
        self.kind = kind
        self.wording = wording
        self.firm = firm


def statement(sentence: Sentence) -> Stated | None:
    starts = _clause_starts(sentence)
    for at in starts:
        if found := _each_time(sentence, at):
            return found
        if found := _always(sentence, at) or _set_phrase(sentence, at) or _tech_stack(sentence, at):
            found.firm &= _leads(sentence, at) or bool(_announced(sentence))
            return found
    if found := _announced(sentence):
        return found
    loose = (_norm(sentence, at) or _loose(sentence, at) for at in starts)
    return next(filter(None, loose), None)


def kind(sentence: Sentence) -> str:
    if stated := statement(sentence):
        return stated.kind
    found = phrase_features(sentence) | {tag.partition("-")[0] for tag in sentence.tags}
    return next((kind for kind, marks in word_lists.KIND_MARKS.items() if found & marks), "fact")


def request_to_remember(sentence: Sentence) -> tuple[str, int]:
    """The words that ask us to remember, and the position after them."""
    words, at = sentence.words, 0
    while sentence.tags[at : at + 1] in (["CHAT"], ["AND"], ["PLEASE"], ["JUST"], [PAUSE]):
        at += 1
    at += len(_phrase_at(sentence, at, word_lists.BEFORE_REMEMBER).split())
    phrase = _phrase_at(sentence, at, word_lists.REMEMBER)
    if not phrase and _phrase_at(sentence, at, word_lists.REMEMBER_WHO):
        phrase = words[at]
    return phrase, at + len(phrase.split())


def _phrase_at(sentence: Sentence, at: int, phrases: tuple[str, ...]) -> str:
    """The one of these phrases that stands at a position."""
    rest = " ".join(sentence.words[at : at + 7]) + " "
    if not rest.startswith(phrases):
        return ""
    return next((phrase for phrase in phrases if rest.startswith(phrase + " ")), "")


def _clause_starts(sentence: Sentence) -> list[int]:
    words, tags, first = sentence.words, sentence.tags, sentence.start()
    starts = [first] + [
        sentence.start(at + 1)
        for at in range(first, len(words))
        if words[at] in (PAUSE, "but", "so")
    ]
    if phrase := _phrase_at(sentence, first, word_lists.LEAD_INS):
        starts.append(sentence.start(first + len(phrase.split())))
    phrase, after = request_to_remember(sentence)
    if phrase:
        starts.append(sentence.start(after))
    if not word_lists.SETTINGS.isdisjoint(words[first : first + 1]):
        # "Before pushing always run the linter" has no comma to go by.
        always = tags.index("ALWAYS") if "ALWAYS" in tags else 0
        if always and tags[always - 1] not in GRAMMAR:
            starts.append(always)
        soonest = first + 1 + (tags[first] == "ORDER")  # "before we use it" is no statement
        if "we" in words[soonest : first + 5] and words[first] != "when":
            starts.append(words.index("we", soonest))
    return [at for at in starts if at < len(words) - 1]


def _leads(sentence: Sentence, at: int) -> bool:
    """Whether only an aside or a condition comes first. Deep in a request, "always" is part of it."""
    first = sentence.start()
    if _phrase_at(sentence, first, ("forget what i said",)):
        return True
    is_condition = sentence.tags[first] in ("WHEN", "ORDER", "IF", "IN", "FOR", "ALWAYS", "EVERY")
    return at - first < 6 or (is_condition and sentence.tags[first:at].count(PAUSE) < 2)


def _always(sentence: Sentence, start: int) -> Stated | None:
    """An order with "always" or "never" in it, as opposed to a report of what keeps happening."""
    words, at = sentence.words, start
    while at < len(words) and words[at] in word_lists.BEFORE_ALWAYS:
        at += 1
    if at + 1 >= len(words) or words[at] not in ("always", "never", "ever"):
        return None
    lead = " ".join(words[start:at])
    verb = at + 1
    if words[verb : verb + 2] == [PAUSE, "ever"]:
        verb += 1
    verb += words[verb] in ("ever", "always") and verb + 1 < len(words)
    if not _is_bare_verb(sentence, verb) or f"{lead} ".startswith(word_lists.NO_ORDER):
        return None
    if words[at] == "ever":
        is_order = "not" in lead
    elif lead:
        is_demand = "should" in lead or "must" in lead
        is_order = lead not in word_lists.REPORTERS and (
            is_demand or words[verb] not in word_lists.REPORTING
        )
    else:
        is_order = (
            words[verb] not in word_lists.REPORTING or words[verb] in word_lists.ALSO_ORDERING
        )
    if not is_order:
        return None
    liking = words[verb] == "prefer" or lead == "i"
    return Stated("preference" if liking else "rule", f"{lead} {words[at]}".lstrip())


def _each_time(sentence: Sentence, start: int) -> Stated | None:
    """An occasion that recurs, then an order: "whenever you add a route, update the spec"."""
    phrase = _phrase_at(sentence, start, word_lists.EACH_TIME)
    if not phrase or PAUSE not in sentence.words[start:] or sentence.find(word_lists.NO_OCCASION):
        return None
    order = sentence.start(sentence.words.index(PAUSE, start))
    tags = [*sentence.tags[order : order + 2], PAUSE, PAUSE]
    is_order = tags[0] in _VERBS or (tags[0] in ("word", "LIVE") and tags[1] in ("THE", "A"))
    return Stated("rule", phrase, _leads(sentence, start)) if is_order else None


def _is_bare_verb(sentence: Sentence, at: int) -> bool:
    word, tag = sentence.words[at], sentence.tags[at]
    if tag == "code":  # "always `git pull` before pushing"
        return sentence.tags[at + 1 : at + 2] in (["ORDER"], ["WHEN"])
    inflected = "-" in tag or word.endswith("ed") or word == "does"
    return tag not in _NO_VERB and (not inflected or word in word_lists.VERBS_LIKE_INFLECTED)


def _set_phrase(sentence: Sentence, start: int) -> Stated | None:
    words = sentence.words
    subject, at = words[start], start + 1
    if phrase := _phrase_at(sentence, start, ("prefer", "i would prefer")):
        compares = ("over", "instead of", "rather than", *(["to"] if subject == "prefer" else []))
        return Stated("preference", phrase) if sentence.find(compares) else None
    if subject not in word_lists.SAYINGS:
        return None
    while at < len(words) and words[at] in word_lists.ADVERBS:
        at += 1
    for kind, phrases in word_lists.SAYINGS[subject].items():
        if phrase := _phrase_at(sentence, at, phrases):
            firm = phrase not in word_lists.OF_A_NAME or _is_a_name(
                sentence, at + len(phrase.split())
            )
            return Stated(kind, f"{subject} {phrase.rstrip(' ,')}", firm)
    return None


def _is_a_name(sentence: Sentence, at: int) -> bool:
    """In lower case, only what follows shows that a word is one: "pnpm for", but "too much"."""
    tag, following = [*sentence.tags[at : at + 2], PAUSE, PAUSE][:2]
    ends = following in (PAUSE, "FOR", "IN", "INSTEAD", "OF", "NOW", "THERE", "AND", "BECAUSE")
    return tag in ("name", "code", "path") or (tag.startswith("word") and ends)


def _tech_stack(sentence: Sentence, start: int) -> Stated | None:
    owner, thing = sentence.words[start : start + 2]
    if owner in ("this", "the", "our") and (
        thing in word_lists.WHOLES or thing in word_lists.PARTS
    ):
        phrase = _phrase_at(sentence, start + 2, word_lists.BUILT_WITH)
        firm = owner == "our" or thing in word_lists.WHOLES
        return Stated("fact", f"{owner} {thing} {phrase}", firm) if phrase else None
    return None


def _announced(sentence: Sentence) -> Stated | None:
    """A sentence that says of itself that it is to last."""
    phrase, after = request_to_remember(sentence)
    if phrase:
        tags = sentence.tags[after:]
        states = "NOW" not in tags and not {"THE", "WE", "word-s"}.isdisjoint(tags[:1])
        return Stated(
            "fact", phrase.rstrip(" ,"), states or not phrase.startswith(word_lists.NUDGES)
        )
    if phrase := sentence.find(word_lists.HEREAFTER):
        return Stated("rule", phrase)
    first = sentence.start()
    if phrase := sentence.find(word_lists.EVERYWHERE):
        leads = phrase in " ".join(sentence.words[first : first + 6])
        is_scope = leads and sentence.words[first] in ("in", "for", "across")
        if is_scope or not _ORDERS.isdisjoint(sentence.tags[first : first + 1]):
            return Stated("rule", phrase)
    if phrase := _phrase_at(sentence, first, word_lists.SCOPES):
        rest = sentence.tags[sentence.start(first + len(phrase.split())) :]
        if {*_ORDERS, "MUST", "ONLY", "ALL", "EVERY"}.intersection(rest[:2]):
            return Stated("rule", phrase)
    label, colon, _ = sentence.text[:24].lower().partition(": ")
    if colon and (kind := word_lists.LABELS.get(label.rpartition(" ")[2])) and label.count(" ") < 2:
        return Stated(kind, f"{label}:", firm=" " not in label)
    return None


def _norm(sentence: Sentence, start: int) -> Stated | None:
    """What a named thing must always do. Only "must", of a whole kind of thing, is firm."""
    words, tags = sentence.words, sentence.tags
    for at in range(start + 1, min(start + 6, len(words) - 2)):
        is_absolute = words[at + 1] in ("always", "never") or (
            words[at + 1] == "not" and "ever" in words
        )
        if words[at] in ("must", "should") and is_absolute:
            subject = tags[start + (tags[start] in ("ALL", "EVERY", "THE")) : at]
            on_screen = any(tag.startswith(("SHOW", "SCREEN")) for tag in tags)
            if EMPTY.isdisjoint(subject) and not on_screen:
                is_a_kind = tags[start] == "EVERY" or words[at - 1].endswith("s")
                firm = is_a_kind and tags[start] != "THE" and words[at] == "must"
                return Stated("rule", " ".join(words[at : at + 2]), firm)
    return None


def _loose(sentence: Sentence, start: int) -> Stated | None:
    for kind, opening, needed in word_lists.LOOSE:
        phrase = _phrase_at(sentence, start, opening)
        if phrase and (not needed or sentence.find(needed)):
            return Stated(kind, phrase, firm=False)
    return None
