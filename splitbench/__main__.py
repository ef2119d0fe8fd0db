"""`python -m splitbench` is the `splitbench` command."""

from splitbench.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
