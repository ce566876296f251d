#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/errors.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/rules/trapezoids.hpp>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace bquad::detail {

/// A vertical line moves to the right, and holds the edges that it meets in order of height. Every
/// second gap between them is inside. As in Shamos and Hoey (1976), edges that cross are neighbours
/// first, so only neighbours are checked.
class Sweep {
 public:
  Sweep(const std::vector<Matrix>& rings, Vector origin) : origin_(std::move(origin)) {
    std::vector<double> columns;
    std::array<double, 2> slacks{};
    for (const Matrix& ring : rings) {
      const Matrix offsets = centred(ring, origin_);
      columns.insert(columns.end(), column_of(offsets, 0), column_of(offsets, 1));
      for (Index axis = 0; axis < 2; ++axis) {
        slacks[axis] =
            std::max({slacks[axis], touching * copy_of_column(offsets, axis).maxCoeff(),
                      roundings * epsilon * largest_magnitude(copy_of_column(ring, axis))});
      }
    }
    slack_ = slacks[1];
    // An edge that is vertical but for rounding is made so.
    std::sort(columns.begin(), columns.end());
    double kept = -infinity;
    for (double& x : columns) {
      kept = x = x - kept > slacks[0] ? x : kept;
    }
    for (const Matrix& ring : rings) {
      const Matrix offsets = centred(ring, origin_);
      const auto vertex = [&](Index i) {
        return Vertex{*(std::upper_bound(columns.begin(), columns.end(), offsets(i, 0)) - 1),
                      offsets(i, 1)};
      };
      for (Index i = 0; i < ring.rows(); ++i) {
        add_edge(vertex(i), vertex((i + 1) % ring.rows()));
      }
    }
    std::sort(events_.begin(), events_.end(), [](const Event& a, const Event& b) {
      return std::pair(a.x, a.low) < std::pair(b.x, b.low);
    });
  }

  std::vector<Trapezoid> run() && {
    for (auto first = events_.begin(); first != events_.end();) {
      auto end = first;
      double high = first->high;
      for (; end != events_.end() && end->x == first->x && end->low <= high + slack_; ++end) {
        high = std::max(high, end->high);
      }
      pass({first, end}, high);
      first = end;
    }
    std::vector<Trapezoid> all;
    for (const std::vector<Trapezoid>& strip : strips_) {
      all.insert(all.end(), strip.begin(), strip.end());
    }
    return all;
  }

 private:
  /// Edges only touch if they are within this share of the polygon's size, or so many roundings of
  /// the user's coordinates.
  static constexpr double touching = 1e-10;
  static constexpr double roundings = 16;

  struct Vertex {
    double x;
    double y;
  };

  struct Edge {
    double left;
    double right;
    Side heights;
    /// Of the trapezoid that it is the bottom of.
    double since = 0;
    Index strip = 0;

    [[nodiscard]] double at(double x) const {
      return std::lerp(heights.left, heights.right, (x - left) / (right - left));
    }
  };

  /// An end of an edge, or the whole of a vertical one.
  struct Event {
    double x;
    double low;
    double high;
    Index starting = -1;
    bool ends = false;
  };

  void add_edge(Vertex from, Vertex to) {
    if (from.x == to.x) {
      events_.push_back({from.x, std::min(from.y, to.y), std::max(from.y, to.y)});
      return;
    }
    if (from.x > to.x) {
      std::swap(from, to);
    }
    events_.push_back({from.x, from.y, from.y, static_cast<Index>(edges_.size())});
    events_.push_back({to.x, to.y, to.y, -1, true});
    edges_.push_back({from.x, to.x, {from.y, to.y}});
  }

