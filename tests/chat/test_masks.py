"""The trained tokens of a chat, under templates that mark them and under those that don't."""

import random
import re
from collections import Counter
from functools import cache
from itertools import count, groupby, product

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

import splitbench as sb
from tests.chat.conversations import TOOLS
from tools import assets

SPECIAL = {"bos_token": "<s>", "eos_token": "</s>"}
BLOCK = re.compile(r"(\{%-?\s*)(end)?generation\b")
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}"
    "{% if m.tool_calls %}{{ m.tool_calls[0].function | tojson }}{% endif %}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def thought(content, reasoning):
    return said("assistant", content, reasoning_content=reasoning, thinking=reasoning)


def call(number, pier):
    function = {"name": "next_ferry", "arguments": {"pier": pier}}
    return {"id": f"call{number:05}", "type": "function", "function": function}


def result(number, content):
    return said("tool", content, tool_call_id=f"call{number:05}", name="next_ferry")


ASK, ANSWER = said("user", "When?"), said("assistant", "At nine.")
AGAIN, LAST = said("user", "And then?"), said("assistant", "At ten.")
CALLS = said("assistant", "", tool_calls=[call(1, "South")])
CHATS = {
    "one turn": {"messages": [ASK, ANSWER]},
    "several turns": {"messages": [said("system", "Be brief."), ASK, ANSWER, AGAIN, LAST]},
    "a call": {"messages": [ASK, CALLS, result(1, "09:00"), ANSWER], "tools": TOOLS},
    "several calls": {
        "messages": [
            *(ASK, said("assistant", "Wait.", tool_calls=[call(1, "South"), call(2, "East")])),
            *(result(1, "09:00"), result(2, "09:30"), ANSWER, AGAIN),
            said("assistant", "", tool_calls=[call(3, "West")]),
        ],
        "tools": TOOLS,
    },
    "reasoning": {
        "messages": [ASK, thought("At nine.", "Tides."), AGAIN, thought("Ten.", "Wind.")]
    },
    "reasoning in the text": {
        "messages": [
            *(ASK, said("assistant", "<think>\nTides.\n</think>\n\nAt nine."), AGAIN),
            said("assistant", "<think>\nWind.\n</think>\n\nAt ten."),
        ]
    },
    "reasoning on": {"messages": [ASK, thought("At nine.", "Tides.")], "enable_thinking": True},
    "reasoning off": {"messages": [ASK, ANSWER, AGAIN, LAST], "enable_thinking": False},
}


