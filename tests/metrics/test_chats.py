"""A chat's figures are those that a span for every token gives, under any kind of tokenizer."""

import json
import random
import tracemalloc
from collections import Counter

import pytest

import splitbench as sb
from splitbench.chat.messages import Chat
from splitbench.engine.byte_alphabet import BYTE_TOKENS
from splitbench.metrics.chats import chat_length, count_chat
from splitbench.sources.tokenizers.native.choice import with_engine
from splitbench.sources.tokenizers.prepare import prepare
from tests.engine import documents, inputs
from tests.engine.parity import load_both, named
from tests.engine.work import lines_run
from tools import assets

pytestmark = pytest.mark.filterwarnings("ignore::splitbench.errors.TokenizerWarning")
# Each message says what the template is to write around it, so that anything can meet its edges.
TEMPLATE = (
    "{% for m in messages %}{{ m.opener }}{% if m.role == 'assistant' %}"
    "{% generation %}{{ m.content }}{{ m.closer }}{% endgeneration %}"
    "{% else %}{{ m.content }}{{ m.closer }}{% endif %}{% endfor %}"
)
WORDS = ["the", "cab", "best", "access", "Hé", "山山", "test,", "at\n", "a"]


def random_chats(count, atoms, seed):
    """Some are ASCII, and some have messages long enough for their middles to be only counted."""
    rng = random.Random(seed)
    awkward = inputs.generated(12 * count, atoms, seed, longest=3)
    for _ in range(count):
        keep = rng.choice([bool, bool, str.isascii])
        edges, words = ([*filter(keep, some)] for some in (awkward, WORDS))
        edges += [""] * (len(edges) // 4 + 1)
        messages = []
        for _ in range(rng.randint(1, 4)):
            opener, first, middle, last, closer = rng.choices(edges, k=5)
            said = " ".join(rng.choices([*words, middle], k=rng.choice([0, 0, 2, 40, 70])))
            role = rng.choice(["system", "user", "assistant", "assistant"])
            content = first + said + last
            messages.append({"role": role, "opener": opener, "content": content, "closer": closer})
        yield messages


def expected(tokenizer, messages):
    """The tokens of each role, and the mask, from the role of each character."""
    text, roles, trained = "", [], []
    for one in messages:
        for key in "opener", "content", "closer":
            text += one[key]
            roles += [one["role"] if key == "content" else None] * len(one[key])
            trained += [one["role"] == "assistant" and key != "opener"] * len(one[key])
    spans = sb.token_spans(tokenizer, text)
    covered = [slice(span.start, max(span.end, span.start + 1)) for span in spans]
    by_role = Counter(next(filter(None, roles[some]), None) for some in covered)
    return by_role, [int(any(trained[some])) for some in covered]


def check(tokenizer, chats, engine="python"):
    prepared = with_engine(prepare(tokenizer), engine)
    for messages in chats:
        try:
            by_role, mask = expected(tokenizer, messages)
        except sb.SplitbenchError:  # It needs an unknown token, and has none.
            with pytest.raises(sb.SplitbenchError, match="unk"):
                count_chat(prepared, Chat(messages, template=TEMPLATE))
            continue
        chat = Chat(messages, template=TEMPLATE)
        count = count_chat(prepared, chat)
        assert count.overhead == by_role.pop(None, 0), messages
        assert (count.by_role, [*count.mask]) == (by_role, mask), messages
        assert chat_length(prepared, chat) == len(mask), messages
        if hasattr(tokenizer, "assistant_mask"):
            assert tokenizer.assistant_mask(messages, template=TEMPLATE) == mask, messages


def check_pretrained(tokenizer, count, seed=0, engine="python"):
    added = tokenizer.pipeline.vocabulary.added_spellings
    atoms = [token for token in added[:4] + added[-4:] if "think" not in token.lower()]
    check(tokenizer, random_chats(count, [*atoms * 2, "\ud83d", "\ude42"], seed), engine)


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_under_a_small_vocabulary(name):
    check_pretrained(sb.load(name), 40)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["qwen3", "gemma3", "llama2", "deepseek_v3", "roberta", "t5"])
def test_under_each_kind_of_vocabulary(name):
    check_pretrained(sb.load(str(assets.tokenizer_json(name))), 80)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "qwen3", "gemma3"])
