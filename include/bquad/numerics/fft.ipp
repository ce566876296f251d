#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/fft.hpp>
#include <limits>
#include <map>
#include <mutex>
#include <new>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Index element_count(const Shape& shape) {
  Index count = 1;
  for (const Index extent : shape) {
    count *= extent;
  }
  return count;
}

BQUAD_INLINE Index smooth_size(Index least) {
  Index best = std::numeric_limits<Index>::max();
  for (Index fives = 2; fives < 5 * least + 5; fives *= 5) {
    for (Index threes = fives; threes < 3 * least + 3; threes *= 3) {
      Index size = threes;
      while (size < least) {
        size *= 2;
      }
      best = std::min(best, size);
    }
  }
  return best;
}

/// FFTW may execute plans concurrently, but not make or destroy them. Being inline and no
/// template, this function has one mutex for the whole program.
inline std::recursive_mutex& fftw_planner_mutex() {
  static std::recursive_mutex mutex;
  // Guards against a host program that plans at the same time.
  [[maybe_unused]] static const bool guarded = (fftw_make_planner_thread_safe(), true);
  return mutex;
}

BQUAD_INLINE RealFft::RealFft(Shape shape)
    : shape_(std::move(shape)),
      lines_(element_count(shape_) / shape_.back()),
      half_(shape_.back() / 2 + 1),
      data_(fftw_alloc_complex(lines_ * half_), fftw_free) {
  if (!data_) {
    throw std::bad_alloc();
  }
  std::fill_n(line(0), 2 * spectrum_size(), 0.0);
}

BQUAD_INLINE void RealFft::forward() {
  fftw_execute_dft_r2c(plan(true).get(), line(0), data_.get());
}

BQUAD_INLINE void RealFft::backward() {
  fftw_execute_dft_c2r(plan(false).get(), data_.get(), line(0));
}

// Small transforms take less time than their planning, so their plans are kept. A plan serves
// any array from FFTW's allocator, and FFTW_ESTIMATE does not touch the array.
BQUAD_INLINE RealFft::Plan RealFft::plan(bool forward) {
  constexpr Index largest_kept = Index{1} << 16U;
  const std::scoped_lock lock(fftw_planner_mutex());
  static std::map<std::pair<Shape, bool>, Plan> kept;
  const std::pair key(shape_, forward);
  if (const auto found = kept.find(key); found != kept.end()) {
    return found->second;
  }
  const std::vector<int> extents(shape_.begin(), shape_.end());
  const int rank = static_cast<int>(extents.size());
  fftw_plan made =
      forward ? fftw_plan_dft_r2c(rank, extents.data(), line(0), data_.get(), FFTW_ESTIMATE)
              : fftw_plan_dft_c2r(rank, extents.data(), data_.get(), line(0), FFTW_ESTIMATE);
  require<std::runtime_error>(made != nullptr, "FFTW could not plan a transform");
  Plan owned(made, [](fftw_plan finished) {
    const std::scoped_lock destroy_lock(fftw_planner_mutex());
    fftw_destroy_plan(finished);
  });
  if (spectrum_size() <= largest_kept && kept.size() < 256) {
    kept.emplace(key, owned);
  }
  return owned;
}

BQUAD_INLINE void circular_convolution(RealFft& signal, RealFft& filter) {
  parallel_for(2, static_cast<double>(element_count(signal.shape())),
               [&](Index which) { (which == 0 ? signal : filter).forward(); });
  Eigen::ArrayXcd::Map(signal.spectrum(), signal.spectrum_size()) *=
      Eigen::ArrayXcd::Map(filter.spectrum(), filter.spectrum_size());
  signal.backward();
}

}  // namespace bquad::detail
