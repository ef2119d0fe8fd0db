"""The kinds of finding: what each counts, and what that means for a model."""

from typing import NamedTuple


class FindingKind(NamedTuple):
    counts: str
    meaning: str


KINDS = {
    "unreachable": FindingKind(
        "tokens that their own text won't give",
        "A model seldom or never meets these in training, so each wastes a row of its embeddings "
        "and may derail it if it is sampled. A new token among them will never be used.",
    ),
    "partial-utf8": FindingKind(
        "multi-byte tokens that are not UTF-8",
        "They are usual in byte-level BPE, and shorten rare characters. A model can emit broken "
        "text with them, and a stream must hold bytes back until a character is whole.",
    ),
    "missing-bytes": FindingKind(
        "bytes with no token",
        "A character that needs a missing byte is dropped or becomes the unknown token. Thirteen "
        "bytes never occur in UTF-8, so no text needs those.",
    ),
    "duplicates": FindingKind(
        "tokens with another's text or id",
        "Of two ids for one text, a model learns only one well. Two texts with one id can't be "
        "told apart, and one comes back as the other.",
    ),
    "id-gaps": FindingKind(
        "skipped ids, which have no token",
        "Embeddings that are sized by the number of tokens are too few for the highest id, and a "
        "model can sample an id that does not decode.",
    ),
    "script-loss": FindingKind(
        "scripts that a round trip alters",
        "A model can neither read nor write what is lost. What is changed, such as case, it can "
        "read but not copy exactly.",
    ),
    "whitespace-loss": FindingKind(
        "whitespace that a round trip alters",
        "A model can't see or reproduce this layout. That matters little in prose, and much in "
        "code, tables and verse.",
    ),
    "digits": FindingKind(
        "trial numbers not cut by one rule",
        "Arithmetic is easiest to learn where a digit's place shows: single digits, or groups from "
        "the right. With irregular cuts, like numbers look unlike.",
    ),
    "indentation": FindingKind(
        "trial indents lost, or of many tokens",
        "Where an indent takes several tokens, code costs more and less of it fits the context.",
    ),
    "spellable-special": FindingKind(
        "special tokens that text can spell",
        "A user's text can end a turn or pose as the system. Encode untrusted text with special "
        "tokens off; any that it spells even then must be filtered out of the ids.",
    ),
    "double-bos": FindingKind(
        "ways in which a BOS is added twice",
        "A model that was trained with one BOS answers worse after two, and nothing warns of it. "
        "Encode a rendered chat without adding special tokens.",
    ),
    "template-tokens": FindingKind(
        "chat markers that are no token",
        "Such a marker is cut up like any text. Unless the model was trained that way, it misses "
        "where turns begin and end, and may never stop.",
    ),
    "unused": FindingKind(
        "tokens that the corpus never uses",
        "Training on this corpus would leave their embeddings as they are. A small corpus leaves "
        "most of any vocabulary unused.",
    ),
}
# For `fail_on`: whatever kind has the verdict "fault".
ANY_FAULT = "faults"
