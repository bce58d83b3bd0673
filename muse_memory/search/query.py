"""A prompt as search terms: all of them with a weight, and sentence by sentence."""

from __future__ import annotations

from muse_memory.search.excerpt import sentences
from muse_memory.search.terms import terms
from muse_memory.search.word_lists import EVERYDAY, TASK

LONGEST = 3000
EVERYDAY_WEIGHT = 0.4


class Query:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:  # the request is usually before or after whatever was pasted
            text = f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"
        self.text = text
        self.weights: dict[str, float] = {}
        self.telling: set[str] = set()  # the terms that can say what the prompt is about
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
                        self.telling.add(term)
            if said:
                self.sentences.append(said)
