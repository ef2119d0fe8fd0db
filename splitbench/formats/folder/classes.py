"""The tokenizer classes of `transformers` 5.27 that are known here, and which one a folder gets."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from splitbench.formats.folder import stages
from splitbench.formats.folder.config import Config
from splitbench.formats.folder.stages import Stages, Step
from splitbench.formats.json_object import JsonObject

GENERIC = "TokenizersBackend"
_GENERIC_NAMES = (GENERIC, "PreTrainedTokenizer", "PythonBackend", "BloomTokenizer")

Around = tuple[Sequence[str], Sequence[str]]


class TokenizerClass(NamedTuple):
    """What a class adds to its files. A role such as `bos_token` may stand for a token."""

    model: Mapping[str, Any] = {}
    """The model's fields in a tokenizer.json, less the vocabulary."""
    stages: Callable[[JsonObject, list[Step]], Stages] | None = None
    tokens: Mapping[str, Any] = {}
    """The special tokens that it has unless the config names others."""
    around: Callable[[JsonObject], Around] | None = None
    """What goes before and after a text. With None, `add_bos_token` and `add_eos_token` say."""
    first: Sequence[str] = ()
    """What takes the place of the `skipped` first pieces of a SentencePiece model."""
    skipped: int = 0
    last: Sequence[str] = ()
    """What follows the pieces."""


def _tokens(**by_role: Any) -> dict[str, Any]:
    return {f"{role}_token": token for role, token in by_role.items()}


def _fixed(before: str, after: str) -> Callable[[JsonObject], Around]:
    return lambda _: (before.split(), after.split())


def _language_last(settings: JsonObject) -> Around:
    return [], ["eos_token", settings.get("src_lang", str, "en_XX")]


def _language_first(settings: JsonObject) -> Around:
    return [settings.get("src_lang", str, "en_XX")], ["eos_token"]


def _nllb(settings: JsonObject) -> Around:
    code = settings.get("src_lang", str, "eng_Latn")
    is_last = settings.get("legacy_behaviour", bool, False)
    return ([], ["eos_token", code]) if is_last else ([code], ["eos_token"])


def _whisper(settings: JsonObject) -> Around:
    names = ["startoftranscript", *(settings.get(key, str, "") for key in ("language", "task"))]
    names += [] if settings.get("predict_timestamps", bool, False) else ["notimestamps"]
    return [f"<|{name.lower()}|>" for name in names if name], ["eos_token"]


_CLS_SEP = _fixed("cls_token", "sep_token")
_BOS_EOS = _fixed("bos_token", "eos_token")
_END = "<|endoftext|>"
_BERT = _tokens(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]")
_DEBERTA = _BERT | _tokens(bos="[CLS]", eos="[SEP]")
_GPT2 = _tokens(bos=_END, eos=_END, unk=_END)
_QWEN = _tokens(eos=_END, unk=_END, pad=_END)
_LLAMA = _tokens(bos="<s>", eos="</s>", unk="<unk>")
_T5 = _tokens(eos="</s>", unk="<unk>", pad="<pad>")
_ROBERTA = _LLAMA | _tokens(sep="</s>", pad="<pad>", cls="<s>", mask="<mask>")
_MASK = {"content": "<mask>", "lstrip": True}  # it takes in the space before it
_FAIRSEQ = _ROBERTA | _tokens(mask=_MASK)
_FAIRSEQ_FIRST = ("bos_token", "pad_token", "eos_token", "unk_token")
_MBART = (
    "ar_AR cs_CZ de_DE en_XX es_XX et_EE fi_FI fr_XX gu_IN hi_IN it_IT ja_XX kk_KZ ko_KR lt_LT "
    "lv_LV my_MM ne_NP nl_XX ro_RO ru_RU si_LK tr_TR vi_VN zh_CN"
)
_MBART50 = (
    f"{_MBART} af_ZA az_AZ bn_IN fa_IR he_IL hr_HR id_ID ka_GE km_KH mk_MK ml_IN mn_MN mr_IN pl_PL "
    "ps_AF pt_XX sv_SE sw_KE ta_IN te_IN th_TH tl_XX uk_UA ur_PK xh_ZA gl_ES sl_SI"
)
_WORD_PIECE = {
    "type": "WordPiece",
    "unk_token": "unk_token",
    "continuing_subword_prefix": "##",
    "max_input_chars_per_word": 100,
}
_BPE = {"type": "BPE"}
_PIECES = _BPE | {"fuse_unk": True, "byte_fallback": True, "unk_token": "unk_token"}


def _unigram(unknown_id: int | None) -> dict[str, Any]:
    """With None, the unknown token has the id that the vocabulary gives it."""
    return {"type": "Unigram", "unk_id": unknown_id}


