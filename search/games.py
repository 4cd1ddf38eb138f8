"""Each game's search. Nothing of a game is imported or compiled until it is played."""

from search.tree.code import SearchCode


def code_for(variant: str) -> SearchCode:
    from search.xiangqi.worker import CODE

    return CODE
