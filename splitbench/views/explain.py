"""The Explain view."""

from splitbench.measure.explain.run import MAX_CHARACTERS, explain
from splitbench.render.explain_html import explanation_html
from splitbench.views import session


def draw(key: str, text: str) -> dict[str, object]:
    """One tokenizer's explanation of the start of `text`, and where that was cut, if it was."""
    explanation = explain(session.tokenizer(key, text), text[:MAX_CHARACTERS])
    cut_at = MAX_CHARACTERS if len(text) > MAX_CHARACTERS else None
    return {"html": explanation_html(explanation), "cut_at": cut_at}
