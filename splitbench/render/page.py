"""A page that holds all that it needs."""

from importlib.resources import files

from splitbench.document.escape import for_html

# The page has all that it needs, so the browser may fetch nothing for it.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "img-src data: blob:"
)


def page_parts(*paths: str) -> str:
    """Style sheets or scripts of this package, one after another."""
    return "\n".join(
        files(
            "splitbench.document"
            if path.startswith(("page.", "scroll", "charts", "stripes"))
            else __package__
        )
        .joinpath(path)
        .read_text("utf-8")
        for path in paths
    )


def html_page(title: str, body: str, *, css: str = "", script: str = "") -> str:
    """A whole page. `title` is text; `body`, `css` and `script` are inserted as they are."""
    css += files("splitbench.document").joinpath("old_browser.css").read_text(encoding="utf-8")
    script_element = f'<script type="module">{script}</script>\n' if script else ""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{for_html(title)}</title>\n<style>{css}</style>\n</head>\n"
        f'<body class="sb-page">\n<main>\n{body}\n</main>\n{script_element}</body>\n</html>\n'
    )


def stripes_css() -> str:
    """The rules for stripes, tables (`sb-table`) and a page that holds them (`sb-page`)."""
    return page_parts("stripes/stripes.css", "scrolling.css")
