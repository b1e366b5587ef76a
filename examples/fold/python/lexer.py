"""S-Token. The parser asks for tokens one at a time, since only it knows when a template goes on."""

import math
import re
from typing import Any, NamedTuple

from jsvalues import CONSTANTS, code_units


class Token(NamedTuple):
    kind: str
    text: str
    # A float for a number, a str for a word, a string or a chunk, and otherwise None.
    value: Any
    start: int


RESERVED = set(CONSTANTS) | set(
    [
        "await",
        "break",
        "case",
        "catch",
        "class",
        "const",
        "continue",
        "debugger",
        "default",
        "delete",
        "do",
        "else",
        "enum",
        "export",
        "extends",
        "finally",
        "for",
        "function",
        "if",
        "implements",
        "import",
        "in",
        "instanceof",
        "interface",
        "let",
        "new",
        "package",
        "private",
        "protected",
        "public",
        "return",
        "static",
        "super",
        "switch",
        "this",
        "throw",
        "try",
        "typeof",
        "var",
        "void",
        "while",
        "with",
        "yield",
    ]
)

LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")
SPACE = re.compile(
    "(?:[\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]|//[^\n\r\u2028\u2029]*|/\\*.*?\\*/)*", re.S
)
WORD = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
DIGITS = "[0-9](?:_?[0-9])*"
NUMBER = re.compile(
    "0x[0-9a-f](?:_?[0-9a-f])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*"
    rf"|(?:(?:0|(?!0){DIGITS})(?:\.(?:{DIGITS})?)?|\.{DIGITS})(?:e[+-]?{DIGITS})?",
    re.I,
)
STRING = re.compile(r""""(?:[^"\\\n\r]|\\\r\n|\\.)*"|'(?:[^'\\\n\r]|\\\r\n|\\.)*'""", re.S)
CHUNK = re.compile(r"(?:[^`\\$]|\\.|\$(?!\{))*(?=`|\$\{)", re.S)
# Operators outside the subset are here too: `a ++ b` must not read as `a + +b`.
SYMBOL = re.compile(
    r"\.\.\.|=>|[=!]==?|\+\+|--|\?\.(?![0-9])|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*%&|^<>]|/(?!\*))=?|[{}()\[\];,.?:=!`]"
)
ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]+)\}|(\r\n|0(?![0-9])|[^0-9xu])|)")
SINGLE_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "0": "\0"}


def is_name(text: str) -> bool:
    return WORD.fullmatch(text) is not None and text not in RESERVED


def unescape(match: re.Match[str]) -> str:
    single = match[4]
    if single:
        return "" if LINE_BREAK.match(single) else SINGLE_ESCAPES.get(single, single)
    code = int(match[1] or match[2] or match[3] or "-1", 16)
    if not 0 <= code <= 0x10FFFF:
        raise ValueError("not an escape")
    return code_units(chr(code))


def number_value(text: str) -> float:
    if text[:2].lower() not in ("0x", "0o", "0b"):
        return float(text)
    try:
        return float(int(text, 0))
    except OverflowError:
        return math.inf


def continues_word(source: str, at: int) -> bool:
    following = source[at : at + 2].encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")[:1]
    return following != "" and (following in "$\\\u200c\u200d" or ("a" + following).isidentifier())


def invalid(start: int) -> Token:
    return Token("invalid", "", None, start)


def cooked(kind: str, text: str, body: str, start: int) -> Token:
    try:
        return Token(kind, text, ESCAPE.sub(unescape, body), start)
    except ValueError:
        return invalid(start)


def token_at(source: str, at: int) -> Token:
    start = space.end() if (space := SPACE.match(source, at)) else at
    if start == len(source):
        return Token("end", "", None, start)
    if match := WORD.match(source, start):
        return invalid(start) if continues_word(source, match.end()) else Token("word", match[0], match[0], start)
    if match := NUMBER.match(source, start):
        if continues_word(source, match.end()):
            return invalid(start)
        return Token("number", match[0], number_value(match[0]), start)
    if match := STRING.match(source, start):
        return cooked("string", match[0], match[0][1:-1], start)
    match = SYMBOL.match(source, start)
    return Token("symbol", match[0], None, start) if match else invalid(start)


def chunk_at(source: str, start: int) -> Token:
    """A template's text, up to its next substitution or its end."""
    match = CHUNK.match(source, start)
    return cooked("chunk", match[0], re.sub("\r\n?", "\n", match[0]), start) if match else invalid(start)


def position(source: str, offset: int) -> dict[str, int]:
    lines = LINE_BREAK.split(source[:offset])
    return {"line": len(lines), "column": len(lines[-1]) + 1}
