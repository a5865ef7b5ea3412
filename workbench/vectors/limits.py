"""How large a vector file may be. docs/vectors.md repeats these."""

MOST_MIB = 64
MOST_CASES = 200_000
MOST_RANDOM_CASES = 100_000
MOST_NESTING = 16
MOST_VALUE_CHARACTERS = 8192
MOST_STEPS = 1_000_000
