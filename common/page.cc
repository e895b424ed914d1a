#include "common/page.h"

#include "common/page_assets.h"

namespace everyfloat {
namespace {

std::string Replaced(std::string_view text, char what, std::string_view with) {
  std::string result;
  for (size_t at; (at = text.find(what)) != std::string_view::npos; text.remove_prefix(at + 1)) {
    result.append(text.substr(0, at)).append(with);
  }
  return result.append(text);
}

}  // namespace

std::string Page(std::string_view title, std::string_view body, std::string_view json,
                 std::string_view script) {
  std::string page = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>)";
  page.append(Replaced(Replaced(title, '&', "&amp;"), '<', "&lt;")).append("</title>\n");
  page.append("<style>").append(kPageStyle).append("</style>\n<body>\n").append(body);
  // JSON has a '<' only inside a string, where the escape means the same and closes no tag.
  page.append(R"(<script id="data" type="application/json">)");
  page.append(Replaced(json, '<', "\\u003c")).append("</script>\n");
  page.append("<script>").append(kChartLibrary).append("</script>\n");
  page.append("<script>'use strict';\n");
  page.append("const DATA = JSON.parse(document.getElementById('data').textContent);\n");
  return page.append(script).append("</script>\n</html>\n");
}

}  // namespace everyfloat
