"""What a competent user would write instead. Each gives its figures, by name.

A script imports what it needs itself, since that is a part of its time. Where a library can work on
a batch with all cores, it is given batches.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

Figures = dict[str, int]
Row = dict[str, Any]


class Job(NamedTuple):
    """A case with its files made. `output` is a path at which nothing is yet."""

    command: str
    source: str
    tokenizers: list[str]
    options: dict[str, Any]
    output: str


def read_rows(source: str) -> Iterator[Row]:
    match (path := Path(source)).suffix:
        case "":
            yield from ({"text": file.read_text("utf-8")} for file in sorted(path.iterdir()))
        case ".txt":
            yield {"text": path.read_text("utf-8")}
        case ".jsonl":
            yield from map(json.loads, path.open("rb"))
        case ".gz":
            yield from map(json.loads, import_module("gzip").open(path))
        case ".json":
            yield from json.loads(path.read_bytes())
        case ".csv":
            yield from import_module("csv").DictReader(path.open(encoding="utf-8", newline=""))
        case ".parquet":
            for batch in import_module("pyarrow.parquet").ParquetFile(path).iter_batches():
                yield from batch.to_pylist()
        case ".arrow":
            for batch in import_module("pyarrow.ipc").open_stream(path):
                yield from batch.to_pylist()
        case ".xlsx":
            keys, *cells = import_module("openpyxl").load_workbook(path, True).active.values
            yield from (dict(zip(keys, row, strict=True)) for row in cells)


def _texts(job: Job) -> Iterator[str]:
    return (row["text"] for row in read_rows(job.source))


def _batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: [*islice(rest, 1000)], [])


def _tokenizer_json(path: str) -> str:
    return f"{path}/tokenizer.json" if Path(path).is_dir() else path


def reference(path: str, *, special_as_text: bool = True) -> Any:
    tokenizer = import_module("tokenizers").Tokenizer.from_file(_tokenizer_json(path))
    tokenizer.encode_special_tokens = special_as_text
    return tokenizer


def _encodings(tokenizer: Any, job: Job) -> Iterator[Any]:
    for batch in _batches(_texts(job)):
        yield from tokenizer.encode_batch_fast(batch, add_special_tokens=False)


def write_rows(job: Job, rows: Iterable[Row]) -> int:
    with Path(job.output).open("w", encoding="utf-8") as file:
        return sum(bool(file.write(json.dumps(row, ensure_ascii=False) + "\n")) for row in rows)


def tokenizers(job: Job) -> Figures:
    as_text = job.command != "survey"
    each = (_encodings(reference(path, special_as_text=as_text), job) for path in job.tokenizers)
    return {"tokens": sum(len(encoding) for encodings in each for encoding in encodings)}


def tokenizers_loop(job: Job) -> Figures:
    encode = reference(job.tokenizers[0]).encode
    return {"tokens": sum(len(encode(text, add_special_tokens=False)) for text in _texts(job))}


def tokenizers_offsets(job: Job) -> Figures:
    """The tokens, their places and the way back, of one text."""
    tokenizer, (text,) = reference(job.tokenizers[0]), _texts(job)
    encoding = tokenizer.encode(text, add_special_tokens=False)
    placed = [*zip(encoding.tokens, encoding.offsets, strict=True)]
    write_rows(job, [{"tokens": placed[:2500], "same": tokenizer.decode(encoding.ids) == text}])
    return {"tokens": len(placed)}


def tiktoken_loop(job: Job) -> Figures:
    """A loop is quicker than tiktoken's own batches, which start a task for each text."""
    ranks = import_module("tiktoken.load").load_tiktoken_bpe(job.options["ranks"])
    encode = (
        import_module("tiktoken")
        .Encoding("", pat_str=job.options["pattern"], mergeable_ranks=ranks, special_tokens={})
        .encode_ordinary
    )
    return {"tokens": sum(len(encode(text)) for text in _texts(job))}


def sentencepiece(job: Job) -> Figures:
    encode = import_module("sentencepiece").SentencePieceProcessor(job.tokenizers[0]).encode
    return {"tokens": sum(len(ids) for batch in _batches(_texts(job)) for ids in encode(batch))}


def gigatoken(job: Job) -> Figures:
    import awkward  # type: ignore[import-untyped]
    import gigatoken

    source = gigatoken.JsonlFileSource([job.source])
    ids = gigatoken.Tokenizer(_tokenizer_json(job.tokenizers[0])).encode_files(source)
    return {"tokens": int(awkward.sum(awkward.num(ids)))}


def ttok(job: Job) -> Figures:
    from contextlib import redirect_stdout
    from io import StringIO

    with redirect_stdout(StringIO()) as printed:
        import_module("ttok.cli").cli(["-i", job.source], standalone_mode=False)
    return {"tokens": int(printed.getvalue())}


def _auto_tokenizer(job: Job) -> Any:
    path = Path(_tokenizer_json(job.tokenizers[0])).parent
    return import_module("transformers").AutoTokenizer.from_pretrained(path)


