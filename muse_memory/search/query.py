"""Parsing a prompt into a query: its terms, without pasted text, and any period that it names."""

from __future__ import annotations

import time

from muse_memory.search.render import sentences
from muse_memory.search.terms import terms
from muse_memory.search.word_lists import EVERYDAY, TASK

LONGEST = 3000
EVERYDAY_WEIGHT = 0.4
# More lines than this are a pasted plan or log, with the request before or after it.
MOST_LINES = 12
REQUEST_LINES, CLOSING_CHARS = 3, 200
_FENCES = ("```", "~~~")
_HEADINGS = ("# ", "## ", "### ")
_COMPLAINTS = ("error", "exception", "fatal", "fail", "panic", "cannot", "denied", "not found")
DAY = 86_400
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_OPENERS = {"today", "yesterday", "last", "past", "on", "this", *_MONTHS}


class Query:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:  # the request is usually before or after whatever was pasted
            text = f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"
        self.text = text
        self.weights: dict[str, float] = {}
        self.key_terms: set[str] = set()  # the terms that can say what the prompt is about
        self.sentences: list[list[str]] = []
        for sentence in (found for line in text.split("\n") for found in sentences(line, 400)):
            said = []
            for word in sentence.split():
                bare = word.strip(".,;:!?()\"'").lower().removesuffix("'s")
                forms = (bare, bare.removesuffix("s"))
                is_everyday = not EVERYDAY.isdisjoint(forms)
                is_small_number = len(bare) < 3 and bare.isdigit()  # a port or a status may tell
                tells = not (is_everyday or is_small_number) and TASK.isdisjoint(forms)
                for term in terms(word):
                    weight = EVERYDAY_WEIGHT if is_everyday else 1
                    self.weights[term] = max(weight, self.weights.get(term, 0))
                    said.append(term)
                    if tells:
                        self.key_terms.add(term)
            if said:
                self.sentences.append(said)


def own_words(prompt: str) -> str:
    """A short pasted error counts too: it is what the user is asking about."""
    lines = _outside_blocks([line.strip() for line in prompt.splitlines() if line.strip()])
    if len(lines) > MOST_LINES or sum(line.startswith(_HEADINGS) for line in lines) > 1:
        ends_the_paste = lines[-2].startswith(_HEADINGS) or len(lines[-1]) > CLOSING_CHARS
        lines = _request(lines) + ([] if ends_the_paste else _request(lines[-1:]))
    return "\n".join(lines)


def _outside_blocks(lines: list[str]) -> list[str]:
    kept: list[str] = []
    block: list[str] = []
    last_closed = {
        piece.partition(">")[0]: number
        for number, line in enumerate(lines)
        for piece in line.split("</")[1:]
    }
    closing = ""
    for number, line in enumerate(lines):
        if not closing and line.startswith(_FENCES):
            closing, line = line[:3], line[3:]
        elif not closing and line.startswith("<"):
            tag, _, rest = line[1:].partition(">")
            name = tag.partition(" ")[0]
            if last_closed.get(name, -1) >= number:
                closing, line = f"</{name}>", rest
        if closing:
            inside, closed, line = line.partition(closing)
            block.append(inside)
            if not closed:
                continue
            is_from_host = "_" in closing or "-" in closing  # <system_instruction>, not <logs>
            kept += [] if is_from_host else _if_short_error(block)
            closing, block = "", []
        if line:
            kept.append(line)
    return kept + _if_short_error(block)


def _if_short_error(block: list[str]) -> list[str]:
    lines = list(filter(None, block))
    is_short = len(lines) <= MOST_LINES // 2
    return lines if is_short and any(map(" ".join(lines).lower().__contains__, _COMPLAINTS)) else []


def _request(lines: list[str]) -> list[str]:
    """The first lines, as far as they read like sentences. A long run of those is pasted too."""
    count = next((n for n, line in enumerate(lines) if not _is_sentence(line)), len(lines))
    return lines[: count if count <= REQUEST_LINES else 1]


def _is_sentence(line: str) -> bool:
    first = line.partition(" ")[0]
    is_label = first.endswith(":") or (first.isupper() and len(first) > 3)  # "npm:", "INFO"
    letters = sum(map(str.isalpha, line)) + line.count(" ")
    return line[0].isalpha() and not is_label and letters > 0.8 * len(line)


def period_named(query: str, now: float) -> tuple[float, float] | None:
    """(start, end) in Unix seconds, by whole UTC days."""
    words = [word.strip(".,;:!?()'\"") for word in query[:2000].lower().split()] + ["", ""]
    today = int(now // DAY)
    for phrase in zip(words, words[1:], words[2:]):
        may_open = phrase[0] in _OPENERS or phrase[0].isdigit()
        if may_open and (days := _days(*phrase, today)):
            return days[0] * DAY, (days[1] + 1) * DAY
    return None


def _days(first: str, second: str, third: str, today: int) -> tuple[int, int] | None:
    if first in ("today", "yesterday"):
        day = today - (first == "yesterday")
        return day, day
    number = int(second.rstrip("stndrh")) if _is_number(second.rstrip("stndrh")) else 0
    if first in ("last", "past") and number and third.rstrip("s") in _UNIT_DAYS:
        return today - number * _UNIT_DAYS[third.rstrip("s")], today
    if _is_number(first) and second.rstrip("s") in _UNIT_DAYS and third == "ago":
        unit = _UNIT_DAYS[second.rstrip("s")]
        return today - int(first) * unit - unit // 2, today - int(first) * unit + unit // 2
    if first in ("last", "on") and second in _WEEKDAYS:
        day = today - ((_date(today).tm_wday - _WEEKDAYS.index(second)) % 7 or 7)
        return day, day
    if first in ("this", "last") and second in ("week", "month", "year"):
        end = today if first == "this" else _start_of(second, today) - 1
        return _start_of(second, end), end
    if first in _MONTHS and number:
        wanted = (_MONTHS.index(first) + 1, number)
        return next(
            ((d, d) for d in range(today, today - 366, -1) if _date(d)[1:3] == wanted), None
        )
    return None


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 5


def _date(day: int) -> time.struct_time:
    return time.gmtime(day * DAY)


def _start_of(unit: str, day: int) -> int:
    date = _date(day)
    return day - {"week": date.tm_wday, "month": date.tm_mday - 1, "year": date.tm_yday - 1}[unit]
