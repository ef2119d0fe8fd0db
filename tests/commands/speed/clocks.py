"""Clocks that tests control, and a tokenizer whose work takes a known time on one."""


class FakeClock:
    """Stands still but for `advance`, and for `tick` seconds at each reading."""

    def __init__(self, tick=0.0):
        self.now = 0.0
        self.tick = tick

    def __call__(self):
        self.now += self.tick
        return self.now

    def advance(self, seconds):
        self.now += seconds


def hurried():
    """A clock on which one run of any work fills a value."""
    return FakeClock(tick=0.125)


class Metered:
    """Tokens of 4 characters. A character takes `cost` to encode, a token 10 µs to decode."""

    def __init__(self, clock, cost=2e-6, name="metered"):
        self.name = name
        self.clock = clock
        self.cost = cost
        self.seen = []

    def encode(self, text):
        self.clock.advance(self.cost * len(text))
        self.seen.append(text)
        return [text[at : at + 4] for at in range(0, len(text), 4)]

    def decode(self, tokens):
        self.clock.advance(1e-5 * len(tokens))
        return "".join(tokens)
