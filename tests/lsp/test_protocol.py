"""The life cycle, the replies to what is wrong, and how texts, URIs and positions are read."""

import os
import unittest

from editing import EditorTest
from harness import BIN
from lsp_client import Client

NOWHERE = {"textDocument": {"uri": "untitled:none"}, "position": {"line": 0, "character": 0}}


class LifeCycle(unittest.TestCase):
    def setUp(self):
        self.client = Client(BIN / "scheelite-lsp")
        self.addCleanup(self.client.finish)

    def code(self, method, params=None):
        return self.client.request(method, params)["error"]["code"]

    def test_requests_are_served_only_between_initialize_and_shutdown(self):
        self.assertEqual(self.code("textDocument/hover", NOWHERE), -32002)
        self.client.open("untitled:early", "?", "tungsten")
        offered = self.client.initialize({})["capabilities"]
        for feature in ("definition", "references", "hover", "completion", "documentSymbol"):
            self.assertTrue(offered[f"{feature}Provider"])
        self.assertEqual(self.code("initialize", {"capabilities": {}}), -32600)
        self.assertIsNone(self.client.request("textDocument/hover", NOWHERE)["result"])
        self.assertEqual(self.client.shown, {})
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.assertEqual(self.code("textDocument/hover", NOWHERE), -32600)
        self.client.notify("exit")
        self.client.process.wait()
        self.assertEqual(self.client.finish(), (0, ""))

    def test_an_exit_without_shutdown_is_a_failure(self):
        self.client.initialize({})
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 1)

    def test_each_wrong_message_gets_its_error_and_the_server_goes_on(self):
        self.client.initialize({})
        for body, wanted in ((b"{", (None, -32700)), (b"[]", (None, -32600)), (b'{"id":"a"}', ("a", -32600)),
                             (b'{"id":{},"method":"shutdown"}', (None, -32600)),
                             (b'{"id":"b","method":"$/new"}', ("b", -32601))):
            self.client.write(body)
            reply = self.client.reply()
            self.assertEqual((reply["id"], reply["error"]["code"]), wanted)
        self.assertEqual(self.code("textDocument/hover", {}), -32602)
        self.assertEqual(self.code("textDocument/hover",
                                   NOWHERE | {"position": {"line": -1, "character": 0}}), -32602)
        self.client.heard.clear()
        self.client.send({"method": "$/cancelRequest", "params": {"id": 1}}, {"id": 7, "result": None})
        self.client.change("untitled:none", "")
        self.client.request("shutdown")
        self.assertEqual([each.get("params", {}).get("message") for each in self.client.heard],
                         ["textDocument/didChange: the document is not open", None])

    def test_a_text_that_comes_last_still_gets_its_messages(self):
        self.client.initialize({})
        opened = {"textDocument": {"uri": "untitled:a", "languageId": "paint", "version": 0, "text": "("}}
        self.client.send({"method": "textDocument/didOpen", "params": opened}, {"method": "exit"})
        self.assertEqual(self.client.receive()["params"]["diagnostics"][0]["code"], "syntax-error")

    def test_a_broken_header_ends_the_server_with_a_message(self):
        self.client.input.write(b"Content-Length: many\r\n\r\n")
        status, said = self.client.finish()
        self.assertEqual(status, 1)
        self.assertIn("cannot read from the editor: Content-Length must be a number", said)


