"""The server does not grow over a long run of edits."""

from pathlib import Path

from editing import PROJECT, EditorTest


class Memory(EditorTest):
    def kilobytes_after(self, rounds):
        for n in rounds:
            self.edit("send.w",
                      PROJECT["send.w"] + ("xp v{0};", "ends[0].v{0}", "import m{0};")[n % 3].format(n))
            self.edit("bench.paint", PROJECT["bench.paint"].replace("N*2", str(n + 1)))
            self.edit(f"new{n}.w", "xp param N;\nsp x[N];")
            for what in ("hover", "completion", "references"):
                self.ask(what, "send.w", "tx[] ← ‸add")
            self.close(f"new{n}.w")
        return int(Path(f"/proc/{self.client.process.pid}/statm").read_text().split()[1]) * 4

    def test_edits_leave_nothing_behind(self):
        self.save(PROJECT)
        warm = self.kilobytes_after(range(30))
        # The smallest thing that could be left, one arena, has 4 kilobytes.
        self.assertLess(self.kilobytes_after(range(30, 330)) - warm, 1000)
