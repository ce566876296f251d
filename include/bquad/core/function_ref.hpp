#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace bquad::detail {

template <class Signature>
class FunctionRef;

/// A parameter that takes anything callable, and refers to it. Unlike `std::function` it allocates
/// nothing, and compiles to one small function for each callable.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
    requires(!std::is_same_v<Callable, FunctionRef>)
  FunctionRef(const Callable& callable)
      : callable_(static_cast<const void*>(std::addressof(callable))), call_(call<Callable>) {}

  Result operator()(Arguments... arguments) const {
    return call_(callable_, std::forward<Arguments>(arguments)...);
  }

 private:
  template <class Callable>
  static Result call(const void* held, Arguments... arguments) {
    return static_cast<Result>(
        (*static_cast<const Callable*>(held))(std::forward<Arguments>(arguments)...));
  }

  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace bquad::detail
