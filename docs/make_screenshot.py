"""Redraw docs/web.png from invented sessions, in a scratch home.

Needs what the browser tests need. Reduce the result to 128 colours before you commit it.
"""

import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from support.browser import InBrowser  # noqa: E402
from support.teaching import HOST, Teaching  # noqa: E402

CORRECTION = "No, prices are whole cents. Floats lost a cent on split refunds."


class Screenshot(InBrowser, Teaching):
    def repository(self, name):
        return super().repository("bookshop" if name == "project" else name)

    def furnish(self):
        self.write("pnpm.md", "---\ntitle: Use pnpm\nkind: rule\n---\nNever use npm.\n")
        self.says(CORRECTION, "one")
        self.reflects({"text": "Prices are stored as whole cents.", "because": CORRECTION})
        self.replies("Every amount in the refund code is now an integer.", "one")
        self.opens("two")
        self.says("Add a date picker to the order form", "two")
        call = {"tool_name": "Bash", "tool_input": {"command": "npm install react-day-picker"}}
        self.send(HOST, "PreToolUse", session_id="two", **call)
        self.replies("I added react-day-picker with pnpm, and the form uses it.", "two")

    def draw(self):
        self.furnish()
        self.page.set_viewport_size({"width": 1280, "height": 760})
        self.visit("activity")
        self.page.screenshot(path=DOCS / "web.png")


if __name__ == "__main__":
    Screenshot.setUpClass()
    Screenshot("draw").debug()
