"""Vim and the TextMate grammars must each give the samples' tokens their kinds."""

import json
import re
import unittest

from harness import ROOT, ToolTest
from skips import need

VIM = ROOT / "editors" / "vim"
VSCODE = ROOT / "editors" / "vscode"
SYMBOLS = {"\\a": "∀", "\\e": "∈", "\\l": "←", "\\s": "∑", "\\8": "∞"}
# Each kind's highlight group in Vim, and the start of its scope in a grammar.
KINDS = {
    "keyword": ("Statement", "keyword.control"), "type": ("Type", "storage.type"),
    "call": ("Function", "entity.name.function"), "operator": ("Operator", "keyword.operator"),
    "number": ("Number", "constant.numeric"), "string": ("String", "string"),
    "mark": ("PreProc", "entity.other"), "special": ("Special", "support."),
    "comment": ("Comment", "comment"), "label": ("Label", "entity.name.label"),
}
# In a sample, «kind:text» is a token. All else must be plain.
TOKEN = re.compile(r"«(\w+):(.*?)»", re.DOTALL)
SAMPLES = {
    ("tungsten", "k.w"): """«type:sp» «type:socket» rx2; «comment:// if "a"»
«type:hp» «type:stream» s; «type:xp» filter, main; «comment:/* two
lines */» «mark:[[uthread.enable(on)]]»
«keyword:∀»i «keyword:∈» [«number:0», «number:∞») spin[i] «operator:←» «number:1.5e-3» * «number:0x7c»;
«keyword:parallel» { y «operator:<+-» «call:maxi»(a, max); «special:print»(«string:"// \\" {}"»); }
«keyword:if»(a) «keyword:reset» s;
""",
    ("paint", "b.paint"): """«comment:(* a (* nested *) let *)» «keyword:let» n2 = «number:7» // «number:2»
«call:code»(r «string:'lib/k-1» [N:«mark:@n»] «string:"(*"») [DX] [a > b]
«call:paint»(c «special:[L>CR]») «special:[C>D; U>D*; pop=adv ring]» «special:[L|LXC]»
""",
    ("scheelite_listing", "k.s"): """«keyword:kernel» k bindings(«string:"N=4"»);
«keyword:variable» «type:sp» send[n=«number:4»]; «mark://@k.w:3»
«label:loop:»
  «call:fmach» [«special:T20»] = «special:R2», «number:0x0004»; «comment:// R2 is x»
  !«special:P0»? «call:jmp» loop;
""",
}


def plain_text(sample):
    return TOKEN.sub(r"\2", sample)


def wanted_kinds(sample):
    """Each character that is not blank, with its kind."""
    parts = TOKEN.split(sample)
    pieces = [(parts[0], "")]
    for kind, token, plain in zip(parts[1::3], parts[2::3], parts[3::3]):
        pieces += [(token, kind), (plain, "")]
    return [(character, kind) for text, kind in pieces for character in text if not character.isspace()]


def found_kinds(text, names, column):
    """The same, from the editor's name for each character of the text."""
    return [(character, next((kind for kind in KINDS if name.startswith(KINDS[kind][column])), name))
            for character, name in zip(text, names, strict=True) if not character.isspace()]


def scopes_of(grammar, text):
    """Each character's scope, by TextMate's rule: the earliest match wins, and of those the first listed."""
    scopes, open_rules = [], [grammar]
    for line in text.splitlines(keepends=True):
        at = 0
        while at < len(line):
            outer = open_rules[-1]
            outer_name = outer["name"] if outer is not grammar else ""
            rules = [grammar["repository"][rule["include"][1:]] if "include" in rule else rule
                     for rule in outer.get("patterns", [])]
            tries = [(outer["end"], outer, True)] if "end" in outer else []
            tries += [(rule.get("match") or rule["begin"], rule, False) for rule in rules]
            found = [(match, rule, ends) for pattern, rule, ends in tries
                     if (match := re.compile(pattern).search(line, at))]
            if not found:
                scopes += [outer_name] * (len(line) - at)
                break
            match, rule, ends = min(found, key=lambda entry: entry[0].start())
            scopes += [outer_name] * (match.start() - at) + [rule["name"]] * len(match[0])
            open_rules = open_rules[:-1] if ends else open_rules + [rule] * ("begin" in rule)
            at = match.end()
    return scopes


