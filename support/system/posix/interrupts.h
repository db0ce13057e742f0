// The signals by which a user ends a program.
#pragma once

#include <array>
#include <csignal>

namespace jescape {

inline constexpr std::array interrupts = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

}  // namespace jescape
