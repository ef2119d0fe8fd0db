"""One run of a command in a terminal, and the flags that several commands have only there."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import Flag, typed_text, whole_number
from splitbench.jobs.options import Options
from splitbench.jobs.reading import DOCUMENTS_GROUP, TextOptions
from splitbench.sources.texts import textfile
from splitbench.sources.tokenizers.names import Labelled, split_label, teaching_name
from splitbench.teaching import TeachingSettings

if TYPE_CHECKING:
    from splitbench.jobs.tokenizers import TokenizerSet

FORMATS = ("text", "json", "csv", "markdown", "html", "latex")
IMAGES = ("svg", "png", "pdf")
SPEC_HELP = (
    "a name from `splitbench list`, a Hub id[@revision], a file or a folder, with LABEL= before "
    "it to rename it"
)
STDIN = Path("-")

_Options = TypeVar("_Options", bound=Options)


def tokenizers_flag(*, required: bool = False, default: str = "") -> Flag:
    """For `Call.tokenizers`. `default` says in words what is taken without it."""
    return Flag(
        "-t",
        "--tokenizer",
        "--tokenizers",
        reads="tokenizer",
        dest="tokenizers",
        action="append",
        required=required,
        metavar="SPEC",
        help=f"{SPEC_HELP}; repeat it or use commas"
        + (f" (default: {default})" if default else ""),
    )


def paths_flag(metavar: str = "PATH") -> Flag:
    """For `Call.paths`."""
    meaning = "files, folders or patterns; - is stdin"
    return Flag("paths", reads="documents", nargs="*", metavar=metavar, help=meaning)


def corpus_flag(purpose: str) -> Flag:
    """For `Call.corpus`."""
    return Flag(
        "--corpus",
        group=DOCUMENTS_GROUP,
        reads="documents",
        action="append",
        metavar="PATH",
        help=f"{purpose}: a file, folder or pattern, read as `count` reads it; - is stdin; repeats",
    )


def details_flag(shown: str, group: str = "") -> Flag:
    """For `Display.details`."""
    return Flag("--details", group=group, action="store_true", help=f"show {shown}")


def theme_flag(default: str, group: str = "") -> Flag:
    """For `Display.theme`."""
    return Flag("--theme", group=group, choices=("light", "dark"), help=f"default: {default}")


def text_flags(purpose: str) -> list[Flag]:
    """For `Call.text`."""
    return [
        Flag("text", exclusive="text", nargs="?", type=typed_text, metavar="TEXT", help=purpose),
        Flag(
            "-f",
            "--file",
            exclusive="text",
            reads="file",
            type=Path,
            help="read the text from FILE; - is stdin",
        ),
    ]


def teaching_flags(trained_on: str) -> list[Flag]:
    """For `Call.tokenizers` and `Call.training_text`."""
    group, defaults = "teaching tokenizers", TeachingSettings()._asdict()
    meaning = f"train naive-bpe and toy-unigram on this text (default: {trained_on})"
    flags = [Flag("--train", group=group, reads="file", type=Path, metavar="FILE", help=meaning)]
    for name, least, meaning in (
        ("num_merges", 0, "naive-bpe: the most merges to learn"),
        ("max_token_length", 1, "toy-unigram: the longest token, in characters"),
        ("vocab_size", 1, "toy-unigram: the tokens to keep"),
    ):
        flag = Flag(
            "--" + name.replace("_", "-"),
            group=group,
            type=whole_number(least),
            default=defaults[name],
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )
        flags.append(flag)
    return flags


@dataclass
class Call:
    """`args` has the value of each flag, and the `format` and the `output` of the result.

    `note` tells the user something at once. `warnings` are added to the result, and
    `closing_notes` are said after it.
    """

    args: Any
    note: Callable[[str], None]
    format_given: bool
    on_terminal: bool  # Whether the result goes to a screen.
    # A stream for each flag that `writes` and is given. All files appear as it ends, or none does.
    open_files: Callable[[], AbstractContextManager[Sequence[IO[bytes]]]]
    measures: bool = True  # If not, what failed in the result is no failure of this run.
    warnings: list[str] = field(default_factory=list)
    closing_notes: list[str] = field(default_factory=list)

    def options(self, kind: type[_Options], **others: Any) -> _Options:
        """From their flags, and `others` for those that have none or need more than parsing."""
        given = {one.name: getattr(self.args, one.name, None) for one in fields(kind)}
        return kind(**{name: value for name, value in given.items() if value is not None} | others)

    def only_for_images(self, *names: str) -> None:
        """Refuse these flags where they would be ignored."""
        for name in names:
            if getattr(self.args, name) and self.args.format not in IMAGES:
                raise SplitbenchError(
                    f"--{name} is for one picture. Write to a .svg, .png or .pdf file."
                )

    def tokenizers(self, default: Sequence[str] = ()) -> list[Labelled]:
        """What -t names, not yet loaded. The teaching tokenizers are set up, but untrained."""
        specs = split_commas(self.args.tokenizers)
        if self.args.tokenizers and not specs:
            raise SplitbenchError("-t names no tokenizer. `splitbench list` shows the short names.")
        teaching = TeachingSettings()
        if "train" in self.args:
            chosen = (self.args.num_merges, self.args.max_token_length, self.args.vocab_size)
            teaching = TeachingSettings(*chosen)
        return [
            Labelled(label, teaching.create(name) if (name := teaching_name(spec)) else spec)
            for label, spec in map(split_label, specs or default)
        ]

    def tokenizer_set(self, default: Sequence[str] = ()) -> "TokenizerSet":
        """What -t names, loaded. Without --train, those that learn do so from what they cut."""
        from splitbench.jobs.tokenizers import TokenizerSet

        training_text = self.training_text()
        tokenizers = TokenizerSet(self.tokenizers(default), self.args.pattern)
        if training_text:
            tokenizers.train(training_text)
        return tokenizers

    def training_text(self) -> str | None:
        """The text of --train, if it was given."""
        if self.args.train is None:
            return None
        if not (text := self.read_file(self.args.train)):
            raise SplitbenchError(
                f"{self.args.train} is empty. Give --train a file with some text."
            )
        return text

    def paths(self, purpose: str) -> list[Path]:
        """What the arguments name, or else stdin."""
        paths = self.args.paths or ["-"]
        if "-" in paths and (not sys.stdin or (sys.stdin.isatty() and not self.args.paths)):
            raise SplitbenchError(f"Name the files or folders {purpose}, or pipe a text in.")
        return _paths(paths)

    def corpus(self) -> list[Path] | None:
        args = self.args
        if not args.corpus and (args.column or args.whole_files or args.skip_bad):
            raise SplitbenchError("--column, --whole-files and --skip-bad are for a --corpus.")
        return _paths(args.corpus) if args.corpus else None

    def text(self, limit: int = textfile.TEXT_LIMIT) -> tuple[str, str]:
        """The source and the text of TEXT, -f or a pipe. It is "" only if there is none of them.

        A script's stdin is often an empty pipe or /dev/null, which counts as no pipe.
        """
        args = self.args
        if args.text is not None:
            source, text = "TEXT", args.text
            if "." in text and os.path.isfile(text):  # noqa: PTH113 (Path's raises on a long text)
                self.note(f"This is the name {text} as a text. To read that file, use -f.")
        elif args.file:
            source, text = textfile.readable(args.file), self.read_file(args.file, limit)
        else:
            piped = sys.stdin and not sys.stdin.isatty() and args.train != STDIN
            return "-", self.read_file(STDIN, limit) if piped else ""
        if not text:
            name = "Standard input" if source == "-" else source
            raise SplitbenchError(f"{name} is empty. Give a text of one character or more.")
        return source, text

    def read_file(self, path: Path, limit: int = textfile.TEXT_LIMIT, **otherwise: Any) -> str:
        """A text file, or stdin for `-`, read as the flags say. The result gets the notes."""
        if path == STDIN:
            name = "Standard input"
            data = textfile.read_stream(sys.stdin.buffer, name, limit=limit) if sys.stdin else b""
        else:
            name, data = str(path), textfile.read_bytes(path, limit=limit)
        reading = vars(self.options(TextOptions, **otherwise))
        return textfile.decode_text(data, name, notes=self.warnings, **reading)


def split_commas(values: Iterable[str] | None) -> list[str]:
    """The items of a flag that repeats or takes commas, each once. A path stays whole."""
    items: list[str] = []
    for value in values or ():
        # Unlike Path.exists, this is also False for a list that is too long to be a path.
        is_path = any(os.access(path, os.F_OK) for path in (value, re.sub("^[^,=]*=", "", value)))
        items += [value] if is_path else filter(None, map(str.strip, value.split(",")))
    return list(dict.fromkeys(items))


def _paths(paths: list[str]) -> list[Path]:
    if "" in paths:
        raise SplitbenchError("One of the paths is empty. For this folder, give a dot.")
    return [*map(Path, paths)]
