"""Words that turn up in any talk about software. Sharing a few of them is no sign of a subject."""

from __future__ import annotations

from muse_memory.search.stemmer import stem
from muse_memory.search.stopwords import EVERYDAY, TASK

_LISTED = """
    above accept access accord account achieve across act action active actual adapt addition
    address adjust admin advance advice affect against agent ai allow alternative among amount
    analysis analyze answer api app appear application apply approach appropriate approve
    architecture area arg argument array arrive aspect assert asset assume async attach attempt
    attention attribute auth automatic automatically available avoid aware backend base bash basic
    behave behavior behaviour belong below benefit beyond binary blank block body boolean bottom box
    branch break brief broad browser build built bump busy button cache call careful case catch
    cause cd center centre chance changelog char character checkout child choice choose chose chosen
    ci class clean cleanup cli click client clone close cloud codebase collect color colour column
    com combine command comment commit common compare compile complete complex component compute
    concept concern condition config configuration configure confirm conflict confuse connect
    connection consistent console const constant contain content context control convert copy core
    correct cost count cover coverage crash critical css current custom cut data database date db
    deal decision deep default define definition depend dependency deploy deployment describe
    description design detail detect determine dev develop developer development diff dir direct
    directly directory disable discover discuss display dist doc document documentation double
    download draft drop due duplicate e2e earlier edge effect effort element empty enable endpoint
    engine ensure enter entry env environment equal essential establish event evidence exact except
    exception execute execution exist exit expand expect experience export expose extend extension
    external extra extract face fact failure fall fallback false familiar fast faster feedback fetch
    field fill filter final finish fit flag flow focus folder follow force forget form format
    forward framework free fresh front frontend full fully future gap gather general generate
    generic git github global goal green group grow guidance guide handle head header heavy helper
    hidden hide high higher highlight history hit home hook host html http https human icon id
    identify ignore image immediately impact implementation import improve include incorrect
    increase independent index individual info information init initial inline input insert inside
    install instance instruction integration intend interact interactive interface internal
    introduce invalid investigate involve item javascript job join js json jump key label lack land
    language large larger latest launch layer layout lead learn length level lib library life light
    limit link lint list live load local localhost locally location lock log logic login loop lose
    lost low lower machine maintain major manage manual manually map mark markdown master match
    maximum md measure meet member memory menu merge message meta metadata method middle minimal
    minimum minor miss missing mistake mix mock mode model modify module month multiple name natural
    navigate necessary network node normal note npm null number object obvious occur offer operation
    option optional order org organize origin original output outside overall overview package page
    pair panel parallel param parameter parent parse pass past paste patch path pattern pause
    pending per perform performance period permanent permission personal phase pick picture piece
    pipeline plain plan platform play plugin port position post potential power pr practice pre
    prefer present press prevent preview previous primary print prior priority private proceed
    process prod produce product production program progress project prompt property propose provide
    public publish pull purpose push py python query question random range rate raw reach read
    reader readme rebase rebuild receive recent recommend record red reduce refer reference reflect
    refresh regression regular reject relate release relevant reload rely remain remember remote
    render repeat replace reply repo report repository represent request require requirement rerun
    research reset resolve resource respect respond response rest restart restore result retry
    return reuse reveal reverse revert review risk role room root rough round route row rule runner
    runtime safe sample save schema scope screen script search secondary section select send sent
    separate sequence serve server service session setting setup shape share shell shift shown sign
    similar single site situation size skip slow smaller snippet solution solve source space spec
    special specific specify speed split src stable stack standard state statement status stay step
    stick stop store story straight strategy strict string strong struct structure style sub subject
    submit succeed success successful suite summarize summary supply support surface switch sync
    syntax system tab table tag target task team template temporary term terminal test text
    therefore ticket timeout title tmp todo token tool top topic total touch track treat tree
    trigger trouble true trust ts tsx txt type typescript typical ui unable unexpected unique unit
    unknown unrelated unused upgrade upload url usage user util utility ux valid validate value var
    variable verification version via view visible visual walk warn warning watch web website wide
    window word workflow workspace wrap wrapper written wrote www yaml yml zero
"""
_WORDS = " ".join((_LISTED, *EVERYDAY, *TASK))  # a query knows those only as they are spelled
_known: dict[str, bool] = {}


def is_common(term: str) -> bool:
    if term not in _known:
        _known[term] = len(term) < 2 or term.isdigit() or _is_listed(term)
    return _known[term]


def _is_listed(term: str) -> bool:
    """Stemming the whole list would slow a hook, so only words that start alike are stemmed."""
    start = f" {term[:-1] if len(term) > 3 else term}"  # a stem's last letter may not be the word's
    at = _WORDS.find(start)
    while at >= 0:
        word = _WORDS[at : at + 20].split()[0]
        if term in (word, stem(word)):
            return True
        at = _WORDS.find(start, at + 1)
    return False
