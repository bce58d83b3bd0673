#!/usr/bin/env python3
"""Fit the weights of the capture judge, or cross-validate it by repository.

    python3 training/train.py MESSAGES.jsonl             rewrites muse_memory/extract/weights.py
    python3 training/train.py MESSAGES.jsonl --validate  prints figures, and writes nothing

docs/architecture.md describes the file and the method.
"""

from __future__ import annotations

import argparse
import math
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from muse_memory.admin import eval_sets  # noqa: E402
from muse_memory.errors import UserError  # noqa: E402
from muse_memory.extract import features, judge  # noqa: E402

Message = dict[str, Any]
Weights = dict[str, dict[str, int]]

ROLES = ("user", "assistant")
FOLDS = 8
EPOCHS = 8
FREEDOM = 0.15  # the prior variance of an ordinary weight
SIGNAL_FREEDOM = 4  # signals are few and broad, so theirs is this many times larger
PAIR_FREEDOM = 0.36  # and pairs are many, so theirs is smaller
ROLE_FREEDOM = 0.6  # how far a role's weight may stray from the one that both share
WRITTEN = "written"  # takes up the far higher share of lessons in sentences.txt; not saved
WRITTEN_WEIGHT = 0.75
FEWEST_SOURCES = 3  # a feature seen in fewer repositories is dropped
STEP = 5  # weights are multiples of this many hundredths of a logit
SMALLEST_WEIGHT = 13


class Example(NamedTuple):
    role: str
    source: str
    durable: bool
    weight: float
    features: list[str]
    signals: set[str]


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def overlap(message: Message, text: str) -> float:
    span = words(message.get("span") or message["text"])
    return len(span & words(text)) / max(1, len(span))


def labelled(path: Path) -> list[Message]:
    messages = [row for row in eval_sets.messages(str(path)) if row["role"] in ROLES]
    for number, message in enumerate(messages):
        message.setdefault("source", f"part {number % FOLDS}")
        message["durable"] = message["label"] == "durable"
        message["sentences"] = judge.read(message["role"], message["text"])
    return messages


def example(
    role: str,
    source: str,
    durable: bool,
    weight: float,
    sentence: features.Sentence,
    context: set[str],
) -> Example:
    signals = features.phrase_features(sentence)
    names = sorted(features.of_sentence(sentence) | signals | context)
    return Example(role, source, durable, weight, names, signals)


def examples(message: Message) -> list[Example]:
    """A durable message gives the sentence that holds its span; a transient one gives them all."""
    sentences = message["sentences"]
    context = features.message_features(sentences)
    if message["durable"]:
        holding = [s for s in sentences if overlap(message, s.text) >= 0.4]
        sentences = sorted(holding, key=lambda s: -overlap(message, s.text))[:1]
    label = message["role"], message["source"], message["durable"]
    return [example(*label, 1, sentence, context) for sentence in sentences]


