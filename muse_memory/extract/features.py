"""A sentence as words and word classes, and the features that `judge` weighs.

Only words in `word_lists` are ever features. Any other word counts by its shape alone, so the
judge cannot learn the vocabulary of one project.
"""

from __future__ import annotations

from functools import lru_cache

from muse_memory.extract.word_lists import CLASSES, ENDINGS, GRAMMAR, PHRASES, SHORT_FORMS

PAUSE = ","
ANY_SENTENCE = "any sentence"
# Classes whose words carry nothing to remember.
EMPTY = frozenset((*GRAMMAR, PAUSE, "ALWAYS", "NOW", "CHAT", "JUST", "POINTER", "WANT", "ASIDE"))
_CLASS_OF: dict[str, str] = {}
for _name, _words in CLASSES.items():
    _CLASS_OF.update(dict.fromkeys(_words.split(), _name))
_PHRASES = {
    name: f" {phrases.replace('|', ' | ')} ".split("|") for name, phrases in PHRASES.items()
}
_PUNCTUATION = ".,;:!?()[]*_'\"…"
_FILLERS = frozenset((PAUSE, "CHAT", "AND", "PLEASE", "JUST", "ASIDE"))
_SUBJECTS = frozenset(("I", "WE", "YOU", "IT", "THIS", "THERE"))
# What these mean depends on the rest of the sentence, so each is paired with every other class.
_PAIRED = frozenset(("I", "WE", "SHOULD", "NOT", "ALWAYS", "USE", "EVERY", "ALL", "ONLY"))


class Sentence:
    """`words` are in lower case, with `,` for a pause; `tags` are their classes."""

    def __init__(
        self, text: str, listed: bool = False, before: str = "", is_scored: bool = True
    ) -> None:
        self.text = text
        self.listed = listed
        self.before = before  # the sentence said before this one
        self.is_scored = is_scored
        self.in_plan = False
        read = [pair for token in _tokens(text) for pair in _read(token)]
        self.words = [word for word, _ in read]
        self.tags = [tag for _, tag in read]
        self.spaced = f" {' '.join(self.words)} "
        self.asks = text.rstrip(".!)\"' ").endswith("?")

    def find(self, phrases: tuple[str, ...]) -> str:
        """The first of these phrases that the sentence holds."""
        held = filter(self.spaced.__contains__, phrases)  # cheap, and it rules out nearly all
        return next((phrase for phrase in held if f" {phrase} " in self.spaced), "")

    def start(self, position: int = 0) -> int:
        """Where the clause at `position` begins, past "ok, so please" and the like."""
        while position < len(self.tags) and (
            self.tags[position] in _FILLERS or self.words[position : position + 2] == ["no", PAUSE]
        ):
            position += 1
        return position


def _tokens(text: str) -> list[str]:
    """What is quoted or in backticks is mentioned, not said, and counts as one word."""
    if not text.isascii():
        text = text.replace("\u2019", "'").replace("\u201c", '"').replace("\u201d", '"')
    for mark, stand_in in (("`", " <code>"), ('"', " <quote>")):
        if text.count(mark) > 1:
            text = stand_in.join(text.split(mark)[::2])
    return text.replace("(", " - ").split()


@lru_cache(20_000)
def _read(token: str) -> list[tuple[str, str]]:
    bare = token.strip(_PUNCTUATION)
    word = bare.lower()
    stem, _, ending = word.partition("'")
    if word.replace("'", "") in SHORT_FORMS:
        words = SHORT_FORMS[word.replace("'", "")].split()
    elif ending in ENDINGS and _CLASS_OF.get(stem) in ("I", "WE", "YOU", "IT", "ASK"):
        words = [stem, ENDINGS[ending]]
    else:
        words = [stem] if any(map(str.isalnum, word)) else []
    read = [(each, _CLASS_OF.get(each) or _tag_by_shape(each, bare)) for each in words]
    if not read or token[-1] in ",;:)":
        read.append((PAUSE, PAUSE))
    return read


def _tag_by_shape(word: str, as_written: str) -> str:
    if not word.isalpha():
        if word.startswith(("<code>", "<quote>")):
            return "quote" if word[1] == "q" else "code"
        if word[0].isdigit() or word[0] == "#":
            return "number"
        if word.replace("-", "").isalpha():
            return "word" if word[0] != "-" else "code"
        return "link" if "://" in word else "path" if "/" in word or "." in word else "code"
    for ending in ("s", "ed", "ing"):
        if word.endswith(ending) and not word.endswith("ss") and len(word) > len(ending) + 1:
            stem = word[: -len(ending)]
            for plain in (stem + "e", stem, stem[:-1], stem[:-2] + "y"):
                if len(plain) > 2 and plain in _CLASS_OF and _CLASS_OF[plain] not in GRAMMAR:
                    return f"{_CLASS_OF[plain]}-{ending}"
            if as_written[1:].islower():
                return f"word-{ending}"
    return "word" if as_written.islower() else "name"


def of_sentence(sentence: Sentence) -> set[str]:
    words, tags = sentence.words, sentence.tags
    start = sentence.start()
    opening = [*tags[start : start + 3], "end", "end", "end"]
    found = {
        *tags,
        *[f"'{word}'" for word in words if word in _CLASS_OF],
        *[f"{one} {other}" for one, other in zip(tags, tags[1:])],
        f"opens {opening[0]}",
        f"opens {opening[0]} {opening[1]}",
        f"{_size(len(tags), 32)} words",
    }
    classes = CLASSES.keys() & tags
    found.update([f"{one} & {other}" for one in classes & _PAIRED for other in classes - {one}])
    if sentence.asks:
        found.add("question")
    if sentence.listed:
        found.add("list item")
    if sentence.text.endswith(":"):
        found.add("introduces")
    return found


def phrase_features(sentence: Sentence) -> set[str]:
    """The few features that say most: set phrases, and orders or norms."""
    tags = sentence.tags
    holds = sentence.spaced.__contains__
    found = {signal for signal, phrases in _PHRASES.items() if any(map(holds, phrases))}
    start = sentence.start()
    for at, tag in enumerate(tags):
        if tag in (PAUSE, "AND") and at > start:
            start = sentence.start(at)
        elif at == start:
            if tag in ("USE", "KEEP", "PREFER") or tags[at : at + 2] == ["DO", "NOT"]:
                found.add("an order on how to work")
        elif tag in ("SHOULD", "MUST", "NEED-s") and at > start:
            named = tags[at - 1] not in _SUBJECTS and tags[start] != "THIS"
            found.update(["a norm for a named thing"] if named else [])
    return found


def message_features(sentences: list[Sentence]) -> set[str]:
    found = {ANY_SENTENCE, f"message of {_size(len(sentences), 8)}"}
    if any(sentence.asks for sentence in sentences):
        found.add("message asks")
    return found


def _size(count: int, most: int) -> str:
    """1, 2-3, 4-7 and so on."""
    if count < 2:
        return "1"
    least = 1 << (count.bit_length() - 1)
    return f"{least}-{2 * least - 1}" if count < most else f"{most}+"
