#pragma once

#include <bquad/core/errors.hpp>
#include <functional>

namespace bquad {

/// Told the stage of long work and the share of it done, on the calling thread. Return false to
/// cancel.
using Progress = std::function<bool(std::string_view stage, double fraction)>;

/// Thrown when a progress callback returns false.
struct Cancelled : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

inline void report(const Progress& progress, std::string_view stage, double fraction) {
  require<Cancelled>(!progress || progress(stage, fraction), "cancelled while ", stage);
}

inline void report(const Progress& progress, std::string_view stage, Index done, Index total) {
  report(progress, stage, static_cast<double>(done) / static_cast<double>(total));
}

/// Maps the progress of step `step` of `steps` onto that of the whole.
inline Progress part_of(const Progress& whole, Index step, Index steps) {
  if (!whole) {
    return {};
  }
  return [=](std::string_view stage, double fraction) {
    return whole(stage, (static_cast<double>(step) + fraction) / static_cast<double>(steps));
  };
}

}  // namespace detail
}  // namespace bquad
