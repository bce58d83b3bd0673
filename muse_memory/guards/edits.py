"""The files that a shell command writes, and whether a path or a text is one that a guard names."""

from __future__ import annotations

import os
import re
from itertools import takewhile

from muse_memory.hosts.event import changed_by
from muse_memory.search.globs import covers
from muse_memory.shell.parser import SimpleCommand, layers, program

MOST_STARS = 2  # in a text, so that matching stays linear
_REMOVERS = ("rm", "unlink", "rmdir", "trash", "shred")
_IN_PLACE = ("sed", "gsed", "perl", "ruby", "yq", "awk", "gawk")
_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc", ".json", ".lock", ".log")
_COMMENTS = ("//", "#", "/*", "* ", "--", "<!--")
_IN_COMMENTS = ("@", "lint", "noqa", "ignore", "todo", "fixme", "disable", "pragma")


def written_by(step: SimpleCommand, piped: SimpleCommand | None, cwd: str) -> dict[str, str | None]:
    """Each file, with the text that it gains as far as the command shows it. None removes it."""
    words = layers(step.words)[-1]
    words = words[1:] if words[:2] in (["git", "rm"], ["git", "mv"]) else words
    name = program("".join(words[:1]))
    operands = [word for word in words[1:] if word and word[0] != "-"]
    text = _printed(step) or (_printed(piped) if piped else "")
    targets = [to for how, to in step.redirects if ">" in how and not how.endswith("&")]
    in_place = any(re.match(r"-[\dalnprsuwzEP]*i|--in-?place", word) for word in words)
    removed = operands if name in _REMOVERS and "--cached" not in words else []
    if name in ("tee", "touch", "truncate", "sponge"):
        targets += operands
    elif name in ("cp", "mv", "rsync") and len(operands) > 1:
        if name != "rsync" and "-t" in words[:-1]:
            folder = words[words.index("-t") + 1]
            operands = [*(word for word in operands if word != folder), f"{folder}/"]
        *sources, last = operands
        is_folder = last.endswith("/") or os.path.isdir(os.path.join(cwd, os.path.expanduser(last)))
        inside = [f"{last}/{os.path.basename(each) or '*'}" for each in sources]
        targets += inside if is_folder else [last]
        removed = sources if name == "mv" else []
    elif name == "find" and ("-delete" in words or ("-exec", "rm") in zip(words, words[1:])):
        starts = list(takewhile(lambda word: word[:1] not in "-(!", words[1:])) or ["."]
        names = [b for a, b in zip(words, words[1:]) if a == "-name"] or ["*"]
        removed = [f"{start}/{each}" for start in starts for each in names]
    elif name in _IN_PLACE and in_place:
        operands = [word for word in operands if word not in ("e", "eval", "inplace")]
        scripts = [b for a, b in zip(words, words[1:]) if a == "-e"] or operands[:1]
        targets += [word for word in operands if word not in scripts]
        text = "\n".join(map(_inserted, scripts))
    elif name == "apply_patch" or name == "patch" or words[:2] == ["git", "apply"]:
        lines = f"{text}\n{''.join(operands)}".split("\n")
        added, removed = changed_by("\n".join(lines))
        targets += [*map(str.strip, added), *_after(lines, "+++ b/")]
        gone = [old for old, new in zip(lines, lines[1:]) if new == "+++ /dev/null"]
        removed = [*map(str.strip, removed), *_after(gone, "--- a/")]
        text = "\n".join(line[1:] for line in lines if line.startswith("+"))
    return {**dict.fromkeys(removed), **dict.fromkeys(targets, text)}


def _after(lines: list[str], mark: str) -> list[str]:
    return [line[len(mark) :].strip() for line in lines if line.startswith(mark)]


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


def pieces_of(text: str) -> list[str]:
    """Between its wildcards. A star that is not part of a name is the code's own: `SELECT *`."""
    wildcard = r"(?<=[\w\[#-])\*|\*(?=_)|(?<=/)\*(?=\.\w)"
    wildcard += "" if text.startswith(("import ", "use ")) else r"|(?<=\w\.)\*|(?<=::)\*"
    return [piece.replace("\\*", "*") for piece in re.split(wildcard, text)]


def lines_with(text: str, wanted: str) -> list[str]:
    """As whole words. A comment that only speaks of some code does not count."""
    pieces = pieces_of(wanted) if "*" in wanted else [wanted]
    longest = max(pieces, key=len)
    if longest not in text:
        return []
    start, end = (r"(?<!\w)" if re.match(r"\w", wanted) else ""), r"(?<!\w(?=\w))"
    found = re.compile(start + r"\w{0,40}".join(map(re.escape, pieces)) + end).search
    is_for_comments = wanted.startswith(_COMMENTS) or any(m in wanted.lower() for m in _IN_COMMENTS)
    lines = (line.strip() for line in text.split("\n") if longest in line)
    return [
        line
        for line in lines
        if (is_for_comments or not line.startswith(_COMMENTS)) and found(line)
    ]
