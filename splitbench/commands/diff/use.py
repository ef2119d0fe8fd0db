"""Where two models' settings differ so that they behave differently, whatever their ids."""

from collections.abc import Iterator, Sequence

from splitbench.commands.diff import rows
from splitbench.commands.diff.rows import NotCompared, SettingDifference, SettingKind
from splitbench.commands.diff.saved import saved_differences
from splitbench.commands.diff.side import Side
from splitbench.document.grouping import grouped
from splitbench.formats.gguf.tokens import ENDINGS
from splitbench.model_settings import (
    GENERATION_CONFIG,
    GGUF,
    MODEL_CONFIG,
    SPECIAL_TOKENS_MAP,
    TOKENIZER_CONFIG,
    TOKENIZER_JSON,
    ModelSettings,
    Setting,
)

_Found = Iterator[SettingDifference | NotCompared]
_Id = Setting[int] | None

_OWN_FILES = (TOKENIZER_CONFIG, SPECIAL_TOKENS_MAP)
_CHOSEN_STOPS = ("eos_token_id", "eot_token_id", "eom_token_id")
_ROLES = {rows.BOS: "BOS", rows.EOS: "EOS", rows.PAD: "pad"}


def setting_rows(a: Side, b: Side) -> _Found:
    """What differs, and what only one of them has a file for."""
    yield from _own_ids(a, b)
    yield from _model_ids(a, b)
    yield from _stops(a, b)
    yield from _saved(a, b)


def _own_ids(a: Side, b: Side) -> _Found:
    stated = [any(_own(side.settings).values()) for side in (a, b)]
    held = [
        states or not {*_OWN_FILES, GGUF}.isdisjoint(side.settings.files)
        for side, states in zip((a, b), stated, strict=True)
    ]
    if gaps := _gaps("BOS, EOS and pad ids", (a, b), _OWN_FILES, held, any(stated)):
        yield from gaps
        return
    across_formats = _is_gguf(a) != _is_gguf(b)
    first, second = (
        _as_converted(s.settings) if across_formats else _own(s.settings) for s in (a, b)
    )
    for kind, role in _ROLES.items():
        ours, theirs = first[kind], second[kind]
        # Each format names tokens that the other has no use for, such as BERT's BOS in a GGUF.
        if (ours and theirs) or not across_formats:
            yield from _id_difference(
                kind, f"They have different {role} tokens", a, ours, b, theirs
            )


def _own(settings: ModelSettings) -> dict[SettingKind, _Id]:
    return {rows.BOS: settings.bos, rows.EOS: settings.eos, rows.PAD: settings.pad}


def _as_converted(settings: ModelSettings) -> dict[SettingKind, _Id]:
    """llama.cpp's converter takes from config.json what the tokenizer doesn't name."""
    eos = settings.config_eos[0] if len(settings.config_eos) == 1 else None
    return {
        rows.BOS: settings.bos or settings.config_bos,
        rows.EOS: settings.eos or eos,
        rows.PAD: settings.pad or settings.config_pad,
    }


def _model_ids(a: Side, b: Side) -> _Found:
    """Only those that both state: saving a model again writes out its class's defaults."""
    first, second = _of_model(a.settings), _of_model(b.settings)
    for kind in first:
        for ours, theirs in dict.fromkeys(zip(first[kind], second[kind], strict=True)):
            if ours and theirs:
                what = f"Their models are given different {_ROLES[kind]} ids"
                yield from _id_difference(kind, what, a, ours, b, theirs)


def _of_model(settings: ModelSettings) -> dict[SettingKind, tuple[_Id, _Id]]:
    """Each id as the model is built with it, and as it generates with it."""
    bos, pad = settings.config_bos, settings.config_pad
    if GENERATION_CONFIG in settings.unknown:
        return {rows.BOS: (bos, None), rows.PAD: (pad, None)}
    return {
        rows.BOS: (bos, settings.generation_bos or bos),
        rows.PAD: (pad, settings.generation_pad or pad),
    }


