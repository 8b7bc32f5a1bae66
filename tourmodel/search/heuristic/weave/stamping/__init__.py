"""Tour a huge board by weaving only its irregular places, and stamping one small tour on all the rest."""

from tourmodel.search.heuristic.weave.stamping.strategy import stamp, suits

__all__ = ["stamp", "suits"]
