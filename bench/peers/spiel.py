"""OpenSpiel's side of two benchmarks. Each prints JSON, and times only the calls into C++."""

import json
import statistics
import sys
import time

import pyspiel


def pig(games: int) -> dict[str, float]:
    game = pyspiel.load_game("pig", {"winscore": 100})
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in (0, 1)]
    seconds, points = 0.0, []
    for seed in range(games):
        start = time.perf_counter()
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - start
        # "Scores: 101 43, Turn total: 0"
        points.append(int(str(state).split()[1]))
    mean, variance = statistics.fmean(points), statistics.pvariance(points)
    return {"seconds": seconds, "games": games, "mean": mean, "variance": variance}


def tic_tac_toe() -> dict[str, float]:
    state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    start = time.perf_counter()
    returns = pyspiel.expected_returns(state, pyspiel.UniformPolicy(), -1, False)
    return {"seconds": time.perf_counter() - start, "mean": returns[0]}


print(json.dumps(pig(int(sys.argv[2])) if sys.argv[1] == "pig" else tic_tac_toe()))
