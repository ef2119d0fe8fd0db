"""Each kind of fault, seeded into a small tokenizer that has none."""

import json

import pytest
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

import splitbench as sb

SHIPPING = [
    *("eos-not-turn-end", "ids-beyond-model", "pad-is-eos", "saved-truncation"),
    *("template-drops", "unstable-prefix", "generation-prompt"),
]
KINDS = [
    *("unreachable", "partial-utf8", "missing-bytes", "duplicates", "id-gaps", "script-loss"),
    *("whitespace-loss", "digits", "indentation", "spellable-special", "double-bos"),
    *("template-tokens", "unused", *SHIPPING),
]
ALPHABET = sorted(pre_tokenizers.ByteLevel.alphabet())
GROUPS = [f"{n:0{size}}" for size in (2, 3) for n in range(10**size)]
LEFT, RIGHT = r"\d{1,3}", r"\d{1,3}(?=(?:\d{3})*(?!\d))"
TURNS = "{% for m in messages %}<|turn|>{{ m.content }}{% endfor %}"


def sound(digits=LEFT, *, without=(), more=()):
    """Bytes, every group of up to three digits, and runs of spaces and tabs."""
    runs = [char * size for char in "Ġĉ" for size in range(2, 33)]
    tokens = [token for token in (*ALPHABET, *GROUPS, *runs, *more) if token not in without]
    made = Tokenizer(models.BPE({t: i for i, t in enumerate(tokens)}, [], ignore_merges=True))
    split = pre_tokenizers.Split(Regex(rf"{digits}| +|\t+"), "isolated")
    spell = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    made.pre_tokenizer, made.decoder = pre_tokenizers.Sequence([split, spell]), decoders.ByteLevel()
    return made


