"""What is wrong with the store, each problem with its remedy."""

from __future__ import annotations

from muse_memory.service.workspace import Workspace


def scope_problems(ws: Workspace, name: str) -> list[str]:
    cards = (card for scope in ws.scopes_named(name) for card in ws.index(scope).cards())
    return [card.problem for card in cards if card.problem]
