"""Run a chat template as `transformers` does, in Jinja's sandbox and within limits."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from datetime import datetime
from functools import cache, lru_cache, partial, wraps
from itertools import accumulate
from types import BuiltinMethodType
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
_on_block: ContextVar[Callable[[str], str]] = ContextVar("on_block")
_EDGE = "\U0010fffb"  # of a generation block: a character of private use
_DICT_ATTRIBUTES = frozenset(dir(dict))
_MOST_VERDICTS = 4096


def run_template(source: str, names: Mapping[str, Any], date: str | None) -> Rendering:
    blocks: list[str] = []

    def note(block: str) -> str:
        blocks.append(block)
        return block

    parts, places, size = [], [], 0
    for part in _output(source, names, date, note):
        parts.append(part)
        if blocks == [part]:
            places.append((size, size + len(blocks.pop())))
        size += len(part)
    text = "".join(parts)
    if blocks:  # A macro or a variable held these, and wrote them among other text.
        return Rendering(text, _marked_blocks(source, names, date, text))
    return Rendering(text, places if _has_blocks(source) else None)


def _marked_blocks(
    source: str, names: Mapping[str, Any], date: str | None, text: str
) -> list[tuple[int, int]] | None:
    """Where the generation blocks stand in `text`. None if marks around them change it."""

    def mark(block: str) -> str:
        return _EDGE + block.replace(_EDGE, "") + _EDGE

    pieces = "".join(_output(source, names, date, mark)).split(_EDGE)
    if "".join(pieces) != text or len(pieces) % 2 == 0:
        return None
    edges = [*accumulate(map(len, pieces))]
    return [*zip(edges[:-1:2], edges[1::2], strict=True)]


def _output(
    source: str, names: Mapping[str, Any], date: str | None, on_block: Callable[[str], str]
) -> Iterator[str]:
    """What the template writes, in parts. Each generation block goes through `on_block`."""
    token = _limits.set(limits := Limits(names))
    _on_block.set(on_block)
    try:
        size = 0
        for part in _compiled(source).generate(
            {"strftime_now": partial(_write_date, date), **names}
        ):
            limits.fit(size := size + len(part))
            yield part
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


@lru_cache(maxsize=32)
def _has_blocks(source: str) -> bool:
    return any(node.name == "<generated>" for node in parsed(source).find_all(nodes.Filter))


def parsed(source: str) -> nodes.Template:
    return _sandbox().parse(source)


@lru_cache(maxsize=32)
def _compiled(source: str) -> Template:
    sandbox = _sandbox()
    template = sandbox.from_string(_Metered().visit(parsed(source)).set_environment(sandbox))
    template.globals = dict(template.globals)  # each run copies them, and a ChainMap is slow
    return template


@cache
def _sandbox() -> "_Sandbox":
    sandbox = _Sandbox(trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols])
    filters: dict[str, Any] = sandbox.filters | {"tojson": _to_json}
    sandbox.filters = {name: _limited(name, function) for name, function in filters.items()}
    sandbox.filters |= {"<counted>": _counted, "<made>": _made, "<nested>": _nested}
    sandbox.filters["<generated>"] = _generated
    sandbox.globals["raise_exception"] = _refuse
    del sandbox.globals["lipsum"]  # random text of any length
    return sandbox


class _Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's own checks take most of a run's time, so each is spared where its answer is known."""

    intercepted_binops = frozenset({"*", "**", "%"})
    _verdicts: dict[tuple[type, str], bool] = {}  # noqa: RUF012

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict and attribute not in _DICT_ATTRIBUTES:
            return obj[attribute] if attribute in obj else self.undefined(obj=obj, name=attribute)
        return super().getattr(obj, attribute)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Jinja goes by the type and the name alone."""
        if (verdict := self._verdicts.get(key := (type(obj), attr))) is None:
            verdict = super().is_safe_attribute(obj, attr, value)
            if len(self._verdicts) < _MOST_VERDICTS:
                self._verdicts[key] = verdict
        return verdict

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        (limits := _limits.get()).before_operator(operator, left, right)
        return limits.made(super().call_binop(context, operator, left, right))

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        limits, method, run = _limits.get(), function, function
        if type(function) is BuiltinMethodType and type(function.__self__) in (str, dict):
            kwargs.pop("_loop_vars", None)  # Jinja's own, for functions that take its context
            kwargs.pop("_block_vars", None)
        else:
            method = getattr(function, "__wrapped__", function)  # the sandbox wraps `str.format`
            run = partial(super().call, context, function)
        if isinstance(subject := getattr(method, "__self__", None), (str, bytes, int)):
            limits.before_call(method.__name__, [subject, *args, *kwargs.values()])
        return limits.made(run(*args, **kwargs))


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
    """Puts a filter on what the sandbox has no hook for: loops, `~`, literals and output.

    `+` gets one too, which costs less than the hook.
    """

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _through("<counted>", node.iter)
        elif isinstance(node, nodes.Output):  # a macro or a block keeps what it writes
            node.nodes = [_through("<made>", _unmetered(child)) for child in node.nodes]
        elif isinstance(node, nodes.Add):
            # To add a literal can't double anything, so it is paid for with the next sum.
            left = _unmetered(node.left)
            if isinstance(left, nodes.Add) and nodes.Const in (type(left.left), type(left.right)):
                node.left = left
            return _through("<made>", node)
        elif isinstance(node, nodes.Concat):
            return _through("<made>", node)
        elif isinstance(node, nodes.List | nodes.Dict) or _is_tuple_value(node):
            return _through("<nested>", node)
        return node


def _unmetered(node: nodes.Expr) -> nodes.Expr:
    is_metered = isinstance(node, nodes.Filter) and node.name == "<made>"
    return node.node if is_metered else node  # type: ignore[attr-defined]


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


def _generated(block: str) -> str:
    return _on_block.get()(block)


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
