"""What `load` returns for a pretrained tokenizer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from splitbench.chat.messages import Chat, ChatError, checked_messages
from splitbench.chat.templates import NO_CHAT, ChatFormat
from splitbench.engine.decoders.decoding import StreamDecoder, decode
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.stream_encoder import StreamEncoder
from splitbench.errors import SplitbenchError
from splitbench.model_settings import NO_SETTINGS, ModelSettings
from splitbench.tokenizer import Bounds, MaxLength, limit_for, require_text

if TYPE_CHECKING:
    from splitbench.engine.splitting import Chunk, Splitter


@dataclass(frozen=True)
class Provenance:
    """Where a tokenizer's file came from, and what was in it.

    Settings beside the file that change ids change `sha256` too. `file_sha256` then has the file's.
    """

    source: str
    sha256: str
    format: str
    variant: str = ""
    """Tells apart the tokenizers that one file makes with different special tokens."""
    file_sha256: str | None = None
    alone: bool = field(default=False, compare=False)
    """Whether all that is known of it is one file, with no settings beside it."""


class PretrainedTokenizer:
    """A tokenizer with a fixed vocabulary. Threads may share it, and it can be pickled.

    >>> from splitbench import load
    >>> tok = load("smollm3")
    >>> tok.encode("Hello world"), tok.encode_ids("Hello world")
    (['Hello', 'Ġworld'], [9906, 1917])

    `pipeline`, `provenance`, `chat`, `warnings` (about its files), `settings` and `is_subclassed`
    are for the rest of this package, and may change in any release.
    """

    def __init__(
        self,
        name: str,
        pipeline: Pipeline,
        provenance: Provenance,
        chat: ChatFormat = NO_CHAT,
        warnings: Sequence[str] = (),
        settings: ModelSettings = NO_SETTINGS,
    ) -> None:
        self.name = name
        self.pipeline = pipeline
        self.provenance = provenance
        self.chat = chat
        self.warnings = warnings
        self._settings: ModelSettings | Callable[[], ModelSettings] = settings

    @property
    def settings(self) -> ModelSettings:
        """What its model's files say. Given a function, it calls that when first asked."""
        if callable(settings := self._settings):
            self._settings = settings = settings()
        return settings

    @settings.setter
    def settings(self, settings: ModelSettings | Callable[[], ModelSettings]) -> None:
        self._settings = settings

    @property
    def is_subclassed(self) -> bool:
        """A user's own class may encode otherwise than its pipeline does."""
        return type(self) is not PretrainedTokenizer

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
            raise SplitbenchError(f"{[*tokens][ids.index(None)]!r} is not a token of {self.name}")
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
            raise SplitbenchError(f"{self.name}:", error.message) from None
        if add_special_tokens:
            before, after = self.pipeline.post_processor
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
            raise SplitbenchError(f"{self.name}:", error.message) from None

    def stream_encoder(
        self, *, add_special_tokens: bool = False, match_special: bool = True
    ) -> StreamEncoder:
        """An encoder for one text in chunks, with the ids that `encode_ids` gives for all of it.

        Its `feed` returns the ids that later text can't change, and `finish` the rest.
        """
        return StreamEncoder(self.pipeline, add_special_tokens, match_special)

    def stream_decoder(self, *, skip_special_tokens: bool = False) -> StreamDecoder:
        """A decoder for ids as they arrive: `feed` them, then `finish`."""
        return StreamDecoder(self.pipeline.decoder, skip_special_tokens)

    def split(
        self,
        text: str,
        max_length: MaxLength,
        *,
        overlap: int = 0,
        prefix: str = "",
        match_special: bool = True,
    ) -> "list[Chunk]":
        """Chunks of `text`, each of which has at most `max_length` ids as the model's whole input.

        That is with `prefix` before it and the special tokens around it. "model" is the model's
        own length. A chunk ends with the largest unit that fits: a section, a paragraph, a line,
        a sentence, a word or a grapheme. Only the whitespace between two chunks is in neither. Up
        to `overlap` tokens from the end of one start the next.

        >>> from splitbench import load
        >>> load("bert").split("One is here. Two is there.", 8)[1]
        Chunk(text='Two is there.', start=13, end=26, tokens=6)
        """
        require_text(text)
        return [*self._splitter(max_length, overlap, prefix, match_special).split(text)]

    def truncate(
        self, text: str, max_length: MaxLength, *, prefix: str = "", match_special: bool = True
    ) -> str:
        """`prefix` and as much of the start of `text` as fits, to the end of a word.

        The limit is as for `split`. The answer is a slice of the text, never a decoding.

        >>> from splitbench import load
        >>> load("bert").truncate("Café Tokenization, explained", 5)
        'Café'
        """
        require_text(text)
        return self._splitter(max_length, 0, prefix, match_special).truncate(text).text

    def _splitter(
        self, max_length: MaxLength, overlap: int, prefix: str, match_special: bool
    ) -> "Splitter":
        from splitbench.engine.prepared import PreparedPipeline
        from splitbench.engine.splitting import Splitter

        prepared = PreparedPipeline(self)
        limits = [(prepared, limit_for(prepared, max_length).tokens)]
        return Splitter(limits, overlap=overlap, prefix=prefix, match_special=match_special)

    def render_chat(
        self,
        messages: Sequence[Any],
        *,
        tools: Sequence[Any] | None = None,
        add_generation_prompt: bool = False,
        template: str | None = None,
        **variables: Any,
    ) -> str:
        """The model's prompt for a chat, as `apply_chat_template` of `transformers` gives it.

        `template` is a template's text, or the name of one of the model's. Other keywords are its
        variables; `date="2026-01-31"` also fixes the day for templates that print it.

        The messages are given to the template as they are, whereas `count` converts their dialect.
        `continue_final_message` is refused. The template runs in Jinja's sandbox, and is stopped
        with an error once a text passes 2 million characters or its work half a million steps.
        Both limits grow with the chat.
        """
        try:
            chat = Chat(
                messages, tools, add_generation_prompt, template, variables.get("date"), variables
            )
            return self.chat.render(chat)
        except ChatError as error:
            raise ChatError(f"{self.name}:", error.message) from None

    def encode_chat(
        self,
        messages: Sequence[Any],
        *,
        tools: Sequence[Any] | None = None,
        add_generation_prompt: bool = False,
        template: str | None = None,
        **variables: Any,
    ) -> list[int]:
        """The ids of `render_chat`. The template writes the special tokens, so none is added."""
        variables |= {"add_generation_prompt": add_generation_prompt, "template": template}
        return self.encode_ids(self.render_chat(messages, tools=tools, **variables))

    def assistant_mask(
        self,
        messages: Sequence[Any],
        *,
        tools: Sequence[Any] | None = None,
        add_generation_prompt: bool = False,
        template: str | None = None,
        **variables: Any,
    ) -> list[int]:
        """A 1 for each id of `encode_chat` that the model itself would have written, else a 0.

        That is from the end of the generation prompt through the token that ends the turn, with
        reasoning and tool calls, unless the message has `"weight": 0`. A template with
        `{% generation %}` blocks gives the mask of `transformers`. Where the mask can't be told,
        this raises an error. In a template without such blocks:

        - A token that holds any trained text is trained.
        - A `<think>` that the prompt supplies is not trained, nor is a line break after the turn.
        - Where only the next role's token ends a turn, as for GLM, that token is trained.
        - With no generation prompt the model must open its own turn, so that opening is trained.

        >>> from splitbench import load
        >>> chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
        >>> tok = load("smollm2")
        >>> tok.decode_ids(i for i, m in zip(tok.encode_chat(chat), tok.assistant_mask(chat)) if m)
        'Hello<|im_end|>'
        """
        from splitbench.chat.attribution import prompt_of  # Texts need none of it.

        chat = Chat(
            messages, tools, add_generation_prompt, template, variables.get("date"), variables
        )
        try:
            self.chat.template_for(chat)
            checked = checked_messages(messages)
            prompt = prompt_of(self.chat, replace(chat, messages=checked), checked)
            if prompt.no_mask:
                raise ChatError(f"its trained tokens can't be told: {prompt.no_mask}.")
        except ChatError as error:
            raise ChatError(f"{self.name}:", error.message) from None
        return [*prompt.mask(Bounds.of(self.pipeline.spans(prompt.text)))]