@pytest.fixture
def audit(tmp_path):
    """Audit a tokenizer as a folder, with these settings, after `edit` of its tokenizer.json."""

    def run(made, corpus=None, *, edit=lambda _: None, **config):
        edit(document := json.loads(made.to_str()))
        (tmp_path / "tokenizer.json").write_text(json.dumps(document))
        config["tokenizer_class"] = "PreTrainedTokenizerFast"
        (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
        return sb.audit(tmp_path, corpus, examples=0)

    return run


def chatting(single="$A"):
    made = sound()
    made.add_special_tokens(["<s>", "<|turn|>"])
    bos = [("<s>", made.token_to_id("<s>"))]
    made.post_processor = processors.TemplateProcessing(single=single, special_tokens=bos)
    return made


def gist(result, kind):
    row = result.finding(kind)
    return row.count, row.verdict, row.examples


def test_a_sound_tokenizer_has_a_row_of_each_kind_and_no_finding(audit):
    rows = audit(sound()).rows
    assert [row.kind for row in rows] == KINDS
    skipped = {"spellable-special", "double-bos", "template-tokens", "unused", *SHIPPING}
    skipped.remove("saved-truncation")
    for row in rows:
        assert (row.count, row.verdict) == ((None, "n/a") if row.kind in skipped else (0, "ok"))
        assert row.meaning
        assert row.detail or row.count == 0


def test_missing_bytes_matter_only_if_text_can_hold_them(audit):
    assert gist(audit(sound(without="ÀÿÁ")), "missing-bytes")[:2] == (3, "harmless")
    assert gist(audit(sound(without="Àñ")), "missing-bytes")[:2] == (2, "note")
    result = audit(sound(without="ÀÐ"))
    assert gist(result, "missing-bytes") == (2, "fault", ["0xD0", "0xC0"])
    assert result.finding("script-loss").examples[0] == "Cyrillic"


def test_byte_fallback_needs_no_byte_for_an_ascii_character_that_has_a_token(audit):
    tokens = ["A", *(f"<0x{byte:02X}>" for byte in range(256) if byte not in b"AB\xe2")]
    made = Tokenizer(models.BPE({t: i for i, t in enumerate(tokens)}, [], byte_fallback=True))
    assert gist(audit(made), "missing-bytes") == (2, "fault", ["0x42", "0xE2"])


def test_partial_characters_have_two_bytes_or_more(audit):
    result = audit(sound(more=["âĢ", "Ã©", "aÃ"]))
    assert gist(result, "partial-utf8") == (2, "note", [r"\xe2\x80", r"a\xc3"])


def test_duplicates_of_a_text_or_of_an_id(audit):
    (made := sound()).add_tokens(["  "])
    result = audit(made, edit=lambda file: file["model"]["vocab"].update(twin=0))
    assert gist(result, "duplicates") == (2, "fault", ["!", "  "])
    pieces = [("<unk>", 0.0), ("a", -1.0), ("b", -1.0), ("a", -2.0)]
    repeated = audit(Tokenizer(models.Unigram(pieces, 0)))
    assert (repeated.finding("duplicates").ids, repeated.finding("unreachable").ids) == ([3], [1])


def test_gaps_in_the_ids(audit):
    size = sound().get_vocab_size()
    result = audit(sound(), edit=lambda file: file["model"]["vocab"].update(a=size + 3))
    assert gist(result, "id-gaps") == (4, "fault", [str(ALPHABET.index("a")), f"{size}-{size + 2}"])


@pytest.mark.parametrize(
    ("pattern", "without", "style", "regular"),
    [
        (r"\d", (), "single", True),
        (LEFT, (), "left-3", True),
        (RIGHT, (), "right-3", True),
        (r"\d\d?", (), "left-2", True),
        (RIGHT, ("234",), "right-3", False),
        (r"[0-4]\d?\d?|\d", (), "irregular", False),
    ],
)
def test_how_numbers_are_cut(audit, pattern, without, style, regular):
    row = audit(sound(pattern, without=without)).finding("digits")
    assert (row.style, row.count == 0) == (style, regular)
    reference = sound(pattern, without=without)
    assert row.outcomes == [" ".join(reference.encode(number).tokens) for number in row.examples]


def test_how_indents_are_cut(audit):
    runs = ["Ġ" * size for size in range(2, 33)]
    assert audit(sound()).finding("indentation").style == "one-token"
    assert gist(audit(sound(without=runs[-1:])), "indentation") == (1, "note", ["32 spaces"])
    assert audit(sound(without=runs)).finding("indentation").style == "per-space"


@pytest.mark.parametrize(
    ("normalizer", "kind", "verdict", "examples"),
    [
        (normalizers.Replace("\r\n", "\n"), "whitespace-loss", "note", {"CRLF"}),
        (normalizers.Replace("\t", " "), "whitespace-loss", "fault", {"tab"}),
        (normalizers.Strip(right=False), "whitespace-loss", "note", {"leading space"}),
        (normalizers.Prepend(" "), "whitespace-loss", "note", {"start of a text"}),
        (
            normalizers.Lowercase(),
            "script-loss",
            "note",
            {"Latin", "Accented Latin", "Cyrillic", "Greek"},
        ),
        (normalizers.Replace(Regex("[ก-๛]"), ""), "script-loss", "fault", {"Thai"}),
    ],
)
def test_what_a_round_trip_alters(audit, normalizer, kind, verdict, examples):
    (made := sound()).normalizer = normalizer
    result = audit(made)
    assert (result.finding(kind).verdict, set(result.finding(kind).examples)) == (verdict, examples)
    other = "script-loss" if kind == "whitespace-loss" else "whitespace-loss"
    assert result.finding(other).count == 0


def test_special_tokens_that_text_spells_even_when_they_are_off(audit):
    assert gist(audit(chatting()), "spellable-special") == (2, "note", ["<s>", "<|turn|>"])
    made = Tokenizer(models.Unigram([("<unk>", 0.0), ("</s>", 0.0), ("s", -1.0)], 0))
    made.add_special_tokens(["<pad>", "</s>"])
    assert gist(audit(made), "spellable-special") == (2, "note", ["</s>", "<pad>"])
    assert "even when the matching" in audit(made).write("text")
    made.encode_special_tokens = True
    assert made.encode("</s>").ids == [1]
    assert made.token_to_id("<pad>") not in made.encode("<pad>").ids


@pytest.mark.parametrize(
    ("single", "start", "expected"),
    [
        ("<s> $A", "", (0, "ok")),
        ("$A", "{{ bos_token }}", (0, "ok")),
        ("<s> $A", "{{ bos_token }}", (1, "note")),
        ("<s> <s> $A", "", (1, "fault")),
        ("$A", "<s>{{ bos_token }}", (1, "fault")),
    ],
)
def test_a_bos_that_is_added_twice(audit, single, start, expected):
    result = audit(chatting(single), chat_template=start + TURNS, bos_token="<s>")
    assert gist(result, "double-bos")[:2] == expected


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", (0, "ok", [])),
        ("<|stop|>", (1, "fault", ["<|stop|>"])),
        ("{{ '<|' + messages[-1].role + '|>' }}", (1, "fault", ["<|user|>"])),
        ("{% if tools %}<|tool|>{% endif %}", (1, "fault", ["<|tool|>"])),
        ("{# once <|stop|> #}{{ 'a'.replace('<|x|>', '') if '<|y|>' in 'a' }}", (0, "ok", [])),
        ("{{ 'a' | replace('<|x|>', '<|y|>') }}", (1, "fault", ["<|y|>"])),
        ("{{ raise_exception('No <|x|>') if 'a'.count('<|y|>') }}", (0, "ok", [])),
        ("[INST]<end_of_turn>", (2, "note", ["[INST]", "<end_of_turn>"])),
        ("{{ eos_token }}", (1, "note", ["eos_token"])),
    ],
)
def test_template_markers_that_are_no_token(audit, more, expected):
    assert gist(audit(chatting(), chat_template=TURNS + more), "template-tokens") == expected


