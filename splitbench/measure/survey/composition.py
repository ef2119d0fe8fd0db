"""What a vocabulary is made of, by script, told from its tokens' bytes."""

from collections import Counter
from collections.abc import Iterable

from splitbench.commands.survey.result import Composition
from splitbench.metrics.scripts import SPECIAL, token_scripts
from splitbench.tokenizer import Prepared


def measure_composition(tokenizer: Prepared, used_ids: Iterable[int] | None = None) -> Composition:
    """What a tokenizer's vocabulary is made of, or the distinct `used_ids` in it."""
    vocabulary = tokenizer.vocabulary
    assert vocabulary
    ids = set(vocabulary.tokens if used_ids is None else used_ids)
    ordinary = list(map(vocabulary.token_bytes, ids.difference(vocabulary.special_ids)))
    combinations = Counter(map(token_scripts, ordinary))
    classes = +Counter({SPECIAL: len(ids) - len(ordinary)})
    for scripts, count in combinations.items():
        classes[scripts[0]] += count
    size = len(ids) or 1
    largest_first = sorted(classes, key=lambda name: (-classes[name], name))
    return Composition(
        tokenizer=tokenizer.name,
        scope="vocabulary" if used_ids is None else "used",
        size=len(ids),
        scripts={name: classes[name] / size for name in largest_first},
        leading_space=sum(data.startswith(b" ") for data in ordinary) / size,
        inner_space=sum(b" " in data.strip() for data in ordinary) / size,
        mixed_script=sum(n for scripts, n in combinations.items() if len(scripts) > 1) / size,
    )
