"""Checks of the sizes that a model's files set: its embeddings, and saved truncation or padding."""

from collections.abc import Iterator

from splitbench.commands.audit.findings import (
    CheckResult,
    Instance,
    check_result,
    not_applicable,
    quoted,
    unchecked,
)
from splitbench.commands.audit.tokens import Inventory
from splitbench.document.figures import counted
from splitbench.errors import SplitbenchError
from splitbench.model_settings import (
    MODEL_CONFIG,
    TOKENIZER_JSON,
    ModelSettings,
    Padding,
    Truncation,
)
from splitbench.tokenizer import Prepared

_WORD = "a "
_LONGEST_TRIAL = 2**15  # words


def if_unknown(settings: ModelSettings, *files: str) -> CheckResult | None:
    """For a check that needs these files, if one of them may exist but was not read."""
    reasons = (f"{file} {settings.unknown[file]}" for file in files if file in settings.unknown)
    return next(map(unchecked, reasons), None)


def ids_beyond_model(settings: ModelSettings, inventory: Inventory) -> CheckResult:
    if (size := settings.vocab_size) is None:
        absent = not_applicable("No file gives a model's vocab_size.")
        return if_unknown(settings, MODEL_CONFIG) or absent
    if not (beyond := [id_ for id_ in inventory.vocabulary.ids() if id_ >= size.value]):
        return CheckResult(0, "ok")
    outcome = f"no embedding beyond id {size.value - 1}"
    needed = beyond[-1] + 1
    return CheckResult(
        len(beyond),
        "fault",
        f"The {size.source} is {size.value:,}, but the tokenizer's ids need {needed:,}.",
        (Instance(inventory.shown(id_), outcome, id_) for id_ in beyond),
        advice=f"Call model.resize_token_embeddings({needed}), train the new rows and save the "
        "model again, or take these tokens out. A new vocab_size alone adds no embedding.",
    )


def saved_truncation(tokenizer: Prepared) -> CheckResult:
    """Some sound models ship with both, such as those of sentence-transformers."""
    settings = tokenizer.settings
    if TOKENIZER_JSON not in settings.files:
        absent = not_applicable("It was not read from a tokenizer.json.")
        return if_unknown(settings, TOKENIZER_JSON) or absent
    found = [*_saved(tokenizer, settings)]
    keys = " and ".join(f'"{one.key}"' for one in (settings.truncation, settings.padding) if one)
    return check_result(
        [instance for _, instance in found],
        "note",
        " ".join(sentence for sentence, _ in found),
        f"Unless this is meant, set {keys} to null in {TOKENIZER_JSON}.",
    )


def _saved(tokenizer: Prepared, settings: ModelSettings) -> Iterator[tuple[str, Instance]]:
    if settings.truncation:
        yield _truncation(tokenizer, settings.truncation.value)
    if settings.padding:
        yield _padding(tokenizer, settings.padding.value)


def _truncation(tokenizer: Prepared, saved: Truncation) -> tuple[str, Instance]:
    limit = counted(saved.max_length, "id")
    if saved.only_second:
        sentence = f"The second text of a pair is cut so that both fit in {limit}."
        return sentence, Instance(f"any single text of over {limit}", "raises an error")
    lost = "start" if saved.side == "left" else "end"
    sentence = f"A text of more than {limit} loses its {lost}."
    words = saved.max_length + 1
    length = _length(tokenizer, _WORD * words) if words <= _LONGEST_TRIAL else 0
    if length <= saved.max_length:
        return sentence, Instance(f"any text of over {limit}", f"is cut to {limit}")
    outcome = f"{length:,} ids are cut to {saved.max_length:,}"
    return sentence, Instance(f"{quoted(_WORD)} × {words}", outcome)


def _padding(tokenizer: Prepared, saved: Padding) -> tuple[str, Instance]:
    step = saved.multiple_of or 1
    length = _length(tokenizer, _WORD)
    padded = -(-(saved.length or length) // step) * step
    if saved.length is not None:
        sentence = f"A text of fewer than {counted(padded, 'id')} is padded to that length."
    else:
        rounded = f", and to a multiple of {step:,}" if step > 1 else ""
        sentence = f"The texts of a batch are padded to the longest{rounded}."
    if 0 < length < padded:
        outcome = f"{counted(length, 'id is', 'ids are')} padded to {padded:,}"
        return sentence, Instance(quoted(_WORD), outcome)
    return sentence, Instance("any shorter text", f"is padded with id {saved.id}")


def _length(tokenizer: Prepared, text: str) -> int:
    """With the special tokens that are put around a text. It is 0 if the text is refused."""
    try:
        return tokenizer.count(text) + tokenizer.tokens_around
    except SplitbenchError:
        return 0
