"""What a tokenizer offers its user, and the one interface that the package measures it through."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Final, Literal, NamedTuple, Protocol, Self

from splitbench.alignment import align
from splitbench.chat.templates import NO_CHAT
from splitbench.errors import SplitbenchError
from splitbench.model_settings import NO_SETTINGS, ModelSettings
from splitbench.steps import finish

# Unicode's White_Space. Python's `\s` and `str.split` also take U+001C to U+001F.
WHITESPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
WORD = re.compile(f"[^{WHITESPACE}]+")
SEAM = r"[^\W\d_]{2} [^\W\d_]{2}"  # what `Prepared.is_seam` may be asked about

MODEL: Final = "model"
MaxLength = int | Literal["model"]


class Tokenizer(Protocol):
    """Anything with a name that turns text into tokens and back."""

    @property
    def name(self) -> str: ...

    def encode(self, text: str) -> list[str]: ...

    def decode(self, tokens: list[str]) -> str: ...


class UnplacedError(SplitbenchError):
    """A user's tokenizer gives tokens that can't be found in the text."""


class Span(NamedTuple):
    """A token and the stretch `text == original[start:end]` that it covers, in code points.

    Tokens that share one character each cover all of it, so spans may overlap. Text that the
    tokenizer drops lies in no span, and a token that stands for no text has `start == end`.
    """

    token: str
    text: str
    start: int
    end: int
    id: int | None


class Bounds(NamedTuple):
    """Where each token of a text starts and ends. An empty one goes with the character after it."""

    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, spans: Sequence[Span]) -> "Bounds":
        starts = [span.start for span in spans]
        return cls(starts, [max(span.end, span.start + 1) for span in spans])


class Limit(NamedTuple):
    """A maximum length for one tokenizer. A model's own has the `source` that states it."""

    tokens: int
    source: str | None = None


class TokenTable(Protocol):
    """A fixed vocabulary, in which every token has an id."""

    @property
    def tokens(self) -> Mapping[int, str]: ...

    @property
    def special_ids(self) -> frozenset[int]: ...

    @property
    def unknown_id(self) -> int | None: ...

    def id_of(self, token: str) -> int | None: ...

    def token_bytes(self, id_: int) -> bytes: ...

    def bytes_of_all(self, ids: set[int]) -> list[bytes]: ...

    def with_raw_bytes(self, ids: Iterable[int]) -> list[int]: ...


class EncodedPart(NamedTuple):
    """Some of a text's tokens: their number, a call that decodes them, and the share now done."""

    tokens: int
    decode: Callable[[], str]
    done: float


