"""The options of the one reader."""

from dataclasses import asdict, dataclass

from splitbench.sources.texts.textfile import MIB

PART_BYTES = 2 * MIB


@dataclass(frozen=True)
class Reading:
    """How to read. With `whole_files` nothing is a table. Parts have about `part_bytes` each."""

    columns: tuple[str, ...] = ()
    skip_bad: bool = False
    encoding: str = "utf-8"
    keep_line_ends: bool = False
    whole_files: bool = False
    part_bytes: int = PART_BYTES
    language_column: str | None = None
    outputs: frozenset[str] = frozenset()  # the real paths that the run writes, and never reads

    @property
    def wanted(self) -> tuple[str, ...]:
        """The names by which a header is known for the right one."""
        return self.columns or ("text", "messages", "conversations")

    @property
    def needed(self) -> tuple[str, ...]:
        """Every top-level column that reading a row may look at."""
        named = [*self.wanted, *filter(None, [self.language_column])]
        beside = "tools system chat_template_kwargs add_generation_prompt continue_final_message"
        return (*named, *(name.partition(".")[0] for name in named), *beside.split())

    def signature(self) -> dict[str, object]:
        """What a result depends on."""
        fields = asdict(self)
        del fields["part_bytes"], fields["outputs"]
        return {key: value for key, value in fields.items() if value is not None}
