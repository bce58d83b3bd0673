"""The `ui` command, and what the server refuses before any call runs."""

import json
import os
import re
import signal
import unittest
import urllib.request
from urllib.parse import urlsplit

from support import ROOT, Sandbox
from support.browser import Served

from muse_memory.ui.routes import ROUTES

NEW = json.dumps({"text": "Deploy on Mondays"})


class Command(Sandbox):
    def start(self, *flags, **options):
        process = self.cli_process("ui", *flags, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process, process.stdout.readline().decode().rstrip()

    def topics_at(self, url):
        origin, _, token = url.partition("/#token=")
        request = urllib.request.Request(
            f"{origin}/api/topics", None, {"Authorization": f"Bearer {token}"}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return [topic["file"] for topic in json.load(response)["topics"]]

    def test_its_first_line_is_a_url_whose_token_is_new_on_each_run(self):
        self.write("deploy.md", "Deploy on Mondays")
        url, other = self.start("--no-browser")[1], self.start("--no-browser", "--json")[1]
        self.assertRegex(url, r"\Ahttp://127\.0\.0\.1:\d+/#token=[\w-]{43}\Z")
        self.assertEqual(self.topics_at(url), ["deploy.md"])
        self.assertNotEqual(urlsplit(url).fragment, urlsplit(json.loads(other)["url"]).fragment)

    def test_a_taken_port_gets_one_line(self):
        port = urlsplit(self.start("--no-browser")[1]).port
        second = self.cli_process("ui", "--no-browser", "--port", port, "--json")
        problem = json.loads(second.communicate(timeout=60)[0])["error"]
        self.assertEqual(second.returncode, 1)
        self.assertRegex(problem, rf"^cannot listen on port {port}: .*; leave --port out")
        self.assertEqual(self.cli("ui", "--port", "65536").status, 2)

    @unittest.skipIf(os.name == "nt", "needs signals and a shell")
    def test_the_browser_is_not_given_the_token_and_a_signal_ends_it_cleanly(self):
        browser = self.root / "browser"
        browser.write_text('#!/bin/sh\necho "$1"\n')
        browser.chmod(0o700)
        process, url = self.start(env={"BROWSER": str(browser)})
        opened = process.stdout.readline().decode().rstrip()
        self.assertRegex(opened, rf"\A{url.partition('#')[0]}open/[\w-]{{43}}\Z")
        self.assertNotIn(url.partition("=")[2], opened)
        process.send_signal(signal.SIGTERM)
        self.assertEqual((process.wait(60), process.stderr.read()), (0, b"Press Ctrl-C to stop.\n"))


class Guards(Served):
    def refused(self, status, *request, **headers):
        got, answer, body = self.request(*request, **headers)
        self.assertEqual((got, answer.get_content_type()), (status, "application/json"), request)
        self.assertEqual((self.topics(), self.errors_logged()), ([], ""))
        return json.loads(body)["error"]

    def test_it_listens_on_loopback_only(self):
        self.assertEqual(self.server.socket.getsockname()[0], "127.0.0.1")

    def test_every_call_needs_the_token(self):
        for method, name in ROUTES:
            self.refused(401, method, f"/api/{name}", NEW, Authorization=None)
        token = self.server.token
        for wrong in ("Bearer", "Bearer é", f"Bearer {token[:-1]}", f"Basic {token}", token):
            self.refused(401, "POST", "/api/topics", NEW, Authorization=wrong)
        self.refused(401, "GET", f"/api/topics?token={token}", Authorization=None)

    def test_another_host_name_or_origin_is_refused_even_with_the_token(self):
        port = self.server.server_address[1]
        for host in (
            f"example.invalid:{port}",
            "127.0.0.1",
            f"localhost.example.invalid:{port}",
            "",
        ):
            self.refused(403, "POST", "/api/topics", NEW, Host=host)
            self.refused(403, "GET", "/", Host=host)
        for origin in ("https://example.invalid", "null", f"http://127.0.0.1:{port + 1}"):
            self.refused(403, "POST", "/api/topics", NEW, Origin=origin)
            self.refused(403, "OPTIONS", "/api/topics", Origin=origin)
        ours = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
        self.assertEqual(self.request("POST", "/api/topics", NEW, **ours)[0], 200)

    def test_every_answer_has_the_policy_and_none_is_cached(self):
        for path in ("/", "/app.js", "/api/topics", "/missing"):
            headers = self.request("GET", path)[1]
            self.assertRegex(
                headers["Content-Security-Policy"], "^default-src 'none'; script-src 'self';"
            )
            self.assertNotRegex(headers["Content-Security-Policy"], r"unsafe|\*|data:")
            self.assertEqual(headers["Cache-Control"], "no-store")

    def test_only_the_pages_own_files_are_served(self):
        for path in ("/../server.py", "/%2e%2e/server.py", "/server.py", "/static/app.js"):
            self.assertEqual(self.refused(404, "GET", path), "there is no such page")

    def test_the_browsers_url_works_once(self):
        path = urlsplit(self.server.single_use_url()).path
        places = [
            self.request("GET", p, Authorization=None)[1]["Location"]
            for p in ("/open/x", path, path)
        ]
        self.assertEqual(places, ["/", self.server.url, "/"])

    def test_a_malformed_request_gets_a_reason(self):
        for body in ("", "{", "[]", '"text"', b"\xff\xfe\xfd", "[" * 100_000):
            self.assertIn("JSON object", self.refused(400, "POST", "/api/topics", body))
        self.refused(415, "POST", "/api/topics", NEW, Content_Type="text/plain")
        self.refused(411, "POST", "/api/topics", Content_Length="-1")
        self.refused(413, "POST", "/api/topics", Content_Length="9000000")
        self.assertEqual(
            self.refused(405, "DELETE", "/api/topics"), "/api/topics takes GET or POST"
        )
        self.refused(405, "GET", "/api/undo")
        self.refused(404, "GET", "/api/purge")
        self.refused(501, "BREW", "/")


class Scripts(unittest.TestCase):
    def test_none_turns_a_string_into_markup_or_code(self):
        scripts = list((ROOT / "muse_memory" / "ui" / "static").glob("*.js"))
        self.assertGreater(len(scripts), 10)
        sinks = r"innerHTML|outerHTML|insertAdjacentHTML|DOMParser|document\.write|\beval\(|srcdoc"
        self.assertEqual([p.name for p in scripts if re.search(sinks, p.read_text("utf-8"))], [])