class TextMate(unittest.TestCase):
    def setUp(self):
        self.parts = self.load("package.json")["contributes"]
        self.grammars = {entry["language"]: self.load(entry["path"]) for entry in self.parts["grammars"]}

    def load(self, path):
        return json.loads((VSCODE / path).read_text(encoding="utf-8"))

    def test_tokens_have_their_scopes(self):
        for (language, _), sample in SAMPLES.items():
            text = plain_text(sample)
            scopes = scopes_of(self.grammars[language], text)
            self.assertEqual(found_kinds(text, scopes, 1), wanted_kinds(sample))

    def test_every_keyword_of_the_compiler_is_known(self):
        table = (ROOT / "carbide" / "syntax" / "tokens.c").read_text(encoding="utf-8")
        words = re.findall(r'\{"(\w+)", (?:TOKEN_|\')', table)
        vim_words = re.findall(r"\w+", (VIM / "syntax" / "tungsten.vim").read_text(encoding="utf-8"))
        self.assertGreater(len(words), 20)
        for word in words:
            self.assertIn(word, vim_words)
            grammar = self.grammars["tungsten"]
            self.assertTrue(any(scopes_of(grammar, word + after)[0] for after in (" x", " {")), word)

    def test_the_extension_names_its_files_and_types_the_symbols(self):
        for language in self.parts["languages"]:
            self.assertIn("comments", self.load(language["configuration"]))
            self.assertEqual(self.grammars[language["id"]]["scopeName"], f"source.{language['id']}")
        snippets = self.load(self.parts["snippets"][0]["path"]).values()
        self.assertLessEqual(SYMBOLS.items(), {entry["prefix"]: entry["body"] for entry in snippets}.items())


class Vim(ToolTest):
    def vim(self, file, script):
        """Gives what the script leaves in `result`."""
        self.write("test.vim", f"set encoding=utf-8 runtimepath^={VIM}\nfiletype plugin on\nsyntax on\n"
                               f"edit {file}\n{script}\n"
                               f"call writefile([json_encode(result)], '{self.folder}/out')\nqall!\n")
        self.tool(need("vim"), "-u", "NONE", "-i", "NONE", "-N", "-n", "-es", "-S", "test.vim")
        return json.loads(self.read("out"))

    def test_tokens_have_their_groups(self):
        script = """let result = [&filetype]
            for row in range(1, line('$'))
              let column = 1
              for character in split(getline(row), '\\zs') + [' ']
                let group = synIDattr(synID(row, column, 1), 'name')
                call add(result, empty(group) ? '' : split(execute('highlight ' . group))[-1])
                let column += len(character)
              endfor
            endfor"""
        for (language, file), sample in SAMPLES.items():
            self.write(file, plain_text(sample))
            filetype, *groups = self.vim(file, script)
            self.assertEqual(filetype, language)
            self.assertEqual(found_kinds(plain_text(sample), groups, 0), wanted_kinds(sample))

    def test_other_assembly_is_left_alone(self):
        self.write("x.s", "\t.text\n")
        self.assertEqual(self.vim("x.s", "let result = &filetype"), "asm")

    def test_keys_type_the_symbols_in_tungsten_only(self):
        keys = "".join(SYMBOLS)
        script = f"normal i{keys}\nset filetype=text\nnormal o{keys}\nlet result = getline(1, 2)"
        self.assertEqual(self.vim("k.w", script), ["".join(SYMBOLS.values()), keys])

    def test_make_finds_each_file_from_the_projects_folder(self):
        self.write("project/Makefile", "include $(FLUTEMK)\ninclude $(TESTMK)\n"
                                       "PAINTFLAGS = lib=../../common lib=../common\ntest: bench-sim.core\n")
        self.write("project/test.rc", "one\n")
        self.write("project/bench.paint", "code(tile() 'k)\n")
        self.write("common/lib.w", "function f() { lost <- 1; }\n")
        script = """cd project
            silent make {}
            let result = map(filter(getqflist(), 'v:val.valid'),
                \\ {{_, each -> [resolve(fnamemodify(bufname(each.bufnr), ':p')), each.lnum, each.type]}})"""
        failed = [["common/lib.w", 1, "e"], ["project/k.w", 2, "e"], ["project/bench.paint", 1, "n"]]
        for kernel, goal, wanted in (("import lib;\ngone <- 1;\n", "", failed),
                                     ("import lib;\ngone <- 1;\n", "bench.obj", failed),
                                     ("xp a[2];\n\nassert(a[0]);\n", "", [["project/k.w", 3, ""]])):
            self.write("project/k.w", kernel)
            self.assertEqual(self.vim("project/k.w", script.format(goal)),
                             [[str(self.folder / name), *rest] for name, *rest in wanted])
