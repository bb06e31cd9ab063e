import json

from hypothesis import given
from hypothesis import strategies as st

from daemon.service.jsontext import edited

_keys = st.sampled_from(["", "a", "b", '"}, \n'])
_values = st.recursive(
    st.none() | st.integers(2, 4) | _keys, lambda inner: st.lists(inner) | st.dictionaries(_keys, inner), max_leaves=12
)
_tables = st.dictionaries(_keys, _values)
_layouts = st.fixed_dictionaries(
    {"indent": st.sampled_from([None, 0, 3, "\t"]), "separators": st.sampled_from([(",", ":"), (" , ", " : ")])}
)


@given(old=_tables, new=_tables, layout=_layouts)
def test_the_text_means_the_new_value(old, new, layout):
    assert json.loads(edited(json.dumps(old, **layout), new)) == new


@given(old=_tables, added=_values, layout=_layouts)
def test_adding_and_removing_gives_the_same_text(old, added, layout):
    text = json.dumps(old, **layout)
    assert edited(edited(text, {**old, "new": added}), old) == text