class Prepared:
    """A tokenizer under the name that its results carry. `prepare` makes one of what a user gives.

    This class needs only `encode` and `decode`; the engine and the teaching tokenizers override
    what they know better. Whatever counts goes through `codes`, `ordinary_codes` or `count`, so a
    native engine that only counts is a subclass with those methods.
    """

    vocabulary: TokenTable | None = None
    # The ids that a model's input has before and after a text.
    special_ids_around: tuple[Sequence[int], Sequence[int]] = ((), ())
    # How its special tokens are spelled, if `count` can be told to take those for ordinary text.
    special_spellings: Sequence[str] = ()
    # Whether it is one of the teaching tokenizers, whose tokens are the very text that they cover.
    teaching = False
    chat = NO_CHAT
    # What its user should know about its files.
    warnings: Sequence[str] = ()
    # What counts for it, where its user had a choice.
    engine: str | None = None
    # Up to so many characters, it counts a text sooner than a seam is found in it.
    quick_characters = 0

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.name: str = getattr(tokenizer, "name", "The tokenizer")

    def encode(self, text: str) -> list[str]:
        return self.tokenizer.encode(text)

    def decode(self, tokens: list[str]) -> str:
        return self.tokenizer.decode(tokens)

    @property
    def vocab_size(self) -> int | None:
        return len(self.vocabulary.tokens) if self.vocabulary else None

    @property
    def tokens_around(self) -> int:
        """How many special tokens a model's input has beside a text's own."""
        return sum(map(len, self.special_ids_around))

    @property
    def settings(self) -> ModelSettings:
        """What its model's files say. The first use may fetch some of them from the Hub."""
        return NO_SETTINGS

    def codes(self, text: str) -> list[Any]:
        """The tokens in their quickest form: ids if there is a vocabulary, else strings."""
        return self.encode(text)

    def ordinary_codes(self, text: str) -> list[Any]:
        """The same, where a special token's spelling is ordinary text."""
        return self.codes(text)

    def count(self, text: str, *, match_special: bool = True) -> int:
        """How many tokens. Without `match_special`, a special token's spelling is ordinary text."""
        return len(self.codes(text))

    def is_seam(self, seam: str) -> bool:
        """Whether it is proved of these two letters, space and two letters that, for any `a` and
        `b`, `count(a + seam + b) == count(a + seam) + count(seam + b) - count(seam)`."""
        return False

    def count_stream(self, *, match_special: bool) -> Callable[[str, bool], int] | None:
        """A `feed(text, final)` for one text, if it has one. The answers add up to `count`."""
        return None

    def text_of(self, codes: list[Any]) -> str:
        return self.decode(codes)

    def bytes_of(self, code: Any) -> bytes:
        """What a token stands for."""
        return str(code).encode("utf-8", "surrogatepass")

    def at_once(self, text: str) -> Iterator[EncodedPart]:
        codes = self.codes(text)
        yield EncodedPart(len(codes), partial(self.text_of, codes), 1.0)

    def in_parts(self, text: str) -> Iterator[EncodedPart]:
        """The same tokens as `at_once`, a few at a time where that can be done."""
        return self.at_once(text)

    def spans(self, text: str) -> list[Span]:
        tokens = list(self.encode(text))
        if strangers := [token for token in tokens if not isinstance(token, str)]:
            raise UnplacedError(
                f"{self.name}: encode must return strings, but it returned {strangers[0]!r}."
            )
        places = zip(tokens, align(tokens, self.decode, text), strict=True)
        new = tuple.__new__  # Span(...) itself is twice as slow
        return [new(Span, (token, text[a:b], a, b, None)) for token, (a, b) in places]

    def ordinary_spans(self, text: str) -> list[Span]:
        """The same, where a special token's spelling is ordinary text."""
        return self.spans(text)

    def quick_bounds(self, text: str, places: Sequence[int]) -> Bounds | None:
        """Bounds on the same side of each of the sorted `places` as those of its `spans`, if they
        can be had for little more than its `codes`."""
        return None

    def unit_lengths(self, units: Sequence[str]) -> Iterable[int]:
        """How many tokens each word takes on its own."""
        return map(len, map(self.codes, units))

    @property
    def keeps_text(self) -> bool:
        """True if it is known to lose no text, whatever it is given."""
        return False

    def may_have_lost(self, codes: list[Any]) -> bool:
        """A quick test that spares `lost_characters` most texts."""
        return True

    def lost_characters(self, texts: Iterable[str]) -> int:
        """How many characters, whitespace aside, are dropped or become the unknown token.

        With no vocabulary this is an estimate: what decoding brings back in neither case.
        """
        missing: Counter[str] = Counter()
        for text in texts:
            missing += Counter(text.lower()) - Counter(self.text_of(self.codes(text)).lower())
        return sum(count for character, count in missing.items() if character not in WHITESPACE)

    def warm_up(self, text: str) -> None:
        """Build the tables that wait for their first use, which is part of loading."""

    def clear_cache(self) -> None:
        """Forget every piece seen so far."""

    @property
    def untrained(self) -> bool:
        """Whether it has yet to learn from some text, and would from the first that it encodes."""
        return False

    def learning(self, text: str, *, again: bool = False) -> Generator[None, None, None]:
        """Train it on `text`, with pauses, if it is `untrained` or is to learn `again`."""
        if again and hasattr(self.tokenizer, "train"):
            self.tokenizer.train(text)
        yield from ()

    def learn(self, text: str, *, again: bool = False) -> Self:
        finish(self.learning(text, again=again))
        return self

    def describe(self) -> dict[str, Any]:
        """Its entry in a signature. The hash is None where there is no content to hash."""
        kind = type(self.tokenizer)
        built_in = kind.__module__.startswith("splitbench.")
        source = "built-in" if built_in else f"{kind.__module__}.{kind.__qualname__}"
        engine = {"engine": self.engine} if self.engine else {}
        return {"name": self.name, "source": source, "sha256": None, **engine}

    def identity(self) -> list[object] | None:
        """Equal for tokenizers that cut alike. None for a user's own, whose code may change."""
        return None


def limit_for(tokenizer: Prepared, length: MaxLength) -> Limit:
    if (length := require_length(length)) != MODEL:
        return Limit(length)
    settings = tokenizer.settings
    if settings.window is None:
        raise SplitbenchError(
            f"{tokenizer.name}: its files don't say how long the model's input may be.",
            "Give the maximum length as a number, or name the model's folder, Hub id or GGUF.",
        )
    return Limit(settings.window, settings.window_source)


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def require_text(text: object, name: str = "text") -> None:
    if not isinstance(text, str):
        raise SplitbenchError(f"The {name} must be one string, not {type(text).__name__}.")


def require_names(given: Any, name: str) -> list[str]:
    """Names with commas between them, or in any collection."""
    if isinstance(given, str):
        return given.split(",")
    names = [*given] if isinstance(given, Iterable) else [given]
    for one in names:
        require_text(one, name)
    return names


def require_at_least(lowest: int, value: int, name: str) -> int:
    """`value`, if it is a whole number from `lowest` up."""
    if not isinstance(value, int) or value < lowest:
        raise SplitbenchError(f"{name} must be a whole number from {lowest} up, not {value!r}.")
    return value


def require_length(length: Any) -> MaxLength:
    if length == MODEL:
        return MODEL
    if isinstance(length, str):
        raise SplitbenchError(
            f"max length must be a whole number or {MODEL!r}, not {length!r:.40}."
        )
    return require_at_least(1, length, "max length")
