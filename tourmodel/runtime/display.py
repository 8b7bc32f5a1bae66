"""How a notebook shows a model or a result. Pictures lie above those classes, so a hook reaches them."""

from collections.abc import Callable
from typing import Any, ClassVar

Bundle = tuple[dict[str, Any], dict[str, Any]]  # data and metadata, each by MIME type


class Displayed:
    """Shown as a picture or a table by Jupyter, and by whatever else follows IPython's protocol."""

    render: ClassVar[Callable[[Any], Bundle]]  # set by the package's __init__

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Bundle:
        return Displayed.render(self)
