"""Finding passwords that people chose, by their look and the words around them.

Each value is judged by a window of fixed size, so time is linear.
"""

from __future__ import annotations

import re

from muse_memory.redaction import formats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    Cued = Iterable[tuple[str, str]]

_REACH = 100
MOST_JUDGED = 300  # values in one text; for any more, a label shortly before is enough
_RUN = r"(?:(?<!\S)-[pP](?=\S{6}))?([\w!@#$%^&*+.?~-]{6,})"
_REST = r"""(?:(?=[!-~])[^"'`<>,;|])*"""  # a range of all that is not ASCII is slow to compile
_BEFORE_A_HOST = r"(.{6,100})@[a-z\d-]{1,63}\.[a-z\d.-]{2,100}"
_WORDS = "|".join(word.replace("_", " ") for word in formats.PASSWORD_WORDS.split())
_FOREIGN = rf"(?:{_WORDS})[^\s\d:=\"'`]{{0,4}}"
_SHORT = (
    r"(?<![a-z])(?:pw|mdp|psk)|(?-i:(?<=[_-])pass|(?<=_)PASS|(?<=[a-z])Pass)|(?<=\w\.)pass(?==)"
)
_PROGRAMS_OWN = r"(?:require|store|key)pass|masterauth|(?:bind|root)pw|securestring"
_LABEL = rf"(?:pass(?:word|wd|phrase|code)|{_SHORT}|{_PROGRAMS_OWN}|{_FOREIGN})"
_OTHER_KEYS = "cache primary foreign sort partition public idempotency object row host lock gpg pgp"
_ANY_KEY = "".join(f"(?<!{word}[ _-])(?<!{word})" for word in _OTHER_KEYS.split()) + "key"
_KEY = rf"(?:secret|token|{_ANY_KEY}|{'|'.join(formats.KEY_WORDS.split())})"
_PLAIN = r"[^\W\d_]{1,15}"
_IS = r"(?:is|was|ist|war|est|es|era|é|è|är|er|это|是|が)"
_USER = r"[\w.@+-]{1,40}"
_Q = r"""["'`]?"""

