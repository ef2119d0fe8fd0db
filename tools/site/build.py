"""Build the wheel into dist/ and the site into dist/site.

example: python build.py --tokenizers smollm3,xlm-r --results survey.json --out public
"""

import argparse
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock

from splitbench import commands
from splitbench.errors import SplitbenchError
from splitbench.jobs.saved import read_saved
from splitbench.sources.files import write_whole
from tools.environment import ROOT
from tools.site import licences, node, packs
from tools.site.archives import Files, compact_json
from tools.site.assemble import Plan, assemble
from tools.site.cache import CACHE, Cache, say
from tools.site.pages import PUBLIC_HUB
from tools.site.wheels import build_wheel

DIST = ROOT / "dist"


def make_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    """A parser with the options of a build."""
    parser = argparse.ArgumentParser(
        f"python build.py {command}",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        default=DIST / "site",
        metavar="DIR",
        help="a folder that is new, empty or an earlier build; it is replaced whole "
        "(default: dist/site)",
    )
    add(
        "--tokenizers",
        type=lambda names: [name.strip() for name in names.split(",") if name.strip()],
        action="extend",
        metavar="A,B",
        help="catalog names, Hub ids, files or folders to carry; one that can't be had fails the "
        "build (default: those of eleven freely licensed ones that can be downloaded)",
    )
    add(
        "--results",
        type=Path,
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="publish saved results of `splitbench survey` or `splitbench speed`",
    )
    add("--hub", type=_address, default=PUBLIC_HUB, metavar="URL", help="the Hub that visitors use")
    add("--strict", action="store_true", help="fail if a download does, or none is carried")
    add("--retry", action="store_true", help="try again the downloads that failed in the last day")
    add("--quick", action="store_true", help="reuse packs and data that older code has made")
    return parser


def build(args: argparse.Namespace) -> None:
    """Build as the options of `make_parser` say. A failure leaves the last site as it was."""
    _check_replaceable(args.out)
    results = read_results(args.results)
    node.install_packages()
    store = Cache(quick=args.quick)
    wheel = build_wheel()
    if args.tokenizers is None:
        carried, left_out = packs.carry_catalog(store, retry=args.retry or args.strict)
    else:
        carried, left_out = packs.carry_chosen(args.tokenizers, store)
    if args.strict:
        _check_complete(carried, left_out)
    terms = filter(None, (licences.of_tokenizer(one, store, strict=args.strict) for one in carried))
    files = assemble(Plan(wheel, carried, list(terms), left_out, results, args.hub), store)
    DIST.mkdir(exist_ok=True)
    write_whole(DIST / wheel.name, wheel.data)
    _publish(files, args.out.resolve())
    say(f"Carried: {', '.join(one.name for one in carried) or 'the teaching tokenizers only'}")
    for name, reason in left_out.items():
        say(f"Left out {name}: {reason}")
    if packs.UNDOWNLOADED in left_out.values():
        say("A failed download is tried again after a day, or at once with --retry.")
    say(f"Built {DIST / wheel.name} and {args.out}")


def build_or_exit(args: argparse.Namespace) -> None:
    """Build, and end the program with a message if that fails."""
    try:
        build(args)
    except (SplitbenchError, OSError) as error:
        say(f"The build failed: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def _address(text: str) -> str:
    address = urlsplit(text)
    if address.scheme not in ("http", "https") or not address.netloc:
        raise argparse.ArgumentTypeError(f"{text!r} is not an address such as {PUBLIC_HUB}")
    return text.rstrip("/")


def _check_complete(carried: list[packs.PackedTokenizer], left_out: dict[str, str]) -> None:
    if failed := [name for name, reason in left_out.items() if reason == packs.UNDOWNLOADED]:
        raise SplitbenchError(
            f"{', '.join(failed)} {packs.UNDOWNLOADED}; the causes are above. "
            "Build again later, or choose others with --tokenizers."
        )
    if not carried:
        raise SplitbenchError("The site would have no real tokenizer. Add one to --tokenizers.")


def _check_replaceable(out: Path) -> None:
    if not out.exists() or all((out / name).exists() for name in ("embed.js", "credits.html")):
        return
    if not out.is_dir() or any(out.iterdir()):
        raise SplitbenchError(
            f"{out} holds something other than a built site, and a build replaces it whole. "
            "Give --out a new or empty folder."
        )


def read_results(paths: list[Path]) -> Files:
    """The files of `--results`, by their names on the site."""
    found = {}
    for path in paths:
        saved = read_saved(path)
        if (kind := saved["kind"]) not in ("survey", "speed"):
            raise SplitbenchError(f"{path} holds {kind} results; the site shows survey and speed.")
        # Read as the page will read it: a damaged file should fail the build, not a visit.
        commands.reopen(saved, str(path))
        if (name := f"results/{kind}/{path.name}") in found:
            raise SplitbenchError(f"Two result files are called {path.name}. Rename one.")
        found[name] = compact_json(saved)
    return found


def _publish(files: Files, out: Path) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".splitbench-") as scratch:
        draft = Path(scratch, "new")
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        with FileLock(CACHE / "publish.lock"):
            if out.exists():
                out.rename(Path(scratch, "old"))
            draft.rename(out)


if __name__ == "__main__":
    build_or_exit(make_parser("build", __doc__).parse_args())
