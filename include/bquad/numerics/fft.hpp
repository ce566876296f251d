#pragma once

// The only header that knows FFTW.

#include <fftw3.h>

#include <bquad/core/errors.hpp>
#include <bquad/core/threads.hpp>
#include <complex>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace bquad::detail {

/// The extents of an array whose last axis is contiguous.
using Shape = std::vector<Index>;

inline Index element_count(const Shape& shape) {
  Index count = 1;
  for (const Index extent : shape) {
    count *= extent;
  }
  return count;
}

/// The least even size not below `least` with no prime factor above 5, where FFTW is fastest.
inline Index smooth_size(Index least) {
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

/// A real array and its half spectrum, which share their storage. Transforms are unnormalised.
class RealFft {
 public:
  explicit RealFft(Shape shape)
      : shape_(std::move(shape)),
        lines_(element_count(shape_) / shape_.back()),
        half_(shape_.back() / 2 + 1),
        data_(fftw_alloc_complex(lines_ * half_), fftw_free) {
    if (!data_) {
      throw std::bad_alloc();
    }
    std::fill_n(line(0), 2 * spectrum_size(), 0.0);
  }

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Index spectrum_size() const { return lines_ * half_; }

  /// The real values along the last axis; `index` counts over the other axes.
  [[nodiscard]] double* line(Index index) { return &data_.get()[index * half_][0]; }

  [[nodiscard]] const double* line(Index index) const { return &data_.get()[index * half_][0]; }

  [[nodiscard]] std::complex<double>* spectrum() {
    // FFTW documents that the two complex types have one layout.
    return reinterpret_cast<std::complex<double>*>(data_.get());
  }

  void forward() { fftw_execute_dft_r2c(plan(true).get(), line(0), data_.get()); }
  void backward() { fftw_execute_dft_c2r(plan(false).get(), data_.get(), line(0)); }

 private:
  using Plan = std::shared_ptr<fftw_plan_s>;

  // Small transforms take less time than their planning, so their plans are kept. A plan serves
  // any array from FFTW's allocator, and FFTW_ESTIMATE does not touch the array.
  Plan plan(bool forward) {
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

  Shape shape_;
  Index lines_;
  Index half_;
  std::unique_ptr<fftw_complex, void (*)(void*)> data_;
};

/// Overwrites `signal`, times the count of its elements. `filter` is used up.
inline void circular_convolution(RealFft& signal, RealFft& filter) {
  parallel_for(2, static_cast<double>(element_count(signal.shape())),
               [&](Index which) { (which == 0 ? signal : filter).forward(); });
  Eigen::ArrayXcd::Map(signal.spectrum(), signal.spectrum_size()) *=
      Eigen::ArrayXcd::Map(filter.spectrum(), filter.spectrum_size());
  signal.backward();
}

}  // namespace bquad::detail
