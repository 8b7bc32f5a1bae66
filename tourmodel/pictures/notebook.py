"""What a notebook shows: a small picture, or for a count a table."""

import base64
import html
import io

from tourmodel.answer.answer import Answer
from tourmodel.answer.tour import Tour
from tourmodel.counting.result import Count, digits
from tourmodel.errors import UnsupportedError
from tourmodel.model.model import Model
from tourmodel.pictures import png
from tourmodel.pictures.layout import Viewport
from tourmodel.pictures.question import task
from tourmodel.pictures.scene import Scene
from tourmodel.pictures.subjects import Subject, scene_of
from tourmodel.runtime.display import Bundle

CELL = Viewport(560, 560, most_places=25_000, map_side=600)
THUMBNAIL = CELL._replace(width=300, height=300)
MOST_TOURS = 6  # of a count, that are drawn


def bundle_of(value: Subject | Tour | Count) -> Bundle:
    """What is too large to draw is left to its plain repr."""
    try:
        if isinstance(value, Count):
            return {"text/html": _count_table(value)}, {}
        scene = scene_of(Answer(value.model, value) if isinstance(value, Tour) else value, viewport=CELL)
    except UnsupportedError:
        return {}, {}
    return _picture(scene)


def question_bundle(model: Model, remark: str) -> Bundle:
    return _picture(scene_of(model, caption=f"{task(model)} {remark}", viewport=CELL))


def questions_bundle(models: list[Model], remark: str) -> Bundle:
    scenes = [scene_of(model, caption="", viewport=CELL) for model in models[:MOST_TOURS]]
    if len(models) > MOST_TOURS:
        remark += f" The first {MOST_TOURS} are shown."
    words = html.escape(f"{task(models[0])} {remark}")
    return {"text/html": f"<p>{words}</p>{_images(scenes, 'Puzzle')}"}, {}


def _picture(scene: Scene) -> Bundle:
    width, height = (round(side * scene.pitch) for side in scene.size)
    about = {"width": width, "height": height, "alt": scene.description}
    return {"image/png": _png(scene)}, {"image/png": about}


def _count_table(count: Count) -> str:
    total = digits(count.count, ",")
    if not count.complete:
        total = f"at least {total}"
    rows = [("Tours", total), *(("", line) for line in count.text.splitlines())]
    if len(count.tours) > MOST_TOURS:
        rows.append(("Shown", f"{MOST_TOURS} of the {len(count.tours):,} listed"))
    cells = "".join(
        f'<tr><th>{name}</th><td style="text-align:left">{html.escape(text)}</td></tr>' for name, text in rows
    )
    scenes = [
        scene_of(Answer(tour.model, tour), caption="", viewport=THUMBNAIL)
        for tour in count.tours[:MOST_TOURS]
    ]
    return f"<table>{cells}</table>{_images(scenes, 'Tour')}"


def _images(scenes: list[Scene], name: str) -> str:
    return "".join(
        f'<img src="data:image/png;base64,{_png(scene)}" width="{THUMBNAIL.width}" alt="{name} {number}">'
        for number, scene in enumerate(scenes, 1)
    )


def _png(scene: Scene) -> str:
    """With two pixels to each of the screen's, to be sharp on a fine one."""
    png.image_of(scene, 2 * scene.pitch, factor=2).save(file := io.BytesIO(), "PNG", compress_level=3)
    return base64.b64encode(file.getvalue()).decode()
