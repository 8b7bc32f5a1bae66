"""A picture as a board: its dark, opaque pixels are the squares."""

import warnings
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.readers.files import checked_size, starts_with
from tourmodel.board.reading import Reading, described
from tourmodel.errors import InputError, did_you_mean, shown
from tourmodel.runtime.memory import reserve

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 100_000_000
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF")
TIFF_MAGIC = (b"II*\0", b"MM\0*", b"II\0*", b"MM*\0", b"II+\0", b"MM\0+")
PHOTOMETRIC, SAMPLE_FORMAT = 262, 339  # TIFF's tags
SHADES = {"dark": "dark", "black": "dark", "light": "light", "white": "light"}


def is_picture(file: BinaryIO) -> bool:
    head = file.read(10)
    file.seek(0)
    return starts_with(file, *MAGIC, *TIFF_MAGIC) or (head[:2] == b"BM" and head[6:] == bytes(4))


def read_picture(file: BinaryIO, squares: str | None = None, width: Any = None) -> Reading:
    shade = SHADES.get("dark" if squares is None else squares.strip().lower())
    if shade is None:
        raise InputError(f"squares: {shown(squares)} is no shade. {did_you_mean(squares, ['dark', 'light'])}")
    if width is not None and not (is_integer(width) and 1 <= width <= MAX_PIXELS):
        raise InputError(f"width: {shown(width)} is not a whole number from 1 to the limit, {MAX_PIXELS:,}")
    light, opaque, remarks = _pixels(file)
    mask = (light if shade == "light" else ~light) & opaque
    rows, columns = mask.shape
    if not mask.any():
        other = "light" if shade == "dark" else "dark"
        raise InputError(f"the board is empty: no pixel is {shade} and opaque. Try --squares {other}")
    if width in (None, columns):
        board = Board(mask)
        return Reading(board, described(board, f"{shade} pixels")).remarking(*remarks)
    board = Board(_resampled(mask, int(width)))
    note = f"{described(board, shade)}, from a picture {columns} pixels wide and {rows} high"
    return Reading(board, note).remarking(*remarks)


def _pixels(file: BinaryIO) -> tuple[np.ndarray, np.ndarray | bool, list[str]]:
    """Which pixels are light, which are opaque, and remarks on how that was settled."""
    from PIL import Image, ImageOps

    checked_size(file)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:
            _check_pixels(*image.size, "the picture")
            remarks = ["skipped all frames but the first"] * getattr(image, "is_animated", False)
            ImageOps.exif_transpose(image, in_place=True)
            grey, opaque, middle = _shades(image)
    except Image.DecompressionBombError:
        raise InputError(f"the picture is past the limit of {MAX_PIXELS:,} pixels") from None
    except (InputError, MemoryError):
        raise
    except Exception:  # Pillow's decoders raise many kinds
        raise InputError(
            "the picture is damaged or cut short, or is of a kind that Pillow does not read"
        ) from None
    if middle is None:
        seen = grey[opaque]
        low, high = (float(seen.min()), float(seen.max())) if seen.size else (0, 0)
        middle = (low + high) / 2 if low < high else 0.5
        remarks.append(f"its shades run from {low:g} to {high:g}, and those below {middle:g} are dark")
    return grey >= middle, opaque, remarks


def _shades(image: "Image") -> tuple[np.ndarray, np.ndarray | bool, float | None]:
    """Each pixel's shade, which pixels are opaque, and the darkest light shade, if the format fixes it."""
    if image.mode[0] in "IF":  # `convert` would clip these, and not scale them
        grey, tags = np.asarray(image), getattr(image, "tag_v2", {})
        if image.mode == "I" and tags and tags.get(SAMPLE_FORMAT, (1,))[0] == 1:
            grey = grey.view(np.uint32)
        opaque = np.isfinite(grey) & (grey != image.info.get("transparency", np.nan))
        is_scaled = image.mode.startswith("I;16") and (grey.max() >= 1 << 15 or grey.min() == grey.max())
        if tags.get(PHOTOMETRIC) == 0:  # 0 is white, which Pillow heeds only up to 8 bits
            grey = 1 - grey if image.mode == "F" else ~grey
        return grey, opaque, 1 << 15 if is_scaled else None
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L")), True, 128
    if image.has_transparency_data:
        image = image.convert("LA" if image.mode == "La" else "RGBA")
        return np.asarray(image.convert("L")), np.asarray(image.getchannel("A")) >= 128, 128
    grey = np.asarray(image.convert("L"))
    is_mask = image.mode == "L" and image.format != "JPEG" and (grey.min(), grey.max()) == (0, 1)
    return grey, True, None if is_mask else 128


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
