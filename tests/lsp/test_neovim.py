"""Neovim as the client, set up as docs/editors.md says."""

import json
import shutil

from editing import PROJECT
from harness import ROOT, ToolTest, environment
from skips import need


class Neovim(ToolTest):
    def test_a_session(self):
        for name, text in PROJECT.items():
            self.write(name, text)
        home = self.folder / "home"
        shutil.copytree(ROOT / "editors" / "vim", home / ".local/share/nvim/site/pack/scheelite/start/vim")
        variables = {name: value for name, value in environment().items() if not name.startswith("XDG_")}
        self.tool(need("nvim"), "--headless", "-n", "-i", "NONE", "-c",
                  f"luafile {ROOT}/tests/lsp/neovim.lua",
                  env=variables | {"HOME": str(home)})
        seen = json.loads(self.read("seen.json"))
        self.assertIsNone(seen.get("failure"))
        self.assertIn("Color: 7", seen.pop("color"))
        self.assertIn("became the vector instruction fadds", seen.pop("loop"))
        self.assertEqual(seen, {
            "undeclared": ["not-declared send.w:11 lost"],
            "syntax": ["syntax-error send.w:12 ;", "syntax-error send.w:13 ;"],
            "members": ["y", "x"],
            "mended": [],
            "handler": "recv.w:4 add",
            "kernel": "recv.w:1 socket",
            "references": ["send.w:11 𝑥"] * 3,
            "outline": ["recv.w:1 rx", "recv.w:2 total", "recv.w:3 adder", "recv.w:4 add", "recv.w:5 clear"],
            "servers": 1})
        # Neovim logs what a server writes to standard error, as a sanitizer would.
        self.assertNotIn("ERROR", (home / ".cache/nvim/lsp.log").read_text())
