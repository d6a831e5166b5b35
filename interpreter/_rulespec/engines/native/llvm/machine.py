"""Compiles LLVM's text for this processor, and loads the result."""

import ctypes
import functools
import threading
from collections.abc import Callable

import llvmlite
from llvmlite import binding

# LLVM's shared context is not safe between threads.
_LOCK = threading.RLock()
# These have the instruction, but run it in microcode: slower than doing without.
_SLOW_TO_DEPOSIT = ("bdver4", "znver1", "znver2")


@functools.cache
def _features() -> str:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.check_jit_execution()
    return str(binding.get_host_cpu_features().flatten())


def _target_machine(level: int = 2) -> binding.TargetMachine:
    features = _features()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(binding.get_host_cpu_name(), features, opt=level, jit=True)


def identity() -> str:
    """Names all that compiled code depends on here. Raises OSError where it could not be run."""
    return " ".join([llvmlite.__version__, binding.get_process_triple(), binding.get_host_cpu_name(), _features()])


def has_bit_deposit() -> bool:
    return "+bmi2" in _features().split(",") and binding.get_host_cpu_name() not in _SLOW_TO_DEPOSIT


def compile_object(text: str, is_hasty: bool = False) -> bytes:
    """Compiles a module. In haste that takes a third of the time, and the code is up to a third slower."""
    with _LOCK:
        machine = _target_machine(1 if is_hasty else 2)
        module = binding.parse_assembly(text)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = False
        builder = binding.create_pass_builder(machine, tuning)
        passes = binding.create_new_module_pass_manager() if is_hasty else builder.getModulePassManager()
        if is_hasty:
            passes.add_always_inliner_pass()
            passes.add_global_dead_code_eliminate_pass()
            passes.add_sroa_pass()
            passes.add_simplify_cfg_pass()
        passes.run(module, builder)
        return bytes(machine.emit_object(module))


class Loaded:
    """Machine code in memory. It stays there while this object lives."""

    def __init__(self, object_code: bytes) -> None:
        with _LOCK:
            self._object_code, self._addresses = object_code, dict[str, int]()
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _target_machine())
            self._engine.add_object_file(binding.ObjectFileRef.from_data(object_code))
            self._engine.finalize_object()

    def function(self, name: str, parameters: int) -> Callable[..., int]:
        """Finds a function, which takes addresses and numbers alike. Other threads run while it does."""
        if name not in self._addresses:
            # This waits for any thread that is compiling.
            with _LOCK:
                self._addresses[name] = self._engine.get_function_address(name)
        return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * parameters)(self._addresses[name])
