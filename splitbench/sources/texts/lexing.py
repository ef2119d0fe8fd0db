"""Cut source code into lexemes with Pygments.

Pygments is made for colouring, so it may join `]);` into one token, or give `->` as two. It says
what is code, and what is a name. Where its tokens are not the language's lexemes, they are cut or
joined here.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any, Literal, NamedTuple, cast

Kind = Literal["identifier", "operator", "other"]


class Lexeme(NamedTuple):
    """A stretch of code. Only one of two or more characters is of the kind "operator"."""

    start: int
    end: int
    kind: Kind


_COMPARING = "== != <= >="
_ASSIGNING = "+= -= *= /= %= &= |= ^= <<= >>="
_COMMON = f"{_COMPARING} {_ASSIGNING} << >>"
_C = f"{_COMMON} && || ++ -- ..."
_JAVASCRIPT = f"{_C} === !== => ** **= >>> >>>= ?? ??= ?. &&= ||="
_SHELL = f"{_COMPARING} && || ++ += -= *= << <<< >> ;; =~ [[ ]] $( $(( >& &> |&"
# Each language's lexer, and its operators of several characters.
LANGUAGES = {
    "python": ("python.PythonLexer", f"{_COMMON} ** **= // //= @= := -> ..."),
    "javascript": ("javascript.JavascriptLexer", _JAVASCRIPT),
    "java": ("jvm.JavaLexer", f"{_C} -> :: >>> >>>="),
    "c": ("c_cpp.CLexer", f"{_C} ->"),
    "cpp": ("c_cpp.CppLexer", f"{_C} -> ->* :: <=>"),
    "c-sharp": ("dotnet.CSharpLexer", f"{_C} -> => :: ?? ??= ?. .. >>> >>>="),
    "php": ("php.PhpLexer", f"{_C} === !== <> <=> -> ?-> => :: ** **= .= ?? ??= ?:"),
    "typescript": ("javascript.TypeScriptLexer", _JAVASCRIPT),
    "go": ("go.GoLexer", f"{_C} := <- &^ &^="),
    "rust": ("rust.RustLexer", f"{_COMMON} && || -> => :: .. ..= ..."),
    "html": ("html.HtmlLexer", f"{_JAVASCRIPT} </ /> ::"),
    "css": ("css.CssLexer", ":: ~= |= ^= $= *="),
    "sql": ("sql.SqlLexer", f"{_COMPARING} <> || :: := => -> ->>"),
    "shell": ("shell.BashLexer", _SHELL),
    "ruby": ("ruby.RubyLexer", f"{_COMMON} && || &&= ||= === <=> =~ !~ ** **= => -> :: &. .. ..."),
    "yaml": ("data.YamlLexer", "--- ... |- |+ >- >+"),
    "json": ("data.JsonLexer", ""),
    "markdown": ("markup.MarkdownLexer", ""),
    "dockerfile": ("configs.DockerLexer", _SHELL),
    "powershell": ("shell.PowerShellLexer", "+= -= *= /= %= ++ -- && || :: .. >> ?? ??= $( @( @{"),
}
# In these, `>>` more often closes two lists of types than it shifts.
_WITH_GENERICS = ("java", "cpp", "c-sharp", "typescript", "rust")
_CLOSING_TYPES = r"(?<=\S)>(?=>+(?![>=\w]| \d))"
_DECIMAL = r"\d+\.\d+\w*"
# Pygments gives `ForEach-Object` and `'static` in two parts.
_NAMES_IN_PARTS = {"powershell": r"[A-Za-z]+-[A-Za-z]\w*", "rust": r"'\w+"}
_TYPESCRIPT_KEYWORDS = (
    *("string", "number", "boolean", "bigint", "symbol", "object", "any", "unknown", "never"),
    *("void", "null", "undefined", "true", "false", "this", "new", "typeof", "keyof", "function"),
)

_PHP_TAG = r"<\?(?:php|=|\s)"
_WORD = r"""[^\s.,:;()\[\]{}<>"'`=/\\*&|+]+"""
_IN_A_TOKEN = rf'"(?:\\.|[^"\\])*"|({_WORD})|\S'
_NAME = r"[$@_-]*[^\W\d]"
_YAML_VALUE = r"[-+]?\d[\d_.]*|true|false|null|\*\S+"
_MARKDOWN_MARKS = r"^[#*_~=-]+|[*_~]+$"


def lex(code: str, language: str) -> list[Lexeme]:
    """The lexemes of `code`, in order. Comments, strings, prose and whitespace are none.

    >>> code = "p->x = 1; // one"
    >>> [code[start:end] for start, end, _ in lex(code, "c")]
    ['p', '->', 'x', '=', '1', ';']
    """
    if "\r\n" in code:  # The lexers know only LF.
        places = [kept.start() for kept in re.finditer(r"(?s)(?!\r\n).", code)]
        found = lex(code.replace("\r\n", "\n"), language)
        return [Lexeme(places[start], places[end - 1] + 1, kind) for start, end, kind in found]
    pieces = [
        Lexeme(at + start, at + end, kind)
        for at, family, text in _tokens(code, language)
        for start, end, kind in _pieces(family, text, language)
    ]
    ends, joining = {piece.end for piece in pieces}, _joining(language)
    lexemes: list[Lexeme] = []
    for piece in pieces:
        if lexemes and piece.start < lexemes[-1].end:
            continue
        joined = joining.match(code, piece.start)
        if joined and joined.end() >= piece.end and joined.end() in ends:
            piece = Lexeme(*joined.span(), cast(Kind, joined.lastgroup))
        lexemes.append(piece)
    return lexemes


def _tokens(code: str, language: str) -> Iterator[tuple[int, tuple[str, ...], str]]:
    """Each token that is not blank, with its place and its type, such as ("Name", "Class")."""
    # A snippet of PHP has no opening tag, and would pass for the HTML before one.
    lexer = _lexer(language, language == "php" and not re.search(_PHP_TAG, code))
    # The lexers count on a last line end. Those that call another one misreport places.
    source, at = code + "\n", 0
    for _, family, text in lexer.get_tokens_unprocessed(source):
        if text.strip() and (found := source.find(text, at)) >= 0:
            yield found, tuple(family), text  # For its own types, `in` means another thing.
            at = found + len(text)


@cache
def _lexer(language: str, inline: bool) -> Any:
    module, name = LANGUAGES[language][0].split(".")
    lexers = import_module(f"pygments.lexers.{module}")
    return getattr(lexers, name)(startinline=inline, handlecodeblocks=False)


@cache
def _joining(language: str) -> re.Pattern[str]:
    longest_first = sorted(LANGUAGES[language][1].split(), key=len, reverse=True)
    operators = "|".join(map(re.escape, longest_first)) or "(?!)"
    closing = f"{_CLOSING_TYPES}|" if language in _WITH_GENERICS else ""
    names = _NAMES_IN_PARTS.get(language, "(?!)")
    return re.compile(
        f"(?P<other>{closing}{_DECIMAL})|(?P<operator>{operators})|(?P<identifier>{names})"
    )


def _pieces(family: tuple[str, ...], text: str, language: str) -> Iterator[tuple[int, int, Kind]]:
    """The lexemes within one token, but for an operator, which may be in several pieces."""
    main = family[0] if family else ""
    if language == "markdown":
        # Its lexemes are its marks. All else is prose, or code that it quotes.
        pattern = {"Keyword": r"\S(?:.*\S)?", "Generic": _MARKDOWN_MARKS}.get(main, "(?!)")
        for mark in re.finditer(pattern, text):
            is_run = len(mark[0]) > 1 and len(set(mark[0])) == 1
            yield *mark.span(), "operator" if is_run else "other"
    elif language == "yaml" and ("Scalar" in family or "Variable" in family):
        # Most values are strings without quotes.
        if re.fullmatch(_YAML_VALUE, text):
            yield 0, len(text), "other"
    elif language == "json" and main == "Name":
        # A key is JSON's identifier, inside quotes that are a string's.
        if re.fullmatch(_WORD, text[1:-1]):
            yield 1, len(text) - 1, "identifier"
    elif main == "Text" and language in ("shell", "dockerfile"):
        # These are commands and their arguments.
        for word in re.finditer(r"[^\s\\]+", text):
            yield *word.span(), "identifier" if word[0].isidentifier() else "other"
    elif "Number" in family and text[0] == "-" and language in ("c", "cpp"):
        yield from ((0, 1, "other"), (1, len(text), "other"))
    elif "Number" in family and not text.endswith("."):  # Rust's `1..9` comes as `1.` and the rest.
        yield 0, len(text), "other"
    elif main in ("Operator", "Punctuation") and not any(map(str.isalnum, text)):
        yield from ((at, at + 1, "other") for at, sign in enumerate(text) if not sign.isspace())
    elif main == "Operator" and text.startswith("-"):  # PowerShell's `-lt`
        yield 0, len(text), "operator"
    elif main in ("Name", "Keyword", "Operator", "Punctuation") or "Number" in family:
        # Whatever follows a colon in TypeScript comes as a keyword.
        is_type = language == "typescript" and "Type" in family
        has_names = main in ("Name", "Punctuation") or is_type
        for piece in re.finditer(_IN_A_TOKEN, text):
            if not piece[0].startswith('"'):
                is_keyword = is_type and piece[0] in _TYPESCRIPT_KEYWORDS
                is_name = has_names and not is_keyword and re.match(_NAME, piece[0])
                yield *piece.span(), "identifier" if is_name else "other"
