"""What the tests of the package's Chinese share."""

import re
from collections import Counter

HAN = re.compile("[一-鿿]")


def numbers(text):
    return Counter(re.findall(r"\d+(?:\.\d+)?", text))
