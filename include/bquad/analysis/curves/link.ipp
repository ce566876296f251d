#pragma once

#include <algorithm>
#include <bquad/analysis/curves/link.hpp>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <cmath>
#include <limits>

namespace bquad::detail {

BQUAD_INLINE std::string_view link_name(LinkKind kind) {
  return kind == LinkKind::identity      ? ""
         : kind == LinkKind::square_root ? " of the square root"
         : kind == LinkKind::fourth_root ? " of the fourth root"
                                         : " of the logarithm";
}

BQUAD_INLINE Link::Link(LinkKind kind, const Vector& values) : kind_(kind) {
  const double least = values.minCoeff();
  const double greatest = values.maxCoeff();
  if (least < 0 && greatest > 0) {
    kind_ = LinkKind::identity;
  } else if (kind == LinkKind::logarithm && (least == 0 || greatest == 0)) {
    kind_ = LinkKind::fourth_root;
  }
  Vector linked = values;
  if (kind_ != LinkKind::identity) {
    sign_ = least < 0 ? -1 : 1;
    linked = apply(values);
  }
  if (linked.minCoeff() == linked.maxCoeff()) {  // the values differ in their last digit alone
    *this = Link(LinkKind::identity, values);
    return;
  }
  floor_ = linked.minCoeff() / 2;
  centre_ = linked.mean();
  scale_ = column_spreads(linked)[0];
}

BQUAD_INLINE Vector Link::apply(Vector values) const {
  transform_entries(values, [&](double value) {
    const double size = sign_ * value;
    return ((kind_ == LinkKind::identity      ? size
             : kind_ == LinkKind::square_root ? std::sqrt(size)
             : kind_ == LinkKind::fourth_root ? std::sqrt(std::sqrt(size))
                                              : std::log(size)) -
            centre_) /
           scale_;
  });
  return values;
}

BQUAD_INLINE Vector Link::undo(Vector linked) const {
  constexpr double greatest_logarithm = 700;  // of a double, nearly
  transform_entries(linked, [&](double value) { return centre_ + scale_ * value; });
  if (kind_ == LinkKind::logarithm) {
    return sign_ * exponentials_of(entrywise(std::move(linked), [](double value) {
             return std::min(std::max(value, -greatest_logarithm), +greatest_logarithm);
           }));
  }
  if (kind_ != LinkKind::identity) {
    transform_entries(linked, [&](double root) {
      const double value = square(std::max(root, floor_));
      return sign_ * (kind_ == LinkKind::fourth_root ? square(value) : value);
    });
  }
  return linked;
}

BQUAD_INLINE double Link::slope_at(double value) const {
  const double size = std::abs(value);
  return sign_ * scale_ *
         (kind_ == LinkKind::identity      ? 1
          : kind_ == LinkKind::square_root ? 2 * std::sqrt(size)
          : kind_ == LinkKind::fourth_root ? 4 * std::sqrt(size) * std::sqrt(std::sqrt(size))
                                           : size);
}

BQUAD_INLINE Interval Link::range() const {
  const double nearest =
      kind_ == LinkKind::logarithm || floor_ > 0 ? std::numeric_limits<double>::min() : 0;
  return kind_ == LinkKind::identity ? Interval{-infinity, infinity}
         : sign_ > 0                 ? Interval{nearest, infinity}
                                     : Interval{-infinity, -nearest};
}

}  // namespace bquad::detail
