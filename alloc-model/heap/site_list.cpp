#include "alloc-model/heap/site_list.h"

#include <llvm/ADT/STLExtras.h>

#include "support/error.h"
#include "support/glob.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

std::vector<std::string> names_of(const SiteBytes& site) {
  auto simple = [](StringRef name) { return name.substr(name.rfind('.') + 1).str(); };
  std::vector<std::string> names = {site.type, simple(site.type)};
  for (const CodeLine* line : {&site.site, &site.allocation}) {
    if (line->class_name.empty()) continue;
    for (const std::string& owner : {line->class_name, simple(line->class_name)}) {
      names.insert(names.end(), {owner, owner + '#' + line->method, owner + '.' + line->method});
    }
    names.push_back(line->file + ':' + std::to_string(line->line));
  }
  return names;
}

auto key_of(const CodeLine& line) { return std::tie(line.class_name, line.line, line.method); }

auto key_of(const SiteBytes& site) {
  return std::tuple_cat(
      key_of(site.site), key_of(site.allocation),
      std::tie(site.type, site.finding, site.verdict, site.reason, site.obstacle.obstacle, site.removal));
}

}  // namespace

SiteSelector::SiteSelector(llvm::ArrayRef<std::string> globs) {
  for (StringRef text : globs) globs_.push_back({text});
}

void SiteSelector::mark(SiteBytes& site) {
  if (globs_.empty()) return;
  std::vector<std::string> names = names_of(site);
  for (Glob& glob : globs_) {
    auto matches = [&](StringRef name) { return glob_matches(glob.text, name); };
    if (llvm::any_of(names, matches)) glob.is_used = site.left_out = true;
  }
}

llvm::Error SiteSelector::check_all_used() const {
  auto unused = llvm::find_if(globs_, [](const Glob& glob) { return !glob.is_used; });
  if (unused == globs_.end()) return llvm::Error::success();
  return make_error("--without `" + unused->text +
                    "` matches no site that allocates; name one as `com.acme.Checkout#total`, "
                    "`Checkout.java:41` or by its type");
}

std::vector<SiteBytes> rank_sites(std::vector<SiteBytes> sites) {
  // Sites are large, so only pointers to them are sorted. The heaviest of a group comes first, and speaks for
  // it.
  auto order = llvm::to_vector(llvm::make_pointer_range(sites));
  llvm::stable_sort(order, [](const SiteBytes* a, const SiteBytes* b) {
    auto by_key = key_of(*a) <=> key_of(*b);
    return by_key != 0 ? by_key < 0 : a->bytes > b->bytes;
  });
  std::vector<SiteBytes*> merged;
  for (SiteBytes* site : order) {
    if (!merged.empty() && key_of(*merged.back()) == key_of(*site)) {
      merged.back()->bytes += site->bytes;
    } else if (site->bytes > 0) {
      merged.push_back(site);
    }
  }
  llvm::stable_sort(merged, [](const SiteBytes* a, const SiteBytes* b) {
    auto is_gone = [](const SiteBytes* site) { return site->removal == Removal::ScalarReplacement; };
    return std::pair(is_gone(a), b->bytes) < std::pair(is_gone(b), a->bytes);
  });
  std::vector<SiteBytes> ranked;
  ranked.reserve(merged.size());
  for (SiteBytes* site : merged) ranked.push_back(std::move(*site));
  return ranked;
}

}  // namespace jescape::alloc_model
