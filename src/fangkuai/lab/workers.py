"""Where games are played: on this machine's cores, or on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager

import numba

from ..errors import FangkuaiError

CONNECT_SECONDS = 5
WORKER_SECONDS = 60


@contextmanager
def threads(count: int | None = None) -> Iterator[Executor]:
    """By default, one for each core that this process may use. Compiled code does not hold the GIL."""
    pool = ThreadPoolExecutor(count or numba.config.NUMBA_DEFAULT_NUM_THREADS)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """The workers of a Dask scheduler, which plays a job again if its worker dies."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise FangkuaiError("--scheduler needs Dask: install Fangkuai with its extra, '.[cluster]'") from None
    if not address.strip():
        raise FangkuaiError("--scheduler: expected an address such as tcp://127.0.0.1:8786")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # It logs what it also raises.
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FangkuaiError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise FangkuaiError(f"the Dask scheduler at {address!r} has no workers") from None
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker, ImportError) as error:
            cause = str(error).partition("\n")[0] or "its scheduler has gone"
            raise FangkuaiError(f"the cluster at {address!r} failed: {cause}") from None