_LOG_IN = (
    r"\b(?:(?:log|sign|ssh)(?:g?ed|g?ing|s)?[ -]?(?:in|on|into)|(?:connect|authenticat)\w{0,3})"
)
# Each pattern below comes after its cues: any text that it matches has one of them.
_LABELS = f"pass pw mdp psk masterauth securestring {formats.PASSWORD_WORDS}"
_LOGGING_IN = "log sign ssh connect authenticat"
_KEYS = f"secret token key {formats.KEY_WORDS}"
_ARGUMENT = r"[^\s|;&]{1,40} "
# What stands just before a password, even one such as plum-river-42.
_SURELY_BEFORE = (
    (
        _LOGGING_IN,
        rf"{_LOG_IN}(?: \S{{1,60}}){{0,4}} as {_Q}{_USER}{_Q}(?:,? (?:with|using|and)|,| /) ",
    ),
    ("pass pw", rf"(?<!\S)--?{_PLAIN}{formats.JOINED} "),
    (_LOGGING_IN, rf"{_LOG_IN} (?:with|using) {_USER} and "),
    ("pass pw", rf"{formats.JOINED}(?:_[a-z]{{1,12}})?{_Q} ?[:=] ?"),
    (
        "passw",
        rf"(?:\b|_)(?:passwd-reset|(?:re)?set[_-]?passw(?:or)?d|changepassword)(?:\.sh)? {_USER} ",
    ),
)
# What stands just before a password.
_BEFORE = (
    *_SURELY_BEFORE,
    (formats.PASSWORD_WORDS, rf"{_FOREIGN}(?:,? (?:\w')?{_PLAIN}){{0,5}} ?[:\uff1a=]? ?"),
    (
        _LABELS,
        rf"{_LABEL}(?:'s|(?:,? \(?{_PLAIN}\)?){{0,5}},? (?:is|was|be|to|remains|becomes|now|still)) ",
    ),
    (
        _LABELS,
        rf"{_LABEL}(?:\d|_[a-z]{{1,12}}| \({_PLAIN}\))?(?:: str)?\s{{0,3}}(?:[:\uff1a=-]|->|<-|→|:-|\?=)?\s{{1,9}}",
    ),
    (_LABELS, rf"{_LABEL}(?:\d|_[a-z]{{1,12}})?(?:[:\uff1a=]|:-)"),
    (
        "pass p: auth secret",
        r"\b(?:the|my|our) pass is |\bpass:|\bp: |/p:|(?-i:\bAUTH) |\bsecret \d ",
    ),
    # Code and config: a name, then the value in quotes or between tags.
    (
        _LABELS,
        rf"""{_LABEL}(?:["'], ?|\()["']|{_LABEL}["'][^\n]{{0,12}}(?:value|default)\W{{1,4}}|{_LABEL}">""",
    ),
    (
        "auth login cred",
        rf"""(?:auth|login|credentials?|authenticate) ?=? ?\(["']{_USER}["'], ?["']""",
    ),
    ("identified", r"identified (?:with \w{1,30} )?by "),
    # A user, then the password.
    (
        "log sign cred account user",
        rf"\b(?:logins?|log in|sign in|creds|credentials|account|user(?:name)?/pass\w*)\b"
        rf"(?: {_PLAIN}){{0,4}}:? {_Q}{_USER}{_Q}(?: / |[/:])",
    ),
    ("-u -a", rf"(?:\s-[ua]|--user|--auth) {_Q}{_USER}[:,]"),
    ("pass user", rf"(?:htpasswd -\w*b\w* \S+|net user|add_user|change_password) {_USER} "),
    (":", rf":\d{{4,5}}:[\w*-]{{1,40}}:{_USER}:"),  # .pgpass
    # A flag, where the program is given a user too, or is known to take a password so.
    (
        "-p -w",
        r"(?:\s(?:-[ud]|--user\w*)[ =]|\b(?:mongo\w*|login|sqlcmd|zip|unzip|7za?|u?n?rar)\b)[^\n|;&]*\s-[pw] ?",
    ),
    ("ssh-keygen", r"ssh-keygen[^\n]* -[np] "),
)
# These say less, so the value must be one that could hardly be a name.
_BEFORE_A_STRONG_ONE = (
    ("-p", r"\s-p ?"),
    ("auth cred", rf"(?:(?<!o)auth|creds?|credentials){_Q} ?[:=] ?{_Q}(?:{_USER}[:/])?"),
    (
        "pass pw secret token auth creds",
        rf"\s--?[\w.-]{{0,30}}(?:pass|pw|secret|token|auth|creds)[ =]{_Q}(?:{_USER}:)?",
    ),
    # Any argument of a program that is named for passwords.
    (
        "pass",
        rf"(?:passwd|chpass|[_-]pass(?:word|phrase)|(?:set|change)password|password[_-](?:re)?set)"
        rf"(?:[_-]\w{{1,12}})?(?:\.sh|\.py)? (?:{_ARGUMENT}){{0,3}}",
    ),
    (
        "/ :",
        rf"(?<![\w/.-])(?:admin\w*|root|postgres|sa|guest|demo|user|{_USER}@{_USER}){_Q}(?: / |[/:])",
    ),
)
_TAKES_NO_PASSWORD = r"\b(?:mkdir|cargo|git|grep|cp|scp|rsync|tsc|mvn|pytest|compose|wget|claude)\s"
# "The password form" is not a password.
_ENDS = r"(?=$|[^\w -]| (?:for|of|on|to|in|and|but|now|here|für|de|du|del)\b| \W|です)"
_AFTER = (
    (_LABELS, rf" ?(?:{_IS}|as|for|when asked for) ?(?:[\w'-]{{1,15}} ){{0,4}}{_LABEL}{_ENDS}"),
    (_LABELS, rf" {{1,9}}(?:\(|#|//|<-|←|-) ?(?:{_PLAIN} ){{0,2}}{_LABEL}{_ENDS}"),
    (_LOGGING_IN, rf" to {_LOG_IN}\b"),
    ("sudo pass", r" ?\| ?(?:sudo -S|chpasswd|[^\n]*--password-stdin)"),
)