def written_examples() -> list[Example]:
    found = []
    for line in (HERE / "sentences.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            role, label = line.strip("[]").split()
        elif line and not line.startswith("#"):
            sentence = features.Sentence(line)
            context = {*features.message_features([sentence]), WRITTEN}
            source = f"written {len(found) % 2}"
            found.append(
                example(role, source, label == "durable", WRITTEN_WEIGHT, sentence, context)
            )
    return found


def freedoms(data: list[Example]) -> dict[str, float]:
    """Each feature's prior variance: larger the more it tells the labels apart by itself."""
    mass: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    sources = defaultdict(set)
    for each in data:
        for feature in each.features:
            mass[feature][each.durable] += each.weight
            sources[feature].add(each.source)
    transient, durable = mass[features.ANY_SENTENCE]
    share = durable / (durable + transient)
    signals = set().union(*(each.signals for each in data))
    found = {}
    for feature, (against, favouring) in mass.items():
        if len(sources[feature]) >= FEWEST_SOURCES:
            ratio = (favouring / share + 8) / (against / (1 - share) + 8)
            boost = SIGNAL_FREEDOM if feature in signals else PAIR_FREEDOM if "&" in feature else 1
            found[feature] = FREEDOM * boost * (abs(math.log(ratio)) + 0.1) ** 2
    return {**found, features.ANY_SENTENCE: 2.0, WRITTEN: 1.0}


def fit(data: list[Example]) -> Weights:
    """Logistic regression by dual coordinate ascent, which needs no learning rate."""
    freedom = freedoms(data)
    weights = {role: dict.fromkeys(freedom, 0.0) for role in ROLES}
    known = [[feature for feature in each.features if feature in freedom] for each in data]
    pulls = [0.0] * len(data)
    order, shuffler = list(range(len(data))), random.Random(0)
    for _ in range(EPOCHS):
        shuffler.shuffle(order)
        for number in order:
            each, names = data[number], known[number]
            reach = (1 + ROLE_FREEDOM) * sum(map(freedom.__getitem__, names))
            others = sum(map(weights[each.role].__getitem__, names)) - reach * pulls[number]
            step = best_pull(each, others, reach) - pulls[number]
            pulls[number] += step
            for role, table in weights.items():
                scaled = step * (1 + ROLE_FREEDOM * (role == each.role))
                for feature in names:
                    table[feature] += scaled * freedom[feature]
    for table in weights.values():
        del table[WRITTEN]
    return {
        role: {
            name: STEP * round(100 * w / STEP)
            for name, w in table.items()
            if abs(100 * w) >= SMALLEST_WEIGHT
        }
        for role, table in weights.items()
    }


def best_pull(each: Example, others: float, reach: float) -> float:
    """The pull that equals the example's weighted error once it is applied, by bisection."""
    low, high = -each.weight, each.weight
    for _ in range(16):
        pull = (low + high) / 2
        error = each.durable - 1 / (1 + math.exp(-(others + reach * pull)))
        low, high = (pull, high) if pull < each.weight * error else (low, pull)
    return pull


def module(weights: Weights) -> str:
    """A text for each role, because a hook loads that several times faster than a dict."""
    lines = [
        '"""Written by training/train.py. A sentence scores the sum of its features\' weights.',
        "",
        "A line gives a weight, in hundredths of a logit, and features that have it. Capitals name a",
        "class in `word_lists`. `A B` is A before B, and `A & B` is both anywhere in the sentence.",
        '"""',
        "",
        "WEIGHTS = {",
    ]
    for role, table in weights.items():
        lines.append(f'    "{role}": """\\')
        last = None
        for name, weight in sorted(table.items(), key=lambda item: (-item[1], item[0])):
            if weight == last and len(lines[-1]) + len(name) < 97:
                lines[-1] += f" | {name}"
            else:
                lines.append(f"{weight:+} {name}")
            last = weight
        lines.append('""",')
    return "\n".join([*lines, "}", ""])


def validate(messages: list[Message]) -> None:
    """Judge each message by weights that never saw its repository."""
    sizes = Counter(message["source"] for message in messages)
    fold_of = {source: rank % FOLDS for rank, (source, _) in enumerate(sizes.most_common())}
    data = [each for message in messages for each in examples(message)] + written_examples()
    for fold in range(FOLDS):
        weights = fit([each for each in data if fold_of.get(each.source) != fold])
        for message in messages:
            if fold_of[message["source"]] == fold:
                verdicts = judge.verdicts(
                    message["role"], message["sentences"], weights[message["role"]]
                )
                message["importance"] = max((v.importance for v in verdicts), default=0)
                kept = [v.sentence.text for v in verdicts if v.importance]
                message["on_span"] = any(overlap(message, text) >= 0.5 for text in kept)
                message["score"] = max((v.score for v in verdicts if v.counted), default=-999)
    print(f"{'':28}messages  precision  recall  wrong per 100  precision at the ordinary rate")
    for name, level in (("filed", 4), ("filed or likely", 3), ("filed or held", 2)):
        report(name, messages, [m for m in messages if m["importance"] >= level])
    caught = [m["on_span"] for m in messages if m["durable"] and m["importance"]]
    print(f"of the lessons caught, {sum(caught) / max(1, len(caught)):.2f} carry the labelled fact")
    for role in ROLES:
        theirs = [message for message in messages if message["role"] == role]
        for bar in range(200, -201, -25):
            report(f"{role}, score from {bar}", theirs, [m for m in theirs if m["score"] >= bar])


def report(name: str, messages: list[Message], kept: list[Message]) -> None:
    """The last two columns take the rates of lessons and of mistakes from the random stratum."""
    ordinary = [message for message in messages if message.get("stratum", "random") == "random"]
    right = sum(message["durable"] for message in kept)
    recall = right / max(1, sum(message["durable"] for message in messages))
    wrong = sum(m.get("stratum", "random") == "random" and not m["durable"] for m in kept)
    expected = recall * sum(message["durable"] for message in ordinary)
    print(
        f"{name:28}{len(kept):8}{right / max(1, len(kept)):11.2f}{recall:8.2f}"
        f"{100 * wrong / max(1, len(ordinary)):15.1f}{expected / (expected + wrong or 1):11.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("messages", type=Path)
    parser.add_argument("--validate", action="store_true")
    parser.add_argument(
        "--output", type=Path, default=HERE.parent / "muse_memory/extract/weights.py"
    )
    args = parser.parse_args()
    try:
        messages = labelled(args.messages)
    except UserError as error:
        parser.error(str(error))
    if args.validate:
        validate(messages)
    else:
        data = [each for message in messages for each in examples(message)] + written_examples()
        args.output.write_bytes(module(fit(data)).encode())


if __name__ == "__main__":
    main()
