"""Word lists for English."""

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
