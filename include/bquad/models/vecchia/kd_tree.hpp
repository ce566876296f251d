#pragma once

// Finds the rows near a place, in the distance that a kernel implies.

#include <bquad/kernels/erased/any_kernel.hpp>
#include <vector>

namespace bquad::detail {

/// What each input's differences are multiplied by, so that rows that are near tell most of each
/// other. It is 0 for an input that the kernel ignores.
Vector input_weights(const AnyKernel& kernel, const Points& x);

/// Halves the rows across their longest side, again and again. Node 0 holds them all.
class KdTree {
 public:
  struct Node {
    Index first = 0;
    Index count = 0;
    /// The other child follows it. A leaf has 0.
    Index child = 0;
    Index axis = 0;
    double cut = infinity;
  };

  KdTree() = default;
  KdTree(const Points& x, const Vector& weights);

  [[nodiscard]] Index size() const { return std::ssize(nodes_); }
  [[nodiscard]] const Node& operator[](Index node) const { return nodes_[node]; }

  [[nodiscard]] std::vector<Index> rows(Index node) const;

  /// The largest nodes with at most so many rows. They divide all of space between them.
  [[nodiscard]] std::vector<Index> cells(Index most) const;

  /// The child on whose side a row of x lies.
  [[nodiscard]] Index child_for(Index node, const Points& x, Index row) const;

  /// The rows nearest the node's box, and then its own, which make `count` in all.
  [[nodiscard]] std::vector<Index> neighbourhood(Index node, Index count) const;

 private:
  [[nodiscard]] Index width() const { return std::ssize(axes_); }
  [[nodiscard]] const double* point(Index place) const { return &points_[place * width()]; }
  [[nodiscard]] const double* lower(Index node) const { return &corners_[2 * node * width()]; }
  [[nodiscard]] const double* upper(Index node) const { return lower(node) + width(); }

  /// Squared, from the node's box to another.
  [[nodiscard]] double gap(Index node, const double* from, const double* to) const;

  void add_node(Index first, Index count);
  void split(Index node);

  std::vector<Index> axes_;  // those with weight
  Vector weights_;
  Vector origin_;
  std::vector<Index> order_;    // of the rows, so that each node's are together
  std::vector<double> points_;  // in that order, weighted, one after another
  std::vector<double> corners_;
  std::vector<Node> nodes_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/vecchia/kd_tree.ipp>
#endif
