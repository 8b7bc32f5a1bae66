import gzip
import io
import subprocess
import sys

import networkx as nx
import numpy as np
import openpyxl
import pytest
from PIL import Image

from tourmodel import InputError
from tourmodel.board.readers import files
from tourmodel.board.readers.sources import read_board

MASK = np.array([[1, 1, 0, 1], [0, 1, 1, 1], [1, 0, 0, 1]], bool)
MAP = "..#.\n#...\n.##.\n"


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="board.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.mark.parametrize("size", ["6x8", "6X8", " 6 × 8 ", "6*8", "6 by 8", "6x8\n", (6, 8), [6, 8]])
def test_sizes(size):
    assert read_board(size).board.shape == (6, 8)


def test_one_side_is_a_square_and_three_are_a_box():
    assert read_board("6").board.shape == read_board(6).board.shape == (6, 6)
    assert read_board("2x3x4").board.shape == (2, 3, 4)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("0x5", "empty"),
        ("9000000x9000000", "limit"),
        ("8x", "nor a size"),
        ("-3x4", "nor a size"),
        ("8,8", "nor a size"),
        ("absent.txt", "absent.txt: no such file"),
        (None, "not a size"),
        (True, "not a size"),
        (np.ones(5, bool), "two axes"),
        (np.full((2, 2), 0.5), "fractions"),
        ([[1, 1], [1]], "differ in length"),
        (nx.Graph(), "empty"),
        ({"nodes": ["a"], "edges": [[0, 1]]}, "places from 0 to 0"),
    ],
)
def test_bad_boards(source, message):
    with pytest.raises(InputError, match=message):
        read_board(source)


def test_options_that_do_not_apply_are_refused():
    with pytest.raises(InputError, match="only a picture"):
        read_board(MAP, width=3)
    with pytest.raises(InputError, match="only a map or a picture"):
        read_board("8x8", "x")


@pytest.mark.parametrize(
    "source", [MASK, MASK.astype(int), MASK.tolist(), MAP.split(), np.asfortranarray(MASK)]
)
def test_arrays_and_lists(source):
    assert np.array_equal(read_board(source).board.mask, MASK)


def test_a_board_does_not_follow_its_array():
    mask = MASK.copy()
    board = read_board(mask).board
    mask[:] = False
    assert np.array_equal(board.mask, MASK)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(saved, encoding, end):
    reading = read_board(saved(f"Échiquier\n{MAP}".replace("\n", end).encode(encoding)))
    assert np.array_equal(reading.board.mask, MASK)
    assert reading.title == "board.txt"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"PK\x03\x04sheet", "save it as CSV"),
        (b"\x01\x02", "not text"),
        (b"\xe9\xe9", "no squares"),
        (b"ELF binary\0data", "not text"),
        (b"\x93NUMPY", "damaged"),
    ],
)
def test_files_that_are_no_boards(saved, content, message):
    with pytest.raises(InputError, match=f"board.txt: .*{message}"):
        read_board(saved(content))


def test_a_file_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="limit"):
        read_board(saved(MAP))


def test_an_npy_file_is_checked_before_it_is_loaded(saved):
    whole, promise = io.BytesIO(), io.BytesIO()
    np.save(whole, MASK)
    assert np.array_equal(read_board(saved(whole.getvalue())).board.mask, MASK)
    header = {"descr": "<i4", "fortran_order": False, "shape": (20000, 20000)}
    np.lib.format.write_array_header_1_0(promise, header)
    with pytest.raises(InputError, match="cut short"):
        read_board(saved(promise.getvalue()))


def picture(pixels, kind="PNG", **options):
    data = io.BytesIO()
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(data, kind, **options)
    return data.getvalue()


GREY = np.where(MASK, 40, 220).astype(np.uint8)
BLACK_ON_CLEAR = np.dstack([np.zeros((*MASK.shape, 3), np.uint8), MASK * np.uint8(255)])
TURNED = Image.Exif()
TURNED[0x0112] = 6
PICTURES = {
    "grey": picture(GREY),
    "one bit": picture(~MASK),
    "sixteen bits": picture(GREY.astype(np.uint16) * 257),
    "transparent": picture(BLACK_ON_CLEAR),
    "a transparent colour": picture((~MASK).astype(np.uint8), transparency=1),
    "turned by the camera": picture(np.rot90(GREY), exif=TURNED),
    "GIF": picture(GREY, "GIF"),
    "BMP": picture(GREY, "BMP"),
}


@pytest.mark.parametrize("form", PICTURES)
def test_dark_opaque_pixels_are_squares(saved, form):
    assert np.array_equal(read_board(saved(PICTURES[form], "any.name")).board.mask, MASK)


def test_width_resamples_and_squares_inverts(saved):
    path = saved(picture(np.kron(GREY, np.ones((25, 25), np.uint8)), "JPEG"))
    assert np.array_equal(read_board(path, width=4).board.mask, MASK)
    assert np.array_equal(read_board(path, "light", 4).board.mask, ~MASK)
    assert read_board(path, width=200).board.shape == (150, 200)


