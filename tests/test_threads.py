"""Pieces of work on threads."""

import threading

from cgain.threads import in_threads


def test_a_piece_does_its_own_pieces_in_order_on_its_own_thread():
    def piece(number):
        inner = in_threads(lambda place: (number + place, threading.get_ident()), range(3))
        assert {thread for _, thread in inner} == {threading.get_ident()}
        return [total for total, _ in inner]

    assert in_threads(piece, iter([0, 10])) == [[0, 1, 2], [10, 11, 12]]
