#!/usr/bin/env python3
"""Deconvolves a stack of frames and one large picture on a Dask cluster, a device for each worker.

It makes up its own data, and compares the cluster's results with one process's.
"""
import argparse
import collections
import contextlib
import logging
from typing import Any

import dask.array as da
import numpy as np
from distributed import Client, Nanny, Scheduler, SpecCluster
from numpy.typing import NDArray

import texfft

Array = NDArray[Any]
ITERATIONS = 10


def usable_devices() -> list[texfft.Device]:
    """The GPUs, or the software renderer where there is none."""
    return [device for device in texfft.devices() if not device.software] or texfft.devices()


def take_device(number: int) -> texfft.Device:
    """Runs on a worker. If its machine has more workers than devices, some share one."""
    devices = usable_devices()
    texfft.set_device(devices[number % len(devices)])
    return texfft.devices()[texfft.get_device()]


def assign_devices(client: Client) -> None:
    workers_on: collections.Counter[str] = collections.Counter()
    for address in sorted(client.nthreads()):
        host = address.rpartition(":")[0]
        device = client.run(take_device, workers_on[host], workers=[address])[address]
        workers_on[host] += 1
        print(f"{address} runs on device {device.id}, {device.name}")


def local_cluster(workers: int) -> SpecCluster:
    """Dask spawns the workers, which matters: a child of fork could not use a device.

    LocalCluster would serve its status pages to the whole network, even without a dashboard.
    """
    private: dict[str, Any] = {"host": "127.0.0.1", "dashboard": False,
                               "dashboard_address": "127.0.0.1:0"}
    worker = {"cls": Nanny,
              "options": {"nthreads": 1, "silence_logs": logging.WARNING, **private}}
    return SpecCluster({number: worker for number in range(workers)},
                       {"cls": Scheduler, "options": {"port": 0, **private}},
                       silence_logs=logging.WARNING)


def deconvolve(block: Array, psf: Array) -> Array:
    return texfft.deconvolve(block, psf, num_iter=ITERATIONS, channel_axis=None)


def deconvolve_stack(stack: Any, psf: Array) -> Any:
    """Frames do not depend on one another, so a block is any number of whole ones."""
    blocks = stack.rechunk({1: -1, 2: -1})
    return blocks.map_blocks(deconvolve, psf=psf, meta=np.empty((0, 0, 0), "f"))


def deconvolve_picture(picture: Any, psf: Array) -> Any:
    """An iteration blurs twice, so a pixel depends on none further away than `reach`. Tiles that
    overlap by that much have no seams. The picture's own borders are left to texfft."""
    reach = tuple(2 * ITERATIONS * (side // 2) for side in psf.shape)
    return picture.map_overlap(deconvolve, depth=reach, boundary="none", psf=psf,
                               meta=np.empty((0, 0), "f"))


def blurred_stars(shape: tuple[int, ...], psf: Array) -> Array:
    rng = np.random.default_rng(1)
    sky = 20 + 5000 * (rng.random(shape) < 0.002).astype(np.float32)
    return rng.poisson(texfft.convolve(sky, psf)).astype(np.uint16)


def compare(name: str, result: Array, wanted: Array) -> None:
    difference = np.abs(result - wanted).max() / wanted.max()
    print(f"{name}: differs from one process by {difference:.1e} of its peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler", help="a running cluster's address; by default one is "
                                            "started on this machine")
    parser.add_argument("--workers", type=int, help="in that one; by default one for each device")
    parser.add_argument("--frames", type=int, default=64)
    parser.add_argument("--side", type=int, default=2048, help="of the large picture")
    options = parser.parse_args()

    bell = np.exp(-np.arange(-3, 4) ** 2 / 3)
    psf = np.outer(bell, bell) / bell.sum() ** 2
    stack = blurred_stars((options.frames, options.side // 4, options.side // 4), psf)
    picture = blurred_stars((options.side, options.side), psf)

    with contextlib.ExitStack() as cleanup:
        cluster = options.scheduler or cleanup.enter_context(
            local_cluster(options.workers or len(usable_devices())))
        client = cleanup.enter_context(Client(cluster))
        assign_devices(client)
        frames = deconvolve_stack(da.from_array(stack, chunks=(4, -1, -1)), psf)
        tiles = deconvolve_picture(da.from_array(picture, chunks=options.side // 2), psf)
        compare("stack", frames.compute(), deconvolve(stack, psf))
        compare("picture", tiles.compute(), deconvolve(picture, psf))


if __name__ == "__main__":
    main()
