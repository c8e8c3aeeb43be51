"""Compiling kernels without gather and scatter instructions.

With AVX-512, LLVM uses them for any loop that indexes one array by another. On many processors they
are several times slower than plain loads, which doubles the time of a search with symmetries.
numba's own setting for this would change the user's other code too, so each function is marked.
"""

from typing import Any

from numba.core.compiler import Compiler

AVOIDED = "+prefer-no-gather,+prefer-no-scatter"


class Tuned(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        codegen = self.state.targetctx.codegen()
        library = self.state.library = codegen.create_library("kernel")
        library.enable_object_caching()
        features, add = codegen.magic_tuple()[2], library.add_ir_module

        def add_marked(module: Any) -> None:
            for function in module.functions:
                if not function.is_declaration:  # llvmlite's own `add` knows only bare words
                    set.add(function.attributes, f'"target-features"="{features},{AVOIDED}"')
            add(module)

        if "+avx" in features:
            library.add_ir_module = add_marked


# Compiling a step for linking only, which halves the time that a first run takes.
#
# numba optimises every function and makes machine code for it, and then again within each caller.
# A step is only ever inlined, so here it is handed on as it is, and what stays behind is emptied.
# This leans on numba's private names. Where they are missing, a step is compiled like any function.

PRIVATE = ("_finalized", "_final_module", "_get_module_for_linking", "_optimize_final_module")


class ForLinking(Tuned):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        library = self.state.library
        if all(hasattr(library, name) for name in PRIVATE):
            optimise = library._optimize_final_module

            def hand_on() -> None:
                library._finalized = True
                shared = library._get_module_for_linking()  # a copy, which the library keeps
                library._finalized = False
                if shared is not library._final_module:
                    for function in library._final_module.functions:
                        if not function.is_declaration:
                            function.linkage = "internal"
                optimise()

            library._optimize_final_module = hand_on
