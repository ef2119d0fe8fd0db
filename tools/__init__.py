"""Build steps, table generators and benchmarks. None of this ships in the wheel."""
