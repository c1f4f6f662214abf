#pragma once

#include <gtest/gtest.h>

#include "harness/settings.h"
#include "simd/dot_products.h"

namespace sd::test {

/// Runs `body` with each set of integer kernels that this processor has.
template <class Body>
void forEachIntegerPath(const Body& body) {
  forEachVectorTarget([&] {
    if (simd::usesVnni()) {
      SCOPED_TRACE("without VNNI");
      simd::allowVnni(false);
      body();
      simd::allowVnni(true);
    }
    body();
  });
}

}  // namespace sd::test
