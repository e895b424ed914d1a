#include "fit/expression.h"

#include <map>
#include <utility>

#include "fit/sollya.h"

namespace everyfloat::fit {

using sollya::Object;

struct Expression::Tree {
  Object root;
};

namespace {

Object Construct(sollya_base_function_t head, sollya_obj_t first = nullptr,
                 sollya_obj_t second = nullptr) {
  sollya::Start();
  sollya_obj_t result = nullptr;
  sollya_lib_construct_function(&result, head, first, second);
  return Object(result);
}

// The same function over `x`, without abs, floor, ceil or nearestint, which have no Taylor model.
// One that bends or steps within `x` stays.
Object Smoothed(const Object& function, const Interval& x, bool& may_jump) {
  sollya_base_function_t head{};
  int arity = 0;
  sollya_lib_get_head_function(&head, function.get());
  sollya_lib_get_function_arity(&arity, function.get());
  if (arity == 0 || head == SOLLYA_BASE_FUNC_FREE_VARIABLE) {
    return Object(sollya_lib_copy_obj(function.get()));
  }
  Object operands[2];
  for (int i = 0; i < arity; ++i) {
    sollya_obj_t operand = nullptr;
    sollya_lib_get_nth_subfunction(&operand, function.get(), i + 1);
    operands[i] = Smoothed(Object(operand), x, may_jump);
  }
  Object result = Construct(head, operands[0].get(), operands[1].get());
  if (head == SOLLYA_BASE_FUNC_ABS) {
    const auto range = sollya::Enclose(operands[0], x);
    if (range && range->low >= 0) return std::move(operands[0]);
    if (range && range->high <= 0) return Construct(SOLLYA_BASE_FUNC_NEG, operands[0].get());
  } else if (head == SOLLYA_BASE_FUNC_FLOOR || head == SOLLYA_BASE_FUNC_CEIL ||
             head == SOLLYA_BASE_FUNC_NEARESTINT) {
    const auto range = sollya::Enclose(result, x);
    if (range && range->low == range->high) return sollya::Constant(range->low);
    may_jump = true;
  }
  return result;
}

}  // namespace

void SetPrecision(int bits) {
  mpf_set_default_prec(bits);
  sollya_lib_set_prec(sollya::Constant(bits).get());
}

Expression::Expression(Tree tree) : tree_(std::make_shared<Tree>(std::move(tree))) {}
Expression::Expression(const Rational& constant) : Expression(Tree{sollya::Constant(constant)}) {}
Expression Expression::X() { return Expression(Tree{Construct(SOLLYA_BASE_FUNC_FREE_VARIABLE)}); }
Expression Expression::Pi() { return Expression(Tree{Construct(SOLLYA_BASE_FUNC_PI)}); }

std::optional<Expression> Expression::Into(std::string_view function) const {
  static const std::map<std::string_view, sollya_base_function_t> kHeads = {
      {"abs", SOLLYA_BASE_FUNC_ABS},         {"sqrt", SOLLYA_BASE_FUNC_SQRT},
      {"exp", SOLLYA_BASE_FUNC_EXP},         {"expm1", SOLLYA_BASE_FUNC_EXP_M1},
      {"log", SOLLYA_BASE_FUNC_LOG},         {"log1p", SOLLYA_BASE_FUNC_LOG_1P},
      {"log2", SOLLYA_BASE_FUNC_LOG_2},      {"log10", SOLLYA_BASE_FUNC_LOG_10},
      {"sin", SOLLYA_BASE_FUNC_SIN},         {"asin", SOLLYA_BASE_FUNC_ASIN},
      {"cos", SOLLYA_BASE_FUNC_COS},         {"acos", SOLLYA_BASE_FUNC_ACOS},
      {"tan", SOLLYA_BASE_FUNC_TAN},         {"atan", SOLLYA_BASE_FUNC_ATAN},
      {"sinh", SOLLYA_BASE_FUNC_SINH},       {"asinh", SOLLYA_BASE_FUNC_ASINH},
      {"cosh", SOLLYA_BASE_FUNC_COSH},       {"acosh", SOLLYA_BASE_FUNC_ACOSH},
      {"tanh", SOLLYA_BASE_FUNC_TANH},       {"atanh", SOLLYA_BASE_FUNC_ATANH},
      {"erf", SOLLYA_BASE_FUNC_ERF},         {"erfc", SOLLYA_BASE_FUNC_ERFC},
      {"floor", SOLLYA_BASE_FUNC_FLOOR},     {"ceil", SOLLYA_BASE_FUNC_CEIL},
      {"rint", SOLLYA_BASE_FUNC_NEARESTINT},
  };
  const auto head = kHeads.find(function);
  if (head == kHeads.end()) return {};
  return Expression(Tree{Construct(head->second, tree_->root.get())});
}

Expression Expression::operator-() const {
  return Expression(Tree{Construct(SOLLYA_BASE_FUNC_NEG, tree_->root.get())});
}

#define EF_BINARY(NAME, HEAD)                                                             \
  Expression Expression::NAME(const Expression& other) const {                            \
    return Expression(Tree{Construct(HEAD, tree_->root.get(), other.tree_->root.get())}); \
  }
EF_BINARY(operator+, SOLLYA_BASE_FUNC_ADD)
EF_BINARY(operator-, SOLLYA_BASE_FUNC_SUB)
EF_BINARY(operator*, SOLLYA_BASE_FUNC_MUL)
EF_BINARY(operator/, SOLLYA_BASE_FUNC_DIV)
EF_BINARY(Pow, SOLLYA_BASE_FUNC_POW)
#undef EF_BINARY

std::optional<Real> Expression::At(const Real& x) const {
  const auto value = sollya::Value(tree_->root, Rational(x));
  if (!value) return {};
  return Real(*value);
}

std::optional<Interval> Expression::Enclose(const Interval& x) const {
  return sollya::Enclose(tree_->root, x);
}

std::optional<TaylorModel> Expression::Model(const Interval& x, int order) const {
  for (const Rational& end : {x.low, x.high}) {
    if (!ModelAbout(end, {end, end}, 1)) return ModelAbout(end, x, order);
  }
  return ModelAbout(x.Middle(), x, order);
}

std::optional<TaylorModel> Expression::ModelAbout(const Rational& center, const Interval& x,
                                                  int order) const {
  // Sollya cancels a common zero only in its relative form, whose remainder is otherwise wider.
  const bool relative = center != x.Middle();
  bool may_jump = false;
  const std::vector<Object> form = sollya::Elements(Object(sollya_lib_taylorform(
      Smoothed(tree_->root, x, may_jump).get(), sollya::Constant(order).get(),
      sollya::Constant(center).get(), sollya::Range(x).get(),
      Object(relative ? sollya_lib_relative() : sollya_lib_absolute()).get(), nullptr)));
  if (form.size() != 3) return {};
  const auto remainder = sollya::Bounds(form[2]);
  const std::vector<Object> errors = sollya::Elements(form[1]);
  if (!remainder || std::ssize(errors) != order + 1) return {};

  TaylorModel model{center};
  const Rational radius = Interval{x.low - center, x.high - center}.Magnitude();
  Rational power = 1;
  for (int k = 0; k <= order; ++k, power *= radius) {
    const Object term(sollya_lib_coeff(form[0].get(), sollya::Constant(k).get()));
    const auto coefficient = sollya::Enclose(term, {});
    const auto error = sollya::Bounds(errors[k]);
    if (!coefficient || !error) return {};
    model.coefficients.push_back(coefficient->low);
    model.remainder += (coefficient->high - coefficient->low + error->Magnitude()) * power;
  }
  model.remainder += remainder->Magnitude() * (relative ? power : 1);
  return model;
}

std::optional<Rational> Expression::Exactly() const {
  Rational value;
  if (!sollya_lib_get_constant_as_mpq(value.get_mpq_t(), tree_->root.get())) return {};
  return value;
}

bool Expression::MayJump(const Interval& x) const {
  bool may_jump = false;
  Smoothed(tree_->root, x, may_jump);
  return may_jump;
}

}  // namespace everyfloat::fit