def _chat_lengths(tokenizer: Any, chats: list[Any]) -> dict[str, list[int]]:
    made = tokenizer.apply_chat_template(chats, return_dict=True, return_assistant_tokens_mask=True)
    return {
        "tokens": [*map(len, made["input_ids"])],
        "trained": [*map(sum, made["assistant_masks"])],
    }


def _chats(row: Row) -> list[Any]:
    if "messages" in row:
        return [row["messages"]]
    return [row["prompt"] + answer for key, answer in row.items() if key != "prompt"]


def transformers(job: Job) -> Figures:
    tokenizer, totals = _auto_tokenizer(job), {"tokens": 0, "trained": 0}
    for batch in _batches(chat for row in read_rows(job.source) for chat in _chats(row)):
        for key, lengths in _chat_lengths(tokenizer, batch).items():
            totals[key] += sum(lengths)
    return totals


def transformers_filter(job: Job) -> Figures:
    apply, limit = _auto_tokenizer(job).apply_chat_template, job.options["max_length"]

    def fitting() -> Iterator[Row]:
        for rows in _batches(read_rows(job.source)):
            ids = apply([row["messages"] for row in rows], return_dict=False)
            yield from (row for row, one in zip(rows, ids, strict=True) if len(one) <= limit)

    return {"whole rows": write_rows(job, fitting())}


def datasets_map(job: Job) -> Figures:
    """On two processes, of chats with their masks or of texts."""
    tokenizer = _auto_tokenizer(job)

    def lengths(batch: Any) -> dict[str, list[int]]:
        if "messages" in batch:
            return _chat_lengths(tokenizer, batch["messages"])
        made = tokenizer(batch["text"], add_special_tokens=False, return_attention_mask=False)
        return {"tokens": [*map(len, made["input_ids"])]}

    rows = import_module("datasets").Dataset.from_json(job.source, cache_dir=job.output)
    mapped = rows.map(lengths, batched=True, num_proc=2, remove_columns=rows.column_names)
    return {key: sum(values) for key, values in mapped.to_dict().items()}


def _chunked(job: Job, chunker: Callable[[Any, int], Callable[[str], Iterable[Any]]]) -> Figures:
    """A chunker is told the limit less the special tokens, which it doesn't count."""
    tokenizer = reference(job.tokenizers[0])
    split = chunker(tokenizer, job.options["max_length"] - len(tokenizer.encode("")))
    chunks = (chunk for text in _texts(job) for chunk in split(text))
    write_rows(job, ({"text": getattr(chunk, "text", chunk)} for chunk in chunks))
    return {}


def semchunk(job: Job) -> Figures:
    return _chunked(job, import_module("semchunk").chunkerify)


def semantic_text_splitter(job: Job) -> Figures:
    splitter = import_module("semantic_text_splitter").TextSplitter.from_huggingface_tokenizer
    return _chunked(job, lambda tokenizer, room: splitter(tokenizer, room).chunks)


def chonkie(job: Job) -> Figures:
    chunker = import_module("chonkie").RecursiveChunker
    return _chunked(job, lambda tokenizer, room: chunker(tokenizer, chunk_size=room).chunk)


def chonkie_tokie(job: Job) -> Figures:
    """What chonkie takes when it is given a model's name."""
    chunker = import_module("chonkie").RecursiveChunker
    tokenizer = import_module("tokie").Tokenizer.from_json(_tokenizer_json(job.tokenizers[0]))
    return _chunked(job, lambda _, room: chunker(tokenizer, chunk_size=room).chunk)


def vocab_search(job: Job) -> Figures:
    tokenizer = reference(job.tokenizers[0])
    texts = tokenizer.decode_batch([[one] for one in range(tokenizer.get_vocab_size())])
    write_rows(job, ({"text": text} for text in texts if job.options["search"] in text.lower()))
    return {}


def differing_ids(job: Job) -> Figures:
    """Only the part of a diff that tries the corpus."""
    a, b = (_encodings(reference(path), job) for path in job.tokenizers)
    return {"differing": sum(one.ids != other.ids for one, other in zip(a, b, strict=True))}


def unused_tokens(job: Job) -> Figures:
    """Only the part of an audit that reads the corpus."""
    unused = {*range((tokenizer := reference(job.tokenizers[0])).get_vocab_size())}
    for encoding in _encodings(tokenizer, job):
        unused.difference_update(encoding.ids)
    return {"unused": len(unused)}


def bpe_trainer(job: Job) -> Figures:
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE())
    split = pre_tokenizers.Split(Regex(job.options["pattern"]), "isolated")
    in_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, in_bytes])
    settings = {"initial_alphabet": in_bytes.alphabet(), "show_progress": False}
    trainer = trainers.BpeTrainer(vocab_size=job.options["vocab_size"], **settings)
    tokenizer.train_from_iterator(_texts(job), trainer)
    Path(job.output).mkdir()
    tokenizer.save(f"{job.output}/tokenizer.json")
    return {}
