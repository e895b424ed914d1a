// Every coefficient in src/ is what the command recorded above it prints.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>
#include <vector>

#include "test/fit/command.h"

namespace everyfloat::test {
namespace {

using Array = std::vector<double>;

// The numbers between the first braces of `text`.
Array Literals(const std::string& text) {
  const size_t open = text.find('{') + 1;
  std::istringstream list(text.substr(open, text.find('}', open) - open));
  Array values;
  for (std::string item; list >> std::ws && std::getline(list, item, ',');) {
    values.push_back(std::strtod(item.c_str(), nullptr));
  }
  return values;
}

struct Audit {
  int commands = 0;
  std::string faults;
};

Audit Check(std::istream& source) {
  static const std::regex kComment(R"(\s*//\s*(.*))");
  static const std::regex kArray(R"((\[\w*\]|array\b.*\w)\s*=?\s*(\{|$))");
  static const std::regex kHexFloat(R"(0x[\da-f.]+p[-+]?\d)", std::regex::icase);
  const std::string prefix = "everyfloat fit ";
  Audit audit;
  std::string command;
  std::vector<Array> due;  // What the next declarations must hold.
  bool exact = false;
  for (std::string line; std::getline(source, line);) {
    if (std::smatch comment; std::regex_match(line, comment, kComment)) {
      const std::string words = comment[1];
      exact |= words.starts_with("Exact:");
      if (!command.empty() || words.starts_with(prefix)) command += words + " ";
      continue;
    }
    if (!command.empty()) {
      ++audit.commands;
      const Outcome outcome = RunFit(command.substr(prefix.size()) + "--format hex");
      if (outcome.status != 0) audit.faults += command + "fails: " + outcome.text;
      std::istringstream printed(outcome.text);
      for (std::string list; std::getline(printed, list) && list.starts_with('{');) {
        due.push_back(Literals(list));
      }
      command.clear();
    }
    std::string statement = line;
    const bool is_array =
        line.find("const") != std::string::npos && std::regex_search(line, kArray);
    while (is_array && line.find(';') == std::string::npos && std::getline(source, line)) {
      statement += line;
    }
    if (!due.empty()) {
      if (Literals(statement) != due.front()) audit.faults += "differs: " + statement + "\n";
      due.erase(due.begin());
    } else if (is_array && !exact && std::regex_search(statement, kHexFloat)) {
      audit.faults += "has no command: " + statement + "\n";
    }
    exact = false;
  }
  if (!command.empty() || !due.empty()) audit.faults += "a command has no array\n";
  return audit;
}

TEST(Coefficients, AreWhatTheirCommandsPrint) {
  int commands = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("src")) {
    if (!entry.is_regular_file()) continue;
    std::ifstream source(entry.path());
    const Audit audit = Check(source);
    EXPECT_EQ(audit.faults, "") << entry.path();
    commands += audit.commands;
  }
  EXPECT_GT(commands, 10);
}

TEST(Coefficients, PlantedFaultsAreFound) {
  const auto passes = [](const std::string& text) {
    std::istringstream source(text);
    return Check(source).faults.empty();
  };
  const std::string command =
      "// everyfloat fit '(1+x/2)/(1+x/4)' --domain=0:1\n//   --degree 1/1 --type f32\n";
  const std::string numerator = "constexpr float kP[] = {0x1p+0f,\n    0x1p-1f};\n";
  EXPECT_TRUE(passes(command + numerator + "constexpr float kQ[] = {0x1p+0f, 0x1p-2f};\n"));
  EXPECT_FALSE(passes(command + numerator + "constexpr float kQ[] = {0x1p+0f, 0x1.000002p-2f};\n"));
  EXPECT_FALSE(passes(command + numerator));
  EXPECT_FALSE(passes("// everyfloat fit log --domain=0:1 --degree 1 --type f32\n" + numerator));
  EXPECT_FALSE(passes("// From a book.\n" + numerator));
  EXPECT_TRUE(passes("// Exact: powers of two.\n" + numerator));
}

}  // namespace
}  // namespace everyfloat::test
