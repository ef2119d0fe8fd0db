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
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Keep the test vocabularies
        uses: actions/cache@v4
        with:
          path: |
            .cache/assets
            ~/.cache/huggingface/hub
          key: assets-${{ matrix.python }}-${{ hashFiles('tools/assets.py') }}
      - run: .ci/run
