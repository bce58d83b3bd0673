import json

from support import Sandbox


class WithSources(Sandbox):
    def setUp(self):
        super().setUp()
        self.vault = self.root / "vault"

    def put(self, folder, notes):
        for name, content in notes.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    def facts(self, **facts):
        return self.put(self.project, {".muxd/memory.json": json.dumps({"facts": facts})})

    def take(self, *flags, form="markdown", path=None):
        """Import. Returns each outcome that occurred, without the scope's name."""
        result = self.ok("import", path or self.vault, "--from", form, *flags)
        return {
            key: [item.removeprefix("project-personal/") for item in items]
            for key, items in result.items()
            if items and isinstance(items, list)
        }

    def text(self, name):
        return (self.folder() / name).read_text("utf-8")

    def disk(self, folder=None):
        paths = (folder or self.root).rglob("*")
        return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in paths if p.is_file()}
