"""A rule's targets: the commands, paths and pieces of code that it names."""

from __future__ import annotations

import re

from muse_memory.guards import vocabulary as words
from muse_memory.guards.commands import ANY

COMMAND, PATH, TEXT = "command", "path", "text"
_SPAN = r"\x00(\d+)\x01"
_BEFORE = (
    r"(?:(?:the|a|an|any|our|old|legacy|new|plain|bare|raw|inline|hyphenated|global|generated|auto-generated"
    r"|(?:files?|code|anything|everything|contents?|snapshots|fixtures|output|artifacts)"
    r" (?:in|under|inside|of|within|ending in|matching)"
    r"|files?|folder|directory|globally installed|system) )*"
)
_AFTER = (
    r"(?: (?:files?|folders?|director(?:y|ies)|commands?|binary|flags?|options?|comments?|calls?"
    r"|statements?|attributes?|casts?|task|directives?|annotations?|macros?|functions?|methods?)\b)*"
)
_AND = r"(?:,? (?:or|and|nor)|,| /)(?: (?:no|never|use|run))? "
_HARMLESS = (
    r"\b(?:by hand|manually|directly|yourself|ever|here|again|please|anywhere|at all|any ?more|first|instead"
    r"|anything$"
    r"|(?:in|for|on|from) (?:this|the|our) (?:repo(?:sitory)?|project|code ?base|workspace|monorepo|checkout"
    r"|machine|box|app)"
    r"|in (?:all|any of) its forms|in any form|(?:under|in) any circumstances?|for any(?:thing| reason)"
    r"|(?:for|to) (?:install|manag|add|debug|logg|pack|dep|skip|bypass|silenc|suppress)\w*(?: \w+){0,2}"
    r"|in (?:the |our |committed |any )?(?:code|sources?)|locally)\b"
)
_ENGLISH = frozenset(
    """
    a an the and or nor not no in on at to for from with by of as is are was it its this that here
    ever again directly manually yourself please anywhere instead before after first command commands
    binary must should under anymore never any all only everywhere once twice when if so because but
    without except unless into against via than then which
    """.split()
)


class Target:
    def __init__(self, kind: str, name: str) -> None:
        self.kind, self.name = kind, name


def masked(rule: str, spans: list[str]) -> str:
    """Each code span becomes one word, so that its punctuation is not read as the sentence's."""

    def mask(found: re.Match[str]) -> str:
        spans.append((found[1] or found[2] or found[3]).strip())
        return f"\0{len(spans) - 1}\1"

    rule = re.sub(r"[\x00\x01]", "", rule).replace("\u2019", "'")
    text = re.sub(r'`([^`]+)`|"([^"`]{2,60})"|(\.?\b[\w.]{1,60}\(\))', mask, rule)
    text = re.sub(r"\*\*|__(?=[A-Z])", "", text) if "/**" not in text else text
    return " ".join(re.sub(r"^[^\w\x00.@/*-]+", "", text).split())


def unmasked(text: str, spans: list[str]) -> str:
    return re.sub(_SPAN, lambda found: spans[int(found[1])], text)


def may_narrow(text: str) -> bool:
    """Whether these words after a thing could narrow the rule."""
    return bool(re.search(r"\w", re.sub(f"(?i){_HARMLESS}", "", text)))


def leading(text: str, spans: list[str], *, is_run: bool = False) -> tuple[list[Target], str]:
    """The list of things that the text begins with, and the rest of it."""
    found: list[Target] = []
    rest = text
    while True:
        text = re.sub(f"(?i)^{_BEFORE}", "", text)
        target, after = _one(text, spans, is_run=is_run)
        folder = not target and re.match(r"([\w-]+|\x00\d+\x01) (?:folder|directory)\b", text)
        if folder:
            target = Target(PATH, _glob(f"{unmasked(folder[1], spans)}/"))
            after = text[folder.end() :]
        if not target:
            return found, rest
        found.append(target)
        rest = re.sub(f"(?i)^{_AFTER}", "", after)
        if not (joint := re.match(f"(?i){_AND}", rest)):
            return found, rest
        text = rest[joint.end() :]


def exactly(text: str, spans: list[str]) -> list[Target]:
    found, rest = leading(text, spans, is_run=True)
    return [] if may_narrow(rest) else found


def first_in(text: str, spans: list[str], kind: str) -> list[Target]:
    """What "it" means: the things that come first, if they are of this kind."""
    for word in re.finditer(r"\S+", text):
        found = leading(text[word.start() :], spans)[0]
        if found and (found[0].kind == kind or "\0" in word[0]):
            return [target for target in found if kind in ("", target.kind)]
    return []