def _stops(a: Side, b: Side) -> _Found:
    first, second = a.settings, b.settings
    held = [
        bool(s.stops) or not {GENERATION_CONFIG, GGUF}.isdisjoint(s.files) for s in (first, second)
    ]
    needed = [GENERATION_CONFIG] if all(held) else [GENERATION_CONFIG, MODEL_CONFIG]
    if gaps := _gaps("Stop ids", (a, b), needed, held, bool(first.stops or second.stops)):
        yield from gaps
        return
    differing = {*first.stop_ids} ^ {*second.stop_ids}
    if _is_gguf(a) != _is_gguf(b):
        gguf, folder = (a, b) if _is_gguf(a) else (b, a)
        if usual := differing & _in_any_conversion(gguf, folder.settings):
            named = ", ".join(_token(gguf, id_) for id_ in sorted(usual))
            yield NotCompared(what=f"Stop ids that llama.cpp adds to any such GGUF: {named}")
        differing -= usual
    if differing:
        what = "They stop generating at different tokens"
        yield _difference(rows.STOPS, what, a, first.stops, b, second.stops)


def _in_any_conversion(gguf: Side, folder: ModelSettings) -> set[int]:
    """The GGUF's stop ids that a sound conversion of the folder has, whatever the folder's are."""
    eos = {one.value for one in (folder.eos, *folder.config_eos) if one}
    automatic = {stop.value for stop in gguf.settings.stops if not stop.key.endswith(_CHOSEN_STOPS)}
    endings = ENDINGS.split()
    return {
        id_
        for id_ in gguf.settings.stop_ids
        if id_ in eos or id_ in automatic or gguf.tokens[id_] in endings
    }


def _saved(a: Side, b: Side) -> _Found:
    held = [TOKENIZER_JSON in side.settings.files for side in (a, b)]
    stated = any(side.settings.truncation or side.settings.padding for side in (a, b))
    gaps = _gaps("Saved truncation and padding", (a, b), [TOKENIZER_JSON], held, stated)
    yield from gaps or saved_differences(a, b)


def _gaps(
    what: str, sides: Sequence[Side], files: Sequence[str], held: Sequence[bool], stated: bool
) -> list[NotCompared]:
    """Why `what` can't be compared: one of its `files` is unknown, or it is `stated` by one side
    and not `held` by the other."""
    reasons = []
    for side, holds in zip(sides, held, strict=True):
        unknown = side.settings.unknown
        if file := next((file for file in files if file in unknown), None):
            reasons.append(f"the {file} of {side.name} {unknown[file]}")
        elif stated and not holds:
            reasons.append(f"no file that was read for {side.name} states them")
    return [NotCompared(what=f"{what}: {reason}.") for reason in reasons]


def _id_difference(
    kind: SettingKind, what: str, a: Side, ours: _Id, b: Side, theirs: _Id
) -> _Found:
    if (ours and ours.value) != (theirs and theirs.value):
        yield _difference(kind, what, a, [ours] if ours else [], b, [theirs] if theirs else [])


def _difference(
    kind: SettingKind,
    what: str,
    a: Side,
    ours: Sequence[Setting[int]],
    b: Side,
    theirs: Sequence[Setting[int]],
) -> SettingDifference:
    return SettingDifference(
        kind=kind,
        what=f"{what}.",
        a=_described(a, ours),
        b=_described(b, theirs),
        ids_a=[one.value for one in ours],
        ids_b=[one.value for one in theirs],
    )


def _described(side: Side, settings: Sequence[Setting[int]]) -> str:
    by_source = grouped(settings, _source)
    return (
        "; ".join(
            f"{', '.join(_token(side, one.value) for one in alike)} ({source})"
            for source, alike in by_source.items()
        )
        or "none"
    )


def _source(setting: Setting[int]) -> str:
    if not setting.assumed:
        return setting.source
    return "assumed by llama.cpp" if setting.file == GGUF else "the default of its class"


def _token(side: Side, id_: int) -> str:
    return f"{side.shown(id_)} #{id_}" if id_ in side.bytes_by_id else f"#{id_}, which is no token"


def _is_gguf(side: Side) -> bool:
    return GGUF in side.settings.files
