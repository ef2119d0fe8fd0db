"""A few sentences in some major languages, shipped so that a first survey needs no download."""

from importlib.resources import files

from splitbench.errors import Message
from splitbench.sources.texts.corpora.base import MemoryCorpus
from splitbench.version import __version__

NAME = "model-written-sample"
CAVEAT = (
    f"The text is {NAME}, twelve model-written sentences a language, so the figures are rough. "
    "For the UDHR, survey again with Node.js (npm) and a network."
)


class ShortSampleCorpus(MemoryCorpus):
    """A sentence to a document. `reason` says why it stands in for the UDHR, if it does."""

    def __init__(self, reason: str = "") -> None:
        text = files("splitbench.sources.texts").joinpath(f"data/{NAME}.txt").read_text("utf-8")
        _, *blocks = map(str.splitlines, text.split("\n\n"))
        super().__init__(
            NAME,
            {key: sentences for key, *sentences in blocks},
            parallel=True,
            source=f"splitbench {__version__}",
            credit="Model-written for splitbench.",
        )
        self._stands_in = Message(f"{NAME} stands in for the UDHR.", reason) if reason else ""
        self.notes += [self._stands_in] if reason else []

    @property
    def hint(self) -> str:
        return self._stands_in
