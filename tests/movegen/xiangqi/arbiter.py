"""The repetition rules done the slow, obvious way, sharing no code with the referee.

A board maps (file, rank) to (letter, identity).
"""

RANK_OF_PIECE = {"A": 1, "B": 1, "N": 2, "C": 2, "R": 3}


def is_red(man):
    return man[0].isupper()


def kind(man):
    return man[0].upper()


def attacks(board, origin, target):
    man, (x, y), (u, v) = board[origin], origin, target
    dx, dy, home = u - x, v - y, v if is_red(man) else 9 - v
    if kind(man) in "RC" or (kind(man) == "K" == kind(board[target])):
        between = sum(min(x, u) <= a <= max(x, u) and min(y, v) <= b <= max(y, v) for a, b in board)
        return dx * dy == 0 and between - 2 == (kind(man) == "C")
    if kind(man) == "N":
        return abs(dx * dy) == 2 and (x + int(dx / 2), y + int(dy / 2)) not in board
    if kind(man) == "B":
        return abs(dx) == abs(dy) == 2 and home < 5 and (x + dx // 2, y + dy // 2) not in board
    if kind(man) == "P":
        return (dx, dy) == (0, 1 if is_red(man) else -1) or ((abs(dx), dy) == (1, 0) and home > 4)
    is_step = abs(dx) == abs(dy) == 1 if kind(man) == "A" else abs(dx) + abs(dy) == 1
    return is_step and 3 <= u <= 5 and home < 3


def moved(board, origin, target):
    return {point: man for point, man in board.items() if point != origin} | {target: board[origin]}


def points_of(board, red):
    return [point for point, man in board.items() if is_red(man) == red]


def checkers(board, red):
    general = next(point for point in points_of(board, red) if kind(board[point]) == "K")
    return [point for point in points_of(board, not red) if attacks(board, point, general)]


def can_take(board, origin, target):
    red = is_red(board[origin])
    return attacks(board, origin, target) and not checkers(moved(board, origin, target), red)


def is_threat(board, origin, target):
    hunter, prey, red = kind(board[origin]), kind(board[target]), is_red(board[origin])
    if hunter in "KP" or prey == "K" or (prey == "P" and (target[1] > 4) == red):
        return False
    if not can_take(board, origin, target) or (hunter == prey and can_take(board, target, origin)):
        return False
    after = moved(board, origin, target)
    has_root = any(can_take(after, root, target) for root in points_of(after, not red))
    return not has_root or RANK_OF_PIECE.get(prey, 0) > RANK_OF_PIECE[hunter]


def threats(board, red):
    pairs = ((a, b) for a in points_of(board, red) for b in points_of(board, not red))
    return {(board[a], board[b]) for a, b in pairs if is_threat(board, a, b)}


def is_pinned_chariot(board, man):
    without = {point: other for point, other in board.items() if other != man}
    return kind(man) == "R" and any(kind(board[p]) == "N" for p in checkers(without, is_red(man)))


def level(boards, plies, red):
    checks = [bool(checkers(boards[ply + 1], not red)) for ply in plies]
    if any(checks):
        return 3 if all(checks) else 0
    victims = set(boards[0].values())
    for ply in plies:
        before, after, answered = (threats(board, red) for board in boards[ply : ply + 3])
        victims &= {victim for _, victim in after - before - answered}
    if any(all(is_pinned_chariot(boards[ply + 1], man) for ply in plies) for man in victims):
        return 2
    return 1 if victims else 0


def levels(pieces, span):
    """Red's and Black's level over the moves of a span that starts with these pieces."""

    def point(name):
        return ord(name[0]) - ord("a"), int(name[1])

    boards = [{point(name): (letter, name) for name, letter in pieces.items()}]
    for move in [*span, span[0]]:
        boards.append(moved(boards[-1], point(move[:2]), point(move[2:])))
    red_first = pieces[span[0][:2]].isupper()
    return [level(boards, range(red != red_first, len(span), 2), red) for red in (True, False)]