def _one(text: str, spans: list[str], *, is_run: bool) -> tuple[Target | None, str]:
    if span := re.match(_SPAN, text):
        name, rest = spans[int(span[1])], text[span.end() :]
        if re.match(r" (?:folder|directory)\b", rest) and not name.endswith("*"):
            name = f"{name.rstrip('/')}/"
        return _classified(name, is_run=is_run, is_code=True), rest
    parts = re.findall(r"\s*(?:[^\s,]+|,)", text)
    first = "".join(parts[:1])
    is_program = first.rpartition("/")[2] in words.PROGRAMS
    if is_program and (is_run or first not in words.EVERYDAY):
        length = 1
        while length < min(len(parts), 5) and _is_argument(parts[length].strip()):
            length += 1
        return Target(COMMAND, "".join(parts[:length])), "".join(parts[length:])
    return _classified(first, is_run=False, is_code=False), text[len(first) :]


def _is_argument(word: str) -> bool:
    return word not in _ENGLISH and bool(re.fullmatch(r"[a-z.][\w:.-]*|--?[\w-]+", word))


def _classified(name: str, *, is_run: bool, is_code: bool) -> Target | None:
    first = name.partition(" ")[0]
    if re.fullmatch(r"--[a-z][\w-]+", name):
        return Target(COMMAND, f"{ANY} {name}")
    is_script = is_run and re.fullmatch(r"[\w./-]+", first)
    if is_code and (first.rpartition("/")[2] in words.PROGRAMS or is_script):
        name = re.sub(r" (?:<[^<>]*>|\.\.\.|\u2026)", "", name)
        return None if re.search(r"[|;<>$\"']", name) else Target(COMMAND, name)
    if first.startswith("__") and name in words.ANYWHERE:
        return Target(PATH, _glob(f"{name}/"))
    has_extension = "." in name and name.rpartition(".")[2] in words.EXTENSIONS
    is_file = has_extension or re.fullmatch(
        r"\.env[\w.*]*|\.[a-z]+(?:rc|ignore)|[A-Z][a-z]+file|LICENSE", name
    )
    is_folder = "/" in name and name != "and/or" and not name.startswith("//")
    if (is_file or is_folder) and re.fullmatch(r"[\w.*~/][\w.*/&@+-]*", name):
        return Target(PATH, _glob(name))
    looks_like_code = re.fullmatch(
        r"@[\w-]+|!important|debugger|[A-Za-z][a-z]+[A-Z]\w+|\w{2,}(?:\.\w{2,})+", name
    )
    # A plain word, such as `any`, turns up in names and strings.
    is_telling = len(name) > 2 and (not name.isalpha() or not name.islower() or len(name) > 7)
    if name.lower() in words.FILE_TYPES or name in words.BRANDS:
        return None
    if looks_like_code or (is_code and is_telling):
        return Target(TEXT, re.sub(r"\((?:\.\.\.)?\)$", "(", name))
    return None


def _glob(path: str) -> str:
    if path.startswith(".") and "/" not in path and path.rpartition(".")[2] in words.EXTENSIONS:
        is_ending = (
            path[1:] in words.EXTENSIONS or len(path.split(".")[1]) < 4 or ".generated" in path
        )
        return f"*{path}" if is_ending and not path.startswith(".env") else path
    if path.startswith("/") and not path.startswith(("/etc", "/usr", "/var", "/opt")):
        return path[1:]
    return f"**/{path}" if path.rstrip("/") in words.ANYWHERE else path


def types_in(text: str) -> str:
    named = dict.fromkeys(re.findall(r"\b[A-Z]\w+", text))
    return " ".join(filter(None, (words.FILE_TYPES.get(name.lower()) for name in named)))


def places_in(text: str, spans: list[str]) -> str:
    found = re.search(r"(?i)\b(?:in|under|inside|within) .*", text)
    return split_place(f" {found[0]}", spans)[0] if found else ""


def split_place(text: str, spans: list[str]) -> tuple[str, str, str]:
    """For " in src/" or " outside tests": the files meant, those spared, and the rest of the text."""
    text = re.sub(r"(?i)^ for (?:debugging|logging|output)\b", "", text)
    lead = re.match(
        r"(?i)(?: anywhere)? (in|under|inside|within|to|outside(?: of)?) (?:(?:our|the|any) )?",
        text,
    )
    if not lead:
        return "", "", text
    rest = text[lead.end() :]
    listed, after = leading(rest, spans)
    globs = " ".join(target.name for target in listed if target.kind == PATH)
    if not globs and (sort := re.match(r"(?i)([\w-]+)(?: (?:files?|code|sources?))?", rest)):
        name, after = sort[1].lower(), rest[sort.end() :]
        if name == "non-test":
            return "", f"{words.TESTS} tests/ test/", after
        globs = words.TESTS if name in ("test", "tests") else words.FILE_TYPES.get(name, "")
    if not globs:
        return "", "", text
    if lead[1].lower().startswith("outside"):
        return "", f"{globs} tests/ test/" if globs == words.TESTS else globs, after
    return globs, "", after
