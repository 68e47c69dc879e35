"""test.mk and testrc: choosing rows, reading test.rc, and the rows' folders."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from harness import BIN, ToolTest, environment

HEAD = "include $(FLUTEMK)\ninclude $(TESTMK)\nall: test\nclean: cleanup\n"
MAKEFILE = HEAD + """N = 9
test: result
\ttest "$$N" != 0
result: input
\t@printf '%s|' "$$TEST" "$(N)" "$$WORDS" > $@
\t@echo built >> ../builds
"""
ROWS = "# rows\n\nquick small N=1\nquick timing big N=2 ARCH=sdr  # why\nbad N=0\n"


class RowTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.program(".")

    def program(self, folder, rows=ROWS):
        self.write(f"{folder}/Makefile", MAKEFILE)
        self.write(f"{folder}/test.rc", rows)
        self.write(f"{folder}/input", "")

    def make(self, *words, status=0, env=None):
        return self.tool("make", "--no-print-directory", *words, status=status, env=env)

    def builds(self):
        return self.read("builds").count("built")


class Choosing(RowTest):
    def test_a_row_runs_in_its_folder_and_gives_one_line(self):
        for goal in [], ["check"]:
            self.assertEqual(self.make(*goal, "TEST=big").said, "PASS big [ N=2 ARCH=sdr ]\n")
        self.assertEqual(self.read("test-big/result"), "big|2||")
        self.assertIn('test "$N" != 0', self.read("test-big/make-log"))

    def test_without_a_label_the_first_row_runs(self):
        self.assertEqual(self.make().out, "PASS small [ N=1 ]\n")

    def test_the_first_row_s_values_are_defaults_for_the_makefile_s_own_targets(self):
        self.write("test.rc", "first A=1 B=2 C=3 D=4 E='$(A) x' MODE=m\nsecond A=5\n")
        self.write("Makefile", "A = 7\n" + HEAD + "B = 8\nC ?= 9\nshow: part-$(C)\n"
                   '\t@echo $(A) $(B) $(C) $(D) "$$E" $(MODE)\npart-3:\n')
        self.assertEqual(self.make("show").out, "7 8 3 4 7 x m\n")
        self.assertEqual(self.make("show", "A=0", env=environment() | {"D": "6"}).out, "0 8 3 6 0 x m\n")

    def test_they_do_not_reach_the_other_rows(self):
        self.write("test.rc", "first A=1 B=2 MODE=m\nsecond A=5\n")
        self.write("Makefile", HEAD + "B ?= 9\nevery:\n\t$(MAKE) TEST='*'\n"
                   "test:\n\techo $(A) $(B) $$B $(MODE) > result\n")
        self.make("every")
        self.assertEqual([self.read(f"test-{row}/result") for row in ("first", "second")],
                         ["1 2 2 m\n", "5 9 sim\n"])

    def test_a_tag_or_a_pattern_picks_several(self):
        for pattern in "quick", "*[lg]":
            self.assertEqual(self.make(f"TEST={pattern}").out,
                             "PASS small [ N=1 ]\nPASS big [ N=2 ARCH=sdr ]\n")

    def test_a_failure_shows_the_end_of_its_log_and_the_other_rows_still_run(self):
        self.write("test.rc", "bad N=0\ngood N=1\n")
        self.assertRegex(self.make("TEST=*", status=2).out,
                         r"(?s)^FAIL bad \[ N=0 \]\n.*test-bad/make-log.*Error 1\nPASS good")

    def test_a_failure_shows_each_warning_once_however_early_it_came(self):
        self.write("Makefile", HEAD + "test:\n\t@echo 'a: warning: 1'; seq 50; echo 'b: warning: 2'; false\n")
        out = self.make(status=2).out
        self.assertRegex(out, r"(?s)a: warning: 1\n  the end of .*b: warning: 2")
        self.assertEqual(out.count("warning"), 2)

    def test_an_unknown_label_gets_the_nearest(self):
        self.assertIn("no such row: `smal`; did you mean `small`?", self.make("TEST=smal", status=2).err)

    def test_the_command_line_overrides_the_row(self):
        self.assertEqual(self.make("TEST=big", "N=5").out, "PASS big [ N=5 ARCH=sdr ]\n")
        self.assertEqual(self.read("test-big/result"), "big|5||")

    def test_a_makefile_with_no_test_does_not_pass(self):
        self.write("Makefile", "include $(FLUTEMK)\ninclude $(TESTMK)\n")
        self.assertIn("No rule to make target", self.make(status=2).out)

    def test_a_file_named_test_does_not_stand_in_for_the_target(self):
        self.write("Makefile", HEAD + "test:\n\tfalse\n")
        self.write("test", "")
        self.assertIn("FAIL small", self.make(status=2).out)

    def test_a_dry_run_runs_nothing(self):
        self.assertNotIn("PASS", self.make("-n").out)
        self.assertFalse((self.folder / "test-small").exists())

    def test_a_folder_without_rows_checks_and_cleans_its_subfolders(self):
        (self.folder / "test.rc").unlink()
        self.program("a", "one N=1\n")
        self.program("b c", "two N=2\n")
        self.assertEqual(self.make().out, "a: PASS one [ N=1 ]\nb c: PASS two [ N=2 ]\n")
        self.assertEqual(self.make("TEST=two").out, "b c: PASS two [ N=2 ]\n")
        self.assertIn("no such row", self.make("TEST=three", status=2).err)
        self.make("clean")
        self.assertEqual(list(self.folder.glob("*/test-*")), [])


class Reading(RowTest):
    def test_rows_read_the_same_however_they_were_saved(self):
        row = "tag\tcafe\u0301\u00a0N=3"
        for data in (row.encode(), f"\ufeff{row}\r\n".encode(), f"{row}\r\n".encode("utf-16")):
            self.write("test.rc", data)
            self.assertEqual(self.make("TEST=café").out, "PASS café [ N=3 ]\n")

    def test_no_shell_sees_a_value(self):
        self.write("test.rc", "odd N=1 WORDS='a;b `touch x` > \"y\" #z'\n")
        self.make()
        self.assertEqual(self.read("test-odd/result"), 'odd|1|a;b `touch x` > "y" #z|')
        self.assertEqual(list(self.folder.rglob("[xy]")), [])

    def test_a_bad_row_is_named_at_its_place(self):
        for rows, message in [("N=1", "1:1: error: syntax error: a row starts with its label"),
                              ("a N=1 b", "1:7: error: syntax error: expected VAR=value"),
                              ("a N = 1", "1:5: error: syntax error: expected a variable's name"),
                              ("a/b", "1:1: error: syntax error: a label"),
                              ("a N=−1", "1:5: error: syntax error: this only looks like `-`"),
                              ("a N='1", "1:5: error: unterminated"), ("# none", " error: no such row"),
                              ("a\na", "2:1: error: label used twice")]:
            with self.subTest(rows):
                self.write("test.rc", rows)
                self.assertIn(f"test.rc:{message}", self.make(status=2).err)

    def test_folders_may_have_spaces_and_accents(self):
        self.program("mes données")
        prefix = self.folder / "l'outil à moi"
        shutil.copytree(BIN.parent / "share/build", prefix / "share/build")
        (prefix / "bin").symlink_to(BIN)
        rules = str(prefix / "share/build").replace(" ", "\\ ")
        env = environment() | {"PATH": "/usr/bin:/bin", "FLUTEMK": f"{rules}/flute.mk"}
        del env["TESTMK"]
        self.assertEqual(self.make("-C", "mes données", env=env).said, "PASS small [ N=1 ]\n")

    def test_a_makefile_may_name_the_rules_by_a_relative_path(self):
        (self.folder / "rules").symlink_to(BIN.parent / "share/build")
        self.write("Makefile", "FLUTEMK = rules/flute.mk\nTESTMK = rules/test.mk\n" + MAKEFILE)
        self.assertEqual(self.make().said, "PASS small [ N=1 ]\n")


class Folders(RowTest):
    def test_a_row_is_rebuilt_only_when_it_changes(self):
        self.make()
        self.write("test.rc", "small N=1\nother N=7\n")
        self.make()
        self.assertEqual(self.builds(), 1)
        self.write("test.rc", "small N=3\n")
        self.make()
        self.assertEqual(self.read("test-small/result"), "small|3||")

    def test_what_a_killed_make_left_is_not_taken_as_current(self):
        self.write("Makefile", HEAD + "test: result\n\tgrep whole result\nresult:\n\techo half > $@; "
                   "if rm ../kill; then kill -9 $$PPID; else echo whole > $@; fi\n")
        self.write("kill", "")
        self.make(status=2)
        self.assertEqual(self.read("test-small/result"), "half\n")
        self.make()

    def test_a_failed_recipe_leaves_no_target(self):
        self.write("Makefile", HEAD + "test: result\nresult:\n\ttouch $@; false\n")
        self.make(status=2)
        self.assertFalse((self.folder / "test-small/result").exists())

    def test_rows_may_run_at_once_even_the_same_one(self):
        with ThreadPoolExecutor(6) as pool:
            runs = list(pool.map(lambda label: self.make("-j4", f"TEST={label}"), ["small", "big"] * 3))
        self.assertEqual([run.said.count("\n") for run in runs], [1] * 6)
        self.assertEqual(self.builds(), 2)
        self.assertNotIn("jobserver", self.read("test-big/make-log"))

    def test_make_in_the_row_s_folder_knows_the_row(self):
        self.make("TEST=big")
        (self.folder / "test-big/result").unlink()
        self.make("-f", "../Makefile", "-C", "test-big", "VPATH=..", "TEST=big", "result")
        self.assertEqual(self.read("test-big/result"), "big|2||")

    def test_cleaning_removes_only_what_rows_made(self):
        self.write("test-data/mine", "kept")
        self.write("test-big/mine", "kept")
        self.assertIn("folder in the way", self.make("TEST=big", status=2).err)
        self.make("-j4", "clean", "check")
        self.make("clean")
        self.assertEqual(sorted(path.name for path in self.folder.glob("test-*/*")), ["mine", "mine"])
        self.assertFalse((self.folder / "test-small").exists())