def test_bad_pictures(saved):
    with pytest.raises(InputError, match="cut short"):
        read_board(saved(PICTURES["grey"][:45]))
    with pytest.raises(InputError, match="--squares light"):
        read_board(saved(picture(np.ones((3, 3), bool))))
    for width in (0, 2.5, 10**6):
        with pytest.raises(InputError, match="width"):
            read_board(saved(PICTURES["grey"]), width=width)
    vast = bytearray(PICTURES["BMP"])
    vast[18:26] = (11000).to_bytes(4, "little") * 2
    with pytest.raises(InputError, match="11,000 by 11,000, and the limit"):
        read_board(saved(bytes(vast)))


def test_asp_facts(saved):
    board = read_board(saved("% forbidden(3,3).\nsize(3). %* forbidden(2,2).\n*% forbidden( 1, 2 ).")).board
    assert (board.shape, np.argwhere(~board.mask).tolist()) == ((3, 3), [[0, 1]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("size(5).\ngivenmove(1,1,2,3).", "line 2: the predicate givenmove/4 is not read"),
        ("size(5).\nforbidden(1..3,2).", "line 2.*not a plain fact"),
        ("size(5).\nforbidden(0,2).", "line 2.*not within 1 to 5"),
        ("size(5).\nforbidden(1,", "line 2"),
        ("forbidden(1,1).", "size"),
    ],
)
def test_a_file_is_never_half_read(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_board(saved(content))


def test_any_labels_loops_and_parallel_edges():
    graph = nx.MultiGraph([("a", (1, 2)), ("a", (1, 2)), ("a", "a"), (frozenset(), "a")])
    board = read_board(graph).board
    assert (board.labels, board.edges.tolist()) == (["a", (1, 2), frozenset()], [[0, 1], [0, 2]])


def test_a_size_imports_no_reader_library():
    code = (
        "import sys, tourmodel; tourmodel.load('8x8'); print({'PIL', 'networkx', 'bs4'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_that_begins_outside_ascii(saved, encoding):
    assert np.array_equal(read_board(saved(f"\ufeffДоска\n{MAP}".encode(encoding))).board.mask, MASK)
    assert read_board(saved("6 × 8".encode(encoding))).board.shape == (6, 8)


def test_bytes_that_windows_1252_lacks(saved):
    assert np.array_equal(read_board(saved(b"My \x81 board\n" + MAP.encode())).board.mask, MASK)


def test_a_gzip_file_is_unpacked_within_the_limit(saved, monkeypatch):
    assert np.array_equal(read_board(saved(gzip.compress(PICTURES["grey"]))).board.mask, MASK)
    with pytest.raises(InputError, match="cut short"):
        read_board(saved(gzip.compress(MAP.encode())[:-6]))
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read_board(saved(gzip.compress(MAP.encode() * 1000)))


def converted(mode):
    return Image.fromarray(GREY).convert("RGB").convert(mode)


TIFFS = {
    **{mode: picture(converted(mode), "TIFF") for mode in ("L", "LA", "P", "RGB", "CMYK", "YCbCr", "F", "I")},
    "LAB": picture(Image.merge("LAB", [Image.fromarray(GREY)] * 3), "TIFF"),
    "floats up to 1": picture((~MASK).astype(np.float32), "TIFF"),
    "floats of any range": picture(np.where(MASK, -3e5, -2).astype(np.float32), "TIFF"),
    "floats with NaN": picture(np.where(MASK, 0, np.nan).astype(np.float32), "TIFF"),
    "floats whose 0 is white": picture(MASK.astype(np.float32), "TIFF", tiffinfo={262: 0}),
    "bytes of 0 and 1": picture((~MASK).astype(np.uint8), "TIFF"),
    "12 bits in 16": picture(GREY.astype(np.uint16) * 16, "TIFF"),
    "16 bits, big-endian": picture((GREY.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
    "32 bits": picture(GREY.astype(np.int32) << 23, "TIFF"),
    "BigTIFF": picture(GREY, "TIFF", big_tiff=True),
    "two pages": picture(GREY, "TIFF", save_all=True, append_images=[Image.fromarray(~GREY)]),
}


@pytest.mark.parametrize("form", TIFFS)
def test_every_kind_of_tiff(saved, form):
    reading = read_board(saved(TIFFS[form]))
    assert np.array_equal(reading.board.mask, MASK)
    assert ("skipped all frames but the first" in reading.note) == (form == "two pages")


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Page {at}") if at else book.active
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        MASK.tolist(),
        MASK.astype(float).tolist(),
        [["My board"], [], *([None, *("x" if square else None for square in row)] for row in MASK)],
        [[row] for row in MAP.split()],
    ],
)
def test_a_workbook(saved, rows):
    reading = read_board(saved(workbook([], rows, [["Notes"]]), "board.xlsx"))
    assert np.array_equal(reading.board.mask, MASK)
    assert reading.note.endswith("took the sheet 'Page 1', and skipped 'Page 2'")


def test_bad_workbooks(saved):
    for content, message in [
        (workbook([]), "no cell has a value"),
        (workbook([[1, "=A1"], [1, 1]]), "B1 is a formula with no result"),
        (workbook(MASK.tolist())[:-99], "no whole .xlsx"),
    ]:
        with pytest.raises(InputError, match=message):
            read_board(saved(content))


def test_a_refusal_names_the_sheet_that_was_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Some notes"])
    book.create_sheet("Board").append([1, 1, 0])
    book.save(path := tmp_path / "board.xlsx")
    with pytest.raises(InputError, match=r"only words.*took the sheet 'Sheet', and skipped 'Board'"):
        read_board(path)
