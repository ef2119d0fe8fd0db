"""An option is declared once, as a field of a command's `Options`.

The library's keyword, the command's flag, the page's parameter and the entry in a result's
signature all follow from that field.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, MISSING, Field, dataclass, field, fields
from functools import wraps
from typing import Any, ClassVar, NamedTuple, ParamSpec, TypeVar, dataclass_transform

from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import Flag, typed_text, whole_number
from splitbench.jobs.progress import Progress, Steps, complete
from splitbench.jobs.records import plain
from splitbench.tokenizer import require_at_least, require_names

_Parameters = ParamSpec("_Parameters")
_Options = TypeVar("_Options", bound="JobOptions")
_Outcome = TypeVar("_Outcome")


class _Declaration(NamedTuple):
    flag: dict[str, Any]
    least: int | None
    choices: Sequence[str] | None
    names_of: str
    signed: bool


def option(
    *,
    default: Any = MISSING,
    least: int | None = None,
    choices: Sequence[str] | None = None,
    names_of: str = "",
    signed: bool = True,
    **flag: Any,
) -> Any:
    """A field of `Options`. Unless the result does not depend on it, it is `signed`.

    It is checked to be a whole number from `least` up, or one of the `choices`. With `names_of`,
    it takes names in a collection or with commas between them, and holds them as a tuple.

    With a `help`, it has a flag named after it, or by its `flags`. The rest is as for `Flag`.
    """
    declaration = _Declaration(flag, least, choices, names_of, signed)
    return field(default=default, metadata={"option": declaration})


@dataclass_transform(frozen_default=True, field_specifiers=(option,))
class Options:
    """Each subclass is a frozen dataclass. A field that is no `option` is only a keyword."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def __post_init__(self) -> None:
        for one, declared in self._declared():
            value = getattr(self, one.name)
            if value is None and one.default is None:
                continue
            if declared.least is not None:
                require_at_least(declared.least, value, one.name.replace("_", " "))
            if declared.names_of:
                names = map(str.strip, require_names(value or (), declared.names_of))
                object.__setattr__(self, one.name, tuple(dict.fromkeys(names)))
            elif declared.choices and value not in declared.choices:
                raise SplitbenchError(
                    f"{one.name} must be one of {', '.join(declared.choices)}, not {value!r:.60}."
                )

    def signature(self) -> dict[str, Any]:
        """The options that a result depends on."""
        signed = (one.name for one, declared in self._declared() if declared.signed)
        return {name: plain(getattr(self, name)) for name in signed}

    @classmethod
    def flags(cls) -> list[Flag]:
        """The class's own first, then those that it inherits."""
        order = [name for base in cls.__mro__ for name in inspect.get_annotations(base)]
        pairs = sorted(cls._declared(), key=lambda pair: order.index(pair[0].name))
        return [_flag(one, declared) for one, declared in pairs if "help" in declared.flag]

    @classmethod
    def _declared(cls) -> Iterator[tuple[Field[Any], _Declaration]]:
        return ((one, one.metadata["option"]) for one in fields(cls) if "option" in one.metadata)


def _flag(one: Field[Any], declared: _Declaration) -> Flag:
    settings: dict[str, Any] = {"dest": one.name, "default": one.default}
    name = "--" + one.name.replace("_", "-")
    if one.default is MISSING:
        settings |= {"required": True, "default": None}
    if one.default is False:
        settings["action"] = "store_true"
    elif one.default is True:
        name, settings["action"] = f"--no-{name[2:]}", "store_false"
    elif declared.least is not None:
        settings |= {"type": whole_number(declared.least), "metavar": "N"}
    elif declared.names_of:
        settings |= {"action": "extend", "type": lambda value: typed_text(value).split(",")}
    if declared.choices:
        settings["choices"] = declared.choices
    settings |= declared.flag
    if settings.get("action") in ("append", "extend"):
        settings["default"] = None  # argparse would add to the default
    return Flag(*settings.pop("flags", [name]), **settings)


class JobOptions(Options):
    """What every job that loads tokenizers takes."""

    _: KW_ONLY
    pattern: str | None = option(
        default=None,
        type=typed_text,
        help="how text is split, as an expression or a preset such as o200k: for a tiktoken rank "
        "file, which holds no pattern, and for a tokenizer that `train` makes",
    )
    progress: Callable[[Progress], object] | None = None


def with_options(
    options: Callable[_Parameters, _Options],
) -> Callable[[Callable[[_Options], _Outcome]], Callable[_Parameters, _Outcome]]:
    """Make a public function of one that takes `options`, whose fields become its parameters."""

    def decorate(inner: Callable[[_Options], _Outcome]) -> Callable[_Parameters, _Outcome]:
        signature = inspect.signature(options)

        @wraps(inner)
        def function(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> _Outcome:
            try:
                signature.bind(*arguments, **keywords)
            except TypeError as error:
                raise TypeError(f"{inner.__name__}() {error}") from None
            return inner(options(*arguments, **keywords))

        outcome = inner.__annotations__["return"]
        vars(function)["__signature__"] = signature.replace(return_annotation=outcome)
        hints = {name: parameter.annotation for name, parameter in signature.parameters.items()}
        function.__annotations__ = hints | {"return": outcome}
        return function

    return decorate


def job(
    options: Callable[_Parameters, _Options],
) -> Callable[[Callable[[_Options], Steps[_Outcome]]], Callable[_Parameters, _Outcome]]:
    """The same for a job, which the public function does to its end."""

    def decorate(steps: Callable[[_Options], Steps[_Outcome]]) -> Callable[_Parameters, _Outcome]:
        @wraps(steps)
        def completed(chosen: _Options) -> _Outcome:
            return complete(steps(chosen), chosen.progress)

        completed.__annotations__ = {"return": steps.__annotations__["return"].__args__[-1]}
        return with_options(options)(completed)

    return decorate
