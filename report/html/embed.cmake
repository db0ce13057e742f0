# Joins the page, its scripts and the system's copies of Chart.js, d3-hierarchy and Prism into a source
# file of jescape::report. It runs at configure time, and again when one of them changes.

# Looks below each prefix, such as /usr or one in CMAKE_PREFIX_PATH, where Debian and where npm would put the file.
function(jescape_find_web_file variable debian_path npm_path)
  find_file(${variable} NAMES share/${debian_path} node_modules/${npm_path}
    PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} NO_DEFAULT_PATH REQUIRED)
endfunction()

jescape_find_web_file(JESCAPE_CHART_JS javascript/chart.js/chart.min.js chart.js/dist/chart.min.js)
jescape_find_web_file(JESCAPE_D3_HIERARCHY nodejs/d3-hierarchy/dist/d3-hierarchy.min.js
  d3-hierarchy/dist/d3-hierarchy.min.js)
jescape_find_web_file(JESCAPE_PRISM nodejs/prismjs/components/prism-core.min.js prismjs/components/prism-core.min.js)
jescape_find_web_file(JESCAPE_CHART_JS_LICENCE doc/libjs-chart.js/copyright chart.js/LICENSE.md)
jescape_find_web_file(JESCAPE_D3_HIERARCHY_LICENCE doc/node-d3-hierarchy/copyright d3-hierarchy/LICENSE)
jescape_find_web_file(JESCAPE_PRISM_LICENCE doc/node-prismjs/copyright prismjs/LICENSE)

# Sets `variable` to the texts of the files, one after the other.
function(jescape_read_files variable)
  set(joined "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    string(APPEND joined "${text}\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

block()
  set(web ${CMAKE_CURRENT_LIST_DIR}/web)
  set(scripts dom model charts lines overview filters sites source site flame heap main)
  list(TRANSFORM scripts REPLACE ".+" "${web}/\\0.js")
  set(grammars core clike java kotlin scala)
  cmake_path(GET JESCAPE_PRISM PARENT_PATH prism)
  list(TRANSFORM grammars REPLACE ".+" "${prism}/prism-\\0.min.js")

  jescape_read_files(page ${web}/page.html)
  jescape_read_files(STYLE ${web}/style.css)
  jescape_read_files(SCRIPTS ${scripts})
  jescape_read_files(LIBRARIES ${JESCAPE_CHART_JS} ${JESCAPE_D3_HIERARCHY} ${grammars})
  jescape_read_files(LICENCES ${JESCAPE_CHART_JS_LICENCE} ${JESCAPE_D3_HIERARCHY_LICENCE} ${JESCAPE_PRISM_LICENCE})
  string(REPLACE "</script" "<\\/script" LIBRARIES "${LIBRARIES}")
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" LIBRARIES "${LIBRARIES}")
  string(REPLACE "<" "&lt;" LICENCES "${LICENCES}")
  set(DATA ")asset\"sv;\nconst std::string_view page_after_data = R\"asset(")
  string(CONFIGURE "${page}" page @ONLY)

  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/html_assets.cpp @ONLY CONTENT [[
#include "report/html/assets.h"
using namespace std::string_view_literals;
namespace jescape::report {
const std::string_view page_before_data = R"asset(@page@)asset"sv;
}
]])
endblock()

target_sources(jescape-report PRIVATE ${PROJECT_BINARY_DIR}/html_assets.cpp)
