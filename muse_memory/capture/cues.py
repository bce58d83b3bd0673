"""The wording that marks a sentence as worth keeping. Data only; `extract` applies it."""

# A cheap first look: a message with none of these is not examined further.
HINTS = (
    *("always", "never", "remember", "prefer", "decid", "decision", "from now on", "going forward"),
    *("we use", "uses ", "we don't", "root cause", "fixed", "released", "shipped", "migrated"),
    *("requires", "is built", "runs on", "we chose", "we agreed", "in all my", "must "),
)

_LEAD = r"^(?:(?:please|and|also|so|ok|okay|btw|note|important)\W+)*"
_HEREAFTER = r"(?:from now on|going forward|in (?:all|every) (?:of )?(?:my )?\w+|in this (?:repo\w*|project))"

# (kind, importance when the user says it, pattern). The first match wins; 4 and up is certain.
CUES = (
    (
        "rule",
        4,
        _LEAD
        + rf"(?:{_HEREAFTER},? )?(?:please )?(?:(?:you|we) (?:should |must )?)?(?:always|never) (?!mind)\w",
    ),
    ("rule", 4, _LEAD + _HEREAFTER),
    ("fact", 4, _LEAD + r"remember(?: that\b|:)"),
    ("decision", 4, r"\b(?:we|i)(?:'ve| have)? (?:decided|agreed|chose)\b|^decision:"),
    (
        "fact",
        4,
        _LEAD
        + r"(?:we use|we don't use|(?:this|the|our) (?:project|repo\w*|app) (?:uses|is built (?:on|with)|runs on))\b",
    ),
    ("preference", 4, _LEAD + r"(?:i|we) (?:always |generally |usually )?prefer\b"),
    ("fix", 4, r"\bthe root cause (?:of .{3,80} )?(?:was|is)\b"),
    ("fix", 3, r"^fixed .{5,}(?: by |: )"),
    ("milestone", 3, r"\b(?:released|shipped) (?:v|version )?\d|\bmigrated .{0,60}\bto \w"),
    ("preference", 3, r"\bprefer \w"),
    ("fact", 2, r"\brequires \w"),
)

# Questions, one-offs, and sentences that point at something only the conversation can supply.
UNFIT = (
    r"\?$|:$|\b(?:for now|right now|yet|this time|today)\b"
    r"|\b(?:do|use|run|try|touch) (?:that|this|it)(?: again)?\W*$"
)
EVERYWHERE = (
    r"\b(?:(?:all|every|any) (?:of )?(?:my |our )?(?:projects?|repos?|repositories)|globally)\b"
)
REQUEST_TO_REMEMBER = _LEAD + r"remember(?: that\b|:)\s*"
