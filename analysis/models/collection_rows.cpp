// Arrays, and the tree bins of hash maps.
//
// A tree bin holds the same entries as the list that it replaces, and each caller handles lists too, in the
// same method. All that a tree adds is the calls of `compareTo`.
#include "analysis/models/table.h"

namespace jescape::analysis {
namespace {

using script::Word;

constexpr llvm::StringLiteral plain_tree = "java/util/HashMap$TreeNode";
constexpr llvm::StringLiteral concurrent_map = "java/util/concurrent/ConcurrentHashMap";
constexpr llvm::StringLiteral concurrent_bin = "java/util/concurrent/ConcurrentHashMap$TreeBin";

constexpr Word plain_keys = "node = node.java/util/HashMap$Node#next, key = node.java/util/HashMap$Node#key";
constexpr Word concurrent_keys =
    "node = node.java/util/concurrent/ConcurrentHashMap$Node#next, "
    "key = node.java/util/concurrent/ConcurrentHashMap$Node#key";
constexpr Word order_keys = "peers java/lang/Comparable.compareTo(Ljava/lang/Object;)I key key";
constexpr Word look_up =
    "peers java/lang/Comparable.compareTo(Ljava/lang/Object;)I wanted key, "
    "call java/lang/Object.equals(Ljava/lang/Object;)Z wanted key, return node";

const ModelRow rows[] = {
    // The sort of primitives forks only for `parallelSort`.
    {"java/util/Arrays", "sort([B* sort([C* sort([D* sort([F* sort([I* sort([J* sort([S*", harmless},
    // Their bodies make the copy by reflection, which hides that it is an array of references.
    {"java/util/Arrays", "copyOf([Ljava/lang/Object;* copyOfRange([Ljava/lang/Object;*",
     "r = some result, elements = a0.[], r.[] = elements, return r"},

    {"java/util/HashMap",
     "treeifyBin",
     {"node = a1.[]", plain_keys, order_keys,
      "tree = new java/util/HashMap$TreeNode, tree.java/util/HashMap$Node#next = node, a1.[] = tree"}},
    {plain_tree, "getTreeNode", {"node = a0, wanted = a2", plain_keys, look_up}},
    {plain_tree, "putTreeVal", {"node = a0, wanted = a4", plain_keys, look_up}},
    // A split compares keys too, but whatever grows a table calls `treeifyBin` as well.
    {plain_tree, "split removeTreeNode", harmless},

    {concurrent_map,
     "treeifyBin",
     {"node = a1.[]", concurrent_keys, order_keys,
      "tree = new java/util/concurrent/ConcurrentHashMap$TreeNode, "
      "tree.java/util/concurrent/ConcurrentHashMap$Node#next = node, "
      "bin = new java/util/concurrent/ConcurrentHashMap$TreeBin, "
      "bin.java/util/concurrent/ConcurrentHashMap$TreeBin#root = tree, a1.[] = bin"}},
    {concurrent_bin,
     "find putTreeVal",
     {"node = a0.java/util/concurrent/ConcurrentHashMap$TreeBin#root, wanted = a2", concurrent_keys,
      look_up}},
    {concurrent_bin, "removeTreeNode", harmless},
    {"java/util/concurrent/ConcurrentHashMap$TreeNode",
     "findTreeNode",
     {"node = a0, wanted = a2", concurrent_keys, look_up}},
    // Growing only moves entries from one table to the next, as a split does.
    {concurrent_map, "transfer", harmless},
};

}  // namespace

llvm::ArrayRef<ModelRow> collection_rows() { return rows; }

}  // namespace jescape::analysis
