// Writes the visible nodes of a tree as a list, each node before its children.

// A Record is what the host reads of a node.
typedef struct {
  uint32_t symbol;
  uint32_t start, end; // in bytes
  uint32_t after; // the index of the first record that is not inside this one
} Record;

#define HIDDEN UINT32_MAX

// A Visit is a node whose children are being written.
typedef struct {
  const Subtree *child, *end;
  const TSSymbol *alias; // of the next child that is not extra; NULL if no child has one
  uint32_t record; // or HIDDEN
} Visit;

typedef Array(Record) Records;

static inline Visit visit(Subtree node, uint32_t record) {
  const Subtree *children = ts_subtree_children(node);
  return (Visit){children, children + node.ptr->child_count, ts_language_alias_sequence(language, node.ptr->production_id), record};
}

// flatten keeps its own stack, since a long list is a deep tree of hidden nodes.
static Records flatten(Subtree root) {
  Records records = array_new();
  Array(Visit) outer = array_new();
  Visit current = {&root, &root + 1, NULL, HIDDEN};
  uint32_t offset = 0;
  for (;;) {
    if (current.child == current.end) {
      if (current.record != HIDDEN) records.contents[current.record].after = records.size;
      if (outer.size == 0) return records;
      current = array_pop(&outer);
      continue;
    }
    Subtree node = *current.child++;
    bool extra = ts_subtree_extra(node);
    TSSymbol symbol = 0;
    if (current.alias && !extra) symbol = *current.alias++;
    if (!symbol && ts_subtree_visible(node)) symbol = ts_subtree_symbol(node);

    uint32_t start = offset + ts_subtree_padding(node).bytes;
    uint32_t end = start + ts_subtree_size(node).bytes;
    uint32_t record = HIDDEN;
    if (symbol) {
      record = records.size;
      array_push(&records, ((Record){symbol, start, end, record + 1}));
    }
    if (ts_subtree_child_count(node) == 0) {
      offset = end;
      continue;
    }
    if (current.child != current.end || current.record != HIDDEN) array_push(&outer, current);
    current = visit(node, record);
  }
}
