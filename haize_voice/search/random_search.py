"""`random`: Best-of-N, the baseline. Every case is drawn afresh, whatever happened before."""

from haize_voice.model.case import Case
from haize_voice.search.base import BundledSearch
from haize_voice.search.strategy import SearchContext


class RandomSearch(BundledSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context, "random")

    def attempt(self) -> Case:
        return self.at_random()
