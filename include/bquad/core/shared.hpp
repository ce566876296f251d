#pragma once

// Shared objects and stored callables that are cheap to compile. `std::make_shared` and
// `std::function` each bring dozens of functions for every type; here all types have one owner.

#include <bquad/core/function_ref.hpp>
#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace bquad::detail {

template <class T>
void delete_as(const void* object) {
  delete static_cast<const T*>(object);
}

/// Owns an object that `new` made.
template <class T>
std::shared_ptr<const void> owner_of(const T* object) {
  return {static_cast<const void*>(object), &delete_as<T>};
}

/// As `std::make_shared`.
template <class T, class... Arguments>
std::shared_ptr<T> shared_new(Arguments&&... arguments) {
  T* const object = new T(std::forward<Arguments>(arguments)...);
  return std::shared_ptr<T>(owner_of(object), object);
}

template <class Signature>
class Closure;

/// As `std::function`, but its copies share the callable, which therefore cannot be mutable.
template <class Result, class... Arguments>
class Closure<Result(Arguments...)> {
 public:
  Closure() : Closure(nullptr) {}
  Closure(std::nullptr_t) : call_(missing) {}

  template <class Callable>
    requires(!std::is_same_v<Callable, Closure>) &&
            requires(const Callable& callable) { callable(std::declval<Arguments>()...); }
  Closure(Callable callable) : Closure(std::in_place, new Callable(std::move(callable))) {}

  explicit operator bool() const { return static_cast<bool>(owner_); }

  Result operator()(Arguments... arguments) const {
    return call_(std::forward<Arguments>(arguments)...);
  }

 private:
  struct Missing {
    Result operator()(Arguments... /*arguments*/) const { throw std::bad_function_call(); }
  };
  static constexpr Missing missing{};

  template <class Callable>
  Closure(std::in_place_t /*tag*/, const Callable* callable)
      : owner_(owner_of(callable)), call_(*callable) {}

  std::shared_ptr<const void> owner_;
  FunctionRef<Result(Arguments...)> call_;
};

}  // namespace bquad::detail
