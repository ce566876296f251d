#pragma once

#include <atomic>
#include <bquad/core/errors.hpp>
#include <bquad/core/progress.hpp>
#include <bquad/core/shared.hpp>
#include <memory>

namespace bquad::detail {

BQUAD_INLINE void report(const Progress& progress, std::string_view stage, double fraction) {
  require<Cancelled>(!progress || progress(stage, fraction), "cancelled while ", stage);
}

BQUAD_INLINE void report(const Progress& progress, std::string_view stage, Index done,
                         Index total) {
  report(progress, stage, static_cast<double>(done) / static_cast<double>(total));
}

/// Tells threads apart, without the cost of <thread>.
inline const void* mark_of_this_thread() {
  thread_local char mark = 0;
  return &mark;
}

BQUAD_INLINE Progress shared_among_threads(const Progress& progress) {
  if (!progress) {
    return {};
  }
  return
      [progress, owner = mark_of_this_thread(), cancelled = shared_new<std::atomic<bool>>(false)](
          std::string_view stage, double fraction) {
        if (!*cancelled && mark_of_this_thread() == owner) {
          *cancelled = !progress(stage, fraction);
        }
        return !*cancelled;
      };
}

BQUAD_INLINE Progress part_of(const Progress& whole, Index step, Index steps) {
  if (!whole) {
    return {};
  }
  return [=](std::string_view stage, double fraction) {
    return whole(stage, (static_cast<double>(step) + fraction) / static_cast<double>(steps));
  };
}

}  // namespace bquad::detail
