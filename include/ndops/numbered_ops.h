// libnd4j's numbered ops, by the names that op sources use for them.
#pragma once

namespace sd::transform {

enum SameOps : int {
  Identity = 15,
};

enum StrictOps : int {
  SELU = 42,
};

}  // namespace sd::transform
