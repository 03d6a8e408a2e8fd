"""Everyday PyOpenCL on integers: arrays, generated kernels, rectangles, maps and events."""
import numpy as np
import pyopencl as cl
import pyopencl.array as cla

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
numbers = np.random.default_rng(7).integers(0, 1000, 4096, dtype=np.int32)

array = cla.to_device(queue, numbers)
assert ((3 * array + 1).get() == 3 * numbers + 1).all()
assert cla.sum(array).get() == numbers.sum()

program = cl.Program(
    context, "kernel void square(global int *a) { a[get_global_id(0)] *= a[get_global_id(0)]; }"
).build()
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
launch = program.square(queue, numbers.shape, None, buffer)
squares = np.empty_like(numbers)
cl.enqueue_copy(queue, squares, buffer, is_blocking=False).wait()
assert (squares == numbers**2).all() and launch.profile.end >= launch.profile.start

tile = np.zeros((4, 8), np.int32)
cl.enqueue_copy(queue, tile, buffer, buffer_origin=(16, 2), host_origin=(4, 1), region=(24, 3),
                buffer_pitches=(256,), host_pitches=(32,))
assert (tile[1:, 1:7] == squares.reshape(-1, 64)[2:5, 4:10]).all()

mapped, _ = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ | cl.map_flags.WRITE, 0,
                                  numbers.shape, np.int32)
mapped[:] = numbers + 1
mapped.base.release()
program.square(queue, numbers.shape, None, buffer)
cl.enqueue_copy(queue, squares, buffer)
assert (squares == (numbers + 1) ** 2).all()
print("ok")
