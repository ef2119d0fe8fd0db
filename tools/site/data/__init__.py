"""Files that views need and that are made at build time.

Each module here is named after its view and has `files(context) -> dict[str, bytes]`. The page
reads the file `name` with `dataBytes("<view>/<name>")` or `dataJson`.
"""
