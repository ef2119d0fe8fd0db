"""The tokenizer that training starts from: the 256 bytes, or one that is to be extended."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from splitbench.engine.byte_alphabet import spell, unspell
from splitbench.engine.decoders.decoding import decode
from splitbench.engine.normalizers.rewriters import ByteLevel, Prepend
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.engine.regex import Pattern
from splitbench.engine.stage import Stage, run_all
from splitbench.errors import SplitbenchError
from splitbench.formats.byte_bpe import ByteBpe
from splitbench.formats.convert import NotConvertibleError
from splitbench.formats.patterns import NAMED_PATTERNS
from splitbench.formats.tokenizer_json.reader import build
from splitbench.sources.texts.documents.cells import is_encodable
from splitbench.tokenizer import Prepared, require_text

DEFAULT_PATTERN = "o200k"
# Training holds a run of tokens as a string, with an id in each character.
LARGEST_SIZE = 1_000_000


class StartingPoint:
    """`bpe` before any new merge, and the `special` tokens that are to follow the last one."""

    def __init__(self, bpe: ByteBpe, special: Sequence[str]) -> None:
        known = {token.content for token in bpe.added}
        for token in special:
            require_text(token, "special token")
            if not token or not is_encodable(token) or (token in bpe.ids and token not in known):
                raise SplitbenchError(
                    f"{token!r:.60} can't be a special token: it is empty or an ordinary token. "
                    "Give one such as <|endoftext|>."
                )
        self.bpe, self.special = bpe, [t for t in dict.fromkeys(special) if t not in known]
        self.size = len({*bpe.ids.values()}) + len(self.special)
        self.next_id = bpe.next_id
        self.pipeline = pipeline = build(bpe.grown([], self.special).document())
        self.notes = [
            f"The special token {token!r:.60} decodes to {text!r:.60}, since a byte-level decoder "
            "takes its letters for bytes. One in ASCII comes back whole."
            for id_, token in enumerate(self.special, self.next_id)
            if token.strip() not in (text := decode(pipeline.decoder, [id_], False))
        ]
        self._stages = [*pipeline.pre_tokenizers]
        # Spelling the bytes can then wait until the distinct pieces are known.
        self._spells_last = bool(self._stages) and isinstance(self._stages[-1], ByteLevel)
        if self._spells_last:
            self._stages.pop()
        self._only_bytes = self._spells_last and all(
            bpe.ids.get(char) == byte for byte, char in enumerate(spell(bytes(range(256))))
        )
        self._only_bytes &= len(bpe.ids) == 256

    @classmethod
    def new(cls, pattern: str | None, special: Sequence[str]) -> "StartingPoint":
        """`pattern` is a preset's name, or an expression as `tokenizers` reads it."""
        pattern = DEFAULT_PATTERN if pattern is None else pattern
        require_text(pattern, "pattern")
        source = NAMED_PATTERNS.get(pattern.removesuffix("_base"), pattern)
        if re.fullmatch(r"(\w[\w.-]*)?", source):
            raise SplitbenchError(
                f"There is no pattern {source!r:.60}. Give a regular expression, or one of "
                f"{', '.join(NAMED_PATTERNS)}."
            )
        if Pattern(source).may_be_empty:
            raise SplitbenchError(
                f"The pattern {source!r:.60} can match empty text. Make each of its options take "
                "at least one character."
            )
        return cls(ByteBpe.of_bytes(source), special)

    @classmethod
    def extending(cls, base: Prepared, special: Sequence[str]) -> "StartingPoint":
        try:
            if not isinstance(base.tokenizer, PretrainedTokenizer):
                raise NotConvertibleError("it is not a pretrained tokenizer")
            bpe = ByteBpe.of(base.tokenizer.pipeline, base.chat)
            if bpe.next_id >= LARGEST_SIZE:
                raise NotConvertibleError(f"it has ids over {LARGEST_SIZE:,}")
        except NotConvertibleError as error:
            raise SplitbenchError(
                f"{base.name} can't be extended: {error}. Give a byte-level BPE, such as olmo2, "
                "or train a new tokenizer."
            ) from None
        return cls(bpe, special)

    def pieces(self, text: str) -> Iterator[list[str]]:
        """What the model is given of each stretch between added tokens.

        An added token is an empty piece: it counts as one, and has nothing to merge.
        """
        return self._pieces(text, self.pipeline.normalizers, self._stages)

    def is_cut_at_mark(self, piece: str) -> bool:
        """Whether a piece begins with a combining mark, which belongs to the letter before it."""
        text = piece if self._spells_last else unspell(piece).decode(errors="replace")
        return not text.isascii() and unicodedata.category(text[0])[0] == "M"

    def is_one_piece(self, text: str) -> bool:
        """Whether the model is given all of `text` at once, if no space is put before it."""
        normalizers, stages = (
            [stage for stage in some if not isinstance(stage, Prepend)]
            for some in (self.pipeline.normalizers, self._stages)
        )
        whole = text if self._spells_last else spell(text.encode())
        return [*self._pieces(text, normalizers, stages)] == [[whole]]

    def symbols(self, piece: str) -> str:
        """The ids that a piece has before any new merge, each as a character."""
        if self._only_bytes:
            return piece.encode().decode("latin-1")
        model = self.pipeline.model
        return "".join(map(chr, (model.encode_bytes if self._spells_last else model.encode)(piece)))

    def _pieces(
        self, text: str, normalizers: Sequence[Stage], stages: Sequence[Stage]
    ) -> Iterator[list[str]]:
        for start, end, added in self.pipeline.raw_added.segments(text, True):
            if added is not None:
                yield [""]
                continue
            for normal in run_all(normalizers, text[start:end]):
                for first, last, id_ in self.pipeline.normalized_added.segments(normal, True):
                    yield run_all(stages, normal[first:last]) if id_ is None else [""]
