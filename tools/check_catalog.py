"""Check the catalog against the Hub. It needs the network, and HF_TOKEN for gated models.

Each name must load, give the ids of `transformers` or `tiktoken`, and be gated as its entry says.
Compare the licence that is printed with the entry's, then set "verified" in catalog.json.

example: python -m tools.check_catalog qwen3 gpt-4o
"""

import argparse
import sys
from collections.abc import Iterator

import tiktoken
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, metadata_load
from huggingface_hub.errors import GatedRepoError
from transformers import AutoTokenizer

import splitbench as sb
from splitbench.sources.tokenizers.catalog import CATALOG, CatalogEntry
from splitbench.sources.tokenizers.load import locate
from splitbench.sources.tokenizers.model_names import resolve

_TEXT = "The harbour's 1,024 ferries\n\n    leave at 06:30: 港, гавань, बंदरगाह, ميناء 🚢"


def faults(entry: CatalogEntry) -> Iterator[str]:
    """What is not as the entry says."""
    ids = sb.load(entry.name).encode_ids(_TEXT)
    if entry.chat != "own":
        if ids != tiktoken.encoding_for_model(entry.name).encode(_TEXT):
            yield "its ids differ from tiktoken's"
        return
    if _is_gated(entry) != entry.gated:
        yield f'"gated" should be {str(not entry.gated).lower()}'
    # A rank file's tokenizer in `transformers` is the repository's own code, which is never run.
    if not entry.pattern:
        reference = AutoTokenizer.from_pretrained(entry.hub_id, trust_remote_code=False)
        if ids != reference.encode(_TEXT, add_special_tokens=False):
            yield "its ids differ from AutoTokenizer's"


def _is_gated(entry: CatalogEntry) -> bool:
    try:
        get_hf_file_metadata(hf_hub_url(entry.hub_id, locate(entry.name).name), token=False)
    except GatedRepoError:
        return True
    return False


def _report(name: str) -> bool:
    try:
        if not (entry := resolve(name)):
            raise LookupError("it is not in the catalog")
        found = [*faults(entry)]
        card = metadata_load(hf_hub_download(entry.hub_id, "README.md")) or {}
    except Exception as error:  # One repository's failure should not end the run.
        print(f"FAILED {name}: {error}")
        return False
    licences = f"licence {entry.licence!r}, on the Hub {card.get('license')!r}"
    print(f"FAILED {name}: {'; '.join(found)}" if found else f"ok {name}: {licences}")
    return not found


def main(arguments: list[str] | None = None) -> int:
    """The exit status: 1 if any name failed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every entry and its relatives")
    everything = [
        name for entry in CATALOG.values() for name in (entry.name, *entry.relatives, *entry.bases)
    ]
    passed = [*map(_report, parser.parse_args(arguments).names or everything)]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
