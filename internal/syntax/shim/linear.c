// Parses on a plain array for as long as the text has one reading, which is most of the time. The runtime's stack is
// a graph, and several times slower. The array stands on top of the graph's only head.

typedef struct {
  Subtree node;
  TSStateId state; // after the node
} Frame;

// The frames from bottom up to top are in use. Those below are room for what is taken back from the graph.
#define FRAME_COUNT 4096
#define FIRST_FRAME 1024
static Frame frames[FRAME_COUNT];

// take_back moves the graph's top node to a frame, unless the graph forks there.
static inline bool take_back(StackHead *head, Frame *frame) {
  StackNode *top = head->node;
  if (top->link_count != 1) return false;
  *frame = (Frame){top->links[0].subtree, top->state};
  head->node = top->links[0].node;
  stack_node_retain(head->node);
  stack_node_release(top, &parser->stack->node_pool, NULL);
  return true;
}

// only_action returns NULL if there is none, or a choice. The shift of a repetition is for editing, and never taken.
static inline const TSParseAction *only_action(const TSParseActionEntry *entry) {
  const TSParseAction *actions = &entry[1].action;
  if (entry->entry.count == 1) return actions;
  if (entry->entry.count == 2 && actions[1].type == TSParseActionTypeShift && actions[1].shift.repetition) return actions;
  return NULL;
}

// parse_linear goes on until it needs the graph. It returns the token that it has read and not taken, if any.
static Subtree parse_linear(void) {
  StackHead *head = &parser->stack->heads.contents[0];
  Frame *bottom = frames + FIRST_FRAME, *top = bottom;
  TSStateId state = head->node->state;
  uint32_t position = head->node->position.bytes;
  Subtree token = NULL_SUBTREE;

  while (top < frames + FRAME_COUNT) {
    if (!token.ptr) {
      if (ends_extra(state)) break;
      token = next_token(state, position, head->last_external_token);
      if (!token.ptr) break;
    }
    const TSParseAction *action = only_action(actions_for(state, ts_subtree_symbol(token)));
    if (!action) break;
    spend(1);

    if (action->type == TSParseActionTypeShift) {
      if (action->shift.extra != ts_subtree_extra(token)) {
        MutableSubtree changed = copy_token(NULL, token);
        ts_subtree_set_extra(&changed, action->shift.extra);
        token = ts_subtree_from_mut(changed);
      }
      if (!action->shift.extra) state = action->shift.state;
      if (ts_subtree_has_external_tokens(token)) head->last_external_token = token;
      position += ts_subtree_padding(token).bytes + ts_subtree_size(token).bytes;
      *top++ = (Frame){token, state};
      token = NULL_SUBTREE;
      continue;
    }
    if (action->type != TSParseActionTypeReduce) break;

    // The children are the frames from first up to end. Extras after them stay outside their parent.
    Frame *first = top, *end = top;
    uint32_t missing = action->reduce.child_count;
    while (missing > 0) {
      if (first == bottom) {
        if (bottom == frames || !take_back(head, bottom - 1)) break;
        bottom--;
      }
      first--;
      if (!ts_subtree_extra(first->node)) missing--;
      else if (end == first + 1) end = first;
    }
    if (missing > 0) break;

    uint32_t count = end - first;
    Subtree *children = reserve(ts_subtree_alloc_size(count));
    for (uint32_t i = 0; i < count; i++) children[i] = first[i].node;
    MutableSubtree parent = new_parent(action->reduce.symbol, children, count, action->reduce.production_id);
    parent.ptr->dynamic_precedence += action->reduce.dynamic_precedence;
    state = look_up(first > bottom ? first[-1].state : head->node->state, action->reduce.symbol);

    Frame *extras_end = top;
    top = first;
    *top++ = (Frame){ts_subtree_from_mut(parent), state};
    spend(extras_end - end);
    for (Frame *extra = end; extra < extras_end; extra++) *top++ = (Frame){extra->node, state};
  }

  spend(top - bottom);
  for (Frame *frame = bottom; frame < top; frame++) ts_stack_push(parser->stack, 0, frame->node, false, frame->state);
  return token;
}
