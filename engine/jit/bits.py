"""Sets of small numbers as the bits of an integer. Each function compiles to an instruction or three, with no loop."""

from collections.abc import Sequence


def bit_count(bits: int) -> int:
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    """The least member of a set that is not empty."""
    return highest_bit(int(bits) & -int(bits))


def highest_bit(bits: int) -> int:
    """The greatest member, or -1 if there is none."""
    return int(bits).bit_length() - 1


def nonzero_bits(numbers: Sequence[int]) -> int:
    """The places, in a record's array of at most 63 small numbers, that do not hold 0."""
    return sum(1 << place for place, number in enumerate(numbers) if number)