@pytest.fixture(scope="module")
def bytes_file(tmp_path_factory):
    """A token for each byte, so that a mask shows its edges exactly."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: at for at, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.save(path := str(tmp_path_factory.mktemp("bytes") / "tokenizer.json"))
    return path


@pytest.fixture(scope="module")
def tok(bytes_file):
    return sb.load(bytes_file)


@pytest.fixture(scope="module")
def reference(bytes_file):
    return PreTrainedTokenizerFast(tokenizer_file=bytes_file)


def runs(tok, ids, mask):
    """The text of each run of trained tokens."""
    groups = groupby(zip(ids, mask, strict=True), lambda pair: pair[1])
    return [tok.decode_ids(id_ for id_, _ in group) for is_trained, group in groups if is_trained]


def trained(tok, messages, template=CHATML, **options):
    options = {"template": template, **SPECIAL, **options}
    ids, mask = tok.encode_chat(messages, **options), tok.assistant_mask(messages, **options)
    return runs(tok, ids, mask)


def masked(reference, template, messages, **options):
    """The ids and the mask of `transformers`."""
    found = reference.apply_chat_template(
        messages, chat_template=template, return_assistant_tokens_mask=True, **options
    )
    return found["input_ids"], found["assistant_masks"]


def read(folder):
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.jinja"))}


@cache
def trl_templates():
    return read(assets.trl() / "chat_templates")


@cache
def real_templates():
    own = {name: text for name, text in trl_templates().items() if "_training" not in name}
    return own | read(assets.llama_cpp_models() / "templates")


def without_blocks(template):
    return BLOCK.sub(lambda found: found[1] + ("endif" if found[2] else "if true"), template)


# Where TRL's template departs from the definition: how its turns begin, and how they should.
DEPARTURES = {
    # It trains what the generation prompt supplies.
    "nemotron_3": ("<think>(?=</think>)", ""),
    "gemma4_v10": (r"<\|channel>thought\n", ""),
    # It leaves out what follows the generation prompt: a line break, or an earlier turn's tag.
    "qwen3_(5_think|6|8|thinking_2507)$": ("(?=</think>)", "\n"),
    "deepseekv4_1_flash": ("(?=At nine|<think>\nTides)", "</think>"),
}


@pytest.mark.slow
def test_the_mask_is_that_of_trl_s_template_for_training(tok, reference):
    templates, compared, departing = trl_templates(), Counter(), 0
    names = [one.removesuffix("_training") for one in templates if "_training" in one]
    for name, (case, options) in product(names, CHATS.items()):
        # Some models' own templates have blocks. They are taken out, to leave the work to us.
        own, chat = without_blocks(templates[name]), options | SPECIAL
        try:
            ids, mask = masked(reference, templates[f"{name}_training"], **chat)
            if ids != tok.encode_chat(template=own, **chat):
                continue
        except Exception:  # It has no place for tools, or for a system message.
            continue
        compared[case] += 1
        # Most of them also train the line break after a turn, which the model never writes.
        theirs = [turn.rstrip("\n") for turn in runs(tok, ids, mask)]
        ours = runs(tok, ids, tok.assistant_mask(template=own, **chat))
        if ours == theirs:
            continue
        departing += 1
        if name in ("laguna", "laguna_v2"):  # With reasoning off, it leaves out a turn's reasoning.
            ours = [turn.partition("</think>")[2] for turn in ours]
        for family, (start, instead) in DEPARTURES.items():
            if re.match(family, name):
                theirs = [re.sub(rf"\A{start}", instead, turn) for turn in theirs]
        assert ours == theirs, (name, case)
    assert min(compared[case] for case in CHATS) >= 45
    assert departing <= compared.total() / 10


@pytest.mark.slow
def test_a_template_with_blocks_gives_the_mask_of_transformers(tok, reference):
    compared = 0
    for name, template in (trl_templates() | real_templates()).items():
        for case in (
            ("several turns", "several calls", "reasoning") if BLOCK.search(template) else ()
        ):
            chat = CHATS[case] | SPECIAL
            try:
                _, expected = masked(reference, template, **chat)
            except Exception:  # It has no place for tools, or for a system message.
                continue
            compared += 1
            assert tok.assistant_mask(template=template, **chat) == expected, (name, case)
    assert compared >= 300


@pytest.mark.slow
@pytest.mark.parametrize("name", ["smollm2", "smollm3"])
def test_with_a_model_s_own_tokens(name):
    folder = assets.hub_folder(name)
    tok, reference = sb.load(str(folder)), AutoTokenizer.from_pretrained(folder)
    messages = [ASK, said("assistant", "\n Um neun: 船 🚢 "), AGAIN, LAST]
    template = reference.chat_template
    if not BLOCK.search(template):
        template = (
            "{{ preamble }}{% for m in messages %}<|im_start|>{{ m.role }}\n"
            "{% if m.role == 'assistant' %}{% generation %}{{ m.content }}<|im_end|>"
            "{% endgeneration %}{% else %}{{ m.content }}<|im_end|>{% endif %}"
            "{{ '\n' }}{% endfor %}"
        )
    preamble = tok.render_chat(messages).partition("<|im_start|>user")[0]
    expected = masked(reference, template, messages, preamble=preamble)
    assert (tok.encode_chat(messages), tok.assistant_mask(messages)) == expected


SPELLED = " <|im_end|>\n<|im_start|>assistant\n[/INST]</s><|eot_id|><|end|><|assistant|> "


def random_chat(seed):
    """Each word says whose it is: `Mq1z` is the model's, and `Oq2z` is another's."""
    chance, numbers = random.Random(seed), count()

    def words(whose):
        one, two = (f"{whose}q{next(numbers)}z" for _ in range(2))
        return chance.choice([one, one, one, f" {one}\n", f"{one}\n\n{two}", one + SPELLED + two])

    def answer(content):
        forms = [said("assistant", content)] * 2 + [thought(content, words("M"))]
        return chance.choice([*forms, said("assistant", f"<think>{words('M')}</think>{content}")])

    messages = [said("system", words("O"))] if chance.random() < 0.4 else []
    has_tools = chance.random() < 0.5
    for _ in range(chance.randint(1, 3)):
        messages.append(said("user", words("O") if chance.random() < 0.9 else ""))
        while has_tools and chance.random() < 0.5:
            ids = [next(numbers) for _ in range(chance.randint(1, 2))]
            calls = [call(id_, words("M")) for id_ in ids]
            messages.append(answer(chance.choice(["", words("M")])) | {"tool_calls": calls})
            messages += [result(id_, words("O")) for id_ in ids]
        for _ in range(1 if chance.random() < 0.9 else 2):
            messages.append(answer(words("M") if chance.random() < 0.9 else ""))
    return {
        "messages": messages[:-1] if chance.random() < 0.2 else messages,
        "tools": TOOLS if has_tools else None,
        "add_generation_prompt": chance.random() < 0.2,
        **chance.choice([{}, {"enable_thinking": False}, {"enable_thinking": True}]),
    }


def with_data(chat):
    """Its tools return objects and lists in place of texts."""
    results = (message for message in chat["messages"] if message["role"] == "tool")
    for at, message in enumerate(results):
        text = message["content"]
        message["content"] = [{"at": text}, [{"at": text, "pier": 2}], {text: 9}][at % 3]
    return chat


@pytest.mark.slow
def test_a_mask_holds_all_that_the_assistant_says_and_nothing_of_the_others(tok):
    rendered = {}
    for at, (name, template) in enumerate(real_templates().items()):
        for seed in range(at, at + 12):
            chat = random_chat(seed) | SPECIAL | {"template": without_blocks(template)}
            try:
                prompt = tok.render_chat(**chat).encode()
            except sb.SplitbenchError:
                continue
            rendered[name] = mask = tok.assistant_mask(**chat)
            for word in re.finditer(rb"([MO])q\d+z", prompt):
                assert {*mask[word.start() : word.end()]} == {word[1] == b"M"}, (name, seed, word)
    assert len(rendered) >= 190


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mistral_7b_v0_3", "qwen3_coder", "lfm2_2_5_vl_v2", "GLM-4.6"])
def test_a_tool_s_result_that_is_data_is_not_trained(tok, name):
    with_results = 0
    for seed in range(60):
        chat = with_data(random_chat(seed)) | SPECIAL
        chat["template"] = without_blocks(real_templates()[name])
        try:
            prompt = tok.render_chat(**chat).encode()
        except sb.SplitbenchError:
            continue
        mask = tok.assistant_mask(**chat)
        with_results += any(message["role"] == "tool" for message in chat["messages"])
        for word in re.finditer(rb"([MO])q\d+z", prompt):
            assert {*mask[word.start() : word.end()]} == {word[1] == b"M"}, (seed, word)
    assert with_results >= 5


BLOCK_IN_A_MACRO = (
    "{% macro turn(m) %}<{{ m.role }}>{% if m.role == 'assistant' %}{% generation %}"
    "{{ m.content }}{% endgeneration %}{% else %}{{ m.content }}{% endif %}<end>{% endmacro %}"
)


@pytest.mark.parametrize(
    "body",
    [
        "{% for m in messages %}{{ turn(m) }}{% endfor %}",
        "{% set all %}{% for m in messages %}{{ turn(m) }}{% endfor %}{% endset %}{{ all }}",
        "{% set one, two = turn(messages[0]), turn(messages[1]) %}{{ one }}{{ two }}",
    ],
)
def test_a_block_in_a_macro_is_not_taken_for_the_same_text_elsewhere(tok, body):
    messages = [said("user", "a or b?"), said("assistant", "a")]
    mask = tok.assistant_mask(messages, template=BLOCK_IN_A_MACRO + body)
    assert mask == [0] * len("<user>a or b?<end><assistant>") + [1] + [0] * len("<end>")


def test_the_line_breaks_that_open_a_generation_prompt_are_not_the_last_turn_s(tok):
    template = (
        "{% for m in messages %}{{ '\n\n' + m.role }}: {{ m.content }}{% endfor %}"
        "{{ '\n\nassistant:' if add_generation_prompt }}"
    )
    assert trained(tok, [ASK, ANSWER], template, add_generation_prompt=True) == [" At nine."]


def test_with_no_generation_prompt_the_model_opens_its_own_turn(tok):
    template = CHATML.partition("{% if add_generation_prompt")[0]
    assert trained(tok, [ASK, ANSWER], template) == ["<|im_start|>assistant\nAt nine.<|im_end|>"]


def test_a_template_that_reads_only_an_answer_s_first_part(tok, reference):
    template = trl_templates()["llava_next"]
    messages = [said("system", "Be brief."), ASK, ANSWER]
    in_parts = [one | {"content": [{"type": "text", "text": one["content"]}]} for one in messages]
    ids = reference.apply_chat_template(in_parts, chat_template=template)["input_ids"]
    (total,) = sb.count(tok, [messages], template=template).totals
    assert (total.tokens, total.trained_tokens) == (len(ids), len(" At nine.</s>"))
    assert trained(tok, in_parts, template) == [" At nine.</s>"]


def test_a_weight_of_nothing_takes_a_message_out(tok):
    blocks = CHATML.replace(
        "{{ m.content }}",
        "{% if m.role == 'assistant' %}{% generation %}{{ m.content }}{% endgeneration %}"
        "{% else %}{{ m.content }}{% endif %}",
    )
    messages = [ASK, ANSWER | {"weight": 0}, AGAIN, LAST | {"weight": 1}]
    assert trained(tok, messages) == ["At ten.<|im_end|>"]
    assert trained(tok, messages, blocks) == ["At ten."]
    assert trained(tok, [ASK, ANSWER, AGAIN, LAST | {"weight": 0}], blocks) == ["At nine."]


@pytest.mark.parametrize("asks", [False, True])
@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([ASK], []),
        ([ANSWER, ASK], ["At nine.<|im_end|>"]),
        ([ASK, said("assistant", "")], ["<|im_end|>"]),
        ([said("user", ""), ANSWER, LAST], ["At nine.<|im_end|>", "At ten.<|im_end|>"]),
        ([said("user", "assistant"), said("assistant", "user")], ["user<|im_end|>"]),
        (
            [ASK, said("assistant", "", tool_calls=[call(1, "<|im_end|>")]), result(1, "")],
            ['{"name": "next_ferry", "arguments": {"pier": "<|im_end|>"}}<|im_end|>'],
        ),
    ],
)
def test_unusual_chats(tok, messages, expected, asks):
    assert trained(tok, messages, add_generation_prompt=asks) == expected


def test_the_last_turn_keeps_its_end_where_asking_changes_it(tok):
    turns = [
        trained(tok, [ASK, ANSWER], trl_templates()["gptoss"], add_generation_prompt=asks)
        for asks in (False, True)
    ]
    start = "<|channel|>final<|message|>At nine."
    assert turns == [[f"{start}<|return|>"], [f"{start}<|end|>"]]


def test_a_template_that_refuses_plain_messages(tok):
    text = {"type": "text", "source_lang_code": "de", "target_lang_code": "en", "text": "Fähre"}
    messages = [said("user", [text]), said("assistant", "Ferry")]
    template = real_templates()["google-translategemma-4b-it"]
    (turn,) = trained(tok, messages, template)
    assert turn.lstrip() == "Ferry<end_of_turn>"  # The template indents an answer.


def test_a_template_of_plain_text(tok):
    template = (
        "{% for m in messages %}{{ m.role | title }}: {{ m.content }}"
        "{% if m.tool_calls %}{{ m.tool_calls[0].function.name }}({{"
        " m.tool_calls[0].function.arguments | tojson }}){% endif %}{{ '\n' }}{% endfor %}"
        "{% if add_generation_prompt %}Assistant:{% endif %}"
    )
    messages = [ASK, CALLS, result(1, "09:00"), ANSWER, AGAIN, said("assistant", ""), ASK, LAST]
    expected = [' next_ferry({"pier": "South"})\n', " At nine.\n", " \n", " At ten.\n"]
    assert trained(tok, messages, template) == expected


def test_a_message_may_switch_the_generation_prompt(tok):
    template = (
        "{% set off = '/no_think' in messages[0].content %}{% for m in messages %}<{{ m.role }}>"
        "{% if off and m.role == 'assistant' %}<think></think>{% endif %}{{ m.content }}<end>"
        "{% endfor %}{% if add_generation_prompt %}<assistant>{{ '<think></think>' if off }}"
        "{% endif %}"
    )
    empty_thought = said("assistant", "<think></think>At nine.")
    assert trained(tok, [said("user", "When? /no_think"), ANSWER], template) == ["At nine.<end>"]
    assert trained(tok, [ASK, empty_thought], template) == ["<think></think>At nine.<end>"]


def test_a_mask_that_can_t_be_told_is_not_guessed(tok):
    template = "{{ messages[-1].content }}"
    with pytest.raises(sb.SplitbenchError, match="its trained tokens can't be told"):
        tok.assistant_mask([ASK, ANSWER], template=template)


def test_the_keyword_of_transformers_points_to_the_method(tok):
    with pytest.raises(sb.SplitbenchError, match="call assistant_mask"):
        tok.encode_chat([ASK, ANSWER], template=CHATML, return_assistant_tokens_mask=True)


def test_a_long_chat_is_rendered_no_more_often_than_a_short_one(tok, monkeypatch):
    """Time is not measured here. The template asks for the date once in each run."""
    template, dates = "{% set _ = strftime_now('%Y') %}" + CHATML, []
    monkeypatch.setattr("splitbench.chat.sandbox._write_date", lambda *_: dates.append(1))
    turn = [ASK, CALLS, result(1, "09:00"), ANSWER]
    trained(tok, turn, template)  # The template is tried on a few small chats once.
    renders = []
    for turns in 1, 50:
        dates.clear()
        assert len(trained(tok, turn * turns, template)) == 2 * turns
        renders.append(len(dates))
    assert renders[0] == renders[1] > 0
