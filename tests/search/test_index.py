import sqlite3
from contextlib import closing
from unittest import mock

from support import Sandbox

from muse_memory.search import topic_entry


class TheIndex(Sandbox):
    def setUp(self):
        super().setUp()
        self.note = self.write("cache.md", "The cache is Redis.")
        self.assertEqual(self.found("redis"), ["cache.md"])
        [self.index] = self.state.rglob(".rag-index.db")

    def found(self, query):
        return [hit["file"] for hit in self.ok("recall", query)]

    def engine(self):
        return self.ok("stats")["scopes"]["project-personal"]["index"]["engine"]

    def test_deleting_it_loses_nothing(self):
        listed = self.ok("list")
        self.index.unlink()
        self.assertEqual(self.ok("list"), listed)

    def test_a_damaged_one_is_rebuilt(self):
        whole = self.index.read_bytes()
        for damaged in (
            b"not a database" * 99,
            whole[: len(whole) // 2],
            whole[:4096] + b"\xff" * len(whole),
        ):
            self.index.write_bytes(damaged)
            self.assertEqual((self.found("redis"), self.engine()), (["cache.md"], "fts5"))

    def test_memory_takes_over_when_it_cannot_be_opened(self):
        self.index.unlink()
        self.index.mkdir()
        self.assertEqual((self.found("redis"), self.engine()), (["cache.md"], "memory"))

    def test_recall_answers_truly_while_a_writer_holds_it(self):
        with closing(sqlite3.connect(self.index, isolation_level=None)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            self.assertEqual(self.found("redis"), ["cache.md"])
            self.note.write_text("The cache is Valkey.")
            self.assertEqual((self.found("redis"), self.found("valkey")), ([], ["cache.md"]))

    def test_one_save_reads_one_topic(self):
        with mock.patch.object(topic_entry, "read_entry", wraps=topic_entry.read_entry) as read:
            self.ok("save", "Builds are cached", "--topic", "builds")
        self.assertEqual([call.args[1] for call in read.call_args_list], ["builds.md"])

    def test_a_file_that_cannot_be_read_does_not_hide_the_rest(self):
        self.write("huge.md", "redis " * 200_000)
        self.assertEqual(self.found("redis"), ["cache.md"])
        self.assertIn("huge.md is over 1 MiB", self.tool("memory_stats"))