def found_in(text: str, *, when_unsure: bool) -> Iterator[tuple[int, int]]:
    """`when_unsure`: also a value that merely stands near a credential's name."""
    if not when_unsure and "://" in text:
        yield from _in_links(text)
    done = judged = 0
    for run in re.finditer(_RUN, text, re.ASCII):
        value = run[1].rstrip(".?").strip("*")
        start = run.start(1) + run[1].find(value)
        if text.endswith(":", 0, start) and (login := re.fullmatch(_BEFORE_A_HOST, value)):
            value = login[1]
        end = start + len(value)
        is_folder_or_call = len(value) < 20 and text.startswith(("/", "("), end)
        if start < done or is_folder_or_call or value.isalpha():
            continue
        before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        around = f"{before}{value[:2]} {after}".lower()
        has_cue = after.startswith("@") or any(cue in around for cue in formats.PASSWORD_CUES)
        if not (has_cue and is_password_like(value)):
            continue
        if re.match(formats.PHRASE, value):
            is_wordy = len(re.findall("[a-z]{3,}", value)) > 1 and judged < MOST_JUDGED
            judged += is_wordy
            if is_wordy and _ends_with(_SURELY_BEFORE, before):
                yield start, (done := end)
            continue
        if (judged := judged + 1) > MOST_JUDGED:
            is_secret = bool(re.search(_LABEL, before[-30:], re.IGNORECASE))
        else:
            is_secret = _is_given(before, value, after)
        if is_secret or (when_unsure and _is_near(before, value, after)):
            rest = None if after.startswith(("@", "/")) else re.compile(_REST).match(text, end)
            done = end + len(rest[0].rstrip(".?:)]}*\\") if rest else "")
            yield start, done


def _in_links(text: str) -> Iterator[tuple[int, int]]:
    """The token of a link that lets its holder in, as its path or the words before it say."""
    purpose = "reset|magic|verify|verification|confirm|confirmation|activate|activation|invite"
    purpose += "|invitation|otp|sign[_-]?in|login|one-?time|recover|recovery|unlock|secret"
    said = (
        rf"(?i)(?:{purpose}|single-use)\b[\w -]{{0,30}}(?:link|url)\b.{{0,30}}$|{_LOG_IN} here\W*$"
    )
    for link in re.finditer(r"://[^\s/]{1,200}(/[^\s\"'`<>)]{16,2000})", text):
        lead = text[max(0, link.start() - _REACH) : link.start()].rstrip("htps")
        for token in re.finditer(r"(?<=[/=#])[\w.~%-]{15,}[\w-]", link[1], re.ASCII):
            path = link[1][: token.start()]
            is_id = re.search(r"/(?:commits?|blob|tree)/|(?:id|state)=$", path)
            lets_in = re.search(rf"(?i)(?<![a-z])(?:{purpose})s?(?![a-z])", path)
            if not is_id and _is_token(token[0]) and (lets_in or re.search(said, lead)):
                yield link.start(1) + token.start(), link.start(1) + token.end()


def _is_token(value: str) -> bool:
    """Generated, in one case or both: not a name or a slug."""
    if value in (value.lower(), value.upper()):
        return len(re.findall(r"\d[A-Za-z]", value)) > (1 if value.isalnum() else 3)
    in_words = sum(map(len, re.findall("[A-Z][a-z]{3,}|(?<![A-Za-z0-9])[a-z]{3,}", value)))
    return in_words < 0.6 * len(value) or bool(re.search("[b-df-hj-np-tv-xz]{5}", value))


