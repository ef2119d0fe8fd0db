"""Run a chat template as `transformers` does, in Jinja's sandbox and within limits."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from datetime import datetime
from functools import cache, lru_cache, partial, wraps
from typing import Any

from jinja2 import Template, TemplateSyntaxError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from splitbench.chat.limits import Limits
from splitbench.chat.messages import ChatError, Rendering

_limits: ContextVar[Limits] = ContextVar("limits")
_generated: ContextVar[list[str]] = ContextVar("generated")


def run_template(source: str, names: Mapping[str, Any], date: str | None) -> Rendering:
    token = _limits.set(limits := Limits(names))
    generated: list[str] = []
    blocks: list[tuple[int, int]] = []
    _generated.set(generated)
    try:
        parts, size = [], 0
        for part in _compiled(source).generate(
            {"strftime_now": partial(_write_date, date), **names}
        ):
            parts.append(part)
            if generated:
                blocks += _placed(generated, part, size)
                generated.clear()
            limits.fit(size := size + len(part))
        return Rendering("".join(parts), blocks if _has_blocks(source) else None)
    except ChatError:
        raise
    except TemplateSyntaxError as error:
        raise ChatError(f"its chat template is broken in line {error.lineno}: {error}") from error
    except RecursionError:
        raise ChatError("its chat template was stopped, because it loops without end.") from None
    except Exception as error:  # a template can make Python raise anything
        raise ChatError(f"its chat template failed on this chat: {error!s:.300}") from error
    finally:
        _limits.reset(token)


def _placed(generated: list[str], part: str, offset: int) -> Iterator[tuple[int, int]]:
    """A generation block is a whole part of the output, unless a macro wrote it among more."""
    end = 0
    for text in generated:
        if text and (start := part.find(text, end)) >= 0:
            yield offset + start, offset + (end := start + len(text))


@lru_cache(maxsize=32)
def _has_blocks(source: str) -> bool:
    return any(node.name == "<generated>" for node in parsed(source).find_all(nodes.Filter))


def parsed(source: str) -> nodes.Template:
    return _sandbox().parse(source)


@lru_cache(maxsize=32)
def _compiled(source: str) -> Template:
    sandbox = _sandbox()
    return sandbox.from_string(_Metered().visit(parsed(source)).set_environment(sandbox))


@cache
def _sandbox() -> "_Sandbox":
    sandbox = _Sandbox(trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols])
    filters: dict[str, Any] = sandbox.filters | {"tojson": _to_json}
    sandbox.filters = {name: _limited(name, function) for name, function in filters.items()}
    sandbox.filters |= {"<counted>": _counted, "<made>": _made, "<nested>": _nested}
    sandbox.filters["<generated>"] = _note_generated
    sandbox.globals["raise_exception"] = _refuse
    del sandbox.globals["lipsum"]  # random text of any length
    return sandbox


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"+", "*", "**", "%"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        (limits := _limits.get()).before_operator(operator, left, right)
        return limits.made(super().call_binop(context, operator, left, right))

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        method = getattr(function, "__wrapped__", function)  # the sandbox wraps `str.format`
        if isinstance(subject := getattr(method, "__self__", None), str | bytes | int):
            _limits.get().before_call(method.__name__, [subject, *args, *kwargs.values()])
        return _limits.get().made(super().call(context, function, *args, **kwargs))


def _limited(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    # Some filters are handed Jinja's own state before their subject.
    skipped = hasattr(function, "jinja_pass_arg")

    @wraps(function)
    def limited(*args: Any, **kwargs: Any) -> Any:
        (limits := _limits.get()).before_call(name, [*args[skipped:], *kwargs.values()])
        return limits.made(function(*args, **kwargs))

    return limited


def _counted(items: Any) -> Any:
    return _limits.get().counted(items)


def _made(value: Any) -> Any:
    return _limits.get().made(value)


def _nested(value: Any) -> Any:
    return _limits.get().nested(value)


class _Metered(NodeTransformer):
    """Puts a filter on what the sandbox has no hook for: loops, `~`, literals and output."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _through("<counted>", node.iter)
        elif isinstance(node, nodes.Output):  # a macro or a block keeps what it writes
            node.nodes = [_through("<made>", child) for child in node.nodes]
        elif isinstance(node, nodes.Concat):
            return _through("<made>", node)
        elif isinstance(node, nodes.List | nodes.Dict) or _is_tuple_value(node):
            return _through("<nested>", node)
        return node


def _is_tuple_value(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Tuple) and node.ctx == "load"


def _through(name: str, node: nodes.Node) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Generation(Extension):
    """`{% generation %}` marks the assistant's turns for training, and changes no text."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        note = nodes.Filter(None, "<generated>", [], [], None, None, lineno=line)
        return nodes.FilterBlock(body, note, lineno=line)


def _note_generated(text: str) -> str:
    _generated.get().append(text)
    return text


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Unlike Jinja's own, it keeps other scripts and escapes no HTML."""
    style = {"indent": indent, "separators": separators, "sort_keys": sort_keys}
    return json.dumps(value, ensure_ascii=ensure_ascii, **style)  # type: ignore[arg-type]


def _write_date(date: str | None, pattern: str) -> str:
    return (datetime.now() if date is None else datetime.fromisoformat(date)).strftime(pattern)


def _refuse(message: object) -> None:
    raise ChatError(f"its chat template refuses this chat: {message!s:.500}")
