"""Build the site, then serve it to this machine only.

example: python build.py serve --port 8080
"""

import sys
import threading
from contextlib import suppress

from tools.site.build import build_or_exit, make_parser
from tools.site.server import PagesServer

USUAL_PORT = 8000


def main() -> None:
    """Serve until Ctrl-C."""
    parser = make_parser("serve", __doc__)
    parser.add_argument("--port", type=int, help=f"default: {USUAL_PORT}, or any free port")
    args = parser.parse_args()
    build_or_exit(args)
    for port in (USUAL_PORT, 0) if args.port is None else (args.port,):
        try:
            server = PagesServer(args.out, prefix="/", port=port, max_age=0)
            break
        except (OSError, OverflowError) as error:
            print(f"Cannot use port {port}: {error}", file=sys.stderr)
    else:
        sys.exit(2)
    with server, suppress(KeyboardInterrupt):
        print(f"Serving on {server.url} (Ctrl-C stops)", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
