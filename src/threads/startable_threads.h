#pragma once

namespace sd {

/// How many of `wanted` more threads OpenMP can safely be asked for: it ends the process when it
/// cannot start one. Under a limit on threads or memory, half of the room is left to the host.
int startableThreads(int wanted) noexcept;

}  // namespace sd
