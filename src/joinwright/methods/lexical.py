"""Targets that share rare words with the value, give or take a typo in each."""

from joinwright.methods.indexed import IndexedSearch
from joinwright.methods.problem import Method

SEARCH = IndexedSearch(grams=False, share=1 / 3, budget=400)
LEXICAL = Method("lexical", SEARCH.propose, needs=(SEARCH.build,))
