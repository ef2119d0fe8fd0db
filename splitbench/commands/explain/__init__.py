"""Why a text became its tokens. Slow, obvious twins of the models: the fast path pays nothing."""
