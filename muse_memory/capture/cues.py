"""Wording that settles a sentence without the weights: the data of `plain` and `doubts`.

Phrases are written as `form` reads them: lower case, contractions spelled out.
"""


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(text.split("|"))


LONGEST_CAPTURE = 400

# Tool output with none of these is not examined further.
HINTS = _phrases(
    "always |never |remember|prefer|decided|decision:|from now on|going forward|we use|project uses"
    "|root cause|we released|we chose|we agreed|in all my|not ever|n't ever"
)

EVERYWHERE = _phrases(
    "all my projects|all of my projects|all our projects|all of our projects|all my repos"
    "|all of my repos|all our repos|all my repositories|all of my repositories|across all projects"
    "|in all projects|for all projects|in every project|for every project|in any project"
    "|in every repo|in any repo|in all repos|in every repository|any of my projects|across projects"
)
HEREAFTER = _phrases(
    "from now on|from here on|from this point on|going forward|henceforth|as a rule"
    "|as a general rule|in future sessions|at all times|under no circumstances"
)
# These set a scope only when they open a sentence.
SCOPES = _phrases(
    "in the future|in future|moving forward|next time|in general|by convention|in this repo"
    "|in this repository|in this project|in this codebase|for this project|for this repo|on this project"
)
REMEMBER = _phrases(
    "remember that|remember this ,|remember ,|keep in mind that|keep in mind|bear in mind that"
    "|bear in mind|do not forget that|for future reference|for the record|note for the future"
    "|can you remember that|could you remember that|can you please remember that"
)
REMEMBER_WHO = _phrases("remember we|remember our|remember i|remember my")
LEAD_INS = (*REMEMBER, *SCOPES, *HEREAFTER, "that")
LABELS = {
    **dict.fromkeys(("rule", "convention", "policy"), "rule"),
    "decision": "decision",
    "preference": "preference",
    "gotcha": "fix",
    "lesson": "fix",
}
# What may stand between the start of a rule and its "always" or "never".
BEFORE_ALWAYS = frozenset(
    "you we i should must shall need have to make be sure remember try let us want would like please "
    "do not will that".split()
)
NO_ORDER = _phrases("should |will |would |have |that |do we |do you |do i ")
# "You always forget" complains, and "we don't always" denies.
REPORTERS = _phrases("you|we do not|i do not|we have|i have")
# After "always" or "never", these report what happens instead of asking for something.
REPORTING = frozenset(
    "mind seen heard been gotten done get see reach end hit receive happen seem have had know knew "
    "forget wanted worked fail crash true false null empty zero again once even before good glad "
    "happy welcome".split()
)
ALSO_ORDERING = frozenset("have get end forget fail".split())  # when no subject comes first
VERBS_LIKE_INFLECTED = frozenset(
    "embed seed feed need proceed exceed bring ping focus alias".split()
)
# After these, "that" opens a clause instead of pointing at something.
BEFORE_A_CLAUSE = frozenset(
    "decided agreed is sure check verify ensure assume confirm note out".split()
)
WHOLES = _phrases("project|repo|repository|codebase|app|team|stack|backend|frontend|monorepo")
PARTS = _phrases("service|api|ci|server|database|build|library|cli|site|machine")
BUILT_WITH = _phrases(
    "uses|is built with|is built on|is written in|runs on|targets|is hosted on|is deployed to"
    "|is deployed on|does not use|only uses|only supports|follows|relies on"
)
# By subject, then kind. Adverbs such as "generally" may stand between subject and phrase.
_CHOSE = "decided to use|decided on|decided against|decided to go with|settled on|opted for|chose"
SAYINGS = {
    "we": {
        "decision": _phrases(
            f"{_CHOSE}|decided|agreed|chosen|standardized on|standardised on|are going with"
            "|are standardizing on|are sticking with|went with|switched to|switched from|opted to"
        ),
        "fact": _phrases(
            "use|do not use|no longer use|no longer support|do not support|are using|are not using|deploy to"
            "|deploy with|deploy on|follow|stopped using"
        ),
        "preference": _phrases("prefer|favor|favour"),
        "milestone": _phrases("released|shipped|launched|migrated"),
    },
    "i": {
        "decision": _phrases(_CHOSE),
        "fact": _phrases("no longer use"),
        "preference": _phrases("prefer|favor|favour"),
    },
    "my": {"preference": _phrases("preference is")},
    "our": {
        "rule": _phrases("convention is|policy is|rule is|standard is"),
        "fact": _phrases("stack is|tech stack is"),
    },
    "it": {"decision": _phrases("was decided|was agreed")},
    "decided": {"decision": _phrases("to use|against|to go with")},
    "the": {
        "rule": _phrases("convention is|convention here is|rule is|policy is"),
        "decision": _phrases("decision is|decision was|team decided|team agreed|team chose"),
        "fix": _phrases("root cause was|root cause of|fix was|workaround is"),
    },
    "root": {"fix": _phrases("cause ,")},
}
# Kind, how the clause opens, and what else the sentence must hold. None of these is firm.
LOOSE = (
    ("decision", _phrases("let us go with|let us stick with|let us stick to"), ("for",)),
    ("decision", _phrases("let us standardize on|let us standardise on|let us migrate to"), ()),
    ("preference", ("prefer",), ()),
    ("fix", ("fixed",), ("by",)),
    ("fix", _phrases("the root cause is|the bug was caused by|turns out|it turns out"), ()),
    ("milestone", _phrases("released|shipped|launched"), ()),
)
ADVERBS = frozenset(
    "have always generally usually really strongly much only also all now just normally typically "
    "personally finally already exclusively".split()
)

ONE_OFF = _phrases(
    "for now|right now|this time|today|tonight|for the moment|this once|this task|this pr"
    "|this session|this commit|this review|this run|in this case|this one|never mind|temporarily"
)
POINTING = _phrases(
    "the former|the latter|do the same|the same thing|the same way|like this|like that|this way"
    "|that way|that one"
)
CHOICES = frozenset("option approach suggestion proposal solution idea".split())
WHICH = frozenset("first second third last other previous your".split())
SHOWING = frozenset("show shows shown display displays displayed click hide hidden visible".split())
HEDGES = _phrases(
    "maybe|perhaps|we might|i might|might be|i guess|i wonder|not sure|probably|i thought|what if"
)

# The kind of a sentence that is no plain statement, by its signals and word classes. First wins.
KIND_MARKS = {
    "preference": {"a taste", "PREFER"},
    "decision": {"DECIDE", "LET"},
    "rule": {"a ban", "an order on how to work", "SHOULD", "MUST", "ALWAYS"},
    "fix": {"FIX", "FAIL"},
}
