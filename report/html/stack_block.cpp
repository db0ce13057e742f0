#include "driver/costs/stack_tree.h"
#include "report/heap/wording.h"
#include "report/html/blocks.h"

namespace jescape::report {
namespace {

using driver::StackNode;
using llvm::json::OStream;

/// Frames with less of the bytes are left out, which bounds the page however long the recording is.
constexpr double least_drawn_share = 1e-4;

void write_frame(OStream& json, const StackNode& node, const LineCosts& costs) {
  if (node.objects) {
    const llvm::StringRef type = node.objects->type;
    json.attribute("name", type.empty() ? site_label(*node.objects) : type.substr(type.rfind('.') + 1).str());
    json.attribute("cause", objects_text(*node.objects));
  } else if (node.frame) {
    json.attribute("name", method_label(*node.frame));
    if (node.frame->is_in_input())
      json.attributeObject("spot", [&] { write_spot_fields(json, *node.frame, ""); });
  } else {
    json.attribute("name", "all");
  }
  json.attribute("figure", figure_text(node.amount, costs));
  json.attributeArray("bytes", [&] {
    for (const double bytes : node.amount.by_fate) json.value(std::round(bytes));
  });
}

}  // namespace

void write_stack_block(OStream& json, const PageContent& content) {
  json.array([&] {
    if (!content.costs.is_measured()) return;
    const std::vector<StackNode> tree = driver::stack_tree(content.heap.stacks);
    const double least = least_drawn_share * tree.front().amount.bytes();
    struct Kept {
      std::uint32_t node;
      std::int64_t parent;
    };
    std::vector<Kept> kept = {{0, -1}};
    for (std::size_t next = 0; next < kept.size(); ++next) {
      const StackNode& node = tree[kept[next].node];
      json.object([&] {
        json.attribute("parent", kept[next].parent);
        write_frame(json, node, content.costs);
      });
      for (const std::uint32_t child : node.children) {
        if (tree[child].amount.bytes() >= least) kept.push_back({child, static_cast<std::int64_t>(next)});
      }
    }
  });
}

}  // namespace jescape::report