def test_a_template_that_fails_is_still_read(audit):
    result = audit(chatting(), chat_template="{{ raise_exception('Never') }}<|stop|>")
    assert result.finding("template-tokens").examples == ["<|stop|>"]
    assert "Never" in result.warnings[0]


@pytest.mark.parametrize(
    ("closers", "stops", "expected"),
    [
        (("<|end|>", "<|call|>"), ["<|end|>", "<|call|>"], []),
        (("<|end|>", "<|call|>"), ["<|end|>"], ["<|call|>"]),
        (("<|end|>\n", "<|end|>\n"), ["<|call|>"], ["<|end|>"]),
        (("", ""), ["<|user|>", "<|tool|>"], []),
        (("", ""), ["<|end|>"], ["<|user|>", "<|tool|>"]),
    ],
)
def test_each_token_that_ends_a_turn_must_stop_the_model(audit, tmp_path, closers, stops, expected):
    made = sound()
    made.add_special_tokens([f"<|{one}|>" for one in ("end", "call", "user", "assistant", "tool")])
    generation = {"eos_token_id": [*map(made.token_to_id, stops)]}
    (tmp_path / "generation_config.json").write_text(json.dumps(generation))
    template = (
        "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{% if m.tool_calls %}"
        f"{{{{ m.tool_calls[0].function | tojson }}}}{closers[1]}"
        f"{{% elif m.role == 'assistant' %}}{closers[0]}{{% endif %}}{{% endfor %}}"
        "{% if add_generation_prompt %}<|assistant|>{% endif %}"
    )
    row = audit(made, chat_template=template, eos_token=stops[0]).finding("eos-not-turn-end")
    assert [outcome.split("'")[-2] for outcome in row.outcomes] == expected
    assert row.verdict == ("note" if expected == ["<|call|>"] else "fault" if expected else "ok")


@pytest.mark.parametrize(
    ("closer", "verdict"), [("{{ eos_token }}", "note"), ("<|stop|>", "fault")]
)
def test_roles_may_be_plain_text_if_a_real_token_ends_a_turn(audit, closer, verdict):
    template = (
        f"{{% for m in messages %}}<|{{{{ m.role }}}}|>{{{{ m.content }}}}{closer}{{% endfor %}}"
    )
    result = audit(chatting(), chat_template=template, eos_token="<s>")
    assert result.finding("template-tokens").verdict == verdict


def test_the_tokens_that_a_corpus_never_uses(audit):
    made, long = chatting(), "7 " * 4095 + "123456 end"
    result = audit(made, ["  12 <s>", long, [{"role": "user", "content": "987"}]])
    made.encode_special_tokens = True
    used = {id_ for text in ("  12 <s>", long, "987") for id_ in made.encode(text).ids}
    size = made.get_vocab_size(with_added_tokens=False)
    row = result.finding("unused")
    assert (set(row.ids), row.count) == (set(range(size)) - used, size - len(used))
    assert row.share_used == pytest.approx(len(used) / size)


def test_a_tokenizer_without_an_unknown_token_is_audited_not_refused(audit):
    result = audit(Tokenizer(models.WordLevel({"a": 0, "b c": 1}, "<unk>")), ["z"])
    assert "can't spell 'z'" in result.finding("unused").detail
    assert (result.finding("digits").verdict, result.finding("script-loss").verdict) == (
        "n/a",
        "note",
    )


def test_a_tokenizer_without_a_vocabulary_gets_the_checks_that_need_none():
    result = sb.audit(["whitespace", "naive-bpe"])
    assert result.finding("unreachable", "naive-bpe").verdict == "n/a"
    assert result.finding("indentation", "whitespace").count == 0


def test_progress_only_rises(tmp_path):
    sound().save(str(path := tmp_path / "tokenizer.json"))
    seen = []
    sb.audit({"a": path, "b": path}, ["text"], progress=seen.append)
    shares = [step.fraction for step in seen]
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1
    assert {step.label for step in seen} == {"reading the corpus", "checking a", "checking b"}
