// Whether the integer kernels use the processor's dot-product instructions.
#pragma once

namespace sd::simd {

/// Whether the current target has them here: AVX-512 VNNI for avx512, and AVX-VNNI for avx2.
bool usesVnni();

/// For tests of the other paths on a processor that has them.
void allowVnni(bool isAllowed);

}  // namespace sd::simd
