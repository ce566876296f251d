#pragma once

#include <bquad/core/types.hpp>
#include <functional>
#include <stdexcept>
#include <string_view>

namespace bquad {

/// A callback for long work, called on the caller's thread with the name of the stage, such as
/// "fitting", and the fraction done, from 0 to 1. Return false to cancel.
using Progress = std::function<bool(std::string_view stage, double fraction)>;

/// Thrown when a progress callback returns false.
struct Cancelled : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

void report(const Progress& progress, std::string_view stage, double fraction);

void report(const Progress& progress, std::string_view stage, Index done, Index total);

/// One that any thread may report to. Only this thread's reports are passed on, but once it has
/// cancelled, all are refused.
Progress shared_among_threads(const Progress& progress);

/// Maps the progress of step `step` of `steps` onto that of the whole.
Progress part_of(const Progress& whole, Index step, Index steps);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/core/progress.ipp>
#endif
