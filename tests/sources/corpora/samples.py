"""The texts that a survey reads, as a tokenizer of the user's own gets them."""

from itertools import islice

import splitbench as sb
from tests.own_tokenizers import Own


def surveyed(corpus, languages=None, **options):
    """Each language's documents, and the survey. The reason for a failed row is raised."""
    seen = []  # Words are encoded too, but only documents are decoded.
    listener = Own("listener", lambda text: [text], lambda tokens: seen.extend(tokens) or tokens[0])
    survey = sb.run_survey(listener, corpus, languages, workers=1, cache=False, **options)
    for row in survey.failed:
        raise sb.SplitbenchError(row.error)
    assert len(seen) == sum(row.documents for row in survey.rows)
    documents, as_read = iter(seen), sorted(survey.rows, key=lambda r: r.language != r.reference)
    return {row.language: [*islice(documents, row.documents)] for row in as_read}, survey


def read(corpus, languages=None, **options):
    return surveyed(corpus, languages, **options)[0]


def documents_in(corpus, language):
    """Of one language in a parallel corpus."""
    return read(corpus, language, reference=language)[language]
