"""Compiles LLVM's text for this processor, and loads the result."""

import ctypes
import functools
import threading
from collections.abc import Callable, Sequence

import llvmlite
from llvmlite import binding

# LLVM's shared context is not safe between threads.
LOCK = threading.RLock()
# These have the instruction, but run it in microcode: slower than doing without.
_SLOW_TO_DEPOSIT = ("bdver4", "znver1", "znver2")
_HASTY_PASSES = ("always_inliner", "global_dead_code_eliminate", "sroa", "simplify_cfg")


@functools.cache
def features() -> str:
    """Lists what this processor can do, as "+avx2,-avx512f" does."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.check_jit_execution()
    return str(binding.get_host_cpu_features().flatten())


def target_machine(level: int = 2) -> binding.TargetMachine:
    host = features()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(binding.get_host_cpu_name(), host, opt=level, jit=True)


def identity() -> str:
    """Names all that compiled code depends on here. Raises OSError where it could not be run."""
    return " ".join([llvmlite.__version__, binding.get_process_triple(), binding.get_host_cpu_name(), features()])


def has_bit_deposit() -> bool:
    return "+bmi2" in features().split(",") and binding.get_host_cpu_name() not in _SLOW_TO_DEPOSIT


def optimised(text: str, passes: int | Sequence[str] = 2) -> binding.ModuleRef:
    """Reads a module, and runs LLVM's own pipeline of that level on it, or those passes, such as "sroa"."""
    with LOCK:
        machine = target_machine()
        module = binding.parse_assembly(text)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = binding.create_pipeline_tuning_options(speed_level=passes if isinstance(passes, int) else 2)
        tuning.loop_unrolling = False
        builder = binding.create_pass_builder(machine, tuning)
        if isinstance(passes, int):
            manager = builder.getModulePassManager()
        else:
            manager = binding.create_new_module_pass_manager()
            for name in passes:
                getattr(manager, f"add_{name}_pass")()
        manager.run(module, builder)
        return module


def emit(module: binding.ModuleRef, level: int = 2) -> bytes:
    """Generates a module's machine code, with that much care: from 0 to 3."""
    with LOCK:
        return bytes(target_machine(level).emit_object(module))


def compile_object(text: str, is_hasty: bool = False) -> bytes:
    """Compiles a module. In haste that takes a third of the time, and the code is up to a third slower."""
    with LOCK:
        return emit(optimised(text, _HASTY_PASSES), 1) if is_hasty else emit(optimised(text))


def compile_roughly(text: str) -> bytes:
    """Compiles a module as it stands. That takes about a twentieth of the time, and the code is slower."""
    return emit(optimised(text, ()), 0)


class Loaded:
    """Machine code in memory. It stays there while this object lives."""

    def __init__(self, object_code: bytes) -> None:
        with LOCK:
            self._object_code, self._addresses = object_code, dict[str, int]()
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
            self._engine.add_object_file(binding.ObjectFileRef.from_data(object_code))
            self._engine.finalize_object()

    def function(self, name: str, parameters: int) -> Callable[..., int]:
        """Finds a function, which takes addresses and numbers alike. Other threads run while it does."""
        if name not in self._addresses:
            # This waits for any thread that is compiling.
            with LOCK:
                self._addresses[name] = self._engine.get_function_address(name)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * parameters)(self._addresses[name])
