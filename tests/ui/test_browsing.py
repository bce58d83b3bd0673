"""Finding and reading topics, in Chromium."""

import re

from support.browser import InBrowser

HOSTILE = """# <img src=x onerror="document.title='broken'">

<script>document.title = "broken"</script>
<b onmouseover="document.title='broken'">bold</b>

[one](javascript:document.title='broken') [two]( JaVaScRiPt:void(0)) [three](data:text/html,x)
<javascript:void(0)> [four][x] [[javascript:void(0)]] ![five](https://example.invalid/pixel.png)

[x]: javascript:void(0)
"""
MARKDOWN = """# Guide

Some **bold**, *slanted*, ~~struck~~, `[[code]]`, snake_case_name and 2 * 3 * 4, at https://example.invalid/a_(b).

*Outer **inner** words* in __init__.py &amp; https://example.invalid/b。然后[c](https://example.invalid/c "Aside")
**Why:** one line,\x20\x20
and another.

1. First
   - Inner
2. Second

- [x] Done

> Quoted
lazily

```sh
make <all>
\tcc
```

| Name | Port |
|---|--:|
| a \\| b | 80 |
"""


class Browsing(InBrowser):
    def furnish(self):
        self.write(
            "ops/deploy.md",
            "---\nkind: fact\n---\n# Deploying\n\nFirst [[database|migrate]], not [[nowhere]].",
        )
        self.write(
            "database.md",
            "---\ntags: [sql]\npinned: true\n---\n# Database\n\nMigrations only add columns.",
        )
        self.write("tone.md", "# Tone\n\nKeep answers short.", "global")

    def test_without_the_token_it_says_what_to_do_and_with_it_the_address_bar_is_clean(self):
        self.page.goto(self.server.origin)
        self.sees("main", "This page needs its token")
        self.page.goto("about:blank")
        self.page.goto(self.server.single_use_url())
        self.sees("main", "No hook has ever run")
        self.assertEqual(self.page.url, f"{self.server.origin}/#/activity")
        self.page.reload()
        self.sees("main", "Run muse-memory install")
        for view, advice in (
            ("Browse", "Nothing is remembered yet"),
            ("Review", "Nothing is waiting"),
            ("Graph", "nothing to draw"),
            ("Import", "No other tool"),
        ):
            self.click(view, "link")
            self.sees("main", advice)

    def test_scopes_folders_filters_and_search_narrow_the_list(self):
        self.furnish()
        self.visit()
        self.control("Order").select_option("A to Z")
        self.lists("Database", "Deploying", "Tone")
        self.click("Global 1")
        self.lists("Tone")
        self.click("All 3")
        for menu, choice, title in (
            ("Folder", "ops/", "Deploying"),
            ("Kind", "fact", "Deploying"),
            ("Status", "pinned", "Database"),
        ):
            self.control(menu).select_option(choice)
            self.lists(title)
            self.control(menu).select_option("")
        self.control("Tag").fill("sq")
        self.lists("Database")
        self.page.reload()
        self.lists("Database")
        self.control("Tag").fill("")
        self.control("Search").fill("short columns")
        self.sees(".rows li:first-child .partial", "Partial matches")
        self.control("Search").fill("")
        self.page.locator("main").press("/")
        self.page.keyboard.type("answ\n")  # Enter does not wait for the list to catch up
        self.sees(".topic h1", "Tone")
        self.lists("Tone")
        self.expect(self.page.locator(".partial")).to_have_count(0)
        self.expect(self.page.locator(".row mark")).to_have_text("answ")
        self.control("Search").fill("zebra")
        self.click("Clear search and filters")
        self.lists("Database", "Deploying", "Tone")
        self.page.keyboard.press("k")
        self.sees(".topic h1", "Deploying")
        self.page.keyboard.press("Tab")  # past the rest of the list
        self.expect(self.page.get_by_role("button", name="Edit")).to_be_focused()

    def test_links_and_backlinks_lead_on_and_back_goes_back(self):
        self.furnish()
        self.ok("recall", "columns")
        self.read("ops/deploy.md")
        self.sees(".broken", "nowhere")
        self.click("migrate", "link")
        self.sees(".topic h1", "Database")
        self.sees(".topic article", re.compile("From you.*Recalled1 time"))
        self.control("Linked from").get_by_role("link", name="Deploying").click()
        self.sees(".topic h1", "Deploying")
        self.page.go_back()
        self.sees(".topic h1", "Database")

    def test_a_stale_or_expired_topic_says_so(self):
        (self.project / "gateway.py").write_text("")
        self.ok("save", "The port is set in gateway.py", "--topic", "port")
        (self.project / "gateway.py").unlink()
        self.read("port.md")
        self.sees(".row", "Stale")
        self.sees(".topic .callout", re.compile("may be out of date.*gateway.py"))
        self.write("freeze.md", "---\nexpires: 2020-01-01\n---\nNo deploys this week")
        self.read("freeze.md")
        self.sees(".topic .callout", "has expired")

    def test_another_project_can_be_chosen_and_a_reload_stays_there(self):
        self.write("here.md", "# Here")
        self.ok("save", "# There", cwd=self.repository("other"))
        self.visit()
        self.page.get_by_label("Project").select_option(label="other")
        self.lists("There")
        self.page.reload()
        self.lists("There")
        self.page.get_by_label("Project").select_option(label="project")
        self.lists("Here")

    def test_markdown_is_rendered(self):
        self.write("guide.md", MARKDOWN)
        self.read("guide.md")
        for selector, texts in {
            "strong": ["bold", "inner", "Why:"],
            "em": ["slanted", "Outer inner words"],
            "br": ["", ""],
            "p small": ['"Aside"'],
            "s": ["struck"],
            "code": ["[[code]]", re.compile("^make <all>\n\tcc$")],
            "a[rel~=noreferrer]": [
                "https://example.invalid/a_(b)",
                "https://example.invalid/b",
                "c",
            ],
            "ol > li > ul > li": ["Inner"],
            "li:has(:checked)": ["Done"],
            "blockquote": ["Quoted lazily"],
            "td": ["a | b", "80"],
        }.items():
            self.expect(self.page.locator(f".prose {selector}")).to_have_text(texts)
        self.sees(".prose", "__init__.py & https")

    def test_markup_and_script_links_stay_text(self):
        self.write("trap.md", HOSTILE)
        self.read("trap.md")
        self.sees(".topic h1", "<img src=x onerror=")
        self.sees(".prose", "[x]: javascript:")  # Markdown would hide it, but a model reads it
        for text in (
            "<script>document.title",
            "<b onmouseover=",
            "[one](javascript:",
            "[three](data:",
        ):
            self.sees(".prose", text)
        self.expect(self.page.locator("main :is(script, img, b, [onmouseover])")).to_have_count(0)
        links = self.page.locator(".prose a").evaluate_all("links => links.map(a => a.href)")
        self.assertEqual(links, ["https://example.invalid/pixel.png"])
        self.assertNotIn("broken", self.page.title())

    def test_deep_or_unclosed_markdown_is_still_shown(self):
        lines = [
            "> " * 5000,
            "- " * 5000 + "x",
            *(mark * 20_000 for mark in ("[", "*a ", "`a``", "[a](")),
        ]
        self.write("odd.md", "\n\n".join(["# Odd", *lines, "The end"]))
        self.read("odd.md")
        self.expect(self.page.locator(".prose > p").last).to_have_text("The end")

    def test_a_narrow_window_shows_one_pane_and_nothing_sticks_out(self):
        self.write("guide.md", MARKDOWN + "\n" + "long" * 100)
        self.ok("save", "Check the SQL first", "--scope", "agent:database-reviewer")
        self.page.set_viewport_size({"width": 340, "height": 700})
        self.read("guide.md")
        self.expect(self.page.locator(".listing")).to_be_hidden()
        boxes = "document.querySelectorAll('html, main, .topic, .tabs')"
        sticks_out = f"[...{boxes}].some(box => box.scrollWidth > box.clientWidth)"
        self.assertFalse(self.page.evaluate(sticks_out))
        self.click("All topics", "link")
        self.expect(self.page.locator(".listing")).to_be_visible()
        self.assertFalse(self.page.evaluate(sticks_out))
        for place, title in (("edit", "New topic"), ("try", "Try"), ("health", "Health")):
            self.visit(place)
            self.sees("main h1", title)
            self.assertFalse(self.page.evaluate(sticks_out), place)

    def test_a_long_list_is_drawn_as_it_is_scrolled(self):
        folder = self.write("note-0.md", "# Note 0").parent
        for number in range(1, 150):
            (folder / f"note-{number}.md").write_text(f"# Note {number}")
        self.visit()
        rows = self.page.locator(".row")
        for count in (60, 120, 150):
            self.expect(rows).to_have_count(count)
            rows.last.scroll_into_view_if_needed()

    def test_the_graph_fades_what_is_old_and_pans_zooms_and_opens(self):
        self.furnish()
        self.write("old.md", "---\nupdated: 2020-01-01\n---\n# Old")
        self.write("wide.md", "# " + "部署" * 10)
        self.visit("graph")
        self.sees(".graph header", "5 topics, 1 link")
        self.sees(".names", "部署" * 7 + "…")
        self.sees(".names .faded", "Old")
        old, dot = (self.control(title).locator("circle") for title in ("Old", "Database"))
        self.assertEqual(
            [each.get_attribute("fill-opacity") for each in (old, dot)], ["0.25", "1.00"]
        )

        def after(action, *arguments):
            world = self.page.locator(".world")
            was = world.get_attribute("transform")
            action(*arguments)
            self.expect(world).not_to_have_attribute("transform", was)
            return dot.bounding_box()

        start, mouse = dot.bounding_box(), self.page.mouse
        x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
        mouse.move(x, y)
        mouse.down()
        self.assertAlmostEqual(after(mouse.move, x + 50, y)["x"], start["x"] + 50, delta=3)
        mouse.up()  # a drag that began on a dot does not open it
        self.assertGreater(after(mouse.wheel, 0, -300)["width"], start["width"] * 1.5)
        self.assertLess(after(self.page.keyboard.press, "0")["width"], start["width"] * 1.3)
        dot.click()
        self.sees(".topic h1", "Database")
        self.visit("graph")
        self.control("Search").fill("ton")
        self.expect(self.page.locator(".names text")).to_have_text(["Tone"])
        self.page.keyboard.press("Enter")
        self.sees(".topic h1", "Tone")

    def test_text_has_enough_contrast_in_light_and_dark(self):
        def luminance(colour):
            digits = colour[1:] if len(colour) == 7 else "".join(c * 2 for c in colour[1:])
            parts = [part / 255 for part in bytes.fromhex(digits)]
            linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
            return 0.05 + sum(p * share for p, share in zip(linear, (0.2126, 0.7152, 0.0722)))

        grounds = "page rail panel hover accent-wash good-wash warn-wash bad-wash".split()
        pairs = [(ink, ground) for ink in ("text", "muted", "accent") for ground in grounds]
        pairs += [(tone, f"{tone}-wash") for tone in ("good", "warn", "bad")]
        borders = [("edge", "page"), ("edge", "panel")]
        read = "names => names.map(n => getComputedStyle(document.body).getPropertyValue(`--${n}`))"
        self.visit()
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            for pair in (*pairs, ("on-accent", "accent"), ("text", "mark"), *borders):
                low, high = sorted(map(luminance, self.page.evaluate(read, list(pair))))
                self.assertGreaterEqual(high / low, 3 if pair in borders else 4.5, (scheme, pair))
