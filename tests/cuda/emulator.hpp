#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <map>

/// What the stand-in for the CUDA libraries has seen, for the tests tagged [emulated].
struct Emulator {
  std::map<const char*, std::size_t> allocations;
  std::size_t held = 0;
  std::size_t peak = 0;
  std::size_t uploaded = 0;
  std::size_t pinned = 0;
  int plans_made = 0;
  int launches = 0;
  /// The clock of its one multiprocessor.
  int kilohertz = 1'000'000;
  /// For each of its two devices, whether a call has opened a context there.
  std::array<std::atomic<bool>, 2> opened{};
  /// The call that finds this at 0 fails; each call lowers it.
  long calls_until_failure = -1;
};

inline Emulator emulator;
