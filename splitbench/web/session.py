"""What the page asks about the tokenizers that it has loaded."""

from splitbench.jobs import session


def remove(key: str) -> None:
    session.remove(key)


def configure(**settings: int | str) -> None:
    session.configure(**settings)


def has_templates(keys: list[str]) -> bool:
    """Whether a job with these may take Jinja."""
    return any(session.tokenizer(key).chat.templates for key in keys)
