#pragma once

#include <bquad/measures/any_measure.hpp>
#include <cstdint>

namespace bquad::detail {

/// The most points that a search may be asked for. Its model could not use more at one time.
inline constexpr Index most_batch = 2048;

void require_batch(Index count);

/// What a planner has been told, and the points that it is waiting for, in the user's coordinates.
struct Ledger {
  explicit Ledger(Index dimension) : x(0, dimension), failed(0, dimension), pending(0, dimension) {}

  void expect(const Points& points);

  /// Fresh points of the measure at or near those wanted, which are then pending. Throws
  /// `MeasureUsedUp` if there are none.
  Matrix propose(const Matrix& wanted, const AnyMeasure& measure, std::uint64_t seed);

  /// Checks the rows, and takes all of them or none.
  void tell(const Points& points, const ConstBlock& values, bool allows_minus_infinity);

  void tell_failed(const Points& points);

  /// The points told, failed and pending.
  [[nodiscard]] Matrix taken() const;

  Matrix x;
  Vector y;
  Matrix failed;
  Matrix pending;

 private:
  void finish(const Matrix& points);
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/ledger.ipp>
#endif