class Texts(EditorTest):
    def test_a_burst_of_edits_is_studied_once(self):
        self.edit("k.w", "")
        self.published("k.w")
        self.client.heard.clear()
        self.client.send(*({"method": "textDocument/didChange",
                            "params": {"textDocument": {"uri": self.uri("k.w"), "version": n},
                                       "contentChanges": [{"text": f"x{n} <- 1;"}]}} for n in range(1, 11)))
        self.assertIn("'x10'", self.published("k.w")[0]["message"])
        self.assertEqual([each["params"]["version"] for each in self.client.heard if "params" in each], [10])

    def test_positions_count_utf16_with_any_line_ending_and_marks(self):
        for start, ending in (("", "\n"), ("\ufeff", "\r\n"), ("", "\r")):
            lines = [f"{start}sp 𝑥[4],\u00a0y; y ← one;", "/* 😀 */ ∀i ∈ [0, 4) 𝑥[i] ← y + 𝑧;", ""]
            self.edit("k.w", ending.join(lines))
            self.assertEqual(self.messages("k.w"), ["not-declared k.w:1 one", "not-declared k.w:2 𝑧"])
            self.assertEqual(self.published("k.w")[1]["range"]["start"], {"line": 1, "character": 33})
            self.assertEqual(self.places("definition", "k.w", "← ‸y"), ["k.w:1 y"])
            self.assertEqual(self.places("references", "k.w", "sp ‸𝑥"), ["k.w:2 𝑥"])

    def test_a_change_may_have_a_range(self):
        self.edit("k.w", "sp 𝑥;\r\n𝑥 ← 𝑦;\r\n")
        changes = [{"range": {"start": {"line": line, "character": start},
                              "end": {"line": line, "character": end}},
                    "text": text} for line, start, end, text in ((1, 5, 7, "𝑥"), (1, 99, 99, " z ← 1;"))]
        self.client.notify("textDocument/didChange",
                           {"textDocument": {"uri": self.uri("k.w"), "version": 1},
                            "contentChanges": changes})
        self.texts["k.w"] = "sp 𝑥;\r\n𝑥 ← 𝑥; z ← 1;\r\n"
        self.assertEqual(self.messages("k.w"), ["not-declared k.w:2 z"])

    def test_a_uri_comes_back_as_the_client_spells_it(self):
        self.save({"a b#é/lib.w": "xp n;\n"})
        (self.folder / "link é").symlink_to("a b#é")
        uri = self.uri("link é/k.w").replace("%C3%A9", "%c3%a9")
        self.client.open(uri, "import lib;\nn <- m;")
        found = self.client.ask("definition", uri, {"line": 1, "character": 0})
        self.assertEqual([each["uri"] for each in found], [uri.replace("k.w", "lib.w")])
        self.assertEqual([each["code"] for each in self.client.shown[uri]], ["not-declared"])

    def test_a_document_that_is_no_file_has_the_language_that_it_is_given(self):
        self.client.open("untitled:Untitled-1", "import math;\nsp x = sqrt(y);", "tungsten")
        self.client.open("untitled:Untitled-2", "hstack(nothing)", "paint")
        self.published("k.w")
        self.assertEqual({uri: [each["code"] for each in said] for uri, said in self.client.shown.items()},
                         {"untitled:Untitled-1": ["not-declared"], "untitled:Untitled-2": ["not-declared"]})

    def test_no_text_stops_the_server(self):
        os.mkfifo(self.folder / "pipe.paint")
        chain = "xp a;" + "if (a) a <- 1; else " * 4000 + "a <- b;"
        for name, text, code in (("k.w", "xp a;\0", "invalid-utf8"), ("k.w", "a \ud835", "syntax-error"),
                                 ("k.w", "(" * 5000, "over-limit"), ("k.w", chain, "not-declared"),
                                 ("k.w", "} ) \n" * 500, "syntax-error"),
                                 ("b.paint", "[" * 5000, "over-limit"),
                                 ("b.paint", 'include "pipe.paint"', "cannot-read"),
                                 ("b.paint", 'include "b.paint"', "include-cycle"),
                                 ("b.paint", "define f(n) { f(n) } f(1)", "recursion-too-deep")):
            self.edit(name, text)
            self.assertEqual(self.published(name)[0]["code"], code, text[:40])
            for what in ("hover", "definition", "references", "completion", "documentSymbol"):
                for line in (0, 10**9):
                    self.client.ask(what, self.uri(name), {"line": line, "character": 4})
