"""What `load` returns for a pretrained tokenizer."""

from collections.abc import Iterable
from dataclasses import dataclass

from splitbench.engine.decoding import StreamDecoder, decode
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.streaming import StreamEncoder
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Span


@dataclass(frozen=True)
class Origin:
    """Where a tokenizer's file came from, and what was in it."""

    source: str
    sha256: str
    format: str


class PretrainedTokenizer:
    """A tokenizer with a fixed vocabulary. Threads may share it, and it can be pickled.

    >>> from splitbench import load
    >>> tok = load("gpt2")
    >>> tok.encode("Hello world"), tok.encode_ids("Hello world")
    (['Hello', 'Ġworld'], [15496, 995])

    `pipeline` and `origin` are for the rest of this package, and may change in any release.
    """

    def __init__(self, name: str, pipeline: Pipeline, origin: Origin) -> None:
        self.name = name
        self.pipeline = pipeline
        self.origin = origin

    def __repr__(self) -> str:
        return f"<{self.pipeline.model.kind} tokenizer {self.name!r}>"

    @property
    def vocab_size(self) -> int:
        """The number of tokens, added ones included."""
        return self.pipeline.vocabulary.size

    def encode(self, text: str) -> list[str]:
        """The tokens of `text`, spelled as in the vocabulary."""
        return [*map(self.pipeline.vocabulary.tokens.__getitem__, self.encode_ids(text))]

    def decode(self, tokens: list[str]) -> str:
        """The text of some tokens. What was normalized away or unknown does not come back."""
        ids = [*map(self.pipeline.vocabulary.id_of, tokens)]
        if None in ids:
            raise SplitbenchError(f"{tokens[ids.index(None)]!r} is not a token of {self.name}")
        return self.decode_ids(ids)  # type: ignore[arg-type]

    def encode_ids(
        self, text: str, *, add_special_tokens: bool = False, match_special: bool = True
    ) -> list[int]:
        """The ids of `text`, never truncated or padded.

        `add_special_tokens` adds what the model expects around a text, such as `[CLS]`. Without
        `match_special`, a special token's spelling in the text is encoded as ordinary text.
        """
        if not isinstance(text, str):
            raise SplitbenchError(f"the text must be a str, not {type(text).__name__}")
        try:
            ids = self.pipeline.encode(text, match_special) if text else []
        except SplitbenchError as error:
            raise SplitbenchError(f"{self.name}: {error}") from None
        if add_special_tokens:
            before, after = self.pipeline.template
            return [*before, *ids, *after]
        return ids

    def encode_ids_batch(
        self, texts: Iterable[str], *, add_special_tokens: bool = False, match_special: bool = True
    ) -> list[list[int]]:
        """`encode_ids` for each text."""
        if isinstance(texts, str):
            raise SplitbenchError("a batch is a list of texts; for one text, use encode_ids")
        options = {"add_special_tokens": add_special_tokens, "match_special": match_special}
        return [self.encode_ids(text, **options) for text in texts]

    def decode_ids(self, ids: Iterable[int], *, skip_special_tokens: bool = False) -> str:
        """The text of some ids. Bytes that are not valid UTF-8 become U+FFFD."""
        try:
            return decode(self.pipeline.decoder, ids, skip_special_tokens)
        except SplitbenchError as error:
            raise SplitbenchError(f"{self.name}: {error}") from None

    def stream_encoder(
        self, *, add_special_tokens: bool = False, match_special: bool = True
    ) -> StreamEncoder:
        """An encoder for one text in chunks: `feed` each, then `finish`."""
        return StreamEncoder(self.pipeline, add_special_tokens, match_special)

    def stream_decoder(self, *, skip_special_tokens: bool = False) -> StreamDecoder:
        """A decoder for ids as they arrive: `feed` them, then `finish`."""
        return StreamDecoder(self.pipeline.decoder, skip_special_tokens)

    def _spans(self, text: str) -> list[Span]:
        return self.pipeline.spans(text)
