"""Characters that a person reading a rule would not see, though a model or a terminal would."""

import re

# Controls, direction overrides, zero-width spaces and Unicode's tags. Joiners stay, since some scripts need them.
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f\U000e0100-\U000e01ef]"
)
