name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - name: Keep the test vocabularies
        uses: actions/cache@v6
        with:
          path: |
            .cache/assets
            ~/.cache/huggingface/hub
          key: assets-${{ matrix.python }}-${{ hashFiles('tools/assets.py') }}
      - name: Install WebKit, LaTeX and Poppler
        run: |
          sudo apt-get update
          sudo apt-get install -y webkit2gtk-driver xvfb
          sudo apt-get install -y --no-install-recommends \
            texlive-latex-recommended lmodern poppler-utils
      - run: .ci/run
