"""Models' names in links and in the picker."""

from pathlib import Path

from playwright.sync_api import expect

from tests.site.browsers import expect_count, reference_count
from tests.sources.test_model_names import reference
from tools.site.assemble import _opening_keys
from tools.site.packs import PackedTokenizer

TEXT = "Größe<|endofprompt|>|||IP_ADDRESS|||        1234567"


def count_of(encoding):
    return len(reference(encoding)[0].encode(TEXT, allowed_special="all"))


def test_a_link_may_name_a_model_in_any_case(visit):
    page = visit(t="GPT-3.5-turbo-0125,code-davinci-002,OLMo-2,gpt-4", text=TEXT)
    expect_count(page, "GPT-3.5-turbo-0125", count_of("cl100k_base"))
    expect_count(page, "gpt-4", count_of("cl100k_base"))
    expect_count(page, "code-davinci-002", count_of("p50k_base"))
    expect_count(page, "OLMo-2", reference_count("olmo2", TEXT))


def test_a_link_says_what_is_closed_elsewhere_or_a_senders_own(visit):
    page = visit(t="claude-sonnet-4-5,Llama-3.3-70B,gpt-4-mine~0123456789ab", text=TEXT)
    expect(page.locator("#notices")).to_contain_text("Claude is not public")
    expect(page.locator("#notices")).to_contain_text("“gpt-4-mine” is not in this browser")
    expect(page.get_by_role("button", name="Get it from the Hub")).to_have_count(1)


def test_the_page_names_each_repository_and_opens_a_link_to_a_family(visit):
    page = visit(t="olmo2,llama3.1,falcon-h1,char", text=TEXT)
    expect(page.locator("#origins")).to_have_text(
        "olmo2 is allenai/OLMo-2-0425-1B-Instruct · llama3.1 is meta-llama/Llama-3.1-8B-Instruct · "
        "falcon-h1 is tiiuae/Falcon-H1-34B-Instruct"
    )
    expect(page.get_by_role("button", name="Get it from the Hub")).to_have_count(2)
    page.get_by_role("button", name="Add tokenizer").click()
    page.get_by_label("Hub id").fill("hunyuan")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Choose one: hunyuan-7b, hunyuan-0.5b")


def test_the_picker_searches_the_names_of_the_command(visit):
    page = visit(t="char", text=TEXT)
    page.get_by_role("button", name="Add tokenizer").click()
    search, names = page.get_by_label("Search by model"), page.locator(".catalog b")
    search.fill("Claude")
    expect(page.get_by_role("dialog")).to_contain_text("Claude is not public")
    search.fill("LLAMA 4 scout")
    expect(names).to_have_text(["llama4"])
    search.fill("embedding-3")
    expect(names).to_have_text(["text-embedding-3-small", "text-embedding-3-large"])
    names.first.click()
    page.get_by_role("button", name="Done").click()
    expect_count(page, "text-embedding-3-small", count_of("cl100k_base"))


def test_a_site_opens_on_the_most_current_that_fit():
    def opening(**kilobytes):
        packs = [
            PackedTokenizer(n, n, Path(), bytes(1000 * size), None) for n, size in kilobytes.items()
        ]
        return " ".join(_opening_keys(packs))

    usual = {"gpt2": 195, "olmo2": 420, "smollm3": 600, "modernbert": 197}
    assert opening(**usual) == "smollm3 olmo2 modernbert naive-bpe"
    assert opening(**usual, qwen3=1200) == "qwen3 olmo2 naive-bpe"
    assert opening(mine=9000) == "mine naive-bpe"
