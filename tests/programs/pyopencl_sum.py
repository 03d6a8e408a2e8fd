"""Adds and reduces integer arrays through PyOpenCL."""

import numpy
import pyopencl
import pyopencl.array

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
numbers = pyopencl.array.to_device(queue, numpy.arange(1000, dtype=numpy.int32))
print(pyopencl.array.sum(numbers + numbers).get())
