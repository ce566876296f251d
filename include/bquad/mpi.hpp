#pragma once

// Low-rank models across machines. Each rank accumulates its own share of the data. Every function
// here is collective: all ranks of the communicator call it, and all get its result or its error.
// A failed MPI call throws `std::runtime_error`.

#include <mpi.h>

#include <array>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/low_rank/accumulator.hpp>
#include <limits>

namespace bquad {
namespace detail {

/// The ranks of a communicator, on a copy of it whose errors come back to us. The host's own error
/// handler stays as it was.
class Ranks {
 public:
  explicit Ranks(MPI_Comm communicator) {
    int started = 0;
    int finished = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    require(started != 0 && finished == 0,
            "MPI is not running; call bquad::mpi between MPI_Init and MPI_Finalize");
    require(communicator != MPI_COMM_NULL,
            "communicator is MPI_COMM_NULL, but must hold this rank");
    require_success(MPI_Comm_dup(communicator, &copy_));
    MPI_Comm_set_errhandler(copy_, MPI_ERRORS_RETURN);
    MPI_Comm_rank(copy_, &rank_);
  }

  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks() { MPI_Comm_free(&copy_); }

  [[nodiscard]] int mine() const { return rank_; }

  void reduce(double* values, Index count, MPI_Op operation) const {
    constexpr Index piece = Index{1} << 27U;  // MPI counts are ints
    for_each_range(0, count, piece, [&](Index first, Index size) {
      check(MPI_Allreduce(MPI_IN_PLACE, values + first, static_cast<int>(size), MPI_DOUBLE,
                          operation, copy_));
    });
  }

  [[nodiscard]] double reduced(double value, MPI_Op operation) const {
    reduce(&value, 1, operation);
    return value;
  }

  void broadcast(std::string& message, int root) const {
    int length = static_cast<int>(message.size());
    check(MPI_Bcast(&length, 1, MPI_INT, root, copy_));
    message.resize(length);
    check(MPI_Bcast(message.data(), length, MPI_CHAR, root, copy_));
  }

  /// Throws on every rank unless all have the same vector, to rounding.
  void require_same(const Vector& values, std::string_view complaint) const {
    const auto size = static_cast<double>(values.size());
    const double longest = reduced(size, MPI_MAX);
    require(longest == reduced(size, MPI_MIN), complaint);
    Vector least = values;
    Vector most = values;
    reduce(least.data(), least.size(), MPI_MIN);
    reduce(most.data(), most.size(), MPI_MAX);
    require(least.isApprox(most, 1e-12), complaint);
  }

 private:
  static void require_success(int status) {
    if (status != MPI_SUCCESS) {
      std::array<char, MPI_MAX_ERROR_STRING> cause{};
      int length = 0;
      MPI_Error_string(status, cause.data(), &length);
      fail<std::runtime_error>("an MPI call failed: ", std::string_view(cause.data(), length));
    }
  }

  /// A collective call can fail on some ranks alone, so they tell the others.
  void check(int status) const {
    int worst = MPI_SUCCESS;  // which is 0, and errors are positive
    require_success(MPI_Allreduce(&status, &worst, 1, MPI_INT, MPI_MAX, copy_));
    require_success(status);
    require<std::runtime_error>(worst == MPI_SUCCESS, "an MPI call failed on another rank");
  }

  MPI_Comm copy_ = MPI_COMM_NULL;
  int rank_ = 0;
};

inline Sums summed_everywhere(Sums sums, const Ranks& ranks) {
  // Any rank's shift will do, so long as all use it. A rank with no rows has no vectors yet.
  constexpr double no_shift = std::numeric_limits<double>::lowest();
  const double shift = ranks.reduced(sums.count > 0 ? sums.shift : no_shift, MPI_MAX);
  sums.move_shift(shift > no_shift ? shift : 0);
  for (Vector* part : {&sums.gram, &sums.values, &sums.ones}) {
    const auto size = static_cast<Index>(ranks.reduced(static_cast<double>(part->size()), MPI_MAX));
    *part = sums.count > 0 ? *part : Vector::Zero(size);
    ranks.reduce(part->data(), size, MPI_SUM);
  }
  for (double* scalar : {&sums.count, &sums.weight, &sums.total, &sums.squares}) {
    ranks.reduce(scalar, 1, MPI_SUM);
  }
  require_countable(sums.count);
  return sums;
}

}  // namespace detail

namespace mpi {

/// Runs `work`, which must not itself communicate. If it throws on any rank, every rank throws
/// `std::runtime_error` with the message of the lowest that failed, so that none is left waiting.
/// Wrap each rank's reading and `add` calls in it.
inline void together(const std::function<void()>& work, MPI_Comm communicator = MPI_COMM_WORLD) {
  const detail::Ranks ranks(communicator);
  std::string message;
  try {
    work();
  } catch (const std::exception& error) {
    message = detail::text("on rank ", ranks.mine(), ": ", error.what());
  } catch (...) {
    message = detail::text("on rank ", ranks.mine(), ": an unknown error");
  }
  constexpr int nobody = std::numeric_limits<int>::max();
  const auto first =
      static_cast<int>(ranks.reduced(message.empty() ? nobody : ranks.mine(), MPI_MIN));
  if (first != nobody) {
    ranks.broadcast(message, first);
    throw std::runtime_error(message);
  }
}

/// An accumulator that holds every rank's rows. A rank may have none. Throws
/// `std::invalid_argument` unless all were made with the same kernel, measure, policy and seed.
inline Accumulator merged(Accumulator mine, MPI_Comm communicator = MPI_COMM_WORLD) {
  using Access = detail::StreamAccess;
  const detail::Ranks ranks(communicator);
  ranks.require_same(Access::basis(mine).fingerprint(),
                     "the ranks' accumulators have different features; give all the "
                     "same kernel, measure, policy and seed");
  ranks.require_same(Vector::Constant(1, Access::mass(mine)),
                     "the ranks' measures differ in mass; give all the same measure");
  Access::sums(mine) = detail::summed_everywhere(Access::sums(mine), ranks);
  Box& bounds = Access::bounds(mine);
  ranks.reduce(bounds.lower.data(), bounds.lower.size(), MPI_MIN);
  ranks.reduce(bounds.upper.data(), bounds.upper.size(), MPI_MAX);
  return mine;
}

/// A posterior that holds the rows that every rank has given to `recheck`. Each rank's posterior
/// must come from the merged accumulator.
inline StreamedPosterior merged(StreamedPosterior mine, MPI_Comm communicator = MPI_COMM_WORLD) {
  const detail::Ranks ranks(communicator);
  for (double* scalar : detail::StreamAccess::residuals(mine).sums()) {
    ranks.reduce(scalar, 1, MPI_SUM);
  }
  return mine;
}

}  // namespace mpi
}  // namespace bquad
