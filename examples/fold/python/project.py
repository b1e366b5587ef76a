"""F-Import and F-Taint."""

import posixpath
from collections.abc import Callable
from typing import TypeVar, cast

from compiler import Compiler, Import, Module
from jsvalues import Scope
from lexer import Token
from operations import MustRun, refuse

Result = TypeVar("Result")


def attempt(work: Callable[[str], Result], argument: str) -> Result | MustRun:
    try:
        return work(argument)
    except MustRun as rejection:
        return rejection


def compile_module(source: str) -> Module:
    return Compiler(source).module()


def require_fresh(name: Token, scope: Scope) -> None:
    if name.text in scope:
        refuse("F-Name", name.start, f"{name.text} is declared twice")


class Project:
    def __init__(self, sources: dict[str, str]) -> None:
        self.modules = {path: attempt(compile_module, source) for path, source in sources.items()}
        self.outcomes: dict[str, Scope | MustRun] = {
            path: module for path, module in self.modules.items() if isinstance(module, MustRun)
        }

    def outcome(self, path: str) -> Scope | MustRun:
        """The file's exports, or why it must run."""
        if path not in self.outcomes:
            self.outcomes[path] = attempt(self.fold, path)
        return self.outcomes[path]

    def fold(self, path: str) -> Scope:
        scope: Scope = {}
        exports: Scope = {}
        # A file that did not compile has its outcome from the start.
        for statement in cast(Module, self.modules[path]):
            if isinstance(statement, Import):
                self.link(path, statement, scope)
                continue
            require_fresh(statement.name, scope)
            scope[statement.name.text] = value = statement.value(scope)
            if statement.exported:
                exports[statement.name.text] = value
        return exports

    def link(self, path: str, statement: Import, scope: Scope) -> None:
        target = self.target_of(path, statement)
        if target is None or self.leads_to(target, path, set()):
            refuse("F-Import", statement.specifier.start, "a missing file, or a cycle")
        offered = self.outcome(target)
        if isinstance(offered, MustRun):
            refuse("F-Taint", statement.specifier.start, f"tainted by {target}")
        for exported, local in statement.names:
            if exported.text not in offered:
                refuse("F-Import", exported.start, f"{target} does not export {exported.text}")
            require_fresh(local, scope)
            scope[local.text] = offered[exported.text]

    def target_of(self, path: str, statement: Import) -> str | None:
        specifier = statement.specifier.value
        if not specifier.startswith(("./", "../")) or specifier.endswith("/"):
            return None
        joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), specifier))
        return next((name for name in (joined, joined + ".ts") if name in self.modules), None)

    def leads_to(self, path: str | None, goal: str, seen: set[str]) -> bool:
        if path == goal:
            return True
        if path is None or path in seen or isinstance(module := self.modules[path], MustRun):
            return False
        seen.add(path)
        imports = [statement for statement in module if isinstance(statement, Import)]
        return any(self.leads_to(self.target_of(path, statement), goal, seen) for statement in imports)
