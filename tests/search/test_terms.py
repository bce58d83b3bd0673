import calendar
import sqlite3
import time
import unittest
from contextlib import closing

from support import ROOT, needs

from muse_memory.search.query import period_named
from muse_memory.search.terms import stem, terms


def has_fts5():
    with closing(sqlite3.connect(":memory:")) as db:
        return ("ENABLE_FTS5",) in db.execute("PRAGMA compile_options").fetchall()


class Terms(unittest.TestCase):
    @needs(has_fts5(), "SQLite has no FTS5")
    def test_stems_agree_with_the_porter_stemmer_of_sqlite(self):
        text = " ".join(path.read_text("utf-8") for path in (ROOT / "muse_memory").rglob("*.py"))
        words = sorted(
            {w for w in text.lower().split() if w.isascii() and w.isalpha() and len(w) > 4}
        )
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE t USING fts5(word, tokenize = porter)")
            db.execute("CREATE VIRTUAL TABLE v USING fts5vocab(t, instance)")
            db.executemany("INSERT INTO t VALUES (?)", [(word,) for word in words])
            theirs = [term for (term,) in db.execute("SELECT term FROM v ORDER BY doc")]
        self.assertGreater(len(words), 500)
        self.assertEqual([(w, s) for w, s in zip(words, theirs) if stem(w) != s], [])

    def test_an_identifier_gives_itself_and_its_parts(self):
        self.assertEqual(terms("HTTPServer"), ["httpserver", "http", "server"])


class Dates(unittest.TestCase):
    def test_date_words_name_whole_days(self):
        friday = calendar.timegm((2026, 7, 10, 15, 0, 0))
        periods = {
            "yesterday": ("07-09", "07-09"),
            "since last Monday?": ("07-06", "07-06"),
            "this month": ("07-01", "07-10"),
            "last month": ("06-01", "06-30"),
            "last week": ("06-29", "07-05"),
            "the last 3 days": ("07-07", "07-10"),
            "on June 5th": ("06-05", "06-05"),
        }
        for query, days in periods.items():
            with self.subTest(query):
                start, end = period_named(query, friday)
                self.assertEqual(
                    tuple(time.strftime("%m-%d", time.gmtime(t)) for t in (start, end - 1)), days
                )

    def test_other_words_name_no_period(self):
        self.assertIsNone(period_named("this may last", time.time()))
