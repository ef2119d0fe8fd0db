"""Ask `tokenizers` 1.0, which can't be imported beside 0.23.3, in a child process."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class TokenizersV1:
    """The parent's end. Each request and each answer is a line of JSON."""

    def __init__(self, child: subprocess.Popen) -> None:
        self._child = child

    def ask(self, action: str, *arguments):
        """Call a method of `_Server`."""
        print(json.dumps([action, *arguments]), file=self._child.stdin, flush=True)
        return json.loads(self._child.stdout.readline())


@contextmanager
def running(library_folder: os.PathLike) -> Iterator[TokenizersV1]:
    environment = {**os.environ, "PYTHONPATH": str(library_folder)}
    command = [sys.executable, "-P", __file__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as child:
        yield TokenizersV1(child)


class _Server:
    def resave(self, source: str, target: str) -> str | None:
        """Save `source` in format 2.0, and load that. Returns the error if either is refused."""
        from tokenizers import Tokenizer

        try:
            Tokenizer.from_file(source).save(target, pretty=False)
            self._tokenizer = Tokenizer.from_file(target).compile()
        except ValueError as error:
            return str(error)
        return None

    def encode(self, texts: list[str], add_special_tokens: bool, match_special: bool) -> list:
        """The ids of each text, or None where it has no token for a character."""
        options = {
            "add_special_tokens": add_special_tokens,
            "encode_special_tokens": not match_special,
        }
        return [self._ids(text, options) for text in texts]

    def _ids(self, text: str, options: dict) -> list[int] | None:
        try:
            return self._tokenizer.encode(text, padding=None, truncation=None, **options).ids
        except Exception as error:
            if "unk" not in str(error).lower():
                raise
            return None

    def decode(self, id_lists: list[list[int]], skip_special_tokens: bool) -> list[str]:
        return [self._tokenizer.decode(ids, skip_special_tokens) for ids in id_lists]


if __name__ == "__main__":
    server = _Server()
    for line in sys.stdin:
        action, *arguments = json.loads(line)
        print(json.dumps(getattr(server, action)(*arguments)), flush=True)
