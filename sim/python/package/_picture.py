"""A screen of character cells as pixels, with no font file."""

import functools
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
Mask = NDArray[np.uint8]

_WIDTH, _HEIGHT = 4, 8
# A mask has this where a pixel is all foreground.
_FULL = 4
_FOREGROUND, _BACKGROUND = 0xD0D0D0, 0x000000
_DIM, _UNDERLINE, _REVERSE = 2, 8, 16

# From "!" to "~". A digit is a row of three pixels, from the top.
_FONT = """
22202 55000 57575 36236 51245 25253 22000 12221 42224 05250 02720 000024 00700 00002 11244
75557 26227 71747 71317 55711 74717 74757 71122 75757 75717 02020 02024 12421 07070 42124 61202 25743
25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 75555 25552 65644 25573 65655 34216 72222
55557 55552 55775 55255 55222 71247 64446 44211 31113 25000 000007 42000
03553 46556 03443 13553 02563 12722 035316 46555 20222 101152 45665 22223 07775 06555 02552 065564 035531 05644 03616
27221 05553 05552 05577 05225 055316 07247 32423 22222 62126 03600
"""
_GLYPHS = {chr(ord("!") + place): rows for place, rows in enumerate(_FONT.split())}
_GLYPHS |= {"°": "252", "×": "0525", "·": "002", "←": "13731", "→": "46764", "↑": "27222", "↓": "22272"}
_ANY_OTHER = "02772"

# The row and the column of each dot of a braille character, from its lowest bit.
_DOTS = [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1), (3, 0), (3, 1)]
# Block characters are matched by their Unicode names.
_BLOCKS: dict[str, Any] = {
    "FULL": np.s_[:],
    "UPPER HALF": np.s_[:4],
    "UPPER ONE": np.s_[:1],
    "RIGHT HALF": np.s_[:, 2:],
    "RIGHT ONE": np.s_[:, 3:],
    "UPPER LEFT": np.s_[:4, :2],
    "UPPER RIGHT": np.s_[:4, 2:],
    "LOWER LEFT": np.s_[4:, :2],
    "LOWER RIGHT": np.s_[4:, 2:],
}
_ARMS: dict[str, Any] = {
    "LEFT": np.s_[3, :2],
    "RIGHT": np.s_[3, 1:],
    "HORIZONTAL": np.s_[3],
    "UP": np.s_[:4, 1],
    "DOWN": np.s_[3:, 1],
    "VERTICAL": np.s_[:, 1],
}


def _fill_block(mask: Mask, character: str) -> None:
    if "▁" <= character <= "▇":
        mask[ord("█") - ord(character) :] = _FULL
    elif "▉" <= character <= "▏":
        mask[:, : (ord("▏") - ord(character)) // 2 + 1] = _FULL
    elif "░" <= character <= "▓":
        mask[:] = ord(character) - ord("░") + 1
    for words, part in _BLOCKS.items():
        if words in unicodedata.name(character):
            mask[part] = _FULL


@functools.lru_cache(maxsize=4096)
def _mask_of(character: str) -> Mask:
    mask = np.zeros((_HEIGHT, _WIDTH), np.uint8)
    if "\u2800" <= character <= "\u28ff":
        for bit, (row, column) in enumerate(_DOTS):
            mask[2 * row : 2 * row + 2, 2 * column : 2 * column + 2] = _FULL * (ord(character) >> bit & 1)
    elif "▀" <= character <= "▟":
        _fill_block(mask, character)
    elif "─" <= character <= "╿":
        for word in _ARMS.keys() & unicodedata.name(character).split():
            mask[_ARMS[word]] = _FULL
    elif character != "\0" and not character.isspace():
        rows = _GLYPHS.get(character) or _GLYPHS.get(unicodedata.normalize("NFKD", character)[0], _ANY_OTHER)
        for row, digit in enumerate(rows, 1):
            mask[row, :3] = [_FULL * (int(digit) >> bit & 1) for bit in (2, 1, 0)]
    return mask


def _rgb(packed: NDArray[np.int32], default: int) -> NDArray[np.int16]:
    return (np.where(packed < 0, default, packed)[..., None] >> [16, 8, 0] & 0xFF).astype(np.int16)


def draw(cells: NDArray[np.int32]) -> Picture:
    """Takes rows of cells, each a code point, two colours and attributes."""
    rows, columns, _ = cells.shape
    points, places = np.unique(cells[..., 0].ravel(), return_inverse=True)
    masks = np.array([_mask_of(chr(point)) for point in points], np.uint8).reshape(-1, _HEIGHT, _WIDTH)
    masks = masks[places.reshape(rows, columns)]
    attributes = cells[..., 3]
    masks[attributes & _UNDERLINE != 0, -1] = _FULL
    masks[attributes & _DIM != 0] //= 2
    masks[attributes & _REVERSE != 0] = _FULL - masks[attributes & _REVERSE != 0]

    front, back = _rgb(cells[..., 1], _FOREGROUND), _rgb(cells[..., 2], _BACKGROUND)
    pixels = back[:, None, :, None] + (front - back)[:, None, :, None] * masks.transpose(0, 2, 1, 3)[..., None] // _FULL
    return np.asarray(pixels, np.uint8).reshape(rows * _HEIGHT, columns * _WIDTH, 3)
