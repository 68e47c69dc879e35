"""Each lesson's page is true, and every row passes in a copy of the installed tutorial."""

import re
import shutil

import pages
from harness import BIN, ROOT, ToolTest, plain_environment
from lessons import LESSONS, gist, quotes, refreshed, requote

SECTIONS = ["What you will be able to do", "The program", "The code", "What the hardware does", "Run it",
            "Pitfalls", "Exercise"]


def labels(lesson):
    return [line.split()[0] for line in (lesson / "test.rc").read_text().splitlines()]


class Lessons(ToolTest):
    def test_all_fifteen_have_every_part_and_are_in_the_index(self):
        self.assertEqual(list(LESSONS), list(range(1, 16)))
        index = (ROOT / "tutorial/README.md").read_text("utf-8")
        for number, lesson in LESSONS.items():
            with self.subTest(number):
                headings = re.findall(r"^## (.*)", (lesson / "README.md").read_text("utf-8"), re.M)
                self.assertEqual([heading for heading in headings if heading in SECTIONS], SECTIONS)
                self.assertIn(f"({lesson.relative_to(ROOT / 'tutorial')}/README.md)", index)
                self.assertTrue((lesson / "ref.py").exists())
                self.assertEqual(labels(lesson)[0], "tutorial")
                self.assertGreater(len(labels(lesson)), 1)

    def test_commands_pitfalls_and_solutions_do_as_quoted(self):
        for number, lesson in LESSONS.items():
            with self.subTest(number):
                found = list(quotes(lesson, (lesson / "README.md").read_text("utf-8")))
                self.assertLessEqual({"tungsten", "asm", "output"}, {block.tag for block, _ in found})
                stale = [f"line {block.line} quotes\n{block.text}but it is\n{real}"
                         for block, real in found if gist(block.text) != gist(real)]
                self.assertFalse(stale, "\n".join(["tests/tutorial/lessons.py refreshes these:", *stale]))

    def test_a_copy_of_the_installed_tutorial_passes_every_row_quietly_and_has_the_manual(self):
        self.tool("cmake", "--install", BIN.parent, "--prefix", self.folder / "prefix")
        copy = shutil.copytree(self.folder / "prefix/share/tutorial", self.folder / "copy")
        for page in [copy / "README.md", *copy.glob("main-*/*/README.md")]:
            self.assertEqual(pages.broken_links(page), [], page)
        said = self.tool("make", "-sC", copy, "TEST=*", env=plain_environment()).said
        rows = [[f"{lesson.name}:", "PASS", label] for lesson in LESSONS.values() for label in labels(lesson)]
        self.assertEqual([line.split()[:3] for line in said.splitlines()], rows)


class Following(ToolTest):
    def test_a_quote_may_leave_out_lines_comments_and_ends(self):
        quote = "add R1; \n...\nafter 12 ...\n"
        self.assertEqual(requote(quote, "first\n  add  R1; //@k.w:3\nmore\nafter 12 cycles\n"), quote)

    def test_a_wrong_short_or_misplaced_line_is_not_real(self):
        for quote in "after 12 cycles\n", "after 123\n", "after 12 ...\n", "last\nfirst\n", "last\nlast\n":
            self.assertNotEqual(gist(requote(quote, "first\nafter 123 cycles\nlast\n")), gist(quote))

    def test_refreshing_follows_edits_and_a_heading_undoes_them(self):
        edit = "```diff to=test.rc\n-tutorial N=10\n+tutorial N=3\n```\n"
        row = "  ```output row=tutorial\n  PASS tutorial [ N={} ]\n  ```\n"
        page = f"{edit}{row}## Next\n{row}"
        self.assertEqual(refreshed(LESSONS[1], page.format(7, 7)), page.format(3, 10))

    def test_a_block_that_cannot_be_followed_is_an_error(self):
        for page, reason in [("```sh\nfalse\ntrue\n```\n", "exited 1"),
                             ("```output row=tutorial fails\n```\n", "should fail"),
                             ("```diff to=squares.w\n-absent\n```\n", "just once"),
                             ("```tungsten\nxp x;\n```\n", "nothing checks")]:
            with self.assertRaisesRegex(AssertionError, reason):
                refreshed(LESSONS[1], page)
