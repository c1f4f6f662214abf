"""Writes sums.onnx, which sums the rows of a matrix, for the other languages' examples."""

import onnx
import onnx.parser

MODEL = """
<ir_version: 10, opset_import: ["" : 18]>
sums (float[rows, 3] x) => (float[rows] sums) <float[3] ones = {1, 1, 1}> {
  sums = MatMul(x, ones)
}
"""

if __name__ == "__main__":
    onnx.save(onnx.parser.parse_model(MODEL), "sums.onnx")
