"""A survey's options."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY
from typing import Any

from splitbench.commands.survey.ranking_options import ANSWER_GROUP, RankingOptions
from splitbench.jobs.flags import name_list, typed_text
from splitbench.jobs.options import JobOptions, option
from splitbench.jobs.reading import DocumentOptions, LanguageColumnOption
from splitbench.jobs.workers import RUNNING_GROUP, RunningOptions
from splitbench.sources.texts.corpora.base import DEFAULT_SAMPLE_MB
from splitbench.sources.texts.corpora.opening import DEFAULT_CORPORA, CorpusSpec
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.tokenizers.prepare import TokenizerSpecs
from splitbench.tokenizer import require_names

LANGUAGES_GROUP = (
    "languages\nThese add up. With none: 100 natural and 20 coding languages, or all of yours."
)
_TEXT_GROUP = "text"
_Path = str | os.PathLike[str]


class SamplingOptions(DocumentOptions, LanguageColumnOption):
    """How the user's own files become a sample of each language."""

    _: KW_ONLY
    sample_mb: float = option(
        default=DEFAULT_SAMPLE_MB,
        group=_TEXT_GROUP,
        type=float,
        metavar="MB",
        help="how much of each language to read, in millions of bytes, up to 256 "
        "(default: %(default)s)",
    )
    parallel: bool = option(
        default=False, group=_TEXT_GROUP, help="line i is the same sentence in each of your files"
    )

    def sampling(self) -> Sampling:
        return Sampling.of(self.reading(), self.sample_mb, self.parallel)


class SurveyOptions(RankingOptions, SamplingOptions, RunningOptions, JobOptions):
    """The corpora, morphemes and languages are not signed, as a result lists those that it read."""

    tokenizers: TokenizerSpecs
    corpus: CorpusSpec | Iterable[CorpusSpec] = option(
        default=DEFAULT_CORPORA,
        signed=False,
        group=_TEXT_GROUP,
        reads="corpus",
        action="extend",
        nargs="+",
        metavar="NAME|PATH",
        help="udhr, code, fineweb, starcoder, or your own files and folders (./code for a folder "
        "of that name); it also takes commas (default: udhr,code)",
    )
    languages: str | Iterable[str] | None = option(
        default=None,
        signed=False,
        flags=("-l", "--languages"),
        group=LANGUAGES_GROUP,
        action="extend",
        type=name_list,
        metavar="A,B",
        help="by key, English name or two-letter code: hin_Deva, Hindi, hi, python",
    )
    _: KW_ONLY
    natural: int | None = option(
        default=None,
        least=0,
        signed=False,
        group=LANGUAGES_GROUP,
        help="the first N of the 100 default natural languages, roughly by amount of web text",
    )
    code: int | None = option(
        default=None,
        least=0,
        signed=False,
        group=LANGUAGES_GROUP,
        help="the first N of the 20 coding languages",
    )
    reference: str | None = option(
        default=None,
        signed=False,
        group=ANSWER_GROUP,
        type=typed_text,
        metavar="LANGUAGE",
        help="what premiums are against (default: English, Python for code, or else your first "
        "language)",
    )
    morphemes: _Path | Iterable[_Path] | Mapping[str, Any] | None = option(
        default=None,
        signed=False,
        group=_TEXT_GROUP,
        reads="morphemes",
        action="extend",
        nargs="+",
        metavar="[LANGUAGE=]FILE",
        help="see whether words are cut between their morphemes: MorphScore's files, lines such "
        "as un|happi|ness, or a folder of them",
    )
    preview: bool = option(
        default=False,
        signed=False,
        group=ANSWER_GROUP,
        help="put the first tokens of your own files, and examples from them, in the result",
    )
    cache: bool = option(
        default=True,
        signed=False,
        group=RUNNING_GROUP,
        help="measure everything afresh and keep no measurements; downloads stay cached",
    )
    train: str | None = None

    def language_names(self) -> list[str] | None:
        if self.languages is None:
            return None
        return require_names(self.languages, "name of a language")