def test_through_a_native_library(name):
    check_pretrained(sb.load(str(assets.tokenizer_json(name))), 80, engine="native")


@pytest.mark.parametrize("engine", ["python", "native"])
def test_where_a_message_begins_inside_a_token_or_after_characters_of_four(engine):
    openers = ["<|endoftext|>" + after for after in ("", "th", "\n", "𐍈", "𐍈𐍈 a", "山")]
    chats = [
        [{"role": "assistant", "opener": opener, "content": said, "closer": "<|endoftext|>"}] * 2
        for opener in openers
        for said in ("e cab", "\n\nthe", "𐍈𐍈𐍈 山山")
    ]
    check(sb.load("gpt2"), chats, engine)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["tokenizer.model.v1", "tekken_240911.json"])
def test_under_sentencepiece_and_ranks(file):
    check_pretrained(sb.load(str(assets.mistral_data() / file)), 60)


@pytest.mark.slow
def test_under_generated_pipelines():
    for seed in range(100):
        document = documents.document(seed)
        for token in document["added_tokens"]:
            token["normalized"] &= not token["content"].isspace()
        model = document["model"]
        if model["type"] == "BPE" and not all(token in model["vocab"] for token in BYTE_TOKENS):
            model["byte_fallback"] = False  # or else unknown tokens come out of the text's order
        with named(f"documents.document({seed})"):
            check_pretrained(load_both(json.dumps(document).encode())[0], 8, seed)


def test_where_an_id_is_both_an_added_token_and_some_bytes():
    document = json.loads(assets.tokenizer_json("gpt2").read_bytes())
    spellings, [like] = ["£", "Ã©", "Ġthe"], document["added_tokens"]
    for token in spellings:
        document["added_tokens"] += [
            like | {"content": token, "id": document["model"]["vocab"][token]}
        ]
    tokenizer = load_both(json.dumps(document).encode())[0]
    check(tokenizer, random_chats(40, [*spellings, "ã"] * 8, 0))


@pytest.mark.parametrize(
    ("written", "said", "tokens", "dropped"),
    [
        ("m.content", "Thanks", 6, 0),
        ("m.content", "user", 4, 0),
        ("m.content", r"a\udbff\udffcb", 14, 0),  # as JSON spells a character of the marks
        ("m.content | trim", "\nThanks\n", 6, 0),
        ("'Thanks' if 'k' in m.content else m.content", "Thanks", 0, 6),
        ("m.content ~ (m.content if 'k' in m.content else '')", "Thanks", 12, 0),
    ],
)
def test_an_earlier_chat_changes_no_figure_of_a_later_one(written, said, tokens, dropped):
    template = "{% for m in messages %}<{{ m.role }}>\n{{ X }}\n{% endfor %}".replace("X", written)
    template += f"{{# {tokens} #}}"  # No other case has had it.
    for content in said, "Hello", "Goodbye", said:
        chat = Chat([{"role": "user", "content": content}], template=template)
        count = count_chat(prepare(sb.load("char")), chat)
        if content == said:
            assert (count.by_role["user"], count.dropped.total()) == (tokens, dropped)


@pytest.mark.parametrize("name", ["char", "whitespace"])
def test_under_a_teaching_tokenizer(name):
    check(sb.load(name), random_chats(20, [], 0))


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_a_long_message_is_exact_and_takes_no_work_for_each_token_s_place(name):
    tokenizer, said = sb.load(name), " ".join(random.Random(0).choices(WORDS, k=20_000))
    messages = [{"role": "assistant", "opener": "<", "content": said, "closer": "s>"}]
    check(tokenizer, [messages])
    assert lines_run(count_chat, prepare(tokenizer), Chat(messages, template=TEMPLATE)) < 10_000


@pytest.mark.parametrize("characters", [10_000, 70_000])
def test_nothing_of_a_long_chat_is_kept_once_it_is_counted(characters):
    tokenizer = prepare(sb.load("gpt2"))

    def count(turn):
        said = "山。" * (characters // 2 + turn)  # It has no seam.
        message = {"role": "assistant", "opener": "<", "content": said, "closer": "s>"}
        count_chat(tokenizer, Chat([message], template=TEMPLATE))

    count(0)
    tracemalloc.start()
    try:
        count(1)
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 10 * characters  # Its tokens' places take over a hundred bytes for each.
