"""A Dask cluster, as the workers of a long run."""

import importlib.util
import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any

from _rulespec.analysis.batches import Workers, WorkersLostError
from rulespec.diagnostics import shortened
from rulespec.errors import RulespecError

SECONDS_TO_CONNECT = 10
FEWEST_WORKERS_TO_PLAN_FOR = 4


@contextmanager
def cluster(address: str, note: Callable[[str], object]) -> Iterator[Workers]:
    dask = importlib.import_module("distributed")
    with ExitStack() as stack:
        # Dask would log with a traceback whatever is reported here in words.
        logging.disable(logging.ERROR)
        stack.callback(logging.disable, logging.NOTSET)
        client = stack.enter_context(_connected(dask, address))
        connection = client.scheduler_comm

        def check_in() -> None:
            if connection.closed():
                raise ConnectionError

        try:
            if not client.nthreads():
                note(f"waiting for a worker; start one with `dask worker {address}`")
                client.wait_for_workers(1)
            for worker, has_it in client.run(importlib.util.find_spec, "rulespec").items():
                if not has_it:
                    raise RulespecError(f"the worker at {worker} does not have rulespec; install it there")
            threads = sum(client.nthreads().values())
            yield Workers(client.get_executor(pure=False), max(FEWEST_WORKERS_TO_PLAN_FOR, threads), check_in)
        except dask.KilledWorker:
            raise WorkersLostError("one batch of games has killed several workers; see their logs") from None
        except Exception as error:
            # A client that has closed raises a bare Exception in Dask before 2025.4.
            if client.status == "running" and not isinstance(error, CancelledError | dask.CancelledError | OSError):
                raise
            raise WorkersLostError(f"the connection to the scheduler at `{shortened(address)}` was lost") from None


def _connected(dask: Any, address: str) -> Any:
    advice = "start one with `dask scheduler`, and give the address that it prints, like tcp://HOST:8786"
    try:
        host, port = dask.comm.get_address_host_port(address)
        if not host or not 0 < port < 1 << 16:
            raise ValueError(address)
        with warnings.catch_warnings(action="ignore"):
            return dask.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (ValueError, TypeError, NotImplementedError):
        raise RulespecError(f"`{shortened(address)}` is not the address of a Dask scheduler; {advice}") from None
    except (OSError, RuntimeError):
        raise RulespecError(f"no Dask scheduler answers at `{shortened(address)}`; {advice}") from None
