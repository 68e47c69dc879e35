"""Writes a program's tree as Tungsten, and a set of programs as one Paint layout."""

import syntax as s
from arithmetic import Scalar

# Loosest first.
LEVELS = ["?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %", "prefix", "atom"]
BINDING = {op: level for level, ops in enumerate(LEVELS) for op in ops.split()}
PREFIX, ATOM = BINDING["prefix"], BINDING["atom"]
DIALECTS = [("<-", "<+-", "∀", "in", "∑"), ("←", "←̟", "∀", "∈", "Σ"), ("=", "+=", "forall ", "in", "sum")]


def literal(value: s.Literal) -> str:
    text = repr(value.value)
    if value.hexadecimal:
        text = hex(value.value) if isinstance(value.value, int) else value.value.hex()
    return text + (f":{value.suffix.name}" if value.suffix else "")


def listed(items: list[s.Expr]) -> str:
    return ", ".join(map(expression, items))


def text_and_binding(node: s.Expr) -> tuple[str, int]:
    match node:
        case s.Name(name):
            return name, ATOM
        case s.Literal():
            text = literal(node)
            return text, PREFIX if text[0] == "-" else ATOM
        case s.Element(array, index):
            return f"{expression(array)}[{expression(index)}]", ATOM
        case s.Binary("min" | "max" as op, left, right):
            return f"{op}({listed([left, right])})", ATOM
        case s.Binary(op, left, right):
            return f"{expression(left, BINDING[op])} {op} {expression(right, BINDING[op] + 1)}", BINDING[op]
        case s.Member(record, name):
            return f"{expression(record)}.{name}", ATOM
        case s.Next(channel):
            return f"{channel}[]", ATOM
        case s.Length(fifo):
            return f"{fifo}.len", ATOM
        case s.Unary("abs", operand):
            return f"abs({expression(operand)})", ATOM
        case s.Unary(op, operand):
            return op + expression(operand, ATOM), PREFIX
        case s.Choice(condition, chosen, otherwise):
            return f"{expression(condition, 1)} ? {expression(chosen, 1)} : {expression(otherwise)}", 0
        case s.Cast(kind, operand, True):
            return f"bitcast({kind.name}, {expression(operand)})", ATOM
        case s.Cast(kind, operand):
            return f"({kind.name}){expression(operand, PREFIX)}", PREFIX
        case s.Call(function, arguments):
            return f"{function}({listed(arguments)})", ATOM
        case s.Braces(items):
            return f"{{{listed(items)}}}", ATOM
    raise TypeError(node)


def expression(node: s.Expr, least_binding: int = 0) -> str:
    """With no more parentheses than it needs, so that the parser's precedence is tested too."""
    text, binding = text_and_binding(node)
    return text if binding >= least_binding else f"({text})"


