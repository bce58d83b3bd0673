from support import Sandbox

from muse_memory.recall.by_file import _closeness
from muse_memory.search.topic_entry import entry_of
from muse_memory.store.topic import Topic

# As written after `paths:`, the files that it means, and some that it does not.
GLOBS = (
    ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/i/page.tsx"),
    ("[app/[...slug]/**, lib]", "app/[...slug]/a.ts lib/a.ts", "app/s/a.ts"),
    ("'app/(shop)/[[...all]]/*.tsx'", "app/(shop)/[[...all]]/page.tsx", "app/shop/a/page.tsx"),
    (r"pages/\[id\].vue", "pages/[id].vue", "pages/index.vue"),
    ("'*.[ch]'", "a.c src/a.h", "a.o"),
    ("v[0-9]/[a-c]/*", "v1/b/x", "vx/b/x"),
    ("src/*.{js,{ts,tsx}}", "src/a.js src/a.ts src/a.tsx", "src/a.jsx src/b/a.ts"),
    ("[{a,b}/*.{js, {ts,tsx}}, c]", "a/x.tsx b/x.js c/x", "d/x.js"),
    ("[src/**, '!src/gen/**']", "src/a.py", "src/gen/a.py lib/a.py"),
    ("['!src/gen/**', src/**]", "src/a.py", "src/gen/a.py"),
    ("[src/**, '!src/gen/**', src/gen/keep.py]", "src/gen/keep.py", "src/gen/a.py"),
    ("'!*.{md,txt}'", "a.py", "a.md docs/a.txt"),
    ('"*.ts", "*.js"', "a.ts a.js", "a.py"),
    ("\n  - 'src/**.ts' # the client", "src/a.ts src/b/a.ts", "a.ts"),
    (r"src\api\*.py", "src/api/a.py", "src/a.py"),
    ("/Makefile", "Makefile", "a/Makefile"),
)


def is_about(text, path):
    return bool(_closeness(entry_of(Topic("a.md", text.encode()), 0).card, path))


class Globs(Sandbox):
    def test_a_glob_fits_what_its_writer_meant(self):
        for written, meant, others in GLOBS:
            text = f"---\npaths: {written}\n---\nKeep it short."
            fitting = [path for path in f"{meant} {others}".split() if is_about(text, path)]
            self.assertEqual(fitting, meant.split(), written)

    def test_an_exception_outweighs_a_mention(self):
        text = "---\npaths: [src/**, '!src/gen/**']\n---\nFormat all of src/ by hand."
        self.assertFalse(is_about(text, "src/gen/a.py"))

    def test_a_folder_that_is_named_without_its_slash_covers_its_files(self):
        self.write("applied.md", "Files in db/migrations are never edited once applied.")
        for path, told in (("db/migrations/1.sql", ["applied.md"]), ("db/migrations2/1.sql", [])):
            said = self.hook("PostToolUse", path, tool_name="read_file", tool_input={"path": path})
            self.assertEqual(said.files, told)

    def test_braces_without_end_take_no_time(self):
        self.assertFalse(is_about(f"---\npaths: '{'{a,b}' * 60}'\n---\nShort.", "c"))
