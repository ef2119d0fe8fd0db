"""A corpus as one text to time."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest

from splitbench.commands.speed.job import Text
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.opening import CorpusSpec, open_corpora
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.texts.corpora.streamed import StreamedCorpus
from splitbench.sources.texts.languages import describe, select_languages


def corpus_text(
    spec: CorpusSpec, languages: Sequence[str], sampling: Sampling, warn: Callable[[str], None]
) -> Text:
    """The languages' documents in turn, so that every stretch of the text holds the same mix."""
    (corpus,) = open_corpora([spec], sampling)
    samples = [corpus.sample(key).documents for key in _keys(corpus, languages)]
    for note in corpus.notes:
        warn(note)
    documents = filter(None, chain.from_iterable(zip_longest(*samples)))
    return Text("\n".join(documents), corpus.name, corpus.source)


def _keys(corpus: Corpus, names: Sequence[str]) -> list[str]:
    if not names:
        usual = [key for key in corpus.defaults if corpus.has(key)]
        # One language's sample is enough text, and each one more is a download.
        return usual[:1] if isinstance(corpus, StreamedCorpus) else usual
    keys = []
    for name in names:
        named = [name] if name in corpus.languages else select_languages([name])
        if not (present := [key for key in named if corpus.has(key)]):
            raise SplitbenchError(
                f"The corpus {corpus.name} has no {describe(named[0])}.",
                corpus.hint or "Choose other languages.",
            )
        keys += present
    return list(dict.fromkeys(keys))
