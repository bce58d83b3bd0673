"""Whether a prompt asks about earlier sessions. One that is missed can still use `memory_recall`."""

from __future__ import annotations

import re

LONGEST_QUESTION = 200
_ASKS = (
    r"where (?:were|was|are|did|had) (?:we|i|you)(?: at| up to| now| (?:leave|left) off| stop| get to)?"
    r"(?: (?:with|on) (?:this|that|it)| again| yesterday| last time)?\W*$"
    r"|(?:continue|resume|carry on|pick up)(?: \w+){0,2} (?:from )?(?:last (?:time|session)|yesterday)"
    r"|where (?:we|i|you) (?:left off|stopped|were)|(?:leave|left) off|catch me up"
    r"|what (?:were|was) (?:we|i|you) (?:doing|working on)|what did (?:we|i|you) do (?:last|yesterday)"
    r"|what(?:'?s| is) (?:left|back to|finish|next|remaining|the status)(?: to do| here| on this branch)?\W*$"
    r"|wo waren wir|d[oó]nde (?:nos quedamos|est[aá]bamos)|o[uù] en [eé]tions|上次.*哪"
)
# Every form has one of these, so other prompts need no pattern.
_WORDS = (
    "where |left|leave off|continue|resume|carry on|pick up|keep going|catch me|what w|what did"
    "|back to|finish|next|remaining|status|wo waren|nde nos|nde est|en étions|en etions|上次"
).split("|")
# These say so only as a session's first words.
_RESUMES = r"\W*(?:(?:ok|okay|please|let'?s)\W+)*(?:continue|resume|carry on|keep going)(?: please| work)?\W*$"


_NAMES_WORK = (
    r"\W*(?:(?:ok|okay|please|let'?s|can we)\W+)*(?:continue|resume|carry on|pick up|finish|(?:get )?back to)"
    r"(?: working| work)?(?: with| on)? (.+)|.*where (?:were|was|are) (?:we|i) (?:with|on) (.+)"
)
_PAST = (
    r"\b(?:how|what|why|when|where|which \w+) did (?:we|i|you)\b|\b(?:did|have|had)(?:n't)? (?:we|i) (?:ever|already)"
    r"|\bremember (?:when|how|what|that time)\b|\b(?:earlier|previous|past|last|another) (?:session|conversation|chat)"
    r"|\b(?:last (?:time|week|month)|the other day|yesterday|(?:days|weeks|months|while) ago)\b.*\?"
)
_PAST_WORDS = "did|have|had |remember|session|convers|chat|last |day| ago".split("|")


def _plain(prompt: str) -> str:
    return prompt.lower().replace("\u2019", "'").strip()


def for_last_work(prompt: str, *, opens_session: bool) -> str | None:
    """The words that name the work, which may be none. None if it does not ask."""
    said = _plain(prompt)
    if len(said) > LONGEST_QUESTION or not any(word in said for word in _WORDS):
        return None
    sentences = re.split(r"(?<=[.?!])\s+", said)
    resumes = opens_session and re.match(_RESUMES, said)
    if resumes or any(re.search(_ASKS, sentence) for sentence in sentences):
        return ""
    named = re.match(_NAMES_WORK, said) if opens_session else None
    return named[1] or named[2] if named else None


def about_the_past(prompt: str) -> bool:
    said = _plain(prompt) if len(prompt) <= 2 * LONGEST_QUESTION else ""
    return any(word in said for word in _PAST_WORDS) and bool(re.search(_PAST, said))
