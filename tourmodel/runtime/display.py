"""How a notebook shows a model or a result."""

from importlib import import_module
from typing import Any

Bundle = tuple[dict[str, Any], dict[str, Any]]  # data and metadata, each by MIME type


class Displayed:
    """Shown as a picture or a table by Jupyter, and by whatever else follows IPython's protocol."""

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Bundle:
        """Pictures lie above the classes that they show, so this alone reaches upward, by name."""
        return import_module("tourmodel.pictures.notebook").bundle_of(self)
