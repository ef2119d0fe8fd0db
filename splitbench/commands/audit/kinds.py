"""The kinds of finding: what each counts, how it is said, and what that means for a model."""

from typing import NamedTuple


class FindingKind(NamedTuple):
    """`one` says that one was found, and `many` that more were, if that takes other words.

    A kind that is `usual` has a note for nearly every tokenizer that it applies to.
    """

    counts: str
    meaning: str
    one: str
    many: str = ""
    usual: bool = False


KINDS = {
    "unreachable": FindingKind(
        "tokens that their own text won't give",
        "A model seldom or never meets these in training, so each wastes a row of its embeddings "
        "and may derail it if it is sampled. A new token among them will never be used.",
        one="1 token is not produced even by its own text.",
        many="{:,} tokens are not produced even by their own text.",
    ),
    "partial-utf8": FindingKind(
        "multi-byte tokens that are not UTF-8",
        "They are usual in byte-level BPE, and shorten rare characters. A model can emit broken "
        "text with them, and a stream must hold bytes back until a character is whole.",
        one="1 token of several bytes is not valid UTF-8.",
        many="{:,} tokens of several bytes are not valid UTF-8.",
        usual=True,
    ),
    "missing-bytes": FindingKind(
        "bytes with no token",
        "A character that needs a missing byte is dropped or becomes the unknown token. Thirteen "
        "bytes never occur in UTF-8, so no text needs those.",
        one="1 of the 256 bytes has no token.",
        many="{:,} of the 256 bytes have no token.",
    ),
    "duplicates": FindingKind(
        "tokens with another's text or id",
        "Of two ids for one text, a model learns only one well. Two texts with one id can't be "
        "told apart, and one comes back as the other.",
        one="1 token duplicates another.",
        many="{:,} tokens duplicate others.",
    ),
    "id-gaps": FindingKind(
        "skipped ids, which have no token",
        "Embeddings that are sized by the number of tokens are too few for the highest id, and a "
        "model can sample an id that does not decode.",
        one="1 id is skipped, and has no token.",
        many="{:,} ids are skipped, and have no token.",
    ),
    "script-loss": FindingKind(
        "scripts that don't decode as they were",
        "A model can neither read nor write what is lost. What is changed, such as case, it can "
        "read but not copy exactly.",
        one="Text in 1 script is altered by encoding and decoding it.",
        many="Text in {:,} scripts is altered by encoding and decoding it.",
    ),
    "whitespace-loss": FindingKind(
        "whitespace that doesn't decode as it was",
        "A model can't see or reproduce this layout. That matters little in prose, and much in "
        "code, tables and verse.",
        one="1 kind of whitespace is altered by encoding and decoding it.",
        many="{:,} kinds of whitespace are altered by encoding and decoding them.",
    ),
    "digits": FindingKind(
        "numbers that no single rule cuts",
        "Arithmetic is easiest to learn where a digit's place shows: single digits, or groups from "
        "the right. With irregular cuts, similar numbers get quite different tokens.",
        one="Numbers are not all cut by one rule.",
    ),
    "indentation": FindingKind(
        "indents that are lost or take many tokens",
        "Where an indent takes several tokens, code costs more and less of it fits the context.",
        one="Some indents are lost or take several tokens.",
    ),
    "spellable-special": FindingKind(
        "special tokens that text can spell",
        "A user's text can end a turn or pose as the system. Encode untrusted text with the "
        "matching of special tokens turned off.",
        one="Ordinary text can produce 1 special token by spelling it.",
        many="Ordinary text can produce {:,} special tokens by spelling them.",
        usual=True,
    ),
    "double-bos": FindingKind(
        "ways in which a BOS is added twice",
        "A model that was trained with one BOS answers worse after two, and nothing warns of it. "
        "Encode a rendered chat without adding special tokens.",
        one="The token that begins a text (BOS) can be added twice.",
    ),
    "template-tokens": FindingKind(
        "chat markers that are no token",
        "Such a marker is cut up like any text. Unless the model was trained that way, it misses "
        "where turns begin and end, and may never stop.",
        one="The chat template uses 1 marker that is not a token.",
        many="The chat template uses {:,} markers that are not tokens.",
    ),
    "unused": FindingKind(
        "tokens that the corpus never uses",
        "Training on this corpus would leave their embeddings as they are. A small corpus leaves "
        "most of any vocabulary unused.",
        one="The corpus never uses 1 of the tokens.",
        many="The corpus never uses {:,} of the tokens.",
    ),
    "eos-not-turn-end": FindingKind(
        "turn-ending tokens that are not the EOS",
        "A model learns to end its turn as the template does. A program that waits for another "
        "token lets it run on to the length limit.",
        one="The token that ends an assistant's turn is not the one set as the end (EOS).",
    ),
    "ids-beyond-model": FindingKind(
        "tokens that have no embedding",
        "The model has an embedding for each id below its vocab_size. A text that gives a higher "
        "id crashes it, with an index error or a CUDA assertion.",
        one="1 token has an id that is too high for the model.",
        many="{:,} tokens have ids that are too high for the model.",
    ),
    "pad-is-eos": FindingKind(
        "end tokens that are also the padding",
        "This is common, and harmless where padding is told by its place. A collator that tells it "
        "by its id, as DataCollatorForLanguageModeling does, takes the real end out of the loss "
        "too, and the model does not learn to stop.",
        one="The padding token is also the token that ends a text or a turn.",
    ),
    "saved-truncation": FindingKind(
        "saved truncation or padding",
        "The `tokenizers` library applies this to every text without a warning, so a program that "
        "opens the file with it gets other ids. `transformers` sets both anew for each call, and "
        "splitbench applies neither.",
        one="tokenizer.json has truncation or padding saved in it.",
        many="tokenizer.json has truncation and padding saved in it.",
    ),
    "template-drops": FindingKind(
        "parts of a chat that are left out",
        "The model never sees what is left out, in training or in use, and no error says so.",
        one="The chat template silently leaves out 1 part of a chat.",
        many="The chat template silently leaves out {:,} parts of a chat.",
    ),
    "unstable-prefix": FindingKind(
        "chats whose start a later turn rewrites",
        "A server's prefix cache is of no use from the change on. In training on a whole chat, "
        "earlier turns are not as the model would have met or written them.",
        one="A later message changes how the earlier ones are written.",
    ),
    "generation-prompt": FindingKind(
        "turns unlike their generation prompt",
        "The generation prompt is the text that asks the model for its turn. Where finished turns "
        "begin otherwise, the model is trained on one beginning and used with another.",
        one="An assistant's turn begins one way in training and another in use.",
    ),
}
# For `fail_on`: whatever kind has the verdict "fault".
ANY_FAULT = "faults"
