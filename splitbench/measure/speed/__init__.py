"""Time tokenizers and engines: ids checked first, rivals in turn, medians with their spread."""

from splitbench.measure.speed.run import run_speed

__all__ = ["run_speed"]
