// Drives the runtime's parser. Unlike its own loop, this one stops at the first error and does not balance the tree.

static const char *read_source(void *payload, uint32_t offset, TSPoint point, uint32_t *size) {
  *size = offset < source_size ? source_size - offset : 0;
  return source + offset;
}

// advance_versions takes each reading of an ambiguous text one token further.
static void advance_versions(TSParser *parser, uint32_t *furthest) {
  for (StackVersion version = 0; version < ts_stack_version_count(parser->stack); version++) {
    while (ts_stack_is_active(parser->stack, version)) {
      spend(16);
      ts_parser__advance(parser, version, false);
      uint32_t position = ts_stack_position(parser->stack, version).bytes;
      if (position > *furthest || (version > 0 && position == *furthest)) {
        *furthest = position;
        break;
      }
    }
  }
}

// drop_failed_versions leaves the runtime nothing to recover from.
static void drop_failed_versions(TSParser *parser) {
  for (StackVersion version = ts_stack_version_count(parser->stack); version-- > 0;) {
    if (!ts_stack_is_active(parser->stack, version)) ts_stack_remove_version(parser->stack, version);
  }
}

// parse returns the tree of the source, or NULL_SUBTREE after a syntax error.
static Subtree parse(const TSLanguage *language) {
  TSParser *parser = ts_parser_new();
  parser->language = language;
  ts_lexer_set_input(&parser->lexer, (TSInput){.read = read_source, .encoding = TSInputEncodingUTF8});
  ts_parser__external_scanner_create(parser);
  uint32_t furthest = 0;
  while (ts_stack_version_count(parser->stack) > 0) {
    advance_versions(parser, &furthest);
    drop_failed_versions(parser);
    ts_parser__condense_stack(parser);
  }
  return parser->finished_tree;
}
