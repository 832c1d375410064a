// Stands in for the parts of the runtime's subtree.c that serve editing and error recovery. Nodes are never freed.

static inline void set_children(SubtreeHeapData *node, const Subtree *children, uint32_t count) {
  uint32_t bytes = 0;
  int32_t precedence = 0;
  for (uint32_t i = 0; i < count; i++) {
    Subtree child = children[i];
    if (child.data.is_inline) {
      bytes += child.data.padding_bytes + child.data.size_bytes;
      continue;
    }
    bytes += child.ptr->padding.bytes + child.ptr->size.bytes;
    if (child.ptr->child_count > 0) precedence += child.ptr->dynamic_precedence;
  }
  uint32_t padding = count > 0 ? ts_subtree_padding(children[0]).bytes : 0;
  node->child_count = count;
  node->padding.bytes = padding;
  node->size.bytes = bytes - padding;
  node->dynamic_precedence = precedence;
}

// new_parent writes a node after its children, where the runtime looks for it. It sets only what is read.
static inline MutableSubtree new_parent(TSSymbol symbol, Subtree *children, uint32_t count, unsigned production) {
  SubtreeHeapData *node = (SubtreeHeapData *)(children + count);
  node->error_cost = 0;
  node->symbol = symbol;
  node->visible = language->symbol_metadata[symbol].visible;
  node->extra = false;
  node->has_external_tokens = false;
  node->is_missing = false;
  node->visible_descendant_count = 0;
  node->production_id = production;
  set_children(node, children, count);
  return (MutableSubtree){.ptr = node};
}

static MutableSubtree new_parent_in_array(TSSymbol symbol, SubtreeArray *children, unsigned production, const TSLanguage *unused) {
  spend(8 + children->size);
  uint32_t slots = (ts_subtree_alloc_size(children->size) + sizeof(Subtree) - 1) / sizeof(Subtree);
  array_reserve(children, slots);
  return new_parent(symbol, children->contents, children->size, production);
}

// copy_token gives a token that can be changed, since others may hold it too.
static inline MutableSubtree copy_token(SubtreePool *unused, Subtree token) {
  if (token.data.is_inline) return (MutableSubtree){token.data};
  SubtreeHeapData *copy = reserve(sizeof *copy);
  *copy = *token.ptr;
  return (MutableSubtree){.ptr = copy};
}

// compare_trees counts the comparison of two readings as the size of the text that they cover.
static int compare_trees(Subtree left, Subtree right, SubtreePool *pool) {
  spend(ts_subtree_size(left).bytes);
  return ts_subtree_compare(left, right, pool);
}

#define ts_subtree_new_node new_parent_in_array
#define ts_subtree_make_mut copy_token
#define ts_subtree_compare compare_trees
#define ts_subtree_retain(node) ((void)0)
#define ts_subtree_release(pool, node) ((void)0)
#define ts_subtree_array_clear(pool, array) array_clear(array)
#define ts_subtree_array_delete(pool, array) array_delete(array)
