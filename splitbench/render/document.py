"""The two wrappers of a saved result: the JSON envelope and a self-contained page."""

from collections.abc import Mapping, Sequence

from splitbench.render.escape import for_html, to_json
from splitbench.render.table import Row, Table
from splitbench.version import RESULT_FORMAT, __version__

# The page has all that it needs, so the browser may fetch nothing for it.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "img-src data: blob:"
)


def json_document(
    kind: str, signature: Mapping[str, object], results: Sequence[Row], **extra: object
) -> str:
    """What `--format json` prints for the command `kind`: one flat object for each row."""
    rows = [dict(row) for row in results]
    envelope = {"format": RESULT_FORMAT, "kind": kind, "signature": signature, "results": rows}
    return to_json(envelope | extra, indent=2) + "\n"


def html_page(title: str, body: str, *, css: str = "", script: str = "") -> str:
    """A whole page. `title` is text; `body`, `css` and `script` are inserted as they are."""
    script_element = f"<script>{script}</script>\n" if script else ""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{for_html(title)}</title>\n<style>{css}</style>\n</head>\n"
        f'<body class="sb-page">\n<main>\n{body}\n</main>\n{script_element}</body>\n</html>\n'
    )


def listing_as(form: str, table: Table, kind: str, title: str) -> str:
    """A table of names, which no input went into, in any of the output formats."""
    match form:
        case "json":
            return json_document(kind, {"splitbench": __version__}, table.rows)
        case "csv":
            return table.to_csv()
        case "markdown":
            return table.to_markdown()
        case "html":
            return html_page(title, table.to_html())
    return table.to_text()
