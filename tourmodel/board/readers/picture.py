"""A picture as a board: its dark, opaque pixels are the squares."""

import warnings
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.readers.files import checked_size, starts_with
from tourmodel.board.readers.maps import described
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, did_you_mean, shown
from tourmodel.memory import reserve

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 100_000_000
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF", b"II*\0", b"MM\0*")
SHADES = {"dark": "dark", "black": "dark", "light": "light", "white": "light"}


def is_picture(file: BinaryIO) -> bool:
    head = file.read(10)
    file.seek(0)
    return starts_with(file, *MAGIC) or (head[:2] == b"BM" and head[6:] == bytes(4))


def read_picture(file: BinaryIO, squares: str | None = None, width: Any = None) -> Reading:
    shade = SHADES.get("dark" if squares is None else squares.strip().lower())
    if shade is None:
        raise InputError(f"squares: {shown(squares)} is no shade. {did_you_mean(squares, ['dark', 'light'])}")
    if width is not None and not (is_integer(width) and 1 <= width <= MAX_PIXELS):
        raise InputError(f"width: {shown(width)} is not a whole number from 1 to the limit, {MAX_PIXELS:,}")
    light, opaque = _pixels(file)
    mask = (light if shade == "light" else ~light) & opaque
    rows, columns = mask.shape
    if not mask.any():
        other = "light" if shade == "dark" else "dark"
        raise InputError(f"the board is empty: no pixel is {shade} and opaque. Try --squares {other}")
    if width in (None, columns):
        board = Board(mask)
        return Reading(board, described(board, f"{shade} pixels"))
    board = Board(_resampled(mask, int(width)))
    return Reading(board, f"{described(board, shade)}, from a picture {columns} pixels wide and {rows} high")


def _pixels(file: BinaryIO) -> tuple[np.ndarray, np.ndarray | bool]:
    """Which pixels are light, and which are opaque."""
    from PIL import Image, ImageOps

    checked_size(file)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:
            _check_pixels(*image.size, "the picture")
            ImageOps.exif_transpose(image, in_place=True)
            return _light_and_opaque(image)
    except Image.DecompressionBombError:
        raise InputError(f"the picture is past the limit of {MAX_PIXELS:,} pixels") from None
    except (InputError, MemoryError):
        raise
    except Exception:  # Pillow's decoders raise many kinds
        raise InputError("the picture is damaged or cut short") from None


def _light_and_opaque(image: "Image") -> tuple[np.ndarray, np.ndarray | bool]:
    if image.mode.startswith("I"):  # 16 bits, which `convert` would clip and not scale
        grey = np.asarray(image)
        return grey >= 1 << 15, grey != image.info.get("transparency", -1)
    if not image.has_transparency_data:
        return np.asarray(image.convert("L")) >= 128, True
    image = image.convert("RGBA")
    return np.asarray(image.convert("L")) >= 128, np.asarray(image.getchannel("A")) >= 128


def _resampled(mask: np.ndarray, width: int) -> np.ndarray:
    """A square wherever at least half of its area was one. Enlarging smooths the outline."""
    from PIL import Image

    height = max(1, round(width * mask.shape[0] / mask.shape[1]))
    _check_pixels(width, height, "width: the board")
    method = Image.Resampling.BOX if width < mask.shape[1] else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(mask * np.uint8(255)).resize((width, height), method)) >= 128


def _check_pixels(width: int, height: int, subject: str) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{subject} is {width:,} by {height:,}, and the limit is {MAX_PIXELS:,} pixels")
    reserve(12 * width * height, subject)
