import json
import os
import select
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

from support import OUTER_ENV, Sandbox, needs

from muse_memory.recall import semantic

OLLAMA = OUTER_ENV.get("MUSE_MEMORY_TESTS_OLLAMA", "")
MODEL_FOLDER = OUTER_ENV.get("MUSE_MEMORY_TESTS_EMBEDDING_MODEL", "")
NOTES = {
    "cookies.md": "Authentication cookies expire after fifteen idle minutes.",
    "invoices.md": "Invoices are rounded to whole cents before tax.",
    "deploys.md": "Deploys go through staging first.",
}
PARAPHRASE = "why do users keep getting logged out"
SUBJECTS = (("cookie", "logged"), ("invoice", "money"), ("deploy", "ship"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class WithNotes(Sandbox):
    def setUp(self):
        super().setUp()
        for name, text in NOTES.items():
            self.write(name, text)

    def found(self, query, *flags):
        return [hit["file"] for hit in self.ok("recall", query, *flags)]

    def finding(self):
        checks = self.cli("doctor", "--json").json["checks"]
        [finding] = [check for check in checks if check["check"] == "embedding"]
        return finding


class StandIn(BaseHTTPRequestHandler):
    """Embeds a text as the SUBJECTS that it touches."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.seen += texts
        self.server.connection = self.connection
        self.server.released.wait()
        if any("endless" in text for text in texts):
            self.send_error(400, "the input length exceeds the context length")
            return
        rows = [[sum(word in t.lower() for word in words) for words in SUBJECTS] for t in texts]
        answers = {
            "/api/embed": {"embeddings": rows},
            "/v1/embeddings": {"data": [{"index": n, "embedding": r} for n, r in enumerate(rows)]},
        }
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.instead or json.dumps(answers[self.path]).encode())

    def log_message(self, *_):
        pass


class AnyServer(WithNotes):
    def setUp(self):
        super().setUp()
        server = self.server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
        server.seen, server.instead, server.released = [], b"", threading.Event()
        server.released.set()
        server.handle_error = lambda *_: None  # a client that has given up
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for step in (server.server_close, server.shutdown, server.released.set):
            self.addCleanup(step)
        self.url = f"http://127.0.0.1:{server.server_port}"
        self.configure(embedding_url=self.url, embedding_model="small")

    def test_each_form_of_address_finds_a_note_that_shares_no_word(self):
        for path in ("", "/", "/api", "/api/embed", "/v1", "/v1/embeddings"):
            self.configure(embedding_url=self.url + path, embedding_model=f"small{path}")
            self.assertEqual(self.found(PARAPHRASE), ["cookies.md"], path)
        self.assertIn("cookies.md", self.tool("memory_recall", query=PARAPHRASE))
        self.assertEqual(self.found("the and of"), [])

    def test_it_is_off_unless_the_user_sets_it(self):
        (self.project / ".muse").mkdir()
        settings = {"embedding_url": self.url, "embedding_model": "small"}
        (self.project / ".muse/memory.json").write_text(json.dumps(settings))
        self.configure()
        self.assertEqual((self.found(PARAPHRASE), self.server.seen), ([], []))

    def test_hooks_never_call_the_server(self):
        self.hook("SessionStart", source="startup")
        self.turn("Always run ruff before pushing")
        self.assertEqual((len(self.topics()), self.server.seen), (4, []))

    def test_only_what_changed_is_embedded_again(self):
        self.ok("reindex")
        self.server.seen.clear()
        self.write("deploys.md", "Money matters are for the finance team.")
        self.assertEqual(self.found("ship it"), [])
        self.assertEqual(len(self.server.seen), 2)

    def test_filters_hold_for_matches_by_meaning(self):
        self.assertEqual(self.found(PARAPHRASE, "--until", "2001-01-01"), [])
        self.ok("archive", "cookies.md")
        self.assertEqual(self.found(PARAPHRASE), [])
        self.assertEqual(self.found(PARAPHRASE, "--include-archive"), ["cookies.md"])

    def test_no_secret_is_sent_and_a_purge_leaves_no_vector(self):
        secret = "ghp_" + os.urandom(18).hex()
        self.write("zebra-access.md", f"The cookie service signs in with {secret}")
        self.assertIn("zebra-access.md", self.found(f"logged {secret}"))
        self.assertNotIn(secret, str(self.server.seen))
        self.ok("forget", "zebra-access.md", "--purge")
        self.assertEqual(self.files_holding("zebra-access"), [])

    def test_damaged_vectors_are_made_again(self):
        self.ok("reindex")
        [path] = self.state.rglob("vectors.db")
        path.write_bytes(b"not a database" * 100)
        self.assertEqual(self.found(PARAPHRASE), ["cookies.md"])

    def assert_words_alone(self, why):
        self.assertEqual((self.found(PARAPHRASE), self.found("staging")), ([], ["deploys.md"]))
        self.assertFalse(self.finding()["ok"])
        self.assertIn(why, self.finding()["detail"])

    def test_an_absent_server_leaves_search_by_words(self):
        self.configure(embedding_url=f"http://127.0.0.1:{free_port()}", embedding_model="small")
        self.assert_words_alone("refused")
        self.assertIn("not embedded", self.ok("reindex")["warning"])

    def test_a_slow_server_leaves_search_by_words(self):
        self.server.released.clear()
        with mock.patch.multiple(semantic, QUERY_SECONDS=0.05, CHECK_SECONDS=0.05):
            self.assert_words_alone("no answer")

    def test_a_model_is_left_to_load_and_doctor_waits_for_it(self):
        self.server.released.clear()
        with mock.patch.object(semantic, "QUERY_SECONDS", 0.2):
            self.assertEqual(self.found(PARAPHRASE), [])
            hung_up, _, _ = select.select([self.server.connection], [], [], 1.5)
            threading.Timer(1, self.server.released.set).start()
            self.assertEqual((hung_up, self.finding()["ok"]), ([], True))

    def test_a_refused_topic_is_named_and_holds_up_no_other(self):
        for number in range(9):
            self.write(f"a{number}.md", "An endless note." if number in (0, 4) else "A note.")
        self.assertRegex(self.ok("reindex")["warning"], r"a[04]\.md, \S+a[04]\.md \(.*400")
        self.assertIn("not yet embedded: 2", self.finding()["detail"])
        self.assertEqual(self.found(PARAPHRASE), ["cookies.md"])

    def test_a_wrong_answer_leaves_search_by_words(self):
        rows = (b"[]", b"[[]]", b"[[NaN]]", b'[["a"]]', b"[[1], [1]]", b"7")
        for answer in (b"[]", b'{"data": [1]}', *(b'{"embeddings": %s}' % row for row in rows)):
            self.server.instead = answer
            self.assert_words_alone("not one embedding for each text")


@needs(OLLAMA and MODEL_FOLDER, "needs Ollama and an embedding model, as .ci/run provides them")
class RealOllama(WithNotes):
    def setUp(self):
        super().setUp()
        self.address = f"127.0.0.1:{free_port()}"
        env = {"HOME": str(self.home), "OLLAMA_HOST": self.address, "OLLAMA_NO_CLOUD": "1"}
        quiet = {
            "env": env,
            "cwd": self.home,
            **dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL),
        }
        server = subprocess.Popen([OLLAMA, "serve"], **quiet)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        while server.poll() is None and subprocess.call([OLLAMA, "list"], **quiet):
            time.sleep(0.2)
        (self.home / "Modelfile").write_text(f"FROM {MODEL_FOLDER}\nPARAMETER num_thread 1\n")
        subprocess.check_call([OLLAMA, "create", "minilm"], **quiet)

    def test_a_paraphrase_is_found_through_both_of_its_interfaces(self):
        self.assertEqual(self.found(PARAPHRASE), [])
        for path in ("", "/v1"):
            self.configure(embedding_url=f"http://{self.address}{path}", embedding_model="minilm")
            self.assertIsNone(self.ok("reindex")["warning"])
            with mock.patch.object(semantic, "QUERY_SECONDS", 60):  # the machine may be busy
                self.assertEqual(self.found(PARAPHRASE)[0], "cookies.md")
                self.assertTrue(self.finding()["ok"])
        self.configure(embedding_url=f"http://{self.address}", embedding_model="absent")
        self.assertIn("not found", self.finding()["detail"])
