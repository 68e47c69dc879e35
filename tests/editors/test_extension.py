"""The VS Code extension starts the language server and the debugger. host.js stands in for VS Code."""

import json
import os

from harness import BIN, ROOT, ToolTest
from skips import need


class Extension(ToolTest):
    def activate(self, tools, *images):
        return json.loads(self.tool(need("node"), ROOT / "tests/editors/host.js", ROOT / "editors/vscode",
                                    tools, *images).out)

    def test_it_finds_the_tools_on_the_path_or_in_their_folder(self):
        for tools, debugger in (("", "fabdb"), (BIN, str(BIN / "fabdb"))):
            seen = self.activate(tools)
            self.assertEqual((seen["server"], seen["languages"], seen["adapter"]),
                             ("scheelite-lsp", ["tungsten", "paint"], [debugger, "dap"]))

    def test_it_says_what_is_missing(self):
        server, image = self.activate(self.folder)["errors"]
        self.assertIn("scheelite.toolsFolder", server)
        self.assertIn("no image to debug", image)

    def test_with_no_configuration_it_debugs_the_newest_image(self):
        images = [self.folder / f"test-{row}" / "bench.elf" for row in "abc"]
        for image, time in zip(images, (1, 3, 2)):
            self.write(image, "")
            os.utime(image, (time, time))
        self.assertEqual(self.activate(BIN, *images)["launch"],
                         {"type": "fabdb", "request": "launch", "name": "bench.elf",
                          "program": str(images[1]),
                          "cwd": str(images[1].parent)})
