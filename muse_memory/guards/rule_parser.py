"""Parsing a rule's English into guards.

A wrong stop is worse than a missed one. So a clause yields a guard only if every word of it is
understood: whatever is left over may be a condition.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from muse_memory.guards import targets
from muse_memory.guards import vocabulary as words
from muse_memory.guards.commands import commands_in, runs
from muse_memory.guards.guard import COMMITS, CREATE, EDIT, FIRST, RUN, WRITE, Guard
from muse_memory.guards.language import fault_in
from muse_memory.guards.phrases import (
    A_FOLDER,
    ASKED_FOR,
    BAD,
    BANNED,
    BRANCH,
    BREAK,
    CONDITION,
    CROSSES,
    EDIT_VERBS,
    EDITING,
    EXAMPLE,
    EXCEPTION,
    FOR_A_PART,
    FOR_EVERYTHING,
    GOES_BACK_ON,
    NEVER,
    NEVER_HEADING,
    NOT_A_RULE,
    OPENING,
    PART,
    PRONOUN,
    REJECTING,
    REWORDINGS,
    RUNNING,
    USING,
    WITHOUT_ASKING,
)
from muse_memory.guards.targets import COMMAND, PATH, TEXT, Target

LONGEST_RULE = 700


def guards_in(rule: str, *above: str, following: str = "") -> list[str]:
    """`above` are the headings that it lies under, and `following` is the next line."""
    if len(rule) > LONGEST_RULE or re.match(f"(?i){GOES_BACK_ON}", following):
        return []
    spans: list[str] = []
    text = targets.masked(rule, spans)
    text = re.sub(r"\b[A-Z]{2,}\b", lambda word: _in_lower_case(word[0]), text)
    text = re.sub(rf"(?i)\b({NEVER}(?: {RUNNING}| {USING}| {EDITING})?):", r"\1", text)
    text, asks = re.subn(f"(?i){WITHOUT_ASKING}", "", text)
    headings = [
        h.replace("\u2019", "'").encode("ascii", "ignore").decode().strip(" :!.*") for h in above
    ]
    heading, around = "".join(headings[-1:]), " . ".join(headings)
    is_qualified = re.search(f"(?i){EXCEPTION}", f"{heading} {text}") or " | " in text
    if (
        is_qualified
        or re.search(rf"(?i){CONDITION}|{NOT_A_RULE}", around)
        or re.match(EXAMPLE, text)
    ):
        return []
    is_bare_never = re.fullmatch(f"(?i){NEVER_HEADING}", heading)
    is_reversed = re.search(CROSSES, f"{' '.join(above)} {rule}") or re.search(f"(?i){BAD}", around)
    says_never = is_bare_never or re.match(rf"(?i){NEVER} \w+(?: {PRONOUN})?$", heading)
    if is_reversed and not (says_never or re.match(rf"(?i){OPENING}{NEVER}\b", text)):
        return []  # it may show what not to do
    if is_bare_never and not re.match(rf"(?i){NEVER}\b", text):
        text = f"never {text}"
    elif re.fullmatch(rf"(?i){NEVER} (?:{EDIT_VERBS}|{RUNNING})(?: {PRONOUN})?", heading):
        text = f"{re.sub(f'(?i) {PRONOUN}', '', heading)} {text}"
    for wording, usual in REWORDINGS.items():
        text = re.sub(f"(?i){wording}", usual, text)
    found = _Rule(_with_commands_meant(text, spans), spans, asks=bool(asks)).guards()
    if asks:  # which of several things it is said of is not certain
        is_one = len(re.findall(rf"(?i)\b{NEVER}\b", text)) == 1 and not re.search(r"[.;] ", text)
        found = [f"{line} unless asked" for line in found if is_one and line.startswith(RUN)]
    label = re.match(r"(.{1,40}?)(?::| [-\u2013\u2014]+) ", rule)
    is_for_a_part = any(re.search(f"(?i){FOR_A_PART}", each) for each in headings)
    if is_for_a_part or (label and re.fullmatch(f"(?i){PART}|{A_FOLDER}", label[1].strip("*"))):
        return [line for line in found if _names_its_files(Guard(line))]
    return found


def _in_lower_case(word: str) -> str:
    """A name in capitals stays, unless it is a program's."""
    return word.lower() if word.lower() in words.PROGRAMS or word in ("USE", "RUN") else word


