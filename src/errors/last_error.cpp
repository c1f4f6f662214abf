#include "errors/last_error.h"

#include <exception>
#include <new>

#include "logging/log.h"

namespace sd {
namespace {

// A fixed buffer, so that running out of memory can be reported too.
struct Channel {
  int code;
  char message[1024];
};

thread_local Channel channel;

}  // namespace

void last_error::set(std::string_view message) noexcept {
  channel.code = 1;
  channel.message[message.copy(channel.message, sizeof(channel.message) - 1)] = '\0';
  logging::write(logging::Level::Error, message);
}

void last_error::setFromException() noexcept {
  set(currentExceptionText());
}

int last_error::code() noexcept {
  return channel.code;
}

const char* last_error::take() noexcept {
  channel.code = 0;
  return channel.message;
}

const char* currentExceptionText() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& exception) {
    return exception.what();
  } catch (...) {
    return "an exception of an unknown type was thrown";
  }
}

}  // namespace sd
