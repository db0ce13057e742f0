#include "alloc-model/heap/site_list.h"

#include <llvm/ADT/STLExtras.h>

#include "support/error.h"
#include "support/glob.h"
#include "support/parallel.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

bool matches_class(StringRef glob, StringRef name, const llvm::Twine& member = "") {
  return glob_matches(glob, (name + member).str()) ||
         glob_matches(glob, (name.substr(name.rfind('.') + 1) + member).str());
}

bool matches(StringRef glob, const CodeLine& line) {
  if (line.class_name.empty()) return false;
  const std::string position = line.file + ':' + std::to_string(line.line);
  std::string folder = line.class_name.substr(0, line.class_name.rfind('.') + 1);
  std::ranges::replace(folder, '.', '/');
  return matches_class(glob, line.class_name) || matches_class(glob, line.class_name, "#" + line.method) ||
         matches_class(glob, line.class_name, "." + line.method) || glob_matches(glob, position) ||
         ("/" + glob).str().ends_with("/" + folder + position);
}

auto key_of(const CodeLine& line) { return std::tie(line.class_name, line.line, line.method); }

auto key_of(const SiteBytes& site) {
  return std::tuple_cat(key_of(site.site), key_of(site.allocation),
                        std::tie(site.type, site.finding, site.verdict, site.reason, site.obstacle.obstacle,
                                 site.removal, site.left_out));
}

}  // namespace

llvm::Error leave_out(llvm::ArrayRef<std::string> globs, Stacks& stacks) {
  for (const std::string& glob : globs) {
    std::vector<bool> by_frame;
    by_frame.reserve(stacks.frames.size());
    for (const CodeLine& frame : stacks.frames) by_frame.push_back(matches(glob, frame));
    bool is_used = false;
    for (StackBytes& stack : stacks.all) {
      if (llvm::any_of(stack.frames, [&](std::uint32_t frame) { return by_frame[frame]; }) ||
          matches_class(glob, stack.type) || (stack.frames.empty() && matches(glob, stack.site)))
        is_used = stack.left_out = true;
    }
    if (is_used) continue;
    return make_error("--without `" + glob +
                      "` matches no site that allocates; name one as `com.acme.Checkout#total`, "
                      "`Checkout.java:41` or by its type");
  }
  return llvm::Error::success();
}

std::vector<SiteBytes> rank_sites(llvm::ArrayRef<StackBytes> stacks) {
  // Stacks are large, so only pointers to them are sorted. The heaviest of a group comes first, and speaks
  // for it.
  auto order = llvm::to_vector(llvm::make_pointer_range(stacks));
  llvm::stable_sort(order, [](const SiteBytes* a, const SiteBytes* b) {
    auto by_key = key_of(*a) <=> key_of(*b);
    return by_key != 0 ? by_key < 0 : a->bytes > b->bytes;
  });
  struct Group {
    llvm::ArrayRef<const StackBytes*> stacks;
    double bytes;
  };
  std::vector<Group> groups;
  for (const StackBytes* const& stack : order) {
    if (!groups.empty() && key_of(*groups.back().stacks.front()) == key_of(*stack)) {
      groups.back() = {{groups.back().stacks.begin(), &stack + 1}, groups.back().bytes + stack->bytes};
    } else if (stack->bytes > 0) {
      groups.push_back({stack, stack->bytes});
    }
  }
  std::ranges::stable_sort(groups, {}, [](const Group& group) {
    return std::pair(group.stacks.front()->removal == Removal::ScalarReplacement, -group.bytes);
  });
  std::vector<SiteBytes> sites(groups.size());
  parallel_for(groups.size(), [&](std::size_t index) {
    sites[index] = *groups[index].stacks.front();
    for (const SiteBytes* more : groups[index].stacks.drop_front()) sites[index].absorb(*more);
  });
  return sites;
}

}  // namespace jescape::alloc_model