def is_password_like(value: str) -> bool:
    if len(value) < 6 or value.isalpha() or not any(map(str.isalpha, value)):
        return False
    if not re.search(r"\d|\w[!@#$%^&*]+\w", value):
        return False
    return not any(re.match(other, value) for other in formats.NOT_PASSWORDS)


def _is_strong(value: str) -> bool:
    """Unlike codec2, Base64Encoder or a commit."""
    if re.fullmatch(r"(?:user|deploy|test|admin|dev|app|svc)\d{1,3}", value):  # an account
        return False
    return not re.fullmatch(r"[A-Za-z_]+\d(?:\d?(?:[A-Z][a-z]{2,}){1,4})?|[0-9a-f]{7,}", value)


def _is_given(before: str, value: str, after: str) -> bool:
    if re.fullmatch(r"(?i)[a-z_]*pass(?:word)?\d", value) and not before.endswith(" "):
        return False  # a form's second field
    if _ends_with(_BEFORE, before) or _starts_with(_AFTER, after):
        return True
    if re.fullmatch(r"[\w-]{20,}", value) and _is_token(value):
        named = rf"""{_KEY}(?:["'], ?|[^\s\w]?|'s| api|\w{{0,2}})(?: {_IS})? ?[:=\uff1a]? ?"""
        named += rf"|{_KEY},? (?:(?:for|of|on|from|in)(?: \S{{1,20}}){{1,3}}(?: is|:)|to|is now) "
        in_url = r"://\S*/[\w-]*(?:secret|token|hook|invite|reset|password|key)s?/"
        if _ends_with([(_KEYS, named), ("://", in_url), ("cookie", r"cookie:.*=")], before):
            return True
        if _starts_with([(_KEYS, rf" {_IS} (?:\w{{1,15}} ){{0,3}}{_KEY}{_ENDS}")], after):
            return True
    if after.startswith("@"):  # user:password@host
        return _ends_with([(":", r"\w(?<!mailto):")], before)
    line = before.rpartition("\n")[2]
    if re.search(_TAKES_NO_PASSWORD, line):
        return False
    is_process = re.search(r"(?:\s\?|pts/\d+)\s.{0,30}\d:\d\d \S.* $", line)  # as `ps` lists it
    if is_process and re.match(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d).*[!@#$%^&*]", value):
        return True
    is_pair = _ends_with([("/", r"\b(?:admin|root) / ")], line)
    return is_pair or (_is_strong(value) and _ends_with(_BEFORE_A_STRONG_ONE, line))


def _is_near(before: str, value: str, after: str) -> bool:
    around = f"{before[-80:]} {after[:60]}"
    if _is_in([(_LABELS, _LABEL)], around):
        return True
    others = [(_KEYS, _KEY), ("cred log sign", r"credential|\bcreds\b|\blog ?in\b|\bsign in\b")]
    return _is_strong(value) and _is_in(others, around)


def _ends_with(patterns: Cued, before: str) -> bool:
    return _is_in(patterns, before, end=rf"(?:{_Q}|\*\*)\Z")


def _starts_with(patterns: Cued, after: str) -> bool:
    return _is_in(patterns, after, start=rf"\A{_Q}")


def _is_in(patterns: Cued, text: str, start: str = "", end: str = "") -> bool:
    """Compiling is what costs, so a pattern waits for its cue, and the other languages for theirs."""
    folded = text.replace("İ", "i").casefold()

    def has(cues: str) -> bool:
        return any(cue.replace("_", " ") in folded for cue in cues.split())

    words = _WORDS if has(formats.PASSWORD_WORDS) else "(?!)"
    wanted = (pattern.replace(_WORDS, words) for cues, pattern in patterns if has(cues))
    return any(re.search(f"{start}(?:{each}){end}", text, re.IGNORECASE) for each in wanted)