def _names_its_files(guard: Guard) -> bool:
    return guard.kind in (EDIT, CREATE) or (guard.kind == WRITE and bool(guard.places))


def _narrows(clause: str) -> bool:
    """Whether it is an afterthought that limits its sentence: "(on main)", "(web app only)"."""
    if len(clause) < 30 and re.match(f"(?i)(?:in |on |only )?{CONDITION}", clause):
        return True
    is_place = re.fullmatch(
        r"(?i)(?:only )?(?:in|on|for|inside|against)(?: \S+){1,4}|[\w ]{1,20} only", clause
    )
    is_advice = re.search(r"(?i)\b(?:use|run|example|instance|speed|safety|consistency)\b", clause)
    is_whole = re.fullmatch(FOR_EVERYTHING, f" {clause}")
    return bool(is_place) and not (is_advice or is_whole) and targets.may_narrow(clause)


def _with_commands_meant(text: str, spans: list[str]) -> str:
    """ "Do not publish packages (`npm publish`)": the verb shows that the brackets hold no remedy."""

    def reworded(found: re.Match[str]) -> str:
        named = targets.exactly(found[2], spans)
        is_meant = named and all(found[1].lower() in target.name.split()[1:] for target in named)
        return f"never run {found[2]}" if is_meant else found[0]

    action = r"(?!run)(\w+)(?: (?!\w+ly\b)\w+)?(?: yourself| globally)?"
    return re.sub(rf"(?i)\b{NEVER} {action} \(([^()]{{1,60}})\)(?=[.!;]|$)", reworded, text)


