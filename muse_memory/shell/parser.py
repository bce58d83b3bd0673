"""Reading a command line as a shell would, in one pass. Nothing is expanded, and nothing run."""

from __future__ import annotations

LONGEST_LINE = 200_000  # without its here-documents
_DEEPEST = 8
_KEYWORDS = frozenset("if then else elif do while until ! {".split())
_SHELLS = ("sh", "bash", "zsh", "dash")
# Programs that run the rest of their line, with those of their options that take a value.
_WRAPPERS = {
    **dict.fromkeys("time nohup command exec bunx pnpx corepack rtk fvm stdbuf".split(), ""),
    "sudo": "-u -g",
    "env": "-u -C",
    "nice": "-n",
    "timeout": "-s -k",
    "watch": "-n",
    "xargs": "-n -I -P -L -d",
    "npx": "-p --package",
    "uvx": "--from --with",
}
_RUNNERS = {
    **dict.fromkeys("uv poetry pipenv pdm hatch pipx".split(), ("run",)),
    **dict.fromkeys("npm pnpm yarn bundle mise".split(), ("exec", "dlx")),
    "bun": ("x",),
    "python": ("-m",),
    "py": ("-m",),
}
# These run a command somewhere else, or with other settings: how many words name the place.
_REACHING = {
    **dict.fromkeys(("docker compose run", "docker compose exec", "docker exec", "docker run"), 1),
    **dict.fromkeys(("docker-compose run", "docker-compose exec", "podman exec", "podman run"), 1),
    **dict.fromkeys(("rustup run", "kubectl exec", "direnv exec", "aws-vault exec"), 1),
    **dict.fromkeys(("conda run", "pixi run", "devbox run", "op run", "doppler run"), 0),
    **dict.fromkeys(("dotenv", "cross-env", "asdf exec", "rbenv exec", "nix develop", "doas"), 0),
    **dict.fromkeys((*_SHELLS, "python", "node", "ruby", "php"), 0),  # and their scripts
}
_REACHING_OPTIONS = "-e --env -v --volume -w --workdir -u --user -p -n --name --env-file".split()
_RUNNER_OPTIONS = "--with --python --project --directory --extra --group --package --filter"


class SimpleCommand:
    """One program with its words, and the operator before it."""

    def __init__(self, operator: str, depth: int) -> None:
        self.operator = operator
        self.depth = depth  # in subshells
        self.words: list[str] = []
        self.written: list[str] = []  # the words with their quotes
        self.redirects: list[tuple[str, str]] = []  # (operator, target)
        self.input = ""  # a here-document
        self.inner: list[SimpleCommand] = []  # what `$(...)` runs


def read(command: str) -> list[SimpleCommand]:
    return _Reader(command.replace("\r\n", "\n")).commands(0)


def every_step(command: str, depth: int = 0) -> list[SimpleCommand]:
    """In the order that they run, with those of substitutions and of `sh -c`."""
    return _flat(read(command), depth)


def _flat(steps: list[SimpleCommand], depth: int) -> list[SimpleCommand]:
    found: list[SimpleCommand] = []
    for step in steps:
        step.depth += depth
        found += [*_flat(step.inner, step.depth + 1), step]
        words = layers(step.words)[-1]
        if words and program(words[0]) in _SHELLS and step.depth < _DEEPEST:
            has_script = len(words) > 2 and words[1] in ("-c", "-lc", "-ec", "-ic")
            script = words[2] if has_script else step.input if len(words) == 1 else ""
            found += every_step(script, step.depth + 1)
    return found


def program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def layers(words: list[str], *, reach: bool = False) -> list[list[str]]:
    """The command, then what each wrapper in it runs: `sudo npx tsc`, `npx tsc`, `tsc`.

    With `reach`, also what it runs in a container or a toolchain, and an interpreter's script.
    """
    found: list[list[str]] = []
    at = 0
    while len(found) < _DEEPEST:
        while at < len(words) and (words[at] in _KEYWORDS or is_assignment(words[at])):
            at += 1
        if at >= len(words):
            break
        found.append(words[at:])
        name, following = program(words[at]).rstrip("0123456789."), "".join(words[at + 1 : at + 2])
        if name in _WRAPPERS and following not in ("-v", "-V"):
            at, valued = at + 1, _WRAPPERS[name].split()
        elif following in _RUNNERS.get(name, ()):
            at, valued = at + 2, _RUNNER_OPTIONS.split()
        elif reach and (inner := _reached(name, words[at + 1 :])):
            at = len(words) - len(inner)
            continue
        else:
            break
        while at < len(words) and words[at].startswith("-"):
            at += 2 if words[at] in valued else 1
        at += name == "timeout" or words[at : at + 1] == ["proxy"]
    return found or [[]]


