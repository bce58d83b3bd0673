"""Wording that settles a sentence without the weights: the data of `plain`.

Phrases are written as `form` reads them: lower case, contractions spelled out.
"""


def phrases(text: str) -> tuple[str, ...]:
    return tuple(text.split("|"))


LONGEST_CAPTURE = 400

# Far into a long message, a sentence with none of these is not examined.
HINTS = phrases(
    "always |never |remember|prefer|decided|decision:|from now on|going forward|we use|project uses"
    "|root cause|we released|we chose|we agreed|in all my|not ever|n't ever"
)

EVERYWHERE = phrases(
    "all my projects|all of my projects|all our projects|all of our projects|all my repos"
    "|all of my repos|all our repos|all my repositories|all of my repositories|across all projects"
    "|in all projects|for all projects|in every project|for every project|in any project"
    "|in every repo|in any repo|in all repos|in every repository|any of my projects|across projects"
)
HEREAFTER = phrases(
    "from now on|from here on|from this point on|going forward|henceforth|as a rule"
    "|as a general rule|in future sessions|at all times|under no circumstances"
)
# These set a scope only when they open a sentence.
SCOPES = phrases(
    "in the future|in future|moving forward|next time|in general|by convention|in this repo"
    "|in this repository|in this project|in this codebase|for this project|for this repo|on this project"
)
REMEMBER = phrases(
    "remember that|remember this ,|remember ,|keep in mind that|keep in mind|bear in mind that"
    "|bear in mind|do not forget that|do not forget ,|for future reference|for the record"
    "|note for the future|note for next time|remember for next time that|remember for next time ,"
    "|remember this for later ,|remember this for next time ,|memorize that|memorize this ,"
    "|make a note that|save this to memory ,|save to memory ,|add to memory ,|reminder that|reminder ,"
)
# These also open a nudge about the task: "reminder: push when you are done".
NUDGES = phrases("reminder|do not forget ,|make a note")
BEFORE_REMEMBER = phrases(
    "can you please|can you|could you please|could you|i want you to|i need you to|you should"
    "|you must|you need to|one thing to|something to|a|as a"
)
REMEMBER_WHO = phrases("remember we|remember our|remember i|remember my")
LEAD_INS = (*SCOPES, *HEREAFTER, "that", "it is important to", "it is important that")
# These say where or when, and need no comma before "we" or "always".
SETTINGS = frozenset("in for at on before after when here yesterday internally".split())
EACH_TIME = phrases(
    "whenever you|every time you|each time you|any time you|anytime you|before every commit"
    "|before each commit|before every push|before each push|before every release|after every change"
    "|after each change"
)
NO_OCCASION = phrases("ready|a chance|you can|you want|you like|you have time|step|phase|click")
# A statement ends where one of these begins, so the question mark is not its own.
AFTERTHOUGHTS = phrases(", can you |, could you |, so can you |, ok?|, okay?")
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
NO_ORDER = phrases("should |will |would |have |that |do we |do you |do i ")
# "You always forget" complains, and "we don't always" denies.
REPORTERS = phrases("you|we do not|i do not|we have|i have")
# After "always" or "never", these report what happens instead of asking for something.
REPORTING = frozenset(
    "mind seen heard been gotten done get see reach end hit receive happen seem have had know knew "
    "forget wanted worked fail crash true false null empty zero again once even before good glad "
    "happy welcome click visible hidden available empty present".split()
)
ALSO_ORDERING = frozenset("have get end forget fail".split())  # when no subject comes first
VERBS_LIKE_INFLECTED = frozenset(
    "embed seed feed need proceed exceed bring ping focus alias".split()
)
WHOLES = phrases("project|repo|repository|codebase|app|team|stack|backend|frontend|monorepo")
PARTS = phrases("service|api|ci|server|database|build|library|cli|site|machine")
BUILT_WITH = phrases(
    "uses|is built with|is built on|is written in|runs on|targets|is hosted on|is deployed to"
    "|is deployed on|does not use|only uses|only supports|follows|relies on"
)
# By subject, then kind. Adverbs such as "generally" may stand between subject and phrase.
_CHOSE = "decided to use|decided on|decided against|decided to go with|settled on|opted for|chose"
SAYINGS = {
    "we": {
        "decision": phrases(
            f"{_CHOSE}|decided|agreed|chosen|standardized on|standardised on|are going with"
            "|are standardizing on|are sticking with|went with|switched to|switched from|opted to"
            "|made the decision|made a decision|ended up going with|ended up choosing|picked|adopted"
            "|are switching to|are switching from|are migrating to|will go with|will stick with"
        ),
        "fact": phrases(
            "use|do not use|no longer use|no longer support|do not support|are using|are not using|been using"
            "|deploy to|deploy with|deploy on|follow|stopped using|rely on"
        ),
        "preference": phrases("prefer|favor|favour"),
        "milestone": phrases("released|shipped|launched|migrated"),
    },
    "i": {
        "decision": phrases(f"{_CHOSE}|decided we will use|decided not to use"),
        "fact": phrases("no longer use"),
        "preference": phrases("prefer|favor|favour"),
    },
    "my": {"preference": phrases("preference is")},
    "our": {
        "rule": phrases("convention is|policy is|rule is|standard is"),
        "decision": phrases("team decided|team has decided|team agreed|team chose"),
        "fact": phrases("stack is|tech stack is"),
    },
    "it": {"decision": phrases("was decided|was agreed|has been decided|has been agreed")},
    "decided": {"decision": phrases("to use|against|to go with")},
    "the": {
        "rule": phrases("convention is|convention here is|rule is|policy is"),
        "decision": phrases(
            "decision is|decision was|team decided|team has decided|team agreed|team chose"
        ),
        "fix": phrases("root cause was|root cause of|fix was|workaround is"),
    },
    "root": {"fix": phrases("cause ,")},
}
# These also describe the code at hand. They are firm only before a name: "we are using Vite".
OF_A_NAME = phrases(
    "are using|are not using|been using|rely on|picked|adopted|are switching to|will go with"
    "|will stick with"
)
# Kind, how the clause opens, and what else the sentence must hold. None of these is firm.
LOOSE = (
    ("decision", phrases("let us go with|let us stick with|let us stick to"), ("for",)),
    ("decision", phrases("let us standardize on|let us standardise on|let us migrate to"), ()),
    ("decision", phrases("we will use|we will be using"), ("for",)),
    ("decision", phrases("we moved from|we dropped"), ("to", "for")),
    ("decision", phrases("i decided to keep|i have decided"), ()),
    ("preference", phrases("prefer|i would rather you|i do not like|i want every"), ()),
    ("fact", phrases("we only|we no longer|we also no longer"), ()),
    ("rule", phrases("stop using|stop adding|stop writing|remember to"), ()),
    ("fact", phrases("i use|we run|we store|we host"), ()),
    ("fix", ("fixed",), ("by",)),
    ("fix", phrases("the root cause is|the bug was caused by|turns out|it turns out"), ()),
    ("milestone", phrases("released|shipped|launched"), ()),
)
ADVERBS = frozenset(
    "have always generally usually really strongly much only also all now just normally typically "
    "personally finally already exclusively mostly mainly primarily currently still actually".split()
)


# The kind of a sentence that is no plain statement, by its signals and word classes. First wins.
KIND_MARKS = {
    "preference": {"a taste", "PREFER"},
    "decision": {"DECIDE", "LET"},
    "rule": {"a ban", "an order on how to work", "SHOULD", "MUST", "ALWAYS"},
    "fix": {"FIX", "FAIL"},
}
