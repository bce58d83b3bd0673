"""The files that a shell command writes, and whether a path or a text is one that a guard names."""

from __future__ import annotations

import os

from muse_memory.search.globs import covers
from muse_memory.shell.parser import SimpleCommand, layers, program

_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc", ".json", ".lock", ".log")
_COMMENTS = ("//", "#", "/*", "* ", "--", "<!--")
_IN_COMMENTS = ("@", "lint", "noqa", "ignore", "todo", "fixme", "disable", "pragma")


def written_by(step: SimpleCommand, piped: SimpleCommand | None) -> dict[str, str]:
    """Each file, with the text that it gains as far as the command shows it."""
    words = layers(step.words)[-1]
    name = program("".join(words[:1]))
    operands = [word for word in words[1:] if word and word[0] != "-"]
    text = _printed(step) or (_printed(piped) if piped else "")
    targets = [to for how, to in step.redirects if ">" in how and not how.endswith("&")]
    short = (word.partition(".")[0] for word in words if word[:1] == "-" and len(word) < 9)
    in_place = "--in-place" in words or any("i" in flag and flag[1] != "-" for flag in short)
    if name == "tee":
        targets += operands
    elif name in ("cp", "mv") and len(operands) > 1:
        is_folder = operands[-1].endswith("/")
        targets.append(operands[-1] + (program(operands[0]) if is_folder else ""))
    elif name in ("sed", "gsed", "perl") and in_place:
        scripts = [b for a, b in zip(words, words[1:]) if a == "-e"] or operands[:1]
        targets += [word for word in operands if word not in scripts]
        text = "\n".join(map(_inserted, scripts))
    elif name == "apply_patch" or name == "patch" or words[:2] == ["git", "apply"]:
        marks = ("+++ b/", "*** Update File: ", "*** Add File: ")
        lines = f"{text}\n{''.join(operands)}".split("\n")
        targets += [line[len(m) :].strip() for line in lines for m in marks if line.startswith(m)]
        text = "\n".join(line[1:] for line in lines if line.startswith("+"))
    return dict.fromkeys(targets, text)


def _printed(step: SimpleCommand) -> str:
    is_echo = step.words[:1] in (["echo"], ["printf"])
    return " ".join(step.words[1:]).replace("\\n", "\n") if is_echo else step.input


def _inserted(script: str) -> str:
    """What a sed script puts in: a replacement, or the line of an `a`, `i` or `c`."""
    command = script.lstrip("0123456789,$ ")
    if command.startswith("/"):
        command = command[1:].partition("/")[2].lstrip()
    if command.startswith("s") and len(command) > 1:
        return "".join(command.split(command[1])[2:3])
    return command[1:] if command.startswith(("a", "i", "c")) else ""


def is_within(path: str, glob: str) -> bool:
    """A file's name counts in any folder. A path starts at the root, and covers all below it."""
    glob = os.path.expanduser(glob).replace("\\", "/")
    if os.path.isabs(path) != os.path.isabs(glob):
        return False
    return bool(covers([f"/{glob.removeprefix('./')}" if "/" in glob else glob], path.lstrip("/")))


def is_among(path: str, places: list[str]) -> bool:
    """In one of the folders and of one of the types, where these are given. Prose has to be named."""
    names = {place: place.rpartition("/")[2] for place in places}
    types = [place for place, name in names.items() if name.strip("*") and {".", "*"} & set(name)]
    folders = [place for place in places if place not in types]
    if os.path.isabs(path) or (not types and path.endswith(_PROSE)):
        return False
    return all(any(is_within(path, glob) for glob in some) for some in (types, folders) if some)


def lines_with(text: str, wanted: str) -> list[str]:
    """As whole words. A comment that only speaks of some code does not count."""
    is_for_comments = wanted.startswith(_COMMENTS) or any(m in wanted.lower() for m in _IN_COMMENTS)
    lines = (line.strip() for line in text.split("\n") if wanted in line)
    return [
        line
        for line in lines
        if (is_for_comments or not line.startswith(_COMMENTS)) and _has_word(line, wanted)
    ]


def _has_word(line: str, word: str) -> bool:
    pieces = line.split(word)
    return any(
        not (_is_joined(before[-1:], word[0]) or _is_joined(word[-1], after[:1]))
        for before, after in zip(pieces, pieces[1:])
    )


def _is_joined(left: str, right: str) -> bool:
    return all(char.isalnum() or char == "_" for char in (left, right))
