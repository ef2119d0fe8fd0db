import pytest

import splitbench as sb
from splitbench.sources.texts import languages
from splitbench.sources.texts.languages import language


def keys_of(names):
    """What a survey takes these names of its texts for."""
    texts = dict.fromkeys(names, "a")
    return {row.language for row in sb.run_survey("char", texts, cache=False).rows}


def selected(names):
    texts = dict.fromkeys(languages.DEFAULT_NATURAL, "a")
    return [row.language for row in sb.run_survey("char", texts, names, cache=False).rows]


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("hin_Deva", ["hin_Deva", "HIN_DEVA", "hin-deva", "hi", "HI", "Hindi", "hin"]),
        ("cmn_Hani", ["zh", "chinese", "Mandarin", "zh-CN", "zh-Hans"]),
        ("cmn_Hant", ["zh-TW", "traditional chinese"]),
        ("fas_Arab", ["fa", "Persian", "farsi", "pes"]),
        ("nob_Latn", ["no", "nb", "Norwegian", "norwegian bokmal"]),
        ("por_Latn", ["pt", "pt-BR", "pt_PT"]),
        ("gle_Latn", ["ga"]),
        ("srp_Cyrl", ["sr", "serbian"]),
        ("uzn_Latn", ["uz"]),
        ("cpp", ["C++", "cpp"]),
        ("c-sharp", ["C#", "csharp"]),
        ("c", ["C"]),
    ],
)
def test_a_language_goes_by_many_names(key, names):
    assert keys_of(names) == {key}


def test_each_default_language_is_found_by_its_name():
    for key in (*languages.DEFAULT_NATURAL, *languages.CODE_LANGUAGES):
        assert keys_of([language(key).name]) == {key}


def test_presets_hold_listed_languages_and_mix_with_names():
    for keys in languages.PRESETS.values():
        assert keys and set(keys) <= set(languages.listed_keys())
    assert selected(["ja", "CJK"]) == ["jpn_Jpan", "cmn_Hani", "kor_Hang", "yue_Hani"]
    assert selected(["latin", "Ethi"]) == ["lat_Latn", "amh_Ethi"]
    assert len(selected(["Top-30"])) == 30


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("japanes", "jpn_Jpan"),
        ("pyhton", "Python"),
        ("eng_Ltn", "eng_Latn"),
        ("europe", "european"),
    ],
)
def test_an_unknown_name_gets_a_suggestion(typed, meant):
    with pytest.raises(sb.SplitbenchError, match=f"Did you mean .*{meant}"):
        selected([typed])
