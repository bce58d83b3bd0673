"""Words that say nothing about a subject."""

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
