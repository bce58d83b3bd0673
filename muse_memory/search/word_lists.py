"""English word lists for search: stop words, and common words that count for less."""

# These say nothing about a subject, and are not indexed.
STOPWORDS = frozenset(
    """
    a about after again all also am an and any are aren as at be because been before being both but
    by can cant could couldn d did didn do does doesn doing don dont each for from had has have he
    her here him his how i if im in into is isn it its just let lets ll m me might more most my no
    nor not now of off ok okay on once only or other our out over own please pls re s same she
    should shouldn so some such t than thank thanks that the their them then there these they this
    those to too up us ve very was wasn we were what when where which while who whom why will with
    won would wouldn yes you your
    """.split()
)

# Everyday words. A small store cannot tell from its own counts that they are common.
EVERYDAY = frozenset(
    """
    able actually add afternoon afterwards ago agree ahead almost alone along already alright
    although always amazing another anybody anyone anything anyway anywhere apart apparently around
    ask asked away awesome back bad basically became become begin behind believe besides best better
    between big bigger biggest bit bring brought came care carry certain certainly change changed
    cheers clear clearer clearly come comes completely consider continue cool couple course
    currently day days decide definitely difference different difficult done down during early
    easier easily easy either else end enough entire especially even evening eventually ever every
    everybody everyone everything everywhere exactly example excellent explain fair fairly far feel
    felt few figure finally find fine first five found four friend further gave get gets getting
    give given giving go goes going gone good got great guess half hand happen happened happy hard
    having hear heard hello help hey hi hm hmm hold honestly hope hour however huge idea ideas
    important indeed instead interesting itself keep kept kind kinda knew know known last late later
    least leave left less like likely little lol long longer look looked looking looks lot lots love
    made main make makes making many matter may maybe mean meant meanwhile mention mind minute
    moment morning mostly much must myself near nearly need needed needs never new next nice nicer
    night nobody none nope nothing notice obviously often oh old one ones otherwise part particular
    people perfect perhaps person place plus point possible pretty probably problem proper properly
    put quick quickly quite ran rather ready real really reason right run running said saw say
    saying says second see seem seems seen sense several short show side simple simply since small
    somebody somehow someone something sometimes somewhere soon sorry sort sound sounds start still
    stuff suggest suppose sure take taken taking talk tell ten thing things think thinking third
    though thought three through time today together told tomorrow tonight took totally toward tried
    try trying turn twice two under understand unless until upon use used useful using usual usually
    various wait want wanted way ways week weekend well went whatever whenever whether whole wish
    within without wonder work worse worst worth wow wrong yeah year yep yesterday yet yourself yup
    """.split()
)

# Any programming task is asked for in these, so they do not say what it is about.
TASK = frozenset(
    """
    broken bug check code commit create debug delete edit error fail failed failing feature file fix
    function implement issue line merge move open pr prepare push refactor remove rename set update
    verify write
    """.split()
)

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
COMMON = " ".join((_LISTED, *EVERYDAY, *TASK))
