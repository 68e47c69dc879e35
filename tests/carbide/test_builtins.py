"""The compiler, the manual and the editors' files all agree with the table of built-ins."""

import json
import re
from typing import NamedTuple

from harness import ROOT
from kernels import KernelTest


class Builtin(NamedTuple):
    name: str
    kind: str
    is_extension: bool
    parameters: str


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


ROW = re.compile(r'^BUILTIN\(\w+, "(\w+)", (\w+), (true|false), \w+, "(.*)"\)$', re.M)
BUILTINS = [Builtin(name, kind, ours == "true", parameters)
            for name, kind, ours, parameters in ROW.findall(text_of("carbide/syntax/builtins.def"))]
# A right use of each function and method.
USES = {
    "min": "x <- min(x, 1)", "max": "x <- max(x, 1)", "abs": "x <- abs(x)", "bitcast": "x <- bitcast(u16, x)",
    "control": "tx[] <- control(0)", "print": 'print("{}", x)', "assert": "assert(x)",
    "await": "await (x)",
    "static_assert": 'static_assert(1, "")', "is_constant": "x <- is_constant(x)",
    "same_type": "x <- same_type(x, xp)", "size": "x <- m.size(1)", "slice": "x <- m.slice(0, 1)[0][0]",
    "stride": "x <- m.stride(2)[0][0]", "reverse": "x <- m.reverse()[0][0]",
    "transpose": "x <- m.transpose()[0][0]", "windows": "x <- m.windows(2)[0][0][0]",
}


def of_kind(kind):
    return [builtin for builtin in BUILTINS if builtin.kind == kind]


def names_of(kind):
    return [builtin.name for builtin in of_kind(kind)]


def first_column(page, heading):
    """The first cell of each row of the first table under the heading."""
    table = re.search(r"^\|[-|]+\n((?:\|.*\n)+)", text_of(page).split(f"\n## {heading}\n")[1], re.M)[1]
    return [row.split("|")[1].strip() for row in table.splitlines()]


class Builtins(KernelTest):
    def test_each_compiles_and_portable_warns_of_our_own(self):
        self.assertEqual(list(USES), names_of("FUNCTION") + names_of("METHOD"))
        for builtin in BUILTINS:
            source = f"socket tx; xp x, m[2][2]; {USES.get(builtin.name, builtin.name + ' y')};"
            with self.subTest(source=source):
                if builtin.is_extension:
                    self.warns(source, "not portable", terms=["portable"])
                else:
                    self.accepts(source, "portable")

    def test_each_reserved_word_means_the_type_of_that_name(self):
        for name in names_of("TYPE"):
            self.refuses(f"{name} y; y[0] <- 1;", f"and this is {name}\n")

    def test_a_misspelt_function_is_suggested(self):
        for name in names_of("FUNCTION"):
            self.refuses(f"{name}q(1);", f"did you mean '{name}'?")

    def test_the_manual_lists_them(self):
        types = re.findall(r"`(\w+)`( ‡)?", " ".join(first_column("docs/tungsten.md", "Types")))
        self.assertEqual(types, [(each.name, " ‡" * each.is_extension) for each in of_kind("TYPE")])
        self.assertEqual(first_column("docs/tungsten.md", "Built-in functions"),
                         [f"`{each.name}({each.parameters})`" + " ‡" * each.is_extension
                          for each in of_kind("FUNCTION")])
        forms = " ".join(first_column("docs/functions.md", "Shapes and views"))
        self.assertEqual(re.findall(r"`a\.(\w+)\((.*?)\)`", forms),
                         [(each.name, each.parameters) for each in of_kind("METHOD")])

    def test_the_editors_list_them(self):
        vim = text_of("editors/vim/syntax/tungsten.vim")
        grammar = json.loads(text_of("editors/vscode/syntaxes/tungsten.tmLanguage.json"))
        rules = {rule["name"]: rule.get("match") for rule in grammar["patterns"]}
        for kind, group, scope in (("TYPE", "tungstenBuiltinType", "storage.type.builtin.tungsten"),
                                   ("FUNCTION", "tungstenBuiltin", "support.function.tungsten")):
            in_vim = re.search(rf"^syntax \w+ {group} (.*)", vim, re.M)[1]
            for words in (in_vim, rules[scope]):
                self.assertEqual(re.findall(r"\w+", re.sub(r"\\(ze|\w)", " ", words)), names_of(kind))
