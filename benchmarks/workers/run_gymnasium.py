import jax
import numpy as np
from tetris_gymnasium.envs import Tetris, tetris_fn
from tetris_gymnasium.functional.core import EnvConfig
from tetris_gymnasium.functional.tetrominoes import TETROMINOES
from timing import actions, serve, stepping


def steps(_):
    env = Tetris()
    env.reset(seed=0)
    return stepping(env, actions(8, 1000))


def batched(games):
    """Games that end are not started again within a run, which spares JAX work that Fangkuai does."""
    config = EnvConfig(width=10, height=20, padding=4, queue_size=7)
    step = jax.jit(jax.vmap(lambda state, key: tetris_fn.step(TETROMINOES, state, key, config)))
    seeds = jax.random.split(jax.random.PRNGKey(0), games)
    _, start, _ = jax.jit(jax.vmap(lambda seed: tetris_fn.reset(TETROMINOES, seed, config)))(seeds)
    keys = list(map(jax.numpy.asarray, np.reshape(actions(7, 50 * games), (-1, games))))

    def run():
        state = start
        for row in keys:
            state, observation, *_ = step(state, row)
        observation.block_until_ready()
        return len(keys) * games

    return run


serve(steps, batched)
