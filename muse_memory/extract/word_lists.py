"""English and programming words. Word classes for `features`, and phrases for `plain_statements`.

The weights are fitted to the classes: after changing one, run training/train.py again. Verbs and
nouns are listed in their plain form, and a word belongs to one class. Phrases are written as they are
matched: lower case, contractions spelled out.
"""

GRAMMAR = {
    "I": "i me my myself",
    "WE": "we us our ours",
    "YOU": "you your yours yourself",
    "IT": "it its they them their",
    "THIS": "this that these those",
    "THE": "the",
    "A": "a an some another",
    "IS": "is are am",
    "BE": "be been being",
    "WAS": "was were did had got went came saw ran made said thought found broke took",
    "HAVE": "have has",
    "DO": "do does",
    "NOT": "not no nor none",
    "MUST": "must shall supposed ought mandatory forbidden allowed",
    "SHOULD": "should",
    "CAN": "can",
    "WILL": "will going gonna",
    "WOULD": "would could",
    "ASK": "what why how which who",
    "WHEN": "when where while once until",
    "IF": "if unless whether",
    "ORDER": "before after",
    "BECAUSE": "because since otherwise therefore due",
    "AND": "and or but so then also",
    "TO": "to",
    "IN": "in on at inside under within into",
    "FOR": "for",
    "WITH": "with via through by from",
    "OF": "of about as",
    "THERE": "there here",
    "LET": "let",
    "PLEASE": "please pls plz kindly",
}
CLASSES = {
    **GRAMMAR,
    # Scope and stance
    "ALWAYS": "always never ever whenever wherever everywhere anywhere consistently",
    "USUALLY": "usually generally typically normally default automatically possible",
    "EVERY": "every each any anything everything",
    "ALL": "all both",
    "ONLY": "only exclusively solely",
    "INSTEAD": "instead rather over than without",
    "CHANGED": "anymore longer deprecate obsolete legacy rename migrate switch retire",
    "MEANT": "intentionally deliberately purpose intentional explicitly",
    "NOW": "now currently still yet again already today tomorrow yesterday tonight first next last latest",
    "MAYBE": "maybe perhaps might may probably guess think wonder seem feel likely sure unsure idea",
    "CHAT": "ok okay yes yeah yep nope great perfect nice good thanks thank cool hmm oh ah sorry awesome "
    "excellent well alright hey hi wait right",
    "ASIDE": "btw fyi note remember reminder mind important actually",
    "JUST": "just really very too quite simply",
    "POINTER": "above below following option step phase item number screenshot image attached previous "
    "same other one ones",
    # Verbs
    "NEED": "need",
    "WANT": "want like",
    "PREFER": "prefer favor favour hate dislike avoid prioritize prioritise preference",
    "DECIDE": "decide decision agree chose choose chosen settle stick standardize standardise adopt",
    "USE": "use",
    "KEEP": "keep follow put store name call write treat stay place wrap prefix pin leave",
    "LIVE": "live belong locate host manage own handle generate derive define configure maintain contain",
    "REQUIRE": "require support allow accept reject expect depend rely limit block ignore override enforce",
    "RUN": "run execute install build deploy release publish",
    "GIT": "commit push merge rebase squash branch pr prs tag",
    "EDIT": "add create implement update change make move remove delete refactor replace edit modify clean "
    "improve drop apply revert extract simplify",
    "LOOK": "check look review investigate explain tell see find read verify analyze analyse debug "
    "describe compare give help try know understand",
    "GO": "continue proceed go start finish ahead resume stop done ready complete",
    "FIX": "fix resolve address solve",
    "FAIL": "fail error bug issue problem broken break crash wrong warning missing failure stuck",
    "WORK": "work pass succeed green successfully correctly",
    "SHOW": "show display click render visible hide hidden appear scroll select open load",
    # Nouns
    "SCREEN": "button page screen modal dialog sidebar tab icon menu checkbox dropdown panel view color "
    "ui spinner popup header tooltip banner form list window",
    "PROJECT": "project repo repository codebase app team monorepo backend frontend stack company",
    "NORM": "convention rule policy standard style pattern principle guideline format naming layout "
    "practice consistent compatibility backwards lowercase",
    "PLACE": "ci production prod staging dev development local locally environment env server cloud "
    "windows linux macos machine port main root sandbox",
    "TOOL": "library framework package dependency tool sdk api cli database db script command provider "
    "service version linter model",
    "CODE": "code file class function method type module folder directory comment variable interface "
    "import string schema migration config logic endpoint field",
    "TEST": "test mock lint coverage e2e",
    "DOC": "doc documentation readme example changelog markdown",
    "TASK": "plan task summary question result output log line fixes changes progress status approach",
}

# Spellings that stand for other words, once apostrophes are gone.
SHORT_FORMS = {
    **{f"{verb}nt": f"{verb} not" for verb in "do does did is are was were has have".split()},
    **{f"{verb}nt": f"{verb} not" for verb in "should would could must need".split()},
    "cant": "can not",
    "cannot": "can not",
    "wont": "will not",
    "lets": "let us",
    "u": "you",
    "im": "i am",
    "ive": "i have",
    "weve": "we have",
    "youre": "you are",
    "thats": "that is",
    "whats": "what is",
    "theres": "there is",
    "heres": "here is",
}
ENDINGS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am"}

# Turns of phrase, by what they signal. Each group is one feature.
PHRASES = {
    "a wide scope": "where possible|wherever|as possible|where we can|everywhere|anywhere|whenever"
    "|at all|by default|in all the|across the|all the time|every time|each time|in general"
    "|in this repo|in this project|in this codebase|in the codebase",
    "a lasting change": "no longer|anymore|any more|deprecated|deprecate|renamed|switched|replaced by"
    "|get rid of|migrate to|on purpose|intentionally|backwards compatibility|backward compatibility"
    "|breaking change|breaking changes|source of truth",
    "what we do": "we do not|we have no|we only|we usually|we are not|we are using|we use|we want"
    "|we can not|we never|we always|we keep|we run|i am using|i use|we are on",
    "a taste": "i do not want|i do not like|i prefer|like to avoid|want to avoid|i hate|would rather"
    "|i want every|i want all|i only want|should prefer|would prefer|i never want",
    "a ban": "should not|must not|should never|must never|should always|should only|not allowed"
    "|must always|do not use|stop using|no need to|should avoid|off limits",
    "a limit": "only allows|only supports|only accepts|only runs|only works|does not support"
    "|does not allow|requires|is required|not supported|not available|does not need|can not be"
    "|limitation|silently",
    "talk of rules": "claude.md|agents.md|rule|rules|convention|conventions|remember|invariant"
    "|principle|guidelines|note that|reminder|keep in mind|told you|telling you",
    "a contrast": "instead of|rather than|, not|, never",
    "a request": "can you|could you|can we|could we|i want you|help me|tell me|show me|let me|go ahead",
}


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