def _reached(name: str, words: list[str]) -> list[str]:
    lead, at = [name], 0
    while at < min(len(words), 40):
        if words[at] == "--":
            return words[at + 1 :] if " ".join(lead[:2]) in _REACHING or name in _REACHING else []
        if words[at].startswith("-"):
            if name in _REACHING and name != "dotenv":  # its option may take code
                return []
            at += 2 if words[at] in (*_REACHING_OPTIONS, "-f") else 1
            continue
        if any(_REACHING.get(" ".join(lead[:n])) == len(lead) - n for n in (1, 2, 3)):
            return words[at:]
        lead.append(words[at])
        at += 1
    return []


def _label_start(steps: list[SimpleCommand]) -> int:
    """Where the label `a|b` of a `case` begins, which the steps end with."""
    start = len(steps) - 1
    while start and len(steps) - start < 20 and steps[start].operator == "|":
        start -= 1
    return start


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.end = text, 0, min(len(text), LONGEST_LINE)
        self.awaited: list[tuple[SimpleCommand, str]] = []  # here-documents on the next line

    def commands(self, nesting: int, closer: str = "") -> list[SimpleCommand]:
        text, depth = self.text, 0
        steps = [SimpleCommand("", 0)]
        while self.at < self.end:
            char, pair, step = text[self.at], text[self.at : self.at + 2], steps[-1]
            if char == closer and not depth:
                self.at += 1
                break
            if char in " \t" or pair == "\\\n":
                self.at += 1 + (char == "\\")
            elif char == "#":
                self.at = self._next("\n", self.at)
            elif char == "(" and step.words and step.words[-1].endswith("="):  # an array
                self.at = self._next(")", self.at) + 1
            elif char == ")" and not depth and step.words:
                self.at += 1
                steps[_label_start(steps) :] = [SimpleCommand(";", depth)]
            elif char in "()":
                self.at += 1
                depth = depth + 1 if char == "(" else max(0, depth - 1)
                if char == "(" and step.words:
                    steps.append(SimpleCommand(";", depth))
                elif char == "(":
                    step.depth = depth
            elif char in "<>" or pair in ("&>", "1>", "2>"):
                self._redirect(step, nesting, closer)
            elif char in ";&|\n":
                operator = pair if pair in ("&&", "||", "|&") else char
                self.at += len(operator)
                if char == "\n":
                    self._here_documents()
                if char != "\n" or step.words or step.redirects:
                    steps.append(SimpleCommand(";" if char == "\n" else operator, depth))
            else:
                start = self.at
                step.words.append(self._word(step, nesting, closer))
                step.written.append(text[start : self.at])
        is_dangling = steps[-1].operator == ";" and not (steps[-1].words or steps[-1].redirects)
        return steps[:-1] if is_dangling else steps

    def _next(self, mark: str, start: int) -> int:
        found = self.text.find(mark, start)
        return len(self.text) if found < 0 else found

    def _redirect(self, step: SimpleCommand, nesting: int, closer: str) -> None:
        text, start = self.text, self.at
        self.at += 1
        while self.at < min(len(text), start + 3) and text[self.at] in "<>&|":
            self.at += 1
        operator = text[start : self.at]
        self.at += operator == "<<" and text.startswith("-", self.at)
        while text.startswith((" ", "\t"), self.at):
            self.at += 1
        target = self._word(step, nesting, closer)
        if operator == "<<":
            self.awaited.append((step, target))
        elif operator == "<<<":
            step.input = target
        else:
            step.redirects.append((operator, target))

    def _here_documents(self) -> None:
        for step, ending in self.awaited:
            lines, start = [], self.at
            while self.at < len(self.text):
                end = self._next("\n", self.at)
                line, self.at = self.text[self.at : end], end + 1
                if line.strip() == ending:
                    break
                lines.append(line)
            step.input = "\n".join(lines)
            self.end = min(len(self.text), self.end + self.at - start)
        self.awaited = []

    def _word(self, step: SimpleCommand, nesting: int, closer: str) -> str:
        text, parts, is_quoted = self.text, [], False
        while self.at < self.end:
            start, char, after = self.at, text[self.at], text[self.at + 1 : self.at + 2]
            if not is_quoted and (char in " \t\n;&|<>()" or char == closer):
                break
            self.at += 1
            if char == '"':
                is_quoted = not is_quoted
            elif char == "'" and not is_quoted:
                self.at = self._next("'", self.at) + 1
                parts.append(text[start + 1 : self.at - 1])
            elif char == "\\" and after in ('"$`\\\n' if is_quoted else "\"'$`\\\n ;&|<>()"):
                self.at += 1  # before anything else it stays, as in a Windows path
                parts.append(after.strip("\n"))
            elif (char == "`" or char + after == "$(") and nesting < _DEEPEST:
                self.at += char == "$"
                step.inner += self.commands(nesting + 1, ")" if char == "$" else "`")
                parts.append(text[start : self.at])
            else:
                parts.append(char)
        return "".join(parts)
