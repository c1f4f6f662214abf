#include "abi.h"

namespace sd::libnd4j {

LIBND4J_API int lastErrorCode() {
  return last_error::code();
}

LIBND4J_API const char* lastErrorMessage() {
  return last_error::take();
}

}  // namespace sd::libnd4j
