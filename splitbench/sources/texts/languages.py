"""Languages: their keys, the names that users call them by, and ready-made choices of them.

Natural languages are keyed as FineWeb-2 keys them (`eng_Latn`) and code as StarCoder does.
data/languages.tsv lists the former, a language's usual script first.
"""

import csv
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from splitbench.errors import Remedy, SplitbenchError

ENGLISH = "eng_Latn"


def _keys(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# English, then languages of FineWeb-2, only roughly by size. Programs rely on the list and order.
DEFAULT_NATURAL = _keys("""
    eng_Latn rus_Cyrl cmn_Hani deu_Latn jpn_Jpan spa_Latn fra_Latn ita_Latn por_Latn pol_Latn
    nld_Latn ind_Latn tur_Latn ces_Latn kor_Hang arb_Arab hun_Latn fas_Arab ron_Latn vie_Latn
    ukr_Cyrl nob_Latn tha_Thai ell_Grek swe_Latn dan_Latn fin_Latn bul_Cyrl slk_Latn hrv_Latn
    hin_Deva lit_Latn bos_Latn heb_Hebr ben_Beng slv_Latn ekk_Latn cat_Latn lvs_Latn zsm_Latn
    azj_Latn tam_Taml srp_Cyrl als_Latn kat_Geor kaz_Cyrl urd_Arab ary_Arab mar_Deva npi_Deva
    mal_Mlym tel_Telu mkd_Cyrl isl_Latn bel_Cyrl afr_Latn kan_Knda fil_Latn mya_Mymr glg_Latn
    guj_Gujr anp_Deva khk_Cyrl gmh_Latn khm_Khmr eus_Latn ars_Arab sin_Sinh hye_Armn uzn_Cyrl
    uzn_Latn lat_Latn arz_Arab pan_Guru kir_Cyrl swh_Latn srp_Latn bew_Latn nno_Latn ory_Orya
    tgk_Cyrl tat_Cyrl cym_Latn som_Latn gle_Latn pbt_Arab ckb_Arab rmy_Latn nap_Latn mlt_Latn
    lao_Laoo hif_Latn amh_Ethi kmr_Latn epo_Latn ltz_Latn yue_Hani bod_Tibt gsw_Latn div_Thaa
""")

_EUROPEAN = _keys("""
    eng_Latn rus_Cyrl deu_Latn spa_Latn fra_Latn ita_Latn por_Latn pol_Latn nld_Latn ces_Latn
    hun_Latn ron_Latn ukr_Cyrl nob_Latn ell_Grek swe_Latn dan_Latn fin_Latn bul_Cyrl slk_Latn
    hrv_Latn lit_Latn bos_Latn slv_Latn ekk_Latn cat_Latn lvs_Latn srp_Cyrl als_Latn mkd_Cyrl
    isl_Latn bel_Cyrl glg_Latn eus_Latn cym_Latn gle_Latn mlt_Latn ltz_Latn
""")

# Each key's name, then its other names.
_CODE = {
    "python": ("Python", "py"),
    "javascript": ("JavaScript", "js"),
    "java": ("Java",),
    "c": ("C",),
    "cpp": ("C++",),
    "c-sharp": ("C#",),
    "php": ("PHP",),
    "typescript": ("TypeScript",),
    "go": ("Go", "golang"),
    "rust": ("Rust", "rs"),
    "html": ("HTML",),
    "css": ("CSS",),
    "sql": ("SQL",),
    "shell": ("Shell", "bash", "sh"),
    "ruby": ("Ruby", "rb"),
    "yaml": ("YAML", "yml"),
    "json": ("JSON",),
    "markdown": ("Markdown", "md"),
    "dockerfile": ("Dockerfile", "docker"),
    "powershell": ("PowerShell", "pwsh"),
}
CODE_LANGUAGES = tuple(_CODE)

# The scripts that several of the default languages share.
_SCRIPTS = {
    "latin": ("Latn",),
    "cyrillic": ("Cyrl",),
    "arabic": ("Arab",),
    "devanagari": ("Deva",),
    "han": ("Hani",),
    "cjk": ("Hani", "Jpan", "Hang"),
    "indic": ("Deva", "Beng", "Taml", "Mlym", "Telu", "Knda", "Gujr", "Guru", "Orya", "Sinh"),
}

PRESETS: dict[str, tuple[str, ...]] = {
    "top30": DEFAULT_NATURAL[:30],
    "top100": DEFAULT_NATURAL,
    "european": _EUROPEAN,
    "coding": CODE_LANGUAGES,
    **{
        f"{name}-script": tuple(key for key in DEFAULT_NATURAL if key[4:] in scripts)
        for name, scripts in _SCRIPTS.items()
    },
}

_KEY = re.compile(r"([a-z]{3})[_-]([a-z]{4})", re.IGNORECASE | re.ASCII)
_WITH_REGION = re.compile(r"([a-z]{2})[_-](?:[a-z]{2}|\d{3}|hans)", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Language:
    """A language. `script` is an ISO 15924 code, and None for code and for users' own labels."""

    key: str
    name: str
    script: str | None
    is_code: bool = False


def language(key: str) -> Language:
    """The language with this key. A key that is not listed stands for itself."""
    if key in _CODE:
        return Language(key, _CODE[key][0], None, is_code=True)
    name = _table()[key]["name"] if key in _table() else key
    return Language(key, name, key[4:] if key == as_key(key) else None)


def as_key(name: str) -> str | None:
    """`name` spelled as a natural language's key, if it has that shape, listed or not."""
    match = _KEY.fullmatch(name)
    return f"{match[1].lower()}_{match[2].title()}" if match else None


def find_language(name: str) -> str | None:
    """The key for a key, English name or ISO code in any letter case: `hi`, `HINDI`, `pt-BR`."""
    region = _WITH_REGION.fullmatch(name)
    return _index().get(_fold(name)) or (_index().get(region[1].lower()) if region else None)


def key_of(label: str) -> str:
    """The key of the language that a user's label names, or else the label."""
    return find_language(label) or as_key(label) or label


def find_preset(name: str) -> tuple[str, ...] | None:
    """A preset's languages. A script may go by its name alone, or by its ISO 15924 code."""
    folded = _fold(name)
    for preset, keys in PRESETS.items():
        if _fold(preset) in (folded, f"{folded}script"):
            return keys
    return tuple(key for key in DEFAULT_NATURAL if key[4:].lower() == folded) or None


def select_languages(names: Iterable[str]) -> list[str]:
    """The keys for a mix of language names and presets, in order and without repeats."""
    keys: list[str] = []
    for name in names:
        key = find_language(name)
        found = (key,) if key else find_preset(name)
        if found is None:
            raise unknown_language(name)
        keys += found
    return list(dict.fromkeys(keys))


def unknown_language(name: str, others: Iterable[str] = ()) -> SplitbenchError:
    """The error for a name that is no language, with the nearest ones that are."""
    labels = {folded: describe(key) for folded, key in _index().items()}
    labels |= {_fold(other): other for other in (*PRESETS, *others)}
    near = get_close_matches(_fold(name)[:40], labels, n=3, cutoff=0.72)
    guesses = " or ".join(dict.fromkeys(labels[folded] for folded in near))
    advice = f"Did you mean {guesses}?" if guesses else f"The presets are {', '.join(PRESETS)}."
    return SplitbenchError(f"Unknown language {name!r:.80}.", advice, Remedy.LANGUAGE_NAMES)


def describe(key: str) -> str:
    """A language for a message: `Hindi (hin_Deva)`."""
    name = language(key).name
    return name if name.lower() == key.lower() else f"{name} ({key})"


def listed_keys() -> tuple[str, ...]:
    """Every language that has a name here, code first."""
    return (*_CODE, *_table())


def aliases(key: str) -> list[str]:
    """The other names and codes that a listed language answers to."""
    if key in _CODE:
        return list(_CODE[key][1:])
    return [alias for alias in _table().get(key, {}).get("aliases", "").split(",") if alias]


def udhr_codes() -> dict[str, str]:
    """For each language that the UDHR has, the code of its standard, complete translation."""
    return {key: row["udhr"] for key, row in _table().items() if row["udhr"]}


@cache
def _table() -> dict[str, dict[str, str]]:
    text = files(__package__).joinpath("data/languages.tsv").read_text(encoding="utf-8")
    return {row["key"]: row for row in csv.DictReader(text.splitlines(), delimiter="\t")}


@cache
def _index() -> dict[str, str]:
    """Folded names to keys. Where two collide, the kind of name that is listed first wins."""
    keys = listed_keys()
    names = [
        *((key, key) for key in keys),
        *((alias, key) for key in keys for alias in aliases(key)),
        # Whoever types `cjk` means the preset, not Chokwe.
        *((key[:3], key) for key in _table() if key[:3] not in _SCRIPTS),
        *((language(key).name, key) for key in keys),
    ]
    return {_fold(name): key for name, key in reversed(names)}


def _fold(name: str) -> str:
    """A name without its case, accents, spaces and punctuation, but for that of C++ and C#."""
    return re.sub(r"[^\w+#]|_", "", unicodedata.normalize("NFKD", name).casefold())
