"""Writing into PyTorch's tensors, and reading those that are misaligned."""

import pytest

import ndops

torch = pytest.importorskip("torch")


def encode_in_a_graph(x):
    graph = ndops.Graph()
    graph.run(graph.add("y", "encode_bitmap", "x", threshold=1), {"x": x})


WRITES = {
    "out": lambda x: ndops.square(x, out=x),
    "out of arrays": lambda x: ndops.square([1.0, 2.0], out=x),
    "a view": lambda x: ndops.square(x[:1], out=x[1:]),
    "one of several": lambda x: ndops.top_k(x, k=2, out=(x, None)),
    "changed input": lambda x: ndops.encode_bitmap(x, threshold=1),
    "named input": lambda x: ndops.encode_bitmap(updates=x, threshold=1),
    "graph": encode_in_a_graph,
}


@pytest.mark.parametrize("write", WRITES)
def test_autograd_notices_a_write(write):
    x = torch.tensor([2.0, 3.0], dtype=torch.float64)
    loss = (torch.ones_like(x, requires_grad=True) * x).sum()
    WRITES[write](x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_reading_is_no_write():
    x = torch.tensor([2.0, 3.0])
    ndops.square(x, out=torch.empty(2))
    ndops.add(x, 1)
    assert x._version == 0


def test_an_inference_tensor_has_no_counter():
    with torch.inference_mode():
        x = torch.tensor([2.0, 3.0])
    assert ndops.square(x, out=x).tolist() == [4, 9]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int64])
def test_a_misaligned_tensor_is_read_from_a_copy(dtype):
    x = torch.arange(-3, 3).to(dtype)
    memory = bytearray(b"." + x.view(torch.uint8).numpy().tobytes())
    misaligned = torch.frombuffer(memory, dtype=dtype, offset=1)
    assert misaligned.data_ptr() % 2 == 1

    assert torch.equal(ndops.abs(misaligned.view(2, 3).T), x.view(2, 3).T.abs())
    with pytest.raises(TypeError, match="out must be an aligned array"):
        ndops.abs(x, out=misaligned)