_XLM_R = TokenizerClass(
    _unigram(3), stages.xlm_r, _ROBERTA, _BOS_EOS, _FAIRSEQ_FIRST, 3, ["mask_token"]
)
_FAMILIES = {
    "Albert": TokenizerClass(
        _unigram(1), stages.albert, _DEBERTA | _tokens(unk="<unk>", pad="<pad>"), _CLS_SEP
    ),
    "Bert ConvBert DistilBert DPRContextEncoder DPRQuestionEncoder Electra LayoutLM Lxmert "
    "MobileBert SqueezeBert": TokenizerClass(_WORD_PIECE, stages.bert, _BERT, _CLS_SEP),
    "Camembert": _XLM_R._replace(
        tokens=_FAIRSEQ,
        first=["<s>NOTUSED", "pad_token", "</s>NOTUSED", "unk_token", "<unk>NOTUSED"],
        skipped=1,
    ),
    "CLIP": TokenizerClass(
        _BPE | {"end_of_word_suffix": "</w>", "unk_token": "unk_token"},
        stages.clip,
        _QWEN | _tokens(bos="<|startoftext|>"),
        _BOS_EOS,
    ),
    "Cohere": TokenizerClass(
        _BPE,
        stages.cohere,
        _tokens(bos="<BOS_TOKEN>", eos="<|END_OF_TURN_TOKEN|>", unk="<UNK>", sep="<SEP>")
        | _tokens(pad="<PAD>", cls="<CLS>", mask="<MASK_TOKEN>"),
    ),
    "Deberta": TokenizerClass(_BPE, stages.gpt2, _DEBERTA, _CLS_SEP),
    "DebertaV2": TokenizerClass(_unigram(None), stages.deberta_v2, _DEBERTA, _CLS_SEP),
    "Gemma": TokenizerClass(
        _PIECES, stages.gemma, _T5 | _tokens(bos="<bos>", eos="<eos>", mask="<mask>")
    ),
    "GPT2 CodeGen": TokenizerClass(_BPE, stages.gpt2, _GPT2),
    "GPTNeoX": TokenizerClass(_BPE, stages.neox, _GPT2 | _tokens(pad="<|padding|>")),
    "Llama": TokenizerClass(_PIECES | {"unk_token": None}, stages.llama, _LLAMA),
    "Marian": TokenizerClass(tokens=_T5, around=_fixed("", "eos_token")),
    "MBart": _XLM_R._replace(
        stages=stages.mbart,
        tokens=_FAIRSEQ,
        around=_language_last,
        last=[*_MBART.split(), "mask_token"],
    ),
    "MBart50": _XLM_R._replace(
        stages=stages.mbart50,
        tokens=_FAIRSEQ | _tokens(bos=None),
        around=_language_first,
        first=["cls_token", *_FAIRSEQ_FIRST[1:]],
        last=[*_MBART50.split(), "mask_token"],
    ),
    "MPNet": TokenizerClass(_WORD_PIECE, stages.bert, _FAIRSEQ | _tokens(unk="[UNK]"), _CLS_SEP),
    "Nllb": TokenizerClass(
        _PIECES | {"byte_fallback": False},
        stages.nllb,
        _FAIRSEQ | _tokens(mask=_MASK | {"normalized": True}),
        _nllb,
        _FAIRSEQ_FIRST,
    ),
    "Qwen2": TokenizerClass(_BPE, stages.qwen2, _QWEN),
    "Qwen3_5": TokenizerClass(_BPE, stages.qwen3_5, _QWEN),
    "Roberta Bart LED Longformer Mvp": TokenizerClass(_BPE, stages.gpt2, _ROBERTA, _CLS_SEP),
    "T5": TokenizerClass(_unigram(2), stages.t5, _T5, _fixed("", "eos_token")),
    "Whisper": TokenizerClass(_BPE, stages.gpt2, _GPT2, _whisper),
    "XLMRoberta": _XLM_R,
}
CLASSES = {f"{name}Tokenizer": one for names, one in _FAMILIES.items() for name in names.split()}
NO_CLASS = TokenizerClass()


def class_name(config: Config) -> str | None:
    """The class that `AutoTokenizer` takes, or None if the files name no class or model."""
    named = config.settings.get("tokenizer_class", str, "")
    named = (named or config.model.get("tokenizer_class", str, "")).removesuffix("Fast")
    named = GENERIC if named in _GENERIC_NAMES else named
    if not (model_type := config.model.get("model_type", str, "")):
        return named or None
    table = json.loads(Path(__file__).with_name("model_types.json").read_bytes())
    usual = [name for name, types in table["classes"].items() if model_type in types.split()]
    overruled = model_type in table["overruling"].split() or usual == [GENERIC]
    if usual and (not named or (overruled and not names_code(config))):
        return str(usual[0])
    return named or GENERIC


def names_code(config: Config) -> bool:
    """Whether the tokenizer is a program in the repository, which is never run."""
    given = config.settings.fields.get("auto_map")
    return bool(given.get("AutoTokenizer") if isinstance(given, dict) else given)
