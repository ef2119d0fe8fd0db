"""Checks of the token that ends a turn, against those that stop a model and pad a batch.

Programs differ in where they look. `generate` of transformers stops at the ids in
generation_config.json, or with no such file at those in config.json. vLLM stops at those and at the
tokenizer's EOS. llama.cpp's converter takes the tokenizer's EOS, and llama.cpp stops at that and at
some tokens that it knows by their spelling.
"""

from typing import NamedTuple

from splitbench.chat.messages import Chat
from splitbench.commands.audit.findings import (
    CheckResult,
    Instance,
    Severity,
    check_result,
    not_applicable,
    quoted,
    unchecked,
)
from splitbench.commands.audit.limits import if_unknown
from splitbench.commands.audit.trials import (
    ANSWER,
    CALL,
    NEXT_QUESTION,
    QUESTION,
    RESULT,
    Trials,
    continued,
    instance_of,
)
from splitbench.document.figures import listed
from splitbench.engine.vocabulary import Vocabulary
from splitbench.model_settings import (
    GENERATION_CONFIG,
    GGUF,
    MODEL_CONFIG,
    TOKENIZER_CONFIG,
    ModelSettings,
)


class Ending(NamedTuple):
    """The last token of an assistant's turn in a chat. `turn` is "An answer" or "A tool call"."""

    id: int
    is_marker: bool
    turn: str
    chat: Chat


def checks(
    settings: ModelSettings, vocabulary: Vocabulary, trials: Trials, endings: list[Ending]
) -> dict[str, CheckResult]:
    judge = _Judge(settings, vocabulary, endings)
    return {
        "eos-not-turn-end": trials.obstacle or judge.eos_not_turn_end(),
        "pad-is-eos": judge.pad_is_eos(),
    }


def endings_of(trials: Trials, vocabulary: Vocabulary) -> list[Ending]:
    """That of an answer, then that of a tool call if it has a marker of its own."""
    if trials.obstacle:
        return []
    answer = _ending(trials, vocabulary, "An answer", trials.chat(QUESTION, ANSWER))
    if answer is None:
        return []
    call = _ending(trials, vocabulary, "A tool call", trials.chat(QUESTION, CALL))
    return [answer, call] if call and call.is_marker and call.id != answer.id else [answer]


def _ending(trials: Trials, vocabulary: Vocabulary, turn: str, chat: Chat) -> Ending | None:
    """The last trained token that is no whitespace or, if only that is a marker, the next one.

    A template's own `generation` block may take in the line break after a turn, or stop before the
    token that closes it. Where nothing closes a turn, the marker that opens the next one ends it.
    """
    markers = vocabulary.special_ids.union(trials.tokenizer.settings.stop_ids)

    def visible(ids: list[int]) -> list[int]:
        return [id_ for id_ in ids if id_ in markers or vocabulary.token_bytes(id_).strip()]

    found: list[Ending] = []
    written = set[int]()
    for one in chat, continued(chat, RESULT if CALL in chat.messages else NEXT_QUESTION):
        count = trials.count(one)
        if count and count.prompt and count.mask and 1 in count.mask:
            ids, end = trials.tokenizer.codes(count.prompt.text), count.mask.rindex(1) + 1
            nearest = visible(ids[:end])[-1:] + visible(ids[end:])[:1]
            endings = [Ending(id_, id_ in markers, turn, one) for id_ in nearest]
            # Phi's EOS only ends a whole chat, after the marker that ends every turn.
            if written and nearest[0] in written & markers:
                return endings[0]
            found += endings
            written = {*visible(ids[count.mask.index(1) : end])[-2:]}
    return max(found, key=lambda ending: ending.is_marker, default=None)


