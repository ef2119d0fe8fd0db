"""A count's answer, in one sentence."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from splitbench.commands.count.rows import AtLength, TokenStats
from splitbench.document.figures import counted, share


def answer(totals: Sequence[TokenStats], limits: Sequence[AtLength]) -> str:
    """Of several lengths it tells of the shortest."""
    clauses = [_size(totals) + _trained(totals)]
    untrained = [total.untrained_documents for total in totals]
    if any(untrained) and _is_trained(totals):
        subject = _verb(untrained, "document has", "documents have")
        clauses.append(f"{_number(untrained)} {subject} no trained token")
    if limits:
        shortest = min(limits, key=attrgetter("max_length")).label
        clauses.append(_fit([one for one in limits if one.label == shortest], totals))
    return "; ".join(clauses) + "."


def _size(totals: Sequence[TokenStats]) -> str:
    fewest, most = (pick(totals, key=attrgetter("tokens")) for pick in (min, max))
    subject = f"{counted(fewest.documents, 'document')} {_verb([fewest.documents], 'has', 'have')}"
    about = "about " if any(total.estimate for total in totals) else ""
    tokens = about + counted(fewest.tokens, "token")
    if fewest.tokens == most.tokens:
        return f"{subject} {tokens} with {'each tokenizer' if totals[1:] else fewest.tokenizer}"
    least = f"{tokens} with {fewest.tokenizer}"
    return f"{subject} from {least} to {most.tokens:,} with {most.tokenizer}"


def _is_trained(totals: Sequence[TokenStats]) -> bool:
    return any(total.trained_tokens for total in totals)


def _trained(totals: Sequence[TokenStats]) -> str:
    known = [total for total in totals if total.trained_tokens is not None]
    if not known:
        return ""
    shares = sorted((total.trained_tokens or 0) / (total.tokens or 1) for total in known)
    amount = " to ".join(dict.fromkeys(map(share, (shares[0], shares[-1]))))
    verb = "are"
    if not totals[1:]:
        amount = f"{known[0].trained_tokens:,} ({amount})"
        verb = _verb([known[0].trained_tokens], "is", "are")
    if any(total.no_mask for total in known):
        amount = f"at least {share(shares[0]) if totals[1:] else amount}"
    elif not _is_trained(known):
        amount, verb = "none", "is"
    where = " where that can be told" if len(known) < len(totals) else ""
    return f", of which {amount} {verb} trained{where}"


def _fit(rows: Sequence[AtLength], totals: Sequence[TokenStats]) -> str:
    over = [row.too_long for row in rows]
    if not any(over):
        subject = "it" if totals[0].documents == 1 else "every document"
        return f"{subject} fits in {_length(rows)}"
    subject = f"{_number(over)} {_verb(over, 'document is', 'documents are')}"
    clause = f"at {_length(rows)}, {subject} cut short"
    untrained = [row.untrained_documents for row in rows]
    if untrained == [total.untrained_documents for total in totals]:
        return clause
    return f"{clause} and {_number(untrained)} {_verb(untrained, 'keeps', 'keep')} no trained token"


def _length(rows: Sequence[AtLength]) -> str:
    if len({row.max_length for row in rows}) > 1:
        return "each model's own length"
    return ("the model's " if rows[0].source else "") + counted(rows[0].max_length, "token")


def _number(figures: Iterable[int | None]) -> str:
    """Of documents, under each tokenizer."""
    known = {figure for figure in figures if figure is not None}
    return f"{'up to ' if len(known) > 1 else ''}{max(known, default=0):,}"


def _verb(figures: Iterable[int | None], singular: str, plural: str) -> str:
    return singular if max(figure or 0 for figure in figures) == 1 else plural
