"""Gymnasium environments over the compiled engine. Importing this package registers them."""

import gymnasium
import numba  # noqa: F401 - Without the `lab` extra, this import fails here and not at the first step.

for _name in ("Keys", "Placements"):
    gymnasium.register(
        f"fangkuai/{_name}-v0",
        entry_point=f"{__name__}.{_name.lower()}:{_name}Env",
        vector_entry_point=f"{__name__}.{_name.lower()}:{_name}VectorEnv",
        # The environments check their own input, and each wrapper would add a tenth to a step.
        order_enforce=False,
        disable_env_checker=True,
    )