class Printer:
    def __init__(self, dialect: int) -> None:
        self.assign, self.accumulate, self.forall, self.within, self.sum = DIALECTS[dialect]
        self.typedefs: dict[s.Type, str] = {}

    def declarator(self, name: str, kind: s.Type, keyword: str = "") -> str:
        if kind in self.typedefs:
            return f"{self.typedefs[kind]} {keyword}{name}"
        if isinstance(kind, s.Array):
            return self.declarator(f"{name}[{kind.length or ''}]", kind.element, keyword)
        spelled = kind.name if isinstance(kind, Scalar) else f"{kind.keyword} {kind.name}"
        return f"{spelled} {keyword}{name}"

    def range(self, span: s.Range) -> str:
        if span.low is None:
            return span.index
        high = expression(span.high) if span.high else "∞"
        return f"{span.index} {self.within} [{expression(span.low)}, {high})"

    def loops(self, ranges: list[s.Range]) -> str:
        return "".join(f"{self.forall}{self.range(span)} " for span in ranges)

    def braced(self, lines: list[str]) -> str:
        return "\n".join(["{", *lines]).replace("\n", "\n  ") + "\n}"

    def block(self, body: list[s.Stmt]) -> str:
        return self.braced([self.statement(child) for child in body])

    def body(self, body: list[s.Stmt]) -> str:
        """Without braces where that means the same."""
        if len(body) == 1 and isinstance(body[0], (s.Assign, s.Message, s.Jump, s.Perform)):
            return self.statement(body[0])
        return self.block(body)

    def loop_body(self, body: list[s.Stmt]) -> str:
        return self.statement(body[0]) if len(body) == 1 and isinstance(body[0], s.For) else self.body(body)

    def function(self, node: s.Function) -> str:
        parameters = ", ".join(self.declarator(*parameter) for parameter in node.parameters)
        result = f" -> {node.result.name}" if node.result else ""
        return f"{node.name}({parameters}){result} {self.block(node.body)}"

    def variable(self, node: s.Declare) -> str:
        text = self.declarator(node.name, node.type, "const " * node.read_only) + node.placement
        if node.address is not None:
            text += f" address({'&' + node.address if isinstance(node.address, str) else hex(node.address)})"
        if node.initial:
            text += f" {'=' if isinstance(node.initial, s.Braces) else self.assign} "
            text += expression(node.initial)
        return text + ";"

    def total(self, node: s.Sum) -> str:
        text = f"{expression(node.target)} {self.assign} {self.sum} "
        text = self.loops(node.ranges) + text if node.prefix else f"{text}{self.range(node.ranges[0])} "
        text += expression(node.term, BINDING["*"]) + ";"
        if node.accumulator is None:
            return text
        state, load = "on" if node.resumes else "off", "on" if node.stores else "off"
        return f"[[dot.id({node.accumulator}), dot.state({state}), dot.load({load})]] {text}"

    def declaration(self, node: s.Stmt) -> str:
        match node:
            case s.Declare():
                return self.variable(node)
            case s.DefineRecord(kind):
                members = " ".join(self.declarator(*member) + ";" for member in kind.members)
                return f"{kind.keyword} {kind.name} {{ {members} }};"
            case s.Typedef(name, named):
                text = f"typedef {self.declarator(name, named)};"
                self.typedefs[named] = name
                return text
            case s.Constant("param", name, scalar):
                return f"{scalar.name} param {name};"
            case s.Constant(_, name, scalar, value):
                return f"{self.declarator(name, scalar, 'const ')} = {value!r};"
            case s.Let(span):
                return f"let {self.range(span)};"
            case s.Socket(name, carried):
                return f"{carried.name + ' ' if carried else ''}socket {name};"
            case s.Filter(socket, limit, maxpass):
                fields = f".limit={limit}, .maxpass={maxpass}, .tick=wavelet, .socket={socket}"
                return f"filter {socket}_filter[counter] = {{{fields}}};"
            case s.Fifo(name, scalar, capacity):
                store = f"{name}_store"
                return f"{scalar.name} {store}[{capacity}]; {scalar.name} fifo {name} = {{.mem={store}}};"
            case s.Outbox(name, socket, element, wavelets):
                store = f"{element.name} {name}_store[{2 * wavelets // element.words}];"
                return f"{store} fifo {name} = {{.mem={name}_store, .socket={socket}}};"
            case s.Walk(name, ranges, element):
                return f"iterator {name} = {self.loops(ranges)}{expression(element)};"
            case s.Stream(name, slots):
                return f"stream {name}; u64 {name}_slots[{slots}];"
            case s.Function():
                return f"{'inline ' * node.inline}function {self.function(node)}"
        raise TypeError(node)

    def statement(self, node: s.Stmt) -> str:
        match node:
            case s.Assign(target, value, op, whole_wavelet):
                sign = {"": self.assign, "+": self.accumulate}.get(op, op + "=")
                return f"{'wv:' * whole_wavelet}{expression(target)} {sign} {expression(value)};"
            case s.For(span, body):
                return self.loops([span]) + self.loop_body(body)
            case s.Sum():
                return self.total(node)
            case s.Reset(iterator):
                return f"reset {iterator};"
            case s.SaveDescriptor(stream, slot, channel):
                return f"{stream}_slots[{slot}] = {channel};"
            case s.LoadStream(stream, chosen):
                return f"{stream} = {stream}_slots[{expression(chosen)}];"
            case s.Rebase(array, source, words):
                return f"{array}.base {self.assign} {source}.base + {expression(words, BINDING['*'])};"
            case s.Perform(call):
                return expression(call) + ";"
            case s.Message(socket, handler, arguments):
                return f"{socket}[] {self.assign} {handler}({listed(arguments)});"
            case s.Await(condition):
                return f"await ({expression(condition)});"
            case s.Assert(condition):
                return f"assert({expression(condition)});"
            case s.Jump(keyword, result):
                return f"{keyword} {expression(result)};" if result else keyword + ";"
            case s.Block(body, heading):
                return f"{heading} {self.block(body)}".lstrip()
            case s.If(condition, body, otherwise):
                text = f"if ({expression(condition)}) {self.body(body)}"
                return f"{text} else {self.body(otherwise)}" if otherwise else text
            case s.While(test, body):
                return f"{f'while ({expression(test)})' if test else 'forever'} {self.block(body)}"
            case s.Parallel(arms):
                return "parallel " + self.braced([self.loop_body(arm.body) for arm in arms])
            case s.Dispatch(socket, handlers, forever):
                cases = self.braced([self.function(handler) for handler in handlers])
                return f"{'forever ' * forever}dispatch({socket}) {cases}"
        return self.declaration(node)


