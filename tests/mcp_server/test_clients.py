"""Clients differ in how they write arguments, and in the revision that they speak."""

import json

from support import Sandbox

from muse_memory.mcp_server.protocol import Server


class Clients(Sandbox):
    def test_arguments_sent_as_text_are_read(self):
        given = {"tags": '["a"]', "importance": "4", "pinned": "True", "dry_run": "false"}
        self.tool("memory_save", text="The gateway has port 8443", **given)
        (row,) = self.ok("list")
        self.assertEqual((row["tags"], row["importance"], row["pinned"]), (["a"], 4, True))
        for top_k in ("3", 3.0):
            self.assertIn("8443", self.tool("memory_recall", query="gateway", top_k=top_k))
        for top_k in ("three", "3.5", "99", "true", "NaN"):
            self.assertIn("error: top_k", self.tool("memory_recall", query="a", top_k=top_k))

    def test_an_unknown_revision_is_answered_with_those_that_are_spoken(self):
        params = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}}
        request = json.dumps({"id": 1, "method": "tools/list", "params": params})
        error = Server().answer(request.encode())["error"]
        self.assertEqual((error["code"], error["data"]["supported"][-1]), (-32022, "2026-07-28"))