  /// Events that touch each other, on one vertical line and up to the height `high`.
  void pass(std::span<const Event> events, double high) {
    const double x = events.front().x;
    const auto count_below = [&](double y) -> Index {
      return std::partition_point(met_.begin(), met_.end(),
                                  [&](Index edge) { return edges_[edge].at(x) < y; }) -
             met_.begin();
    };
    // Whole pairs, so that each trapezoid has both its sides among them.
    const Index first = count_below(events.front().low - slack_) / 2 * 2;
    const Index end = ceil_div(count_below(high + slack_), 2) * 2;
    std::vector<Index> strips;
    std::vector<Index> next;
    for (Index place = first; place < end; ++place) {
      if (place % 2 == 0) {
        close(edges_[met_[place]], edges_[met_[place + 1]], x);
        strips.push_back(edges_[met_[place]].strip);
      }
      next.push_back(met_[place]);
    }
    take_events(events, high, next);
    std::stable_sort(next.begin(), next.end(), [&](Index a, Index b) {
      const double middle = std::midpoint(x, std::min(edges_[a].right, edges_[b].right));
      return edges_[a].at(middle) < edges_[b].at(middle);
    });
    for (std::size_t pair = 0; 2 * pair < next.size(); ++pair) {
      edges_[next[2 * pair]].since = x;
      edges_[next[2 * pair]].strip = pair < strips.size() ? strips[pair] : std::ssize(strips_);
      strips_.resize(std::max<std::size_t>(strips_.size(), edges_[next[2 * pair]].strip + 1));
    }
    const Index kept = std::min<Index>(end - first, std::ssize(next));
    std::copy_n(next.begin(), kept, met_.begin() + first);
    met_.insert(met_.erase(met_.begin() + first + kept, met_.begin() + end), next.begin() + kept,
                next.end());
    for (Index place = std::max<Index>(first, 1);
         place <= first + std::ssize(next) && place < std::ssize(met_); ++place) {
      require_order(edges_[met_[place - 1]], edges_[met_[place]], x);
    }
  }

  /// Takes out the edges that end, and puts in those that start.
  void take_events(std::span<const Event> events, double high, std::vector<Index>& edges) const {
    const double x = events.front().x;
    auto ended = std::erase_if(edges, [&](Index edge) {
      return edges_[edge].right == x && edges_[edge].heights.right <= high;
    });
    for (const Index edge : edges) {
      const double y = edges_[edge].at(x);
      for (const Event& event : events) {
        require_no_crossing(
            y <= event.low + slack_ || y >= event.high - slack_ || edges_[edge].left == x, x, y);
      }
    }
    for (const Event& event : events) {
      ended -= event.ends ? 1 : 0;
      if (event.starting >= 0) {
        edges.push_back(event.starting);
      }
    }
    require_no_crossing(ended == 0, x, high);
  }

  void close(const Edge& bottom, const Edge& top, double x) {
    const auto above = [&](double at) { return std::max(top.at(at), bottom.at(at)); };
    const Trapezoid piece{
        bottom.since, x, {bottom.at(bottom.since), bottom.at(x)}, {above(bottom.since), above(x)}};
    if (x > bottom.since && piece.left_height() + piece.right_height() > slack_) {
      strips_[bottom.strip].push_back(piece);
    }
  }

  void require_order(const Edge& lower, const Edge& upper, double x) const {
    const double end = std::min(lower.right, upper.right);
    const double now = upper.at(x) - lower.at(x);
    const double then = upper.at(end) - lower.at(end);
    if (std::min(now, then) < -slack_) {
      const double crossing = std::lerp(x, end, std::clamp(now / (now - then), 0.0, 1.0));
      require_no_crossing(false, crossing, lower.at(crossing));
    }
  }

  void require_no_crossing(bool holds, double x, double y) const {
    require(holds, "the polygon crosses itself near (", origin_[0] + x, ", ", origin_[1] + y,
            "), but its rings may only touch; list each ring's vertices in order around it");
  }

  Vector origin_;
  double slack_ = 0;
  std::vector<Edge> edges_;
  std::vector<Event> events_;
  std::vector<Index> met_;
  std::vector<std::vector<Trapezoid>> strips_;
};

BQUAD_INLINE std::vector<Trapezoid> trapezoids_of(const std::vector<Matrix>& rings,
                                                  const Vector& origin) {
  return Sweep(rings, origin).run();
}

}  // namespace bquad::detail
