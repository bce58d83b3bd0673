import json
import os
from unittest import mock

from support import Sandbox

from muse_memory.admin import eval_sets, evaluate
from muse_memory.learn import proposals
from muse_memory.recall import on_request


def jsonl(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


class Eval(Sandbox):
    def collection(self, name, *prompts):
        folder = self.root / "sets" / name
        (folder / "notes").mkdir(parents=True)
        for note, data in eval_sets.built_in()[0].notes.items():
            (folder / "notes" / note).write_bytes(data)
        jsonl(folder / "prompts.jsonl", *({"prompt": p, "relevant": r} for p, r in prompts))
        return folder

    def test_the_smoke_check_passes_without_the_users_store_or_settings(self):
        self.configure(capture_enabled=False, min_score=100)
        os.environ["XDG_DATA_HOME"] = str(self.root / "data")
        before, environment = sorted(self.root.rglob("*")), dict(os.environ)
        result = self.ok("eval")
        for key in ("recall_top1", "recall_at3", "capture_precision", "capture_recall"):
            self.assertGreaterEqual(result[key], result["floors"][key])
        self.assertEqual((sorted(self.root.rglob("*")), dict(os.environ)), (before, environment))

    def test_the_smoke_check_fails_when_recall_or_capture_is_broken(self):
        for module, name in ((on_request, "recall"), (proposals, "stated_in")):
            with self.subTest(name), mock.patch.object(module, name, return_value=[]):
                result = self.cli("eval", "--json")
                self.assertEqual((result.status, result.json["ok"]), (1, False))

    def test_recall_is_scored_for_each_collection_and_over_all_prompts(self):
        error = "QueuePool limit of size 5 overflow 10 reached"
        right = self.collection("right", (error, ["pool-exhausted.md"]), ("???", []))
        self.collection("wrong", *[("zebra crossing", ["money.md"])] * 3, (error, []))
        result = self.ok("eval", "--recall", right.parent)
        for key in ("hit@1", "hit@3", "injected", "bm25_hit@1", "bm25_hit@3"):
            self.assertEqual(result["all"][key], 0.25, key)
        self.assertEqual((result["all"]["silent"], result["all"]["prompts"]), (0.5, 6))
        self.assertGreater(result["all"]["chars"], len(error))
        self.assertEqual(self.ok("eval", "--recall", right)["all"], result["collections"]["right"])

    def test_what_cannot_be_measured_is_null(self):
        folder = self.collection("one", ("invoice amounts", ["money.md"]))
        with mock.patch.object(evaluate, "sqlite_with_fts5", return_value=""):
            scores = self.ok("eval", "--recall", folder)["all"]
        self.assertEqual([scores[k] for k in ("hit@1", "silent", "bm25_hit@1")], [1, None, None])

    def test_capture_is_scored_against_the_labels(self):
        rule = {"role": "user", "text": "Always run ruff before pushing"}
        path = jsonl(
            self.root / "messages.jsonl",
            {**rule, "label": "durable", "span": "run ruff"},
            {**rule, "label": "durable", "span": "something else entirely", "stratum": "enriched"},
            {**rule, "label": "transient", "span": None},
            {**rule, "label": "unsure"},
            {"role": "user", "text": "hello", "label": "durable", "span": "hello"},
            {"role": "user", "text": "hello", "label": "durable"},
        )
        expected = {"messages": 5, "on_span": 0.5, "junk": 25.0}
        for stage in ("filed", "caught"):
            expected.update({f"{stage}_precision": 0.667, f"{stage}_recall": 0.5})
        self.assertEqual(self.ok("eval", "--capture", path), expected)

    def test_a_set_that_would_mislead_is_refused(self):
        cases = {
            "holds no collection": ("--recall", self.root / "absent"),
            "line 1 names 'gone.md'": ("--recall", self.collection("a", ("x", ["gone.md"]))),
            "line 1 must be": ("--recall", self.collection("b", ("x", "money.md"))),
            "is empty": ("--recall", self.collection("c")),
            "cannot read": ("--capture", self.root / "absent"),
            "messages line 1 must be": ("--capture", jsonl(self.root / "messages", [])),
            "no message to score": ("--capture", jsonl(self.root / "empty")),
        }
        for complaint, args in cases.items():
            with self.subTest(complaint):
                result = self.cli("eval", *args)
                self.assertEqual(result.status, 1)
                self.assertIn(complaint, result.error)
        self.assertEqual(self.cli("eval", "--recall", "a", "--capture", "b").status, 2)
