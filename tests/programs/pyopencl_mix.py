"""usage: pyopencl_mix.py STEPS

Does array operations of random kinds and sizes, the same in each run, and prints their time.
"""

import random
import sys
import time

import numpy
import pyopencl
import pyopencl.array

MAX_LENGTH = 2000
LIVE_ARRAYS = 16

context = pyopencl.Context(pyopencl.get_platforms()[0].get_devices()[:1])
queue = pyopencl.CommandQueue(context)
chance = random.Random(1)


def upload():
    length = chance.randint(1, MAX_LENGTH)
    return pyopencl.array.to_device(queue, numpy.arange(length, dtype=numpy.float32))


def download(array):
    array.get()
    return array


def total(array):
    pyopencl.array.sum(array).get()
    return array


OPERATIONS = [
    lambda array: upload(),
    lambda array: array + array,
    lambda array: array * numpy.float32(chance.random()),
    lambda array: array.copy(),
    lambda array: array.fill(numpy.float32(chance.randint(0, 9))),
    download,
    total,
]

arrays = [upload() for _ in range(LIVE_ARRAYS)]
for operation in OPERATIONS:  # builds the kernels
    operation(arrays[0])
queue.finish()

start = time.perf_counter_ns()
for _ in range(int(sys.argv[1])):
    position = chance.randrange(LIVE_ARRAYS)
    arrays[position] = chance.choice(OPERATIONS)(arrays[position])
queue.finish()
print(f"total_ns={time.perf_counter_ns() - start}")
