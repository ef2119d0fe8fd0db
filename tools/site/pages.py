"""Fill in the site's HTML pages."""

import hashlib
import re
from base64 import b64encode
from html import escape
from urllib.parse import urlsplit

from tools.site.node import SITE

PUBLIC_HUB = "https://huggingface.co"
# The Hub redirects a large file's download to one of its storage hosts.
_HUB_STORAGE = "https://*.huggingface.co https://*.hf.co"
_INLINE_SCRIPT = re.compile(r"<script>(.*?)</script>", re.DOTALL)


def page(name: str, head: list[str], *, hub: str = "", **slots: str) -> bytes:
    """The template site/`name` with each `<!--slot-->` filled. It may connect to `hub` too."""
    template = (SITE / name).read_text(encoding="utf-8")
    policy = _policy(hub, _INLINE_SCRIPT.findall(template))
    meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    slots["head"] = "\n".join([meta, *head])
    if missing := [slot for slot in slots if f"<!--{slot}-->" not in template]:
        raise LookupError(f"site/{name} has no <!--{missing[0]}-->")
    return re.sub(r"<!--(\w+)-->", lambda found: slots.get(found[1], ""), template).encode()


def stylesheet(path: str) -> str:
    """The tag that applies a style sheet."""
    return f'<link rel="stylesheet" href="{path}">'


def script(path: str) -> str:
    """The tag that runs a module."""
    return f'<script type="module" src="{path}"></script>'


def preload(path: str) -> str:
    """The tag that fetches a module without waiting for the one that imports it."""
    return f'<link rel="modulepreload" href="{path}">'


def _policy(hub: str, inline_scripts: list[str]) -> str:
    hashes = (b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in inline_scripts)
    directives = [
        ["default-src", "'none'"],
        ["script-src", "'self'", "'wasm-unsafe-eval'", *(f"'sha256-{one}'" for one in hashes)],
        ["style-src", "'self'"],
        ["img-src", "'self'", "data:", "blob:"],
        ["worker-src", "'self'"],
        ["connect-src", "'self'", *_hub_sources(hub)],
        ["base-uri", "'none'"],
        ["form-action", "'none'"],
    ]
    return "; ".join(" ".join(directive) for directive in directives)


def _hub_sources(hub: str) -> list[str]:
    if not hub:
        return []
    address = urlsplit(hub)
    origin = escape(f"{address.scheme}://{address.netloc}")
    return [origin, _HUB_STORAGE] if hub == PUBLIC_HUB else [origin]
