"""Values that a host, a model or a person might put anywhere."""

from hypothesis import strategies as st

VALUES = st.sampled_from(
    [None, 0, -1, 10**30, 1.5, True, "", "x", "{", "\ud800", "a\0b", [], [None], ["x"], [{}], {}, {"type": 1}]
)


def mutated(value, draw):
    """A copy with one part replaced."""
    if isinstance(value, dict | list) and value and draw(st.integers(0, 5)):
        copy = value.copy()
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy[key] = mutated(value[key], draw)
        return copy
    return draw(VALUES)
