"""A store with more topics than a hook has time to read, or than a small store's rules cover."""

from unittest import mock

from support import Sandbox

from muse_memory.recall import opening
from muse_memory.search import index
from muse_memory.workspace.scopes import BY_HOOK, Caller, Workspace
from muse_memory.workspace.session import Session

FILLER = "The {0} service writes its report to bucket {0}-out every night. " * 8


class ManyNotes(Sandbox):
    def setUp(self):
        super().setUp()
        folder = self.write("note-0.md", FILLER.format("first")).parent
        for number in range(1, 30):
            (folder / f"note-{number}.md").write_text(FILLER.format(f"job{number}"))

    def test_a_long_note_is_told_for_enough_uncommon_words_and_not_for_one(self):
        cause = "Kafka consumers rebalance endlessly when the heartbeat outlasts the poll timeout. "
        self.write("note-x.md", f"# Tuesday\n\n{FILLER.format('last')}\n\n{cause * 2}")
        asked = (
            "since upgrading the brokers, kafka consumers rebalance and miss a heartbeat in staging"
        )
        self.assertEqual(self.hook("UserPromptSubmit", prompt=asked).files, ["note-x.md"])
        self.assertEqual(
            self.hook("UserPromptSubmit", "two", prompt="draw a heartbeat icon").files, []
        )

    def test_with_no_time_to_index_it_all_the_rules_come_first(self):
        self.write("zz.md", "---\nkind: rule\n---\nAlways squash before merging")
        with (
            mock.patch.object(index, "BATCH", 5),
            Workspace(str(self.project), Caller(BY_HOOK, deadline=0)) as ws,
        ):
            self.assertIn("Always squash", opening.build(ws, Session("")).text)
            self.assertGreater(ws.index(ws.scope()).stale, 20)