class _Judge:
    def __init__(
        self, settings: ModelSettings, vocabulary: Vocabulary, endings: list[Ending]
    ) -> None:
        self._settings, self._vocabulary, self._endings = settings, vocabulary, endings

    def eos_not_turn_end(self) -> CheckResult:
        settings = self._settings
        if not self._endings:
            return unchecked("the chat template does not show where an assistant's turn ends")
        fallback = () if GENERATION_CONFIG in settings.files else (MODEL_CONFIG,)
        if unknown := if_unknown(settings, GENERATION_CONFIG, TOKENIZER_CONFIG, *fallback):
            return unknown
        if GENERATION_CONFIG in settings.files and not settings.stops:
            return self._without_stops()
        if not settings.stops:
            return self._by_eos_alone()
        missed = [one for one in self._endings if one.id not in settings.stop_ids]
        if self._endings[0] in missed:
            return self._never_stops(missed)
        of_answer = self._by_spelling() if GGUF in settings.files else self._by_agreement()
        return self._never_stops(missed) if missed and of_answer.verdict != "fault" else of_answer

    def _without_stops(self) -> CheckResult:
        ids = [one.id for one in self._endings]
        detail = (
            f"{self._told(self._endings)} But {GENERATION_CONFIG} has no eos_token_id, and "
            "`generate` of transformers then looks nowhere else, so it does not stop there."
        )
        advice = f"Set eos_token_id to {ids} in {GENERATION_CONFIG}."
        return check_result(self._instances(self._endings), "fault", detail, advice)

    def _never_stops(self, missed: list[Ending]) -> CheckResult:
        settings, ids = self._settings, [one.id for one in missed]
        first = settings.stops[0]
        stated = [stop.value for stop in settings.stops if stop.key == first.key]
        if GGUF in settings.files:
            effect = "llama.cpp does not stop there."
            advice = f"Set tokenizer.ggml.eot_token_id to {ids[0]}."
        else:
            effect = "neither `generate` of transformers nor vLLM stops there."
            if settings.eos and ids == [settings.eos.value]:
                effect = (
                    "`generate` of transformers does not stop there. vLLM does, since it also "
                    "stops at the tokenizer's EOS."
                )
            advice = f"Set eos_token_id to {[*ids, *settings.stop_ids]} in {GENERATION_CONFIG}."
            if self._has_stray_eos():
                advice += f" {self._set_eos()}"
        detail = (
            f"{self._told(missed)} The {first.source} names {self._names(*stated)} instead, so "
            f"{effect}"
        )
        return self._missed(missed, detail, advice, first.value)

    def _missed(self, missed: list[Ending], detail: str, advice: str, stop: int) -> CheckResult:
        """A call alone is a note, as some sound templates leave the turn of a last call open."""
        if not missed[0].is_marker:
            advice = (
                "Make the template end an assistant's turn with a special token that stops the "
                f"model, such as {self._spelled(stop)}."
            )
        verdict: Severity = "fault" if self._endings[0] in missed else "note"
        return check_result(self._instances(missed), verdict, detail, advice)

    def _by_agreement(self) -> CheckResult:
        """An EOS that ends only plain text is sound if it too is a stop id, as Gemma's is."""
        answer, eos = self._endings[:1], self._settings.eos
        stops = self._settings.stops[0].source
        if eos is None or not self._has_stray_eos():
            return CheckResult(0, "ok", f"{self._told(answer)} The {stops} names it.")
        detail = (
            f"{self._told(answer)} But the {eos.source} is {self._names(eos.value)}, which is not "
            "among the model's stop ids. A program that goes by the tokenizer's EOS runs on. A "
            "GGUF converted from these files gets the wrong EOS, and llama.cpp then stops only if "
            "it knows the right token by its spelling. `generate` of transformers and vLLM still "
            f"stop, because the {stops} is right."
        )
        return check_result(self._instances(answer), "fault", detail, self._set_eos())

    def _by_spelling(self) -> CheckResult:
        stops = {stop.value: stop for stop in self._settings.stops}
        answer = self._endings[:1]
        if not (stop := stops[answer[0].id]).assumed or stop.key.endswith("_token_id"):
            return CheckResult(0, "ok", f"{self._told(answer)} The {stop.source} names it.")
        detail = (
            f"{self._told(answer)} The GGUF does not name it as an end. llama.cpp still stops "
            "there, because it knows the spelling, but a program that goes by the file's ids "
            "does not."
        )
        advice = f"Set tokenizer.ggml.eos_token_id to {stop.value}."
        return check_result(self._instances(answer), "note", detail, advice)

    def _by_eos_alone(self) -> CheckResult:
        if (eos := self._settings.eos) is None:
            return not_applicable("No file names an EOS or a stop id.")
        missed = [one for one in self._endings if one.id != eos.value]
        if not missed:
            return CheckResult(0, "ok", f"{self._told(self._endings)} It is the {eos.source}.")
        detail = (
            f"{self._told(missed)} The {eos.source} is {self._names(eos.value)}, and no file "
            "beside it names another stop id, so a program that goes by these files does not stop "
            "there."
        )
        ids = [*dict.fromkeys([*(one.id for one in missed), eos.value])]
        listing = f"a {GENERATION_CONFIG} whose eos_token_id is {ids}"
        advice = (
            f"{self._set_eos()} Or add {listing}." if self._has_stray_eos() else f"Add {listing}."
        )
        return self._missed(missed, detail, advice, eos.value)

    def pad_is_eos(self) -> CheckResult:
        settings = self._settings
        if (pad := settings.pad) is None:
            absent = not_applicable("It has no padding token.")
            return if_unknown(settings, TOKENIZER_CONFIG) or absent
        name = self._spelled(pad.value)
        if ending := next((one for one in self._endings if one.id == pad.value), None):
            outcome = f"{ending.turn} ends with {name}, which is taken for padding"
            instance, role = instance_of(ending.chat, outcome), "also ends an assistant's turn"
        elif settings.eos and settings.eos.value == pad.value:
            text = quoted(f"Hello{self._vocabulary.tokens.get(pad.value, '')}")
            instance = Instance(text, "its last token is taken for padding")
            role = "is also the EOS"
        elif settings.eos or self._endings:
            return CheckResult(0, "ok")
        else:
            return not_applicable("It has no EOS.")
        detail = f"The {pad.source} is {self._names(pad.value)}, which {role}."
        advice = (
            f"Before a fine-tune, set {pad.key} to a token that has no other use, or mask padding "
            "by the attention mask."
        )
        return check_result([instance], "note", detail, advice)

    def _has_stray_eos(self) -> bool:
        eos = self._settings.eos
        return eos is not None and eos.value not in (self._endings[0].id, *self._settings.stop_ids)

    def _set_eos(self) -> str:
        file = self._settings.eos.file if self._settings.eos else TOKENIZER_CONFIG
        return f"Set eos_token to {self._spelled(self._endings[0].id)} in {file}."

    def _instances(self, endings: list[Ending]) -> list[Instance]:
        return [
            instance_of(one.chat, f"The assistant's turn ends with {self._names(one.id)}")
            for one in endings
        ]

    def _told(self, endings: list[Ending]) -> str:
        return " ".join(f"{one.turn} ends with {self._names(one.id)}." for one in endings)

    def _names(self, *ids: int) -> str:
        tokens = self._vocabulary.tokens
        return listed(
            f"{self._spelled(id_)} (id {id_})" if id_ in tokens else f"id {id_} (no token)"
            for id_ in ids
        )

    def _spelled(self, id_: int) -> str:
        if id_ not in self._vocabulary.tokens:
            return f"id {id_}"
        if id_ in self._vocabulary.added_ids:
            return quoted(self._vocabulary.tokens[id_])
        return quoted(self._vocabulary.token_bytes(id_).decode(errors="backslashreplace"))
