"""What the tests of the package's Chinese share."""

import re
from collections import Counter


def numbers(text):
    return Counter(re.findall(r"\d+(?:\.\d+)?", text))
