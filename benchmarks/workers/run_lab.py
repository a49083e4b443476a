import gymnasium
import numpy as np
from timing import actions, serve, stepping

from fangkuai.bot import weights
from fangkuai.lab import evaluation, workers


def steps(_):
    env = gymnasium.make("fangkuai/Keys-v0")
    env.reset(seed=0)
    return stepping(env, actions(env.action_space.n))


def batched(games):
    env = gymnasium.make_vec("fangkuai/Keys-v0", games)
    env.reset(seed=0)
    keys = np.reshape(actions(env.single_action_space.n, 200 * games), (-1, games))

    def run():
        for row in keys:
            env.step(row)
        return keys.size

    return run


def landings(_):
    env = gymnasium.make("fangkuai/Placements-v0")
    env.reset(seed=0)
    return stepping(env, actions(9))  # Every piece has that many on an empty board.


def evaluate(_):
    def run():
        with workers.threads(1) as pool:
            return evaluation.evaluate(pool, evaluation.Trial(), weights.load("dt20"), 40, 0).pieces

    return run


serve(steps, batched, landings, evaluate)
