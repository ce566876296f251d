#pragma once

#include <bquad/cuda/fft_plan.hpp>
#include <bquad/cuda/staging.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <map>
#include <mutex>
#include <optional>

namespace bquad::detail::gpu {

/// One device, with its libraries' handles and its memory budget.
class Context {
 public:
  /// While it lives, this thread has the context to itself and the device is the current one.
  class Turn {
   public:
    explicit Turn(const Context& context) : lock_(context.mutex_), current_(context.device_) {
      check(current_.status(), "select the device");
    }

   private:
    std::scoped_lock<std::mutex> lock_;
    CurrentDevice current_;
  };

  Context(int device, std::optional<std::size_t> memory_budget) : device_(device) {
    int devices = 0;
    check(cudaGetDeviceCount(&devices), "find a GPU");
    require(device >= 0 && device < devices, "device is ", device, ", but must be from 0 to ",
            devices - 1);
    const Turn turn(*this);
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas), "start");
    blas_ = {blas, {device}};
    cusolverDnHandle_t solver = nullptr;
    check(cusolverDnCreate(&solver), "start");
    solver_ = {solver, {device}};
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "find the device's free memory");
    budget_ = memory_budget.value_or(free / 10 * 9);
    pool_ = Pool(budget_);
    // As on the card's data sheet: a multiply and an add in each double-precision lane.
    const double capability = attribute(cudaDevAttrComputeCapabilityMajor) +
                              attribute(cudaDevAttrComputeCapabilityMinor) / 10;
    const double single_lanes = capability <= 8 ? 64 : 128;
    peak_ = 2e3 * attribute(cudaDevAttrClockRate) * attribute(cudaDevAttrMultiProcessorCount) *
            single_lanes / attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  }

  /// Double-precision operations a second, at the boost clock and with no tensor cores.
  [[nodiscard]] double peak() const { return peak_; }

  /// How many rows one launch may have, if each takes so many operations. A display's driver ends a
  /// launch after about two seconds, so this allows an eighth of that at the card's peak.
  [[nodiscard]] Index launch_rows(double operations) const {
    constexpr double seconds = 0.25;
    constexpr double most = 1U << 30U;
    return static_cast<Index>(std::clamp(seconds * peak_ / operations, 1.0, most));
  }

  /// An empty one, which must not outlive the context.
  [[nodiscard]] Array array() const { return Array(pool_); }

  [[nodiscard]] cublasHandle_t blas() const { return blas_.get(); }
  [[nodiscard]] cusolverDnHandle_t solver() const { return solver_.get(); }

  /// These two are made when they are first needed, and only in a `Turn`.
  [[nodiscard]] const Staging& staging() const {
    constexpr Index longest_buffer = Index{1} << 21U;  // a millisecond's copying
    return staging_ ? *staging_ : staging_.emplace(std::min(longest_buffer, array_limit() + 1));
  }

  /// Plans hold memory, so only those of the last shape are kept.
  [[nodiscard]] const FftPlan& plan(const Shape& shape, cufftType type) const {
    if (shape != planned_shape_) {
      plans_.clear();
      planned_shape_ = shape;
    }
    return plans_.try_emplace(type, shape, type).first->second;
  }

  void require_memory(std::string_view what, double doubles, std::string_view alternative) const {
    detail::require_memory(text("on the GPU, ", what), doubles, budget_, alternative);
  }

  /// Work that goes in blocks holds at most eight arrays, each of at most this many doubles.
  [[nodiscard]] Index array_limit() const {
    return static_cast<Index>(std::min(budget_ / sizeof(double) / 8, std::size_t{1} << 27U));
  }

  /// The rows of this width in one such array.
  [[nodiscard]] Index block_rows(Index width) const {
    require_memory("the smallest block", 8 * static_cast<double>(width), "use the CPU");
    return std::max(array_limit() / width, Index{1});
  }

  /// How many ways to cut each row's `terms` so as to fill the device, with `sums` from each.
  [[nodiscard]] Index slices(Index rows, Index terms, Index sums = 1) const {
    constexpr Index threads = Index{1} << 19U;
    return std::max(std::min({threads / rows, terms / 16, array_limit() / (rows * sums)}),
                    Index{1});
  }

  /// c += op(a) b
  void add_product(const View& c, const View& a, As a_as, const View& b) const {
    const double one = 1;

    check(cublasDgemm(blas(), operation(a_as), CUBLAS_OP_N, size(c.rows), size(c.cols),
                      size(b.rows), &one, a.data, size(a.stride), b.data, size(b.stride), &one,
                      c.data, size(c.stride)),
          "multiply matrices");
  }

  /// The lower triangle of c += scale op(a) op(a)'
  void add_outer_product(const View& c, const View& a, As a_as, double scale = 1) const {
    const double one = 1;
    check(cublasDsyrk(blas(), CUBLAS_FILL_MODE_LOWER, operation(a_as), size(c.rows),
                      size(a_as == As::is ? a.cols : a.rows), &scale, a.data, size(a.stride), &one,
                      c.data, size(c.stride)),
          "update a matrix");
  }

  /// b = op(lower)^-1 b
  void solve_triangular(const View& lower, As lower_as, const View& b) const {
    if (b.cols > 1) {
      solve_on(CUBLAS_SIDE_LEFT, lower, lower_as, b);
      return;
    }
    check(cublasDtrsv(blas(), CUBLAS_FILL_MODE_LOWER, operation(lower_as), CUBLAS_DIAG_NON_UNIT,
                      size(b.rows), lower.data, size(lower.stride), b.data, 1),
          "solve a system");
  }

  /// b = b lower'^-1
  void solve_triangular_rows(const View& lower, const View& b) const {
    solve_on(CUBLAS_SIDE_RIGHT, lower, As::transposed, b);
  }

 private:
  [[nodiscard]] double attribute(cudaDeviceAttr which) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, device_), "describe the device");
    return value;
  }

  void solve_on(cublasSideMode_t side, const View& lower, As lower_as, const View& b) const {
    const double one = 1;
    check(cublasDtrsm(blas(), side, CUBLAS_FILL_MODE_LOWER, operation(lower_as),
                      CUBLAS_DIAG_NON_UNIT, size(b.rows), size(b.cols), &one, lower.data,
                      size(lower.stride), b.data, size(b.stride)),
          "solve a system");
  }

  static int size(Count count) { return static_cast<int>(count); }
  static cublasOperation_t operation(As as) { return as == As::is ? CUBLAS_OP_N : CUBLAS_OP_T; }

  int device_;
  std::size_t budget_ = 0;
  double peak_ = 0;
  mutable std::mutex mutex_;
  Pool pool_;
  std::unique_ptr<cublasContext, ReleaseOn<cublasDestroy>> blas_;
  std::unique_ptr<cusolverDnContext, ReleaseOn<cusolverDnDestroy>> solver_;
  mutable std::optional<Staging> staging_;
  mutable Shape planned_shape_;
  mutable std::map<cufftType, FftPlan> plans_;
};

template <class Task>
void run(const Task& task, Index rows, Index slices = 1) {
  launch(task, rows, slices);
  check(cudaGetLastError(), "launch a kernel");
}

/// Runs a task that leaves each slice's sums in `shares`, and adds them to `totals`.
template <class Task>
void add_sums(const Task& task, Index rows, const View& totals) {
  run(task, rows, task.shares.cols);
  run(AddShares{task.shares, totals}, totals.rows);
}

}  // namespace bquad::detail::gpu
