"""What ONNX's own node tests leave out of the operators on windows and images."""

import numpy as np
import pytest


def noise(*shape):
    return np.random.default_rng(sum(shape)).standard_normal(shape).astype(np.float32)


def floats(*values):
    return np.array(values, np.float32)


@pytest.mark.parametrize(("opset", "scales"), [(7, None), (9, floats(1, 2)), (10, floats(1, 2))])
def test_old_resizing_has_asymmetric_coordinates(run_node, opset, scales):
    op = "Resize" if opset == 10 else "Upsample"
    inputs = [floats([0, 4])] + ([] if scales is None else [scales])
    attributes = {"scales": [1.0, 2.0]} if scales is None else {}
    [y] = run_node(op, inputs, opset=opset, mode="linear", **attributes)
    np.testing.assert_array_equal(y, [[0, 2, 4, 4]])


def test_old_nearest_resizing_rounds_up_when_it_shrinks(run_node):
    [y] = run_node("Resize", [floats(0, 1, 2, 3), floats(0.6)], opset=10)
    np.testing.assert_array_equal(y, [0, 2])


def test_resize_takes_empty_inputs_for_missing_ones(run_node):
    inputs = [floats(1, 2), floats(), floats(), np.array([4])]
    [y] = run_node("Resize", inputs, opset=11)
    np.testing.assert_array_equal(y, [1, 1, 2, 2])


def test_grid_sample_had_other_names_for_its_modes(run_node, reference_node):
    inputs = [noise(1, 2, 4, 5), noise(1, 3, 2, 2)]
    [y] = run_node("GridSample", inputs, opset=16, mode="bicubic")
    [expected] = reference_node("GridSample", inputs, mode="cubic")
    np.testing.assert_allclose(y, expected, atol=1e-5)


def test_roi_align_had_no_half_pixels(run_node, reference_node):
    inputs = [noise(1, 2, 6, 6), floats([1, 0.5, 4, 5]), np.array([0])]
    [y] = run_node("RoiAlign", inputs, opset=10, output_width=2)
    [expected] = reference_node(
        "RoiAlign", inputs, output_width=2, coordinate_transformation_mode="output_half_pixel"
    )
    np.testing.assert_allclose(y, expected, atol=1e-5)


def test_max_roi_pool(run_node):
    x = noise(2, 3, 4, 4)
    [y] = run_node("MaxRoiPool", [x, floats([1, 0, 0, 3, 1])], pooled_shape=[1, 2])
    np.testing.assert_array_equal(y[0, :, 0], x[1, :, :2].reshape(3, 2, 2, 2).max(axis=(1, 3)))


def test_average_pool_counts_padding_as_pytorch_does(run_node):
    window = {"kernel_shape": [3], "strides": [2], "pads": [1, 1]}
    x = floats([[3, 6, 9, 12]])
    [y] = run_node("AveragePool", [x], ceil_mode=1, count_include_pad=1, **window)
    np.testing.assert_allclose(y, [[[3, 9, 6]]], rtol=1e-6)


def test_global_lp_pool(run_node):
    x = noise(2, 3, 5)
    [y] = run_node("GlobalLpPool", [x], p=1)
    np.testing.assert_allclose(y, np.abs(x).sum(axis=2, keepdims=True), rtol=1e-6)


def test_lrn_of_even_size_reaches_further_forwards(run_node):
    x = noise(2, 5, 3)
    squares = np.pad(x * x, [(0, 0), (0, 1), (0, 0)])
    [y] = run_node("LRN", [x], size=2, alpha=2.0, beta=0.5)
    np.testing.assert_allclose(y, x / np.sqrt(1 + squares[:, :-1] + squares[:, 1:]), rtol=1e-5)


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"auto_pad": "SAME"}, "auto_pad must be one of"),
        ({"auto_pad": "VALID", "pads": [1, 1]}, "pads and auto_pad"),
        ({"strides": [1], "pads": [1]}, "pads must have 2 numbers"),
        ({"strides": [1, 1]}, "1 spatial axes"),
        ({"strides": [0]}, "stride"),
    ],
)
def test_a_window_that_does_not_fit_is_refused(run_node, attributes, cause):
    with pytest.raises(ValueError, match=cause):
        run_node("Conv", [noise(1, 1, 4), noise(1, 1, 2)], **attributes)
