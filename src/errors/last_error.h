// libnd4j's error channel: one code and one message for each thread.
#pragma once

#include <string_view>

namespace sd::last_error {

/// Sets the code to 1.
void set(std::string_view message) noexcept;

/// The same with the message of the exception that is being handled.
void setFromException() noexcept;

int code() noexcept;

/// Resets the code to 0. The text stays valid until the thread's next error.
const char* take() noexcept;

}  // namespace sd::last_error

namespace sd {

/// What the exception that is being handled says. Valid until its handler ends.
const char* currentExceptionText() noexcept;

}  // namespace sd
