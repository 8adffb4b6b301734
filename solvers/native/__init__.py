"""Compiles kernels, which are inner loops written in Python, and loads them as machine code.

A kernel is declared by a function that returns its entry points:

    def sliding_kernel():
        from .loops import expand_layer, search
        return search, expand_layer

    kernel = load_kernel(sliding_kernel)
    kernel.search(kernel.pointer(board), depth)

An entry point returns an int. Each parameter is an `int`, or a flat array annotated as in
`Annotated[Any, "uint8"]`, and it may call any function in the kernel's files. Compiled code checks
no bounds and sees no Ctrl-C, so callers validate first, and an entry point must return often.

Other packages may use `loader`.
"""
