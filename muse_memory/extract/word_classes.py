"""General English and programming words, by the part they play. Data only; `form` applies it.

The weights are fitted to these classes: after changing one, run training/train.py again.
Verbs and nouns are listed in their plain form, and a word belongs to one class.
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