def kernel_name(program_name: str, column: int) -> str:
    return f"{program_name}_{column}"


def route(link: s.Link, column: int) -> str | None:
    last = max(link.receivers, key=lambda receiver: abs(receiver - link.sender))
    back, on = ("L", "R") if last > link.sender else ("R", "L")
    if column == link.sender:
        return f"[C>{on}]"
    if not min(last, link.sender) <= column <= max(last, link.sender):
        return None
    return f"[{back}>{'C' * (column in link.receivers)}{on * (column != last)}]"


def links_in_use(program: s.Program) -> list[s.Link]:
    declared = {node.name for kernel in program.kernels for node in kernel.body if isinstance(node, s.Socket)}
    return [link for link in program.links if link.name in declared]


def tile(name: str, program: s.Program, column: int, row: int) -> str:
    colors = {link.name: f"hue{number}" for number, link in enumerate(program.links)}
    bindings = []
    for node in program.kernels[column].body:
        if isinstance(node, s.Socket):
            bindings.append(f"{node.name}:{colors[node.twin or node.name]}")
        elif isinstance(node, s.Constant) and node.keyword == "param":
            bindings.append(f"{node.name}:{node.value!r}")
    text = f"code(tile({column} {row}) '{kernel_name(name, column)} [{' '.join(bindings)}])"
    for link in links_in_use(program):
        if painted := route(link, column):
            text = f"paint({text} {colors[link.name]} {painted})"
    return text


def source_files(programs: dict[str, s.Program]) -> dict[str, str]:
    """A layout with one row for each program, and the kernels."""
    files, tiles = {}, []
    for row, (name, program) in enumerate(programs.items()):
        for column, kernel in enumerate(program.kernels):
            printer = Printer(program.dialect)
            files[kernel_name(name, column) + ".w"] = "".join(printer.statement(node) + "\n"
                                                              for node in kernel.body)
            tiles.append(tile(name, program, column, row))
    color_count = max(len(program.links) for program in programs.values())
    colors = "".join(f"let hue{number} = color({number})\n" for number in range(color_count))
    return {"bench.paint": colors + "union(" + "\n      ".join(tiles) + ")\n", **files}
