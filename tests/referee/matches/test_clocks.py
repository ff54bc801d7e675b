from referee.matches.clocks import Clocks
from rules import registry


def test_a_clock_runs_for_the_seat_to_move_and_outlives_a_restart(library, play):
    now = [0.0]
    clocks = Clocks(library.store, lambda: now[0])
    library.listeners.append(clocks.notice)
    match = library.start(registry.find("martian-chess").start(), clock={"minutes": 1, "increment": 5})
    now[0] = 500
    play(match, "1 move c3 d4")
    now[0] += 20
    assert clocks.seconds_left(match) == ((60, 40), (2,))
    play(match, "2 move c7 d6")
    now[0] += 10
    match.pause("guest", 2, None)
    now[0] += 999
    assert clocks.seconds_left(match) == ((50, 45), ())
    (restarted := Clocks(library.store)).notice(match)
    assert restarted.seconds_left(match) == ((50, 45), ())
