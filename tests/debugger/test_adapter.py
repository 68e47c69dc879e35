"""`fabdb dap`, with the client that VS Code's own adapters are tested with. client.js has the sessions."""

import json
import re
from pathlib import Path

from debugging import ONE_TILE, SUMS, DebuggerTest
from skips import need

HERE = Path(__file__).resolve().parent


class Sessions(DebuggerTest):
    def session(self, name):
        if not (HERE / "node_modules").is_dir():
            self.skipTest("needs `npm install` in tests/debugger")
        self.assertEqual(self.tool(need("node"), HERE / "client.js", name).said, "passed\n")

    def session_on_sums(self, name):
        self.build(ONE_TILE, "debug", k=SUMS)
        self.session(name)

    def test_steps_both_ways(self):
        self.session_on_sums("stepsBothWays")

    def test_shows_variables(self):
        self.session_on_sums("showsVariables")

    def test_watches_data(self):
        self.session_on_sums("watchesData")

    def test_takes_breakpoints_before_the_launch(self):
        self.session_on_sums("takesBreakpointsBeforeTheLaunch")

    def test_gives_the_source_that_was_built(self):
        self.session_on_sums("givesTheSourceThatWasBuilt")

    def test_stays_at_a_deadlock(self):
        self.build_calls(6)
        self.session("staysAtADeadlock")

    def test_pauses(self):
        self.build(ONE_TILE, k='u32 turns;\nprint("started");\nforever turns <+- 1;\n')
        self.session("pauses")


def frame(body: str) -> str:
    return f"Content-Length: {len(body.encode())}\r\n\r\n{body}"


class Streams(DebuggerTest):
    def test_a_bad_body_is_passed_over_and_a_bad_header_ends_the_session(self):
        request = json.dumps({"type": "request", "seq": 7, "command": "unheard of"})
        self.write("sent", frame("{") + frame(request) + "nonsense\r\n\r\n" + frame(request))
        done = self.tool("sh", "-c", "exec fabdb dap <sent", status=1)
        complaint, refusal = map(json.loads, re.split(r"Content-Length: \d+\r\n\r\n", done.out)[1:])
        self.assertEqual(complaint["body"]["category"], "stderr")
        self.assertEqual((refusal["request_seq"], refusal["success"]), (7, False))
        self.assertIn("cannot read standard input", done.err)
