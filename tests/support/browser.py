"""The web page's server in this process, and one headless Chromium for all the tests."""

import atexit
import http.client
import importlib.util
import json
import shutil
import threading
from functools import cache
from urllib.parse import urlencode

from support import OUTER_ENV, Sandbox, needs

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = OUTER_ENV.get("MUSE_MEMORY_TESTS_CHROMIUM") or next(
    filter(None, map(shutil.which, _NAMES)), ""
)
_FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
PATIENCE = 120_000  # ms; only a test that is going to fail waits this long
# A message would leave after ten seconds, and with it the Undo that a slow test has yet to press.
_MESSAGES_STAY = """{
    const real = setTimeout;
    window.setTimeout = (run, wait, ...rest) => wait >= 10_000 ? 0 : real(run, wait, ...rest);
}"""
# The page hears of it first, so it is marked busy by the time that this resolves.
_GO = """hash => hash === location.hash || new Promise(done => {
    addEventListener("hashchange", () => done(), { once: true });
    location.hash = hash;
})"""


class Served(Sandbox):
    def setUp(self):
        from muse_memory.ui.server import Server

        super().setUp()
        self.server = Server(str(self.project), 0)
        self.server.daemon_threads = False  # closing waits for each request, before the home goes
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def request(self, method, path, body=None, **headers):
        """(status, headers, bytes). A header given as None is left out."""
        usual = {"Authorization": f"Bearer {self.server.token}", "Content-Type": "application/json"}
        given = {**usual, **{name.replace("_", "-"): value for name, value in headers.items()}}
        connection = http.client.HTTPConnection(*self.server.server_address, timeout=60)
        try:
            connection.request(
                method, path, body, {k: v for k, v in given.items() if v is not None}
            )
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def call(self, method, name, arguments):
        """(status, JSON)."""
        query, body = (
            ("", json.dumps(arguments)) if method == "POST" else (urlencode(arguments), None)
        )
        status, _, answer = self.request(method, f"/api/{name}?{query}", body)
        return status, json.loads(answer)

    def get(self, name, status=200, /, **arguments):
        return self._expecting(status, *self.call("GET", name, arguments))

    def post(self, name, status=200, /, **arguments):
        return self._expecting(status, *self.call("POST", name, arguments))

    def _expecting(self, wanted, status, answer):
        self.assertEqual(status, wanted, answer)
        return answer


@cache
def _tab():
    """Tests take turns in it. Each has a port of its own, and so storage of its own."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    driver = sync_playwright().start()
    atexit.register(driver.stop)
    browser = driver.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
    atexit.register(browser.close)
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    page.add_init_script(_MESSAGES_STAY)
    return page


@needs(
    CHROMIUM and importlib.util.find_spec("playwright"),
    "needs Chromium on PATH, and the playwright of .ci/test-requirements.txt",
)
class InBrowser(Served):
    """A script error, a breach of the content security policy or a request elsewhere fails a test."""

    @classmethod
    def setUpClass(cls):
        cls.page = _tab()  # before a sandbox, whose home it would outlive

    def setUp(self):
        from playwright.sync_api import expect

        super().setUp()
        self.expect, self.complaints = expect, []
        self.addCleanup(lambda: self.assertEqual(self.complaints, []))
        self.page.set_viewport_size({"width": 1280, "height": 800})
        for event, listener in {
            "pageerror": lambda error: self.complaints.append(str(error)),
            "console": self._note_message,
            "request": self._note_request,
        }.items():
            self.page.on(event, listener)
            self.addCleanup(self.page.remove_listener, event, listener)
        self.addCleanup(self.page.goto, "about:blank")

    def _note_message(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.complaints.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith((f"{self.server.origin}/", "data:")):
            self.complaints.append(request.url)

    def visit(self, place="browse"):
        """Open the printed URL, then a place such as `review`, and wait for its view."""
        if self.page.url == "about:blank":
            self.page.goto(self.server.url)
            self.page.wait_for_selector("main:not([aria-busy]) .page")
        self.page.evaluate(_GO, f"#/{place}")
        self.page.wait_for_selector("main:not([aria-busy])")

    def read(self, name):
        self.visit(f"browse?ref=project-personal/{name}")
        self.sees(".topic .place", name)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def agree(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name).click()

    def come_back(self):
        """The window regains the focus."""
        self.page.evaluate("dispatchEvent(new Event('focus'))")

    def control(self, label):
        return self.page.get_by_label(label, exact=True)

    def sees(self, selector, text):
        self.expect(self.page.locator(selector)).to_contain_text(text)

    def lists(self, *titles):
        self.expect(self.page.locator(".row strong")).to_have_text(list(titles))