class _Rule:
    def __init__(self, text: str, spans: list[str], *, asks: bool) -> None:
        self.text, self.spans = text, spans
        self.asks = asks  # it holds only until the user is asked
        self.earlier = ""  # the clauses before this one, where a pronoun's thing is
        self.advised: list[str] = []  # the commands to use instead

    def guards(self) -> list[str]:
        found: list[str] = []
        for sentence in re.split(r"(?<=[.!?])\s+", self.text):
            is_conditional, kept = sentence.endswith("?"), len(found)
            for clause in re.split(f"(?i){BREAK}", sentence):
                clause = clause.strip(" .!,")
                if not is_conditional:
                    found += self._in_clause(re.sub(f"(?i){OPENING}", "", clause))
                # What follows "If ...:" or "In production:" holds only then.
                condition = rf"(?i)(?:{CONDITION}|(?:in|on|inside|for) (?!this|the r|all))"
                is_conditional |= bool(re.match(condition, clause))
                if _narrows(clause):
                    del found[kept:]
                self.earlier += f"{clause} . "
        lines = map(self._sparing_advice, dict.fromkeys(found))
        return [line for line in lines if line and not fault_in(Guard(line))]

    def _sparing_advice(self, line: str) -> str:
        """ "Use `uv run pytest`, not `pytest`" must not stop what it asks for."""
        guard = Guard(line)
        allows = rf"(?i)[.;] (?:(?!{NEVER}\b)[^.;])*\b(?:uses|needs|requires) `?{re.escape(guard.subject)}\b"
        if re.search(allows, targets.unmasked(self.text, self.spans)):
            return ""
        for advised in dict.fromkeys(self.advised) if guard.kind == RUN else ():
            if advised == guard.subject:
                return ""
            if not re.fullmatch(r"[\w./@:= -]+", advised):
                continue
            wraps_it = runs(commands_in(f"{advised} {guard.subject}".split())[1:], guard.subject)
            if wraps_it or runs(commands_in(advised.split()), guard.subject):
                line += f" except {advised}"
        return line

    def _in_clause(self, clause: str) -> Iterator[str]:
        def match(pattern: str) -> re.Match[str] | None:
            return re.fullmatch(pattern, clause, re.IGNORECASE)

        if advice := match(r"(?:always |only )?(?:use|run|prefer|go through) (.+)"):
            listed = targets.leading(re.split(f"(?i){REJECTING}", advice[1])[0], self.spans)[0]
            self.advised += [
                target.name for target in listed if target.kind == COMMAND or "/" in target.name
            ]
        if m := match(r"(?:always |make sure to |must )?run (.+?) before (.+)"):
            yield from self._first(m[1], m[2])
        elif (m := match(r"before (.+?),? (?:always |you must )?run (.+)")) or (
            m := match(rf"{NEVER} (.+?) (?:without|before) (?:first )?running (.+?)(?: first)?")
        ):
            yield from self._first(m[2], m[1])
        elif m := match(r"(.+?) (?:must|has to|needs to) (?:pass|be run|run) before (.+)"):
            yield from self._first(m[1], m[2])
        elif m := match(rf"{NEVER} (?:run|call|use) (.+?) without (\x00\d+\x01)"):
            yield from self._wrapped(m[1], m[2])
        elif re.search(f"(?i){CONDITION}", clause):
            return
        elif m := match(rf"{NEVER} (.+)"):
            yield from self._forbidden(m[1])
        elif m := match(r"(?:leave (.+) alone(?: and .*)?|(?:keep your )?hands off (.+))"):
            yield from self._forbidden(f"edit {m[1] or m[2]}")
        elif m := match(
            rf"(.+?)(?: is| are)? (?:read[- ]only|frozen|immutable)"
            rf"|(.+?) {NEVER} be {EDITING}(.*)"
        ):
            yield from self._passive("edit", m[1] or m[2], m[3] or "")
        elif m := match(rf"(.*?)(?: is| are)? ?(?:{BANNED}|{NEVER} be (?:used|run|called))(.*)"):
            yield from self._passive("", m[1], m[2])
        elif m := match(rf"(.+?){REJECTING} (.+)"):
            yield from self._replaced(m[1], m[2])
        elif m := match(rf"(?:always|only) {RUNNING} (.+?) (?:via|through|with|using) (.+)"):
            yield from self._wrapped(m[1], m[2])
        elif m := match(r"(?:(?:always|only|this (?:project|repo)) )?uses? (?:only )?(\S+)(.*)"):
            name = targets.unmasked(m[1], self.spans)
            if re.fullmatch(FOR_EVERYTHING, m[2]) or not targets.may_narrow(m[2]):
                yield from (
                    f"{RUN}: {rival}"
                    for rival in words.RIVALS.get(name, ())
                    if rival not in self.text
                )

    def _first(self, step: str, later: str) -> Iterator[str]:
        steps, rest = targets.leading(step, self.spans, is_run=True)
        later = re.sub(r"(?i)^(?:(?:you|every|each|any|a|running) )+", "", later)
        commands: list[str] = []
        for part in re.split(r" (?:or|and) ", later):
            commands += [
                command
                for action, command in words.LATER_STEPS.items()
                if re.fullmatch(
                    rf"(?i)(?:git )?(?:{action})(?: (?:any |your )?(?:changes|code|anything))?",
                    part,
                )
            ] or [t.name for t in targets.exactly(part, self.spans) if t.kind == COMMAND]
        if not targets.may_narrow(rest) and " or " not in step:
            names = (name for t in steps if t.kind == COMMAND for name in t.name.split(" && "))
            for name in (name.removesuffix(" .") for name in names):
                yield from (f"{FIRST}: {name} before {command}" for command in commands)

    def _wrapped(self, program: str, wrapper: str) -> Iterator[str]:
        """ "Always run rspec through `bundle exec`" is against running it bare."""
        for outer in targets.exactly(wrapper, self.spans)[:1]:
            for inner in targets.exactly(program, self.spans):
                if runs(commands_in(f"{outer.name} {inner.name}".split())[1:], inner.name):
                    self.advised.append(outer.name)
                    yield f"{RUN}: {inner.name}"

    def _passive(self, verb: str, subject: str, rest: str) -> Iterator[str]:
        subject = re.sub(r"(?i) (?:is|are|comes?|gets?) .* and$", "", subject)
        if not subject:  # "helm install: not allowed"
            subject = self.earlier.removesuffix(" . ").rpartition(" . ")[2]
        if not verb and re.match(rf"(?i)(?:running|using|calling|{EDIT_VERBS}) ", subject):
            yield from self._forbidden(f"{subject}{rest}")
            return
        is_file = all(target.kind == PATH for target in targets.leading(subject, self.spans)[0])
        yield from self._forbidden(f"{verb or ('edit' if is_file else 'use')} {subject}{rest}")
        if not verb and is_file:
            yield from self._forbidden(f"{subject}{rest}")

    def _replaced(self, instead: str, rejected: str) -> Iterator[str]:
        """ "Use X, not Y", where the words around X say where it holds."""
        advice = re.fullmatch(
            r"(?i)(?:(.*?) ?\b(?:uses?|run|write|call|prefer|with|through|via) )?(.+)", instead
        )
        assert advice
        listed, rest = targets.leading(advice[2], self.spans, is_run=True)
        quoted = (targets.unmasked(span, self.spans) for span in re.findall(r"\0\d+\x01", instead))
        self.advised += [*(target.name for target in listed), *quoted]
        if re.match(f"(?i)(?:{RUNNING}|{USING}|{EDIT_VERBS}) ", rejected):
            self.earlier += f"{instead} . "
            is_placed = re.match(r"(?i)(?:in|inside|under|for|on|within) ", instead)
            yield from () if is_placed else self._forbidden(rejected)
        elif re.search(r"(?i)\b(?:fails?|breaks?|is|was|comes?)\b", advice[1] or ""):
            return  # it reports something
        elif advice[1] is not None or (listed and not rest):
            around = f"{advice[1] or ''} {rest}"
            places = targets.places_in(around, self.spans)
            is_narrowed = re.search(
                r"(?i)\b(?:in|inside|under|within|on|for|to) (?!this|all|every|pack|dep)", around
            )
            if places or not is_narrowed:
                yield from self._forbidden(f"use {rejected}", places)

    def _forbidden(self, action: str, places: str = "") -> Iterator[str]:
        if self.asks and (asked := re.fullmatch(ASKED_FOR, action.lower())):
            yield from (f"{RUN}: {words.ASKED_FOR[verb]}" for verb in asked.groups() if verb)
            return
        if git := list(self._git(action)):
            with_lease = (line.replace("--force", "--force-with-lease") for line in git)
            spares_lease = "lease" in targets.unmasked(self.text, self.spans).replace("release", "")
            is_named = "--force" in targets.unmasked(action, self.spans)
            yield from git if spares_lease or is_named else (*git, *with_lease)
            return
        if "co-authored" in targets.unmasked(action, self.spans).lower():
            yield f"{WRITE}: Co-authored-by in {COMMITS}"
            return
        if m := re.fullmatch(r"(?i)(silenc|suppress|disabl)\w* .*? (?:with|using) (.+)", action):
            action = f"use {m[2]}"
        plain = targets.unmasked(action, self.spans)
        if m := re.fullmatch(r"(?i)(?:pass|add|use) (--[\w-]+) (?:to|with|on) ([\w -]+)", plain):
            yield from (f"{RUN}: {t.name} {m[1]}" for t in targets.exactly(m[2], self.spans))
            return
        if m := re.fullmatch(r"(?i)import (?:from )?([\w@/.-]+)(.*)", plain):
            yield from self._imports(m[1], m[2])
            return
        if action.startswith("touching "):  # said of commands too
            yield from self._forbidden(action.removeprefix("touching "))
        if m := re.fullmatch(r"(?i)(?:(?:run|call) (\S+)(?: directly)?|use (\S+) directly)", plain):
            task = m[1] or m[2]
            if re.fullmatch(r"(?!node:|bun:)[a-z][\w-]*(?::[\w-]+)+", task):
                yield f"{RUN}: {task}"
                return
        if m := re.fullmatch(r"(?i)(?:use |using )?(?:the )?(\x00\d+\x01)(?: types?)?(.*)", action):
            yield from self._keyword(targets.unmasked(m[1], self.spans), m[2], places)
        verbs = rf"(?i)(?:({EDIT_VERBS})|(creat\w+)|({RUNNING})|({USING})) (.+)"
        m = re.fullmatch(verbs, action)
        edit, create, run, use, named = m.groups() if m else ("", "", "", "", action)
        if pronoun := re.match(f"(?i){PRONOUN}", named):
            listed = targets.first_in(
                self.earlier, self.spans, PATH if edit else COMMAND if run else ""
            )
            rest = named[pronoun.end() :]
        else:
            is_program = bool(run) or (use == "use" and named in words.PROGRAMS)
            listed, rest = targets.leading(named, self.spans, is_run=is_program)
        where, spared, rest = targets.split_place(rest, self.spans)
        if targets.may_narrow(rest):
            return
        for target in listed:
            if target.kind == PATH and (edit or create):
                yield from self._paths(EDIT if edit else CREATE, target, where)
            elif target.kind == PATH and use == "commit" and not where and "*" not in target.name:
                yield f"{RUN}: git add {target.name}"
            elif target.kind == COMMAND and not (edit or create or where or use == "commit"):
                # "Don't use curl to install things" leaves curl its other uses.
                is_one_use = target.name in words.GENERAL and re.search(
                    "(?i) (?:to|for) (?!any|this|the|our)", rest
                )
                if not (is_one_use or "/" in places or "&&" in target.name):
                    yield f"{RUN}: {target.name}"
            elif target.kind == TEXT and not (edit or create or run):
                files = where or places or targets.types_in(self.text)
                line = f"{WRITE}: {target.name}" + (f" in {files}" if files else "")
                yield line + "".join(f" except {glob}" for glob in spared.split())

    def _keyword(self, name: str, rest: str, places: str) -> Iterator[str]:
        """A plain word is looked for only in the forms that it has in its language."""
        forms, types = words.KEYWORDS.get(name, ((), ""))
        where, spared, rest = targets.split_place(rest, self.spans)
        if not (spared or targets.may_narrow(rest)):
            files = where or places
            files = files if "*." in files else f"{files} {types}".strip()
            yield from (f"{WRITE}: {form} in {files}" for form in forms)

    def _imports(self, module: str, rest: str) -> Iterator[str]:
        where, spared, rest = targets.split_place(rest, self.spans)
        if not (spared or targets.may_narrow(rest)) and module.islower():
            for form in ("import {}", "from {} import", "from '{}'", 'from "{}"'):
                yield f"{WRITE}: {form.format(module)}" + (f" in {where}" if where else "")

    def _paths(self, kind: str, target: Target, where: str) -> Iterator[str]:
        folders = [place.rstrip("/") for place in where.split() if "*." not in place]
        for path in [f"{folder}/**/{target.name}" for folder in folders] or [target.name]:
            yield f"{kind}: {path}"

    def _git(self, action: str) -> Iterator[str]:
        plain = targets.unmasked(action, self.spans)
        for pattern, command in words.GIT_ACTIONS.items():
            m = re.match(rf"(?i)(?:(?:run|use|do) )?(?:a |git )?(?:{pattern})(?![\w-])", plain)
            if not m:
                continue
            rest = re.sub(r"^ (?:to|on) any (?:branch|remote)", "", plain[m.end() :])
            to = re.match(
                rf"(?: directly| straight| changes| commits| code)* (?:to|on|onto) (?:the )?"
                rf"((?:{BRANCH}(?:,? or |,? and |, | ?/ ?)?)+)(?: branch(?:es)?)?",
                rest,
            )
            branches = (
                re.findall(BRANCH, to[1]) if to and not targets.may_narrow(rest[to.end() :]) else []
            )
            if branches and re.match(r"(?i)(?:direct\w* )?commit|push or commit", plain):
                yield f"{RUN}: git commit on {' '.join(branches)}"
            if command == "git commit":
                return
            if branches and "push" in command:
                yield from (f"{RUN}: {command} {name}" for name in branches)
            elif not targets.may_narrow(rest) and "direct" not in plain:
                yield f"{RUN}: {command}"
            elif (other := re.match(" or (.+)", rest)) and (more := list(self._git(other[1]))):
                is_narrowed = re.search(BRANCH, rest)  # "never force-push or push to main"
                yield from more if is_narrowed else [f"{RUN}: {command}", *more]
            return
