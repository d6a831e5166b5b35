"""A Dask cluster, as the workers of a long run."""

import importlib.util
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from interpreter.lab.batches import Workers
from rulespec.diagnostics import shortened
from rulespec.errors import RulespecError

SECONDS_TO_CONNECT = 10
FEWEST_WORKERS_TO_PLAN_FOR = 4


@contextmanager
def cluster(address: str, note: Callable[[str], object]) -> Iterator[Workers]:
    dask = importlib.import_module("distributed")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            client = dask.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        example = "start one with `dask scheduler`, and give the address that it prints"
        raise RulespecError(f"no Dask scheduler answers at `{shortened(address)}` ({error}); {example}") from None
    with client:
        threads = client.nthreads()
        if not threads:
            note(f"waiting for a worker; start one with `dask worker {address}`")
            client.wait_for_workers(1)
        for worker, has_it in client.run(importlib.util.find_spec, "rulespec").items():
            if not has_it:
                raise RulespecError(f"the worker at {worker} does not have rulespec; install it there")
        try:
            yield Workers(client.get_executor(pure=False), max(FEWEST_WORKERS_TO_PLAN_FOR, sum(threads.values())))
        except dask.KilledWorker:
            raise RulespecError("one batch of games has killed several workers; see their logs") from None
        except (dask.CancelledError, dask.comm.CommClosedError):
            raise RulespecError(f"the connection to the scheduler at `{shortened(address)}` was lost") from None
