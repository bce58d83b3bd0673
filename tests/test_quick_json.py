import json
import sys
import unittest
from unittest import mock

import support  # noqa: F401

from muse_memory import quick_json

DOCUMENT = {"a": [1, 2.5, -1e30, None, True], "é\n": 'say "部署" \U0001f680\x00', "": {}}


class QuickJson(unittest.TestCase):
    def test_it_agrees_with_json(self):
        for escaped in (True, False):
            text = json.dumps(DOCUMENT, ensure_ascii=escaped)
            self.assertEqual(quick_json.dumps(DOCUMENT, ensure_ascii=escaped), text)
            self.assertEqual(quick_json.loads(f" {text}\n".encode()), DOCUMENT)

    def test_bad_text_gets_the_error_that_json_gives(self):
        for text in ("", "{", '{"a": 1} x', "[1,]", b"\xff{}", '"\n"'):
            with self.subTest(text), self.assertRaises(ValueError):
                quick_json.loads(text)

    def test_it_works_without_the_c_module(self):
        with mock.patch.dict(sys.modules, {"_json": None}):
            self.assertEqual(quick_json.loads(quick_json.dumps(DOCUMENT)), DOCUMENT)
