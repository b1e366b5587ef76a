"""The S- rules. There is no tree: each expression is read straight into a function from a scope to its value."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import operations as op
from jsvalues import CONSTANTS, Scope, Value, in_property_order, is_truthy
from lexer import Token, chunk_at, is_name, token_at

Item = TypeVar("Item")
Compiled = Callable[[Scope], Item]
Expression = Compiled[Value]


class Import(NamedTuple):
    names: list[tuple[Token, Token]]
    specifier: Token


class Declaration(NamedTuple):
    name: Token
    exported: bool
    value: Expression


Module = list[Import | Declaration]

MODULE, TYPE, EXPRESSION = "S-Module", "S-Type", "S-Expression"
LEVELS = ["||", "&&", "=== !==", "< <= > >=", "+ -", "* / %"]
POWER = {symbol: power for power, level in enumerate(LEVELS, 1) for symbol in level.split()}


def constant(value: Item) -> Compiled[Item]:
    return lambda scope: value


def variable(name: Token) -> Expression:
    return lambda scope: op.look_up(scope, name.text, name.start)


def combine(token: Token, left: Expression, right: Expression) -> Expression:
    if token.text == "&&":
        return lambda scope: right(scope) if is_truthy(first := left(scope)) else first
    if token.text == "||":
        return lambda scope: first if is_truthy(first := left(scope)) else right(scope)
    return lambda scope: op.binary(token.text, left(scope), right(scope), token.start)


def access(token: Token, target: Expression, key: Expression) -> Expression:
    return lambda scope: op.member(target(scope), key(scope), token.start)


def choose(test: Expression, yes: Expression, no: Expression) -> Expression:
    return lambda scope: yes(scope) if is_truthy(test(scope)) else no(scope)


class Compiler:
    def __init__(self, source: str) -> None:
        self.source = source
        self.token = token_at(source, 0)

    def advance(self) -> Token:
        taken = self.token
        self.token = token_at(self.source, taken.start + len(taken.text))
        return taken

    def accept(self, *texts: str) -> Token | None:
        return self.advance() if self.token.text in texts else None

    def demand(self, holds: bool, rule: str) -> Token:
        if not holds:
            op.refuse(rule, self.token.start, f"unexpected {self.token.text or self.token.kind}")
        return self.advance()

    def symbol(self, text: str, rule: str) -> Token:
        return self.demand(self.token.text == text, rule)

    def name(self, rule: str) -> Token:
        return self.demand(is_name(self.token.text), rule)

    def separated(self, read: Callable[[], Item], closer: str, rule: str) -> list[Item]:
        items = []
        while self.token.text != closer:
            items.append(read())
            if not self.accept(","):
                break
        self.symbol(closer, rule)
        return items

    def module(self) -> Module:
        statements: Module = []
        while self.token.kind != "end":
            statements.append(self.import_() if self.accept("import") else self.declaration())
            self.symbol(";", MODULE)
        return statements

    def import_(self) -> Import:
        def binding() -> tuple[Token, Token]:
            exported = self.name(MODULE)
            return exported, self.name(MODULE) if self.accept("as") else exported

        self.symbol("{", MODULE)
        names = self.separated(binding, "}", MODULE)
        self.symbol("from", MODULE)
        return Import(names, self.demand(self.token.kind == "string", MODULE))

    def declaration(self) -> Declaration:
        exported = self.accept("export") is not None
        self.symbol("const", MODULE)
        name = self.name(MODULE)
        if self.accept(":"):
            self.skip_type()
        self.symbol("=", MODULE)
        return Declaration(name, exported, self.expression())

    def skip_type(self, nested: bool = False) -> None:
        self.accept("readonly")
        named = is_name(self.token.text)
        literal = self.token.kind in ("number", "string") or self.token.text in ("null", "undefined", "true", "false")
        self.demand(named or literal, TYPE)
        if named and not nested and self.accept("<"):
            self.skip_type(nested=True)
            while self.accept(","):
                self.skip_type(nested=True)
            self.symbol(">", TYPE)
        while self.accept("["):
            self.symbol("]", TYPE)
        if self.accept("|"):
            self.skip_type(nested)

    def expression(self, closer: str | None = None) -> Expression:
        value = self.operation(1)
        if self.accept("?"):
            value = choose(value, self.expression(":"), self.expression())
        while word := self.accept("as", "satisfies"):
            if not (word.text == "as" and self.accept("const")):
                self.skip_type()
        if closer:
            self.symbol(closer, EXPRESSION)
        return value

    def operation(self, least_power: int) -> Expression:
        value = self.operand()
        while (power := POWER.get(self.token.text, 0)) >= least_power:
            value = combine(self.advance(), value, self.operation(power + 1))
        return value

    def operand(self) -> Expression:
        if prefix := self.accept("-", "!"):
            inner = self.operand()
            if prefix.text == "!":
                return lambda scope: not is_truthy(inner(scope))
            return lambda scope: op.negate(inner(scope), prefix.start)
        value = self.primary()
        while token := self.accept(".", "["):
            if token.text == "[":
                key = self.expression("]")
            else:
                key = constant(self.demand(self.token.kind == "word", EXPRESSION).text)
            value = access(token, value, key)
        return value

    def primary(self) -> Expression:
        first = self.token
        if first.kind in ("number", "string"):
            return constant(self.advance().value)
        if self.accept(*CONSTANTS):
            return constant(CONSTANTS[first.text])
        if first.text == "`":
            return self.template()
        if self.accept("("):
            return self.expression(")")
        if self.accept("["):
            runs = self.separated(self.items, "]", EXPRESSION)
            return lambda scope: [item for run in runs for item in run(scope)]
        if self.accept("{"):
            parts = self.separated(self.properties, "}", EXPRESSION)
            return lambda scope: in_property_order({key: value for part in parts for key, value in part(scope).items()})
        constructs = self.accept("new")
        self.name(EXPRESSION)
        if not constructs and self.token.text != "(":
            return variable(first)
        self.symbol("(", EXPRESSION)
        self.separated(self.expression, ")", EXPRESSION)
        return lambda scope: op.refuse("F-Host", first.start, "there is no host")

    def spread(self, kind: type[Item]) -> Compiled[Item]:
        dots = self.advance()
        value = self.expression()
        return lambda scope: op.spread(value(scope), kind, dots.start)

    def items(self) -> Compiled[list[Value]]:
        if self.token.text == "...":
            return self.spread(list)
        value = self.expression()
        return lambda scope: [value(scope)]

    def properties(self) -> Compiled[dict[str, Value]]:
        if self.token.text == "...":
            return self.spread(dict)
        key = self.demand(self.token.kind in ("word", "string"), EXPRESSION)
        if is_name(key.text) and self.token.text != ":":
            value = variable(key)
        else:
            self.symbol(":", EXPRESSION)
            value = self.expression()
        if key.value in ("__proto__", "$tsad"):
            return lambda scope: op.refuse("F-Object", key.start, f"{key.value} is reserved")
        return lambda scope: {key.value: value(scope)}

    def template(self) -> Expression:
        """Each turn starts on the one character before a stretch of text: the backtick, or a closing brace."""
        parts: list[Compiled[str]] = []
        while True:
            self.token = chunk_at(self.source, self.token.start + 1)
            end = self.token.start + len(self.token.text)
            parts.append(constant(self.demand(self.token.kind == "chunk", EXPRESSION).value))
            if self.accept("`"):
                return lambda scope: "".join(part(scope) for part in parts)
            self.token = token_at(self.source, end + len("${"))
            parts.append(self.substitution(end))

    def substitution(self, at: int) -> Compiled[str]:
        value = self.expression()
        if self.token.text != "}":
            self.symbol("}", EXPRESSION)
        return lambda scope: op.substitution(value(scope), at)
