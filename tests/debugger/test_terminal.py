"""On a terminal, fabdb has history and completion, repeats a step, and pauses at Ctrl-C."""

import os
import pty
import select
import signal
import termios
import time

from debugging import ONE_TILE, SUMS, DebuggerTest, values
from harness import BIN, SANITIZER_REPORT, TIMEOUT_S, environment

PROMPT = "(fabdb) "
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


class Terminal(DebuggerTest):
    def start(self, kernel):
        self.build(ONE_TILE, "debug", k=kernel)
        self.pid, self.terminal = pty.fork()
        if not self.pid:
            os.chdir(self.folder)
            os.execve(BIN / "fabdb", ["fabdb", "elf=b.elf"],
                      environment() | {"TERM": "xterm", "LC_ALL": "C.UTF-8", "HOME": str(self.folder)})
        self.addCleanup(self.stop)
        self.shown_until(PROMPT)

    def stop(self):
        if self.pid:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        os.close(self.terminal)

    def shown_until(self, end):
        shown = b""
        while end.encode() not in shown:
            self.assertTrue(select.select([self.terminal], [], [], TIMEOUT_S)[0], shown)
            shown += os.read(self.terminal, 4096)
        text = shown.decode().replace("\r\n", "\n")
        self.assertNotRegex(text, SANITIZER_REPORT)
        # The editor shows its prompt before it takes over the keys.
        for _ in range(TIMEOUT_S * 100 * end.endswith(PROMPT)):
            if not termios.tcgetattr(self.terminal)[3] & termios.ICANON:
                break
            time.sleep(0.01)
        return text

    def enter(self, keys):
        os.write(self.terminal, f"{keys}\n".encode())
        return self.shown_until(f"\n{PROMPT}")

    def test_tab_completes_commands_files_functions_and_variables(self):
        self.start(SUMS)
        self.assertIn("Breakpoint 1 at k.w:7", self.enter("brea\trow_\t"))
        self.assertIn("Breakpoint 2 at k.w:22", self.enter("break k\t22"))
        self.enter("conti\t")
        self.assertEqual(values(self.enter("print valu\t")), ["{0, 1, 2, 3}"])
        self.assertIn("k.w:22", self.enter("info bre\t"))

    def test_history_and_the_empty_line(self):
        self.start(SUMS)
        self.assertIn("main at k.w:17", self.enter("next"))
        self.assertIn("main at k.w:18", self.enter(""))
        self.assertEqual(values(self.enter("print table[1][2]")), ["12"])
        self.assertNotIn("k.w", self.enter(""))
        self.assertIn("$2 = 12", self.enter(UP))
        self.assertIn("main at k.w:19", self.enter(UP * 3))
        os.write(self.terminal, CTRL_D.encode())
        with self.assertRaises(OSError):
            self.shown_until("the terminal has closed")
        self.pid, status = 0, os.waitpid(self.pid, 0)[1]
        self.assertEqual(status, 0)

    def test_ctrl_c_pauses_a_run_that_never_ends(self):
        self.start('u32 turns;\nprint("started");\nforever turns <+- 1;\n')
        os.write(self.terminal, b"continue\n")
        self.shown_until("started")
        os.write(self.terminal, CTRL_C.encode())
        self.assertIn("main at k.w:3", self.shown_until(PROMPT))
        self.assertEqual(values(self.enter("print turns > 0")), ["1"])
