"""The views "stripes" and "table" in another site's page, as jobs/embedding.py describes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from splitbench.commands.compare.blocks import text_table, without_rates
from splitbench.commands.compare.measuring import as_asked, row_steps, tally_steps
from splitbench.commands.compare.page import text as text_view
from splitbench.commands.compare.rows import TextRow
from splitbench.document.blocks import Block, Notes, Stripes
from splitbench.document.display import Display
from splitbench.document.stripes.html import Look
from splitbench.jobs.embedding import MAX_CHARACTERS, check_length, element_tokenizers, fragment
from splitbench.jobs.progress import Steps
from splitbench.metrics.cells import Stripe, whole_stripe
from splitbench.metrics.cutoff import cutoff_steps
from splitbench.metrics.words import count_units
from splitbench.steps import finish
from splitbench.teaching import TeachingSettings
from splitbench.tokenizer import Prepared


def embed(
    view: str,
    keys: list[str],
    text: str,
    teaching: dict[str, Any],
    chat: bool = False,
    show: Sequence[str] = (),
    price: float | None = None,
    context: int | None = None,
) -> dict[str, str]:
    """With `chat`, the text is a chat's JSON."""
    if chat:
        check_length(text)
        settings = {"teaching": TeachingSettings(**teaching), "price": price, "context": context}
        return fragment(_chat_blocks(view, keys, text, show, settings))
    tokenizers, special = element_tokenizers(keys, text, teaching), "special" in show
    if view == "stripes":
        return fragment([Stripes([*_stripes(tokenizers, text, special, context)], Look.of(show))])
    rows = [*_rows(tokenizers, text, special=special, context=context, price=price)]
    return fragment([text_table(rows)])


def embed_file(
    view: str,
    keys: list[str],
    text: str | None,
    form: str,
    chat: bool = False,
    show: Sequence[str] = (),
    price: float | None = None,
    context: int | None = None,
    theme: str | None = None,
) -> Steps[str]:
    """Of the page's text, however long: "html", or for the stripes also "svg"."""
    if chat:
        from splitbench.commands.compare.page.chat import compared, look_of

        size = MAX_CHARACTERS if view == "stripes" else 0
        prompts = compared(keys, text or "", size=size, price=price, context=context)
        return prompts.write(form, Display(look=look_of(show), theme=theme))
    if view == "stripes":
        return (
            yield from text_view.export(keys, text, form, show=show, context=context, theme=theme)
        )
    figures = yield from text_view.compared(keys, text, show, price, context)
    # A document should read the same twice, so it has no timings.
    return replace(figures, rows=[*map(without_rates, figures)]).write(form, Display(theme=theme))


def _stripes(
    tokenizers: Iterable[Prepared], text: str, special: bool, context: int | None
) -> Iterator[Stripe]:
    for tokenizer in tokenizers:
        stripe = whole_stripe(tokenizer, text)
        cutoff = finish(cutoff_steps(tokenizer, text, context, tokens=stripe.token_count))
        stripe = stripe.with_cutoff(cutoff)
        yield stripe.with_special_tokens(tokenizer, len(text)) if special else stripe


def _rows(tokenizers: Iterable[Prepared], text: str, **asked: Any) -> Iterator[TextRow]:
    units = count_units([text])
    for tokenizer in tokenizers if text else ():
        tally = finish(tally_steps(tokenizer, text))
        row = without_rates(finish(row_steps(tokenizer, text, tally, units)))
        yield as_asked(row, tokenizer, **asked)


def _chat_blocks(
    view: str, keys: list[str], chat: str, show: Sequence[str], settings: dict[str, Any]
) -> Iterator[Block]:
    """What reads chats is imported only for one."""
    from splitbench.commands.compare.page.chat import compared, look_of

    prompts = compared(keys, chat, size=MAX_CHARACTERS if view == "stripes" else 0, **settings)
    yield Notes([*prompts.window_note(), *prompts.caveats(), *prompts.errors()])
    yield Stripes(prompts.stripes, look_of(show)) if view == "stripes" else prompts.figures()
