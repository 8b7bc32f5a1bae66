"""One self-contained web page. It plays a tour; anything else is a page with its picture."""

import html
import json
import string
from dataclasses import replace
from importlib.resources import files
from typing import Any, BinaryIO

import numpy as np

from tourmodel.answer.answer import Answer
from tourmodel.model.model import Model
from tourmodel.pictures import argument, palette, svg, typeface
from tourmodel.pictures.figure import LONGEST_CAPTION, LONGEST_TITLE, MOST_KEYS, Key
from tourmodel.pictures.layout import DESK, PHONE, TYPE
from tourmodel.pictures.options import PLAIN, Options
from tourmodel.pictures.player import player_of
from tourmodel.pictures.rule_words import own_rules
from tourmodel.pictures.scene import Scene
from tourmodel.pictures.subjects import Subject, caption_of, figure_of, model_of, scene_of


def write(subject: Subject, file: BinaryIO, options: Options = PLAIN) -> None:
    model = model_of(subject)
    title = typeface.legible(model.title or _default_title(subject), LONGEST_TITLE)
    caption = typeface.legible(caption_of(subject), LONGEST_CAPTION)
    letters = ""
    if not isinstance(subject, Answer) or subject.tour is None:
        body = _still(subject, title, caption)
    elif options.style != "board":
        scene = scene_of(subject, replace(options, paper=None))
        body = f"<article><figure>{inline(scene)}</figure></article>"
    else:
        player = player_of(subject.tour, options)
        letters = player.letters
        body = template("player.html").substitute(
            title=html.escape(title),
            caption=html.escape(" ".join([caption, *player.notes])),
            key=key_list(player.keys),
            rules=rule_list(model),
            stops=",".join(palette.STOPS),
            tour=script_data(player.data),
            script="".join(
                template(name).template for name in ("tour.js", "board.js", "view.js", "player.js")
            ),
        )
    file.write(document(title, body, letters).encode())


def _default_title(subject: Subject) -> str:
    model = model_of(subject)
    tour = "a tour" if model.is_graph else model.a_move.removesuffix("move") + "tour"
    if isinstance(subject, Answer) and subject.tour is not None:
        return f"{tour.capitalize()} of {model.board}"
    return f"Is there {tour} of {model.board}?"


def document(title: str, body: str, letters: str = "") -> str:
    """A whole page around the HTML `body`. It carries the typeface for that, and for `letters`."""
    used = "".join(sorted({*string.printable, *title, *body, *letters}))
    return template("page.html").substitute(
        title=html.escape(title),
        font=svg.font_face(used),
        family=svg.FAMILY,
        body=body,
    )


def template(name: str) -> string.Template:
    return string.Template(files("tourmodel.pictures").joinpath(name).read_text("utf-8"))


def script_data(data: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(data).replace("<", r"\u003c")


def inline(scene: Scene) -> str:
    return "".join(svg.markup(scene, with_font=False))


def key_list(keys: list[Key]) -> str:
    items = []
    for key in keys[:MOST_KEYS]:
        corners = (-key.width / 2 - 0.4, -0.7, key.width / 2 + 0.2, 0.7)
        symbol = Scene(key.draw(np.zeros((1, 2)), 1), corners, TYPE, TYPE, "", is_bare=True)
        items.append(f'<li><span aria-hidden="true">{inline(symbol)}</span>{html.escape(key.meaning)}</li>')
    return f'<ul class="key" aria-label="Key">{"".join(items)}</ul>' if items else ""


def rule_list(model: Model) -> str:
    items = "".join(f"<li>{html.escape(rule)}</li>" for rule in own_rules(model))
    return f'<ul class="rules" aria-label="Rules">{items}</ul>' if items else ""


def _still(subject: Subject, title: str, caption: str) -> str:
    """The body. The board is laid out twice, and the screen's width chooses."""
    figures = []
    for name, viewport in (("desk", DESK), ("phone", PHONE)):
        figure = figure_of(subject, viewport)
        scene, notes = figure.bare(caption), " ".join(figure.notes)
        figures.append(
            f'<figure class="{name}">{inline(scene)}{key_list(figure.keys)}'
            f'<p class="notes">{html.escape(notes)}</p></figure>'
        )
    answer, rules = f"<p>{html.escape(caption)}</p>", rule_list(model_of(subject))
    lead, proof = answer + rules, ""
    if isinstance(subject, Answer) and subject.reason:
        question = typeface.legible(argument.question(subject.model), LONGEST_CAPTION)
        lead = f"<h2>The question</h2><p>{html.escape(question)}</p>{rules}<h2>The answer</h2>{answer}"
        if subject.reason.proof:
            steps = argument.steps(subject.model, subject.reason.proof)
            items = "".join(f"<li>{html.escape(step)}</li>" for step in steps)
            proof = f"<section><h2>The proof, as a sum to check on the picture</h2><ol>{items}</ol></section>"
    header = f'<header><h1 dir="auto">{html.escape(title)}</h1>{lead}</header>'
    return f"<article>{header}{''.join(figures)}{proof}</article>"
