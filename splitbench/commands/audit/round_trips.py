"""What comes back of each script and of each kind of whitespace."""

import re
from collections.abc import Generator

from splitbench.commands.audit.findings import CheckResult, Instance, check_result, quoted
from splitbench.document.figures import listed
from splitbench.errors import SplitbenchError
from splitbench.metrics.round_trip import RoundTrips, content
from splitbench.metrics.script_samples import SCRIPT_SAMPLES
from splitbench.steps import finish
from splitbench.tokenizer import Prepared

_WHITESPACE = {
    "line feed": "a\nb",
    "blank line": "a\n\nb",
    "indent": "a\n    b",
    "tab": "a\tb",
    "space": "a b",
    "two spaces": "a  b",
    "leading space": " a",
    "trailing space": "a ",
    "final line feed": "a\n",
    "CRLF": "a\r\nb",
    "carriage return": "a\rb",
    "form feed": "a\fb",
    "no-break space": "a\xa0b",
    "thin space": "a\u2009b",
    "ideographic space": "a\u3000b",
    "line separator": "a\u2028b",
}
_SHORT_WORD = re.compile(r"\S{1,8}")
_LAYOUT = ("space", "line feed", "indent", "tab")


def round_trip(tokenizer: Prepared, text: str) -> str:
    """Nothing comes back of a text that it refuses, for lack of an unknown token."""
    try:
        return tokenizer.text_of(tokenizer.codes(text))
    except SplitbenchError:
        return ""


def _lead(tokenizer: Prepared) -> str:
    """A space that is put before every text is one change, and not one in each sample."""
    return " " if round_trip(tokenizer, "a") == " a" else ""


def script_loss(tokenizer: Prepared, *, has_bytes: bool) -> Generator[float, None, CheckResult]:
    """Only a tokenizer that `has_bytes` is meant to keep every text, so its loss is a fault."""
    lost: list[tuple[float, Instance]] = []
    changed: list[Instance] = []
    lead = _lead(tokenizer)
    for done, (script, text) in enumerate(SCRIPT_SAMPLES.items()):
        yield done / len(SCRIPT_SAMPLES)
        if (decoded := round_trip(tokenizer, text).removeprefix(lead)) == text:
            continue
        trips = RoundTrips(tokenizer, is_code=False)
        finish(trips.add(text, decoded))
        loss = finish(trips.loss())
        sample = _telling(tokenizer, text, set(trips.missing()))
        example = f"{quoted(sample)} → {quoted(round_trip(tokenizer, sample))}"
        if loss.rate:
            lost.append((loss.rate, Instance(script, f"{loss.rate:.0%} lost: {example}")))
        else:
            changed.append(Instance(script, f"{loss.changes}: {example}"))
    worst_first = [instance for _, instance in sorted(lost, key=lambda pair: -pair[0])]
    sentences = [
        f"{start} {listed(instance.text for instance in instances)}."
        for start, instances in (
            ("Some or all of the text is lost in", worst_first),
            ("The text is changed, but not lost, in", changed),
        )
        if instances
    ]
    detail = " ".join([f"{len(SCRIPT_SAMPLES)} scripts were tried.", *sentences])
    return check_result([*worst_first, *changed], "fault" if lost and has_bytes else "note", detail)


def _telling(tokenizer: Prepared, text: str, missing: set[str]) -> str:
    """The start of the first word that shows the loss or, with none, the change."""
    words = _SHORT_WORD.findall(text)
    if missing:
        words = [word for word in words if missing.intersection("".join(map(content, word)))]
    altered = (word for word in words if round_trip(tokenizer, word).strip() != word)
    return next(altered, text[:16])


def whitespace_loss(tokenizer: Prepared, *, has_bytes: bool) -> CheckResult:
    lead = _lead(tokenizer)
    instances = [Instance("start of a text", "'a' → ' a'")] if lead else []
    instances += [
        Instance(name, f"{quoted(text)} → {quoted(decoded)}")
        for name, text in _WHITESPACE.items()
        if (decoded := round_trip(tokenizer, text)) not in (text, lead + text)
    ]
    names = [instance.text for instance in instances]
    breaks_layout = any(name in _LAYOUT for name in names)
    detail = f"{len(_WHITESPACE)} kinds were tried, and these are altered: {', '.join(names)}."
    return check_result(instances, "fault" if breaks_layout and has_bytes else "note", detail)
