#include "src/names.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "everyfloat/quantized.h"

namespace everyfloat {
namespace {

using Names = std::span<const char* const>;

const char* NameOf(Names names, int value) {
  return InRange(value, static_cast<int>(names.size())) ? names[value] : nullptr;
}

// Not strcasecmp: in a Turkish locale, the lower case of I is not i.
char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

template <class Enum>
ef_status Parse(Names names, const char* name, Enum* value) {
  if (name == nullptr || value == nullptr) return EF_ERROR_INVALID_ARGUMENT;
  for (size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::equal(std::string_view(name), std::string_view(names[i]), {}, Lower)) {
      *value = static_cast<Enum>(i);
      return EF_OK;
    }
  }
  return EF_ERROR_UNKNOWN_NAME;
}

}  // namespace
}  // namespace everyfloat

using namespace everyfloat;

const char* ef_op_name(ef_op op) { return NameOf(kOpNames, op); }
const char* ef_type_name(ef_type type) { return NameOf(kTypeNames, type); }
const char* ef_accuracy_name(ef_accuracy accuracy) { return NameOf(kAccuracyNames, accuracy); }
const char* ef_isa_name(ef_isa isa) { return NameOf(kIsaNames, isa); }

ef_status ef_op_from_name(const char* name, ef_op* op) { return Parse(kOpNames, name, op); }
ef_status ef_type_from_name(const char* name, ef_type* type) {
  return Parse(kTypeNames, name, type);
}
ef_status ef_accuracy_from_name(const char* name, ef_accuracy* accuracy) {
  return Parse(kAccuracyNames, name, accuracy);
}
ef_status ef_isa_from_name(const char* name, ef_isa* isa) { return Parse(kIsaNames, name, isa); }

size_t ef_type_size(ef_type type) { return InRange(type, EF_TYPE_COUNT) ? kTypeSizes[type] : 0; }

constexpr std::array<const char*, EF_ARITHMETIC_COUNT> kArithmeticNames = {"nearest", "tflite",
                                                                           "nnacl"};

const char* ef_arithmetic_name(ef_arithmetic arithmetic) {
  return NameOf(kArithmeticNames, arithmetic);
}
ef_status ef_arithmetic_from_name(const char* name, ef_arithmetic* arithmetic) {
  return Parse(kArithmeticNames, name, arithmetic);
}
