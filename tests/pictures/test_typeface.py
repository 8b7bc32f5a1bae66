import io

import numpy as np
import pytest
from pypdf import PdfReader

import tourmodel as tm
from tourmodel.pictures import formats, png
from tourmodel.pictures.scene import Scene, Text
from tourmodel.pictures.typeface import in_visual_order, legible

ALEF, YOD, LAMED = "\N{HEBREW LETTER ALEF}", "\N{HEBREW LETTER YOD}", "\N{HEBREW LETTER LAMED}"
BEH = "\N{ARABIC LETTER BEH}"
BEH_FIRST, BEH_LAST = "\N{ARABIC LETTER BEH INITIAL FORM}", "\N{ARABIC LETTER BEH FINAL FORM}"


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        (f"{ALEF}{YOD} (12)!", f"!(12) {YOD}{ALEF}"),
        (f"Tour {ALEF}{YOD}", f"Tour {YOD}{ALEF}"),
        (BEH * 2, BEH_LAST + BEH_FIRST),
        ("Pósa (1)", "Pósa (1)"),
    ],
)
def test_a_line_is_set_in_the_order_in_which_it_is_seen(line, seen):
    assert in_visual_order(line) == seen


def test_a_png_has_the_first_hebrew_letter_on_the_right():
    scene = Scene([Text(1, 1, LAMED + YOD * 3, 1, "#000000")], (0, 0, 2, 2), 50, 50, "")
    _, columns = np.nonzero(np.array(png.image_of(scene, 50).convert("L")) < 128)
    assert columns[0] > 50  # the topmost ink is the tall letter's


def test_a_pdf_joins_arabic():
    formats.write(tm.Model("3x3", title=BEH * 2), ".pdf", file := io.BytesIO())
    assert {BEH_FIRST, BEH_LAST} <= set(PdfReader(file).pages[0].extract_text())


def test_persian_keeps_its_joiners():
    assert legible(f"{BEH}\u200c{BEH}\0", 10) == f"{BEH}\u200c{BEH}"
