"""Living in one process with threads, forks and PyTorch."""

import multiprocessing
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ndops


def test_other_threads_run_during_an_op():
    x = np.ones((512, 512))
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())

    # With so long an interval, the other thread gets the GIL only if the op gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(1000):
            if not ran.is_set():
                ndops.matmul(x, x)
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing_after_parallel_work(method):
    x = np.ones((400, 400), np.float32)
    expected = ndops.matmul(x, x)
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.starmap_async(ndops.matmul, [(x, x)] * 2).get(timeout=120)
    assert_array_equal(results, [expected] * 2)


def test_tensors_of_pytorch():
    torch = pytest.importorskip("torch")
    x = torch.linspace(-3, 3, 400 * 400).reshape(400, 400)

    assert_allclose(ndops.selu(x.T), torch.selu(x.T), atol=1e-6)
    assert_allclose(ndops.matmul(x, x), x @ x, rtol=1e-3, atol=1e-2)
    assert torch.equal(ndops.abs(x.bfloat16()), x.bfloat16().abs())
    assert ndops.cast(x, dtype=torch.float16).dtype == torch.float16

    out = torch.zeros(400, 800)[:, ::2]
    assert ndops.abs(x, out=out) is out
    assert torch.equal(out, x.abs())

    with pytest.raises(ValueError, match="detach"):
        ndops.selu(x.requires_grad_())
