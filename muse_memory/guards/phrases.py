"""Patterns for `rule_parser`: how a rule forbids, advises or sets a condition."""

from __future__ import annotations

EXCEPTION = (
    r"\b(?:unless|except|exceptions?|other than|apart from|until|only (?:if|when|after|with)"
    r"|(?:is|are|'s) (?:fine|ok|okay|allowed|acceptable)|without (?:asking|my|explicit|approval|permission)"
    r"|(?:if|where|when) (?:possible|you can)|ask (?:me )?first|last resort"
    r"|(?:if|when) (?:I|the user) (?:\w+ly )?(?:ask|tell|say|request)s?|go ahead|no problem"
    r"|however|(?:never|not|n't) .*[.;] (?:you|we) (?:may|can)(?! ?not|'t| never)|[.;] (?:but|only (?:in|on|for)))\b"
)
GOES_BACK_ON = r"\W*(?:except|unless|but\b|however|(?:the )?(?:one|only) exception)"
WITHOUT_ASKING = (
    r" without (?:first )?(?:asking(?: me| the user)?(?: first)?"
    r"|(?:my |the user's |explicit )*(?:approval|permission))(?=[.!]?$)"
)
_VERB = "(commit|push|merge|deploy|publish)"
ASKED_FOR = rf"{_VERB}(?: or {_VERB})?(?: anything| changes| code)?"
# What is under these headings, or begins so, is not said to the agent, or shows what not to do.
NOT_A_RULE = r"\b(?:examples?|ask|samples?|templates?|wording|optional|history)\b"
EXAMPLE = r"(?i)(?:for )?(?:example|e\.g\.|bad|good|wrong|right|before|after|old|was)\b[^:]{0,20}:"
BAD = r"\b(?:don'?ts?|do not|never|avoid|bad|wrong|incorrect|anti-?patterns?|mistakes|deprecated)\b"
CROSSES = "[\u274c\u274e\u2716-\u2718\u26d4\U0001f6ab\U0001f44e]"
# A heading or a label that keeps what follows to one part of a project, or one system.
PART = (
    r"(?:(?:in|on|for) )?(?:the )?(?:front-?end|back-?end|client|server|mobile|ios|android|windows"
    r"|macos|linux|ci|releas(?:e|es|ing)|legacy)(?: (?:only|app|process|rules|conventions))?"
)
A_FOLDER = r"(?:in )?`?(?:[\w.-]+/[\w./*-]*)`?"
FOR_A_PART = rf"^(?:{PART}|{A_FOLDER})(?: \(.*\))?$|^only for |\b(?:windows|macos|linux)\b|\w/[`)]"
CONDITION = (
    r"\b(?:if|when|whenever|while|during|once (?:a|the|it|they)|after|without|usually|generally|ideally"
    r"|try to|sometimes|used to|prod|production|staging|on (?:windows|macos|linux|ci))\b"
)
BREAK = (
    r";|:\s|\s[-\u2013\u2014]+\s|\u2014|[()]|,? (?:so|but|because|since)\b"
    r"|, (?=(?:it|they|that|which|as|i|we|you|use|run|always|just|even|return|prefer|go|fix|add|ask)\b)"
    # A comma before a clause of its own, which neither goes on with a list nor narrows it.
    r"|, (?!(?:or|and|nor|not?|never|do|don't|in|on|at|for|from|to|with|within|inside|outside|under|against"
    r"|before|then|only|instead|rather|like|such|\w+ly|\w+ing)\b)(?=[a-z]+(?: (?!or |and )[a-z']+){2,}\.?$)"
)
NEVER = (
    r"(?:never(?: ever)?|do not(?: ever)?|don'?t(?: ever)?|(?:must|should|may|shall) ?(?:not|n't|never)"
    r"|under no circumstances(?: (?:should|may) you)?|avoid|stop(?= [\w-]+ing\b)|no more|no)"
)
OPENING = r"^(?:(?:please|and|also|you|we|agents?|claude|i said|remember|just|absolutely),? )*"
RUNNING = r"(?:run|running|execute|invoke|launch|start|do)"
USING = (
    r"(?:use|using|call|calling|pass|add|adding|write|leave|introduce|put|commit|include|cast with)"
)
EDITING = (
    r"(?:hand[- ])?(?:edit|modify|modifie|chang|touch|alter|updat|overwrit|patch|write (?:to|in|into))"
    r"(?:e|es|s|ing|ed|d)?\b"
)
EDIT_VERBS = (
    rf"(?:make (?:any )?)?(?:(?:manual|direct)(?:ly)? )?(?:\w+(?:,| or|, or) ){{0,2}}{EDITING}"
    r"(?:(?:,| or|, or) \w+){0,2}(?: to| in)?"
)
BANNED = (
    r"(?:strictly )?(?:forbidden|banned|prohibited|not allowed|not permitted|disallowed|off[- ]limits"
    r"|off the table|not to be (?:used|run))"
)
PRONOUN = (
    r"(?:it|them|these|those|(?:that|this|these|those|the) (?:files?|folder|directory|command)"
    r"|(?:anything|files) (?:in )?there)\b(?! (?:in|under|inside) (?!this))"
)
NEVER_HEADING = (
    rf"(?:what )?(?:{NEVER}|don'?ts|{BANNED}|things to avoid|not to do)"
    r"(?: do(?: this| these)?| commands| actions)?"
)
REJECTING = r"(?:,? (?:and )?(?:never|don'?t|do not)|,? instead of|,? rather than|(?:,| and) not)"
FOR_EVERYTHING = (
    r" for (?:everything|all|packages?|dependenc\w+)\b.*| as (?:the|our) package manager"
    r"| only| exclusively"
)
BRANCH = r"(?:main|master|develop|dev|trunk|release)"
# Other ways to say a thing that is understood, each with the usual way.
REWORDINGS = {
    rf"^{BANNED}: ": "never touching ",
    r"^read[- ]only(?: files| paths)?: ": "never edit ",
    r"\b(?:treat|consider) (.{1,80}?) (?:as )?(read[- ]only|frozen|immutable|off[- ]limits)": r"\1 is \2",
    r" directly is (?:not |un)supported": " is forbidden",
    r"^(?:package manager|test runner|formatter|linter): (?!never|no|do|use)": "use ",
    r" \(((?:not|never|instead of) [^()]{1,60})\)(?=[.!;]|$)": r", \1",
    r"\bprior to\b": "before",
    r"\b(?:make sure|ensure)(?: that)? (.{1,80}?) (?:pass(?:es)?|succeeds?|is clean)\b": r"run \1",
    r"\b(?:type-?check|lint|format|test|build|verify)(?: \w+){0,2} (?:with|using|via)"
    r" (.{1,60} before )": r"run \1",
    r"(?<=\x01) when (?:committing|pushing)(?=[.!;]|$)": "",
    r"\b(?:destructive|dangerous|interactive|generated)(?: git)? (?:commands|operations|files),?"
    r" (?:like|such as) ": "",
    r"\b(before [\w ]{1,40}), (?=(?:always |you must )?run )": r"\1 ",
    r"\b(?:stay away from|steer clear of|refrain from|keep out of|stay out of)\b": "avoid touching",
    r"\bprefer (.{1,60}?) over\b": r"use \1, not",
    # "Lockfiles (`a.lock`, `b.lock`)" means what is in the brackets.
    r"\b(?:the )?(?:(?:generated|dev|lock|destructive|interactive) ?)?(?:git )?"
    r"(?:files?|server|code|folders?|commands)"
    r" \(((?:\x00\d+\x01(?:,? or |, )?){1,9})\)": r"\1",
    rf"\b({NEVER} (?:{EDIT_VERBS}))((?: by hand| manually| directly)?(?:[.!;]|$))": r"\1 it\2",
}
