// Drives the runtime's parser, which follows each reading of an ambiguous text as a version of its stack. Unlike the
// runtime's own loop, this one stops at the first error and does not balance the tree.

// advance takes a version past one token, which it reads unless it is given. A version that cannot go on is halted.
static void advance(StackVersion version, Subtree token) {
  Stack *stack = parser->stack;
  for (;;) {
    spend(16);
    TSStateId state = ts_stack_state(stack, version);
    if (!token.ptr && !ends_extra(state)) {
      token = next_token(state, ts_stack_position(stack, version).bytes, ts_stack_last_external_token(stack, version));
      if (!token.ptr) break;
    }
    const TSParseActionEntry *entry = actions_for(state, token.ptr ? ts_subtree_symbol(token) : ts_builtin_sym_end);
    StackVersion reduced = STACK_VERSION_NONE;
    for (uint32_t i = 1; i <= entry->entry.count; i++) {
      TSParseAction action = entry[i].action;
      if (action.type == TSParseActionTypeShift && !action.shift.repetition) {
        ts_parser__shift(parser, version, action.shift.extra ? state : action.shift.state, token, action.shift.extra);
        return;
      }
      if (action.type == TSParseActionTypeAccept) {
        ts_parser__accept(parser, version, token);
        return;
      }
      if (action.type == TSParseActionTypeReduce) {
        StackVersion made = ts_parser__reduce(parser, version, action.reduce.symbol, action.reduce.child_count,
          action.reduce.dynamic_precedence, action.reduce.production_id, false, !token.ptr);
        if (made != STACK_VERSION_NONE) reduced = made;
      }
    }
    if (reduced != STACK_VERSION_NONE) {
      ts_stack_renumber_version(stack, reduced, version);
      continue;
    }
    if (!token.ptr) break;
    token = keyword_as_name(state, token);
    if (!token.ptr) break;
  }
  ts_stack_halt(stack, version);
}

// advance_versions takes each version as far as the furthest.
static void advance_versions(uint32_t *furthest) {
  Stack *stack = parser->stack;
  Subtree token = NULL_SUBTREE;
  if (ts_stack_version_count(stack) == 1) {
    token = parse_linear();
    uint32_t position = ts_stack_position(stack, 0).bytes;
    if (position > *furthest) *furthest = position;
  }
  for (StackVersion version = 0; version < ts_stack_version_count(stack); version++) {
    while (ts_stack_is_active(stack, version)) {
      advance(version, token);
      token = NULL_SUBTREE;
      uint32_t position = ts_stack_position(stack, version).bytes;
      if (position > *furthest || (version > 0 && position == *furthest)) {
        *furthest = position;
        break;
      }
    }
  }
}

// parse returns the tree of the source, or NULL_SUBTREE after a syntax error.
static Subtree parse(void) {
  parser = calloc(1, sizeof *parser);
  parser->language = language;
  parser->stack = ts_stack_new(&parser->tree_pool);
  ts_parser__external_scanner_create(parser);
  uint32_t furthest = 0;
  while (ts_stack_version_count(parser->stack) > 0) {
    advance_versions(&furthest);
    ts_parser__condense_stack(parser);
  }
  return parser->finished_tree;
}
