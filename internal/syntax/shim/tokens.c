// Finds the next token as the runtime does, but gives up where that would skip text.

// scan runs the grammar's hand-written scanner, in the state that its last token left.
static inline bool scan(const uint8_t *from, uint16_t scanner_state, Subtree last_scanned) {
  const ExternalScannerState *saved = ts_subtree_external_scanner_state(last_scanned);
  const bool *valid = ts_language_enabled_external_tokens(language, scanner_state);
  start_token(from);
  language->external_scanner.deserialize(parser->external_scanner_payload, ts_external_scanner_state_data(saved), saved->length);
  bool found = language->external_scanner.scan(parser->external_scanner_payload, &lexer, valid);
  finish_token(from);
  return found;
}

static inline bool lex(const uint8_t *from, uint16_t lexer_state) {
  start_token(from);
  bool found = language->lex_fn(&lexer, lexer_state);
  finish_token(from);
  return found;
}

static inline Subtree new_token(const uint8_t *from, TSSymbol symbol, TSStateId state, bool scanned, bool is_keyword) {
  Length padding = length_of(cursor.token_start - from);
  Length size = length_of(cursor.token_end - cursor.token_start);
  return ts_subtree_new_leaf(&parser->tree_pool, symbol, padding, size, 0, state, scanned, false, is_keyword, language);
}

static Subtree scanned_token(const uint8_t *from, TSStateId state) {
  static char saved[TREE_SITTER_SERIALIZATION_BUFFER_SIZE];
  Subtree token = new_token(from, language->external_scanner.symbol_map[lexer.result_symbol], state, true, false);
  unsigned size = language->external_scanner.serialize(parser->external_scanner_payload, saved);
  ts_external_scanner_state_init(&ts_subtree_to_mut_unsafe(token).ptr->external_scanner_state, saved, size);
  return token;
}

// lexed_token reads a word again, to see whether it is a keyword here.
static inline Subtree lexed_token(const uint8_t *from, TSStateId state) {
  TSSymbol symbol = lexer.result_symbol;
  if (symbol == 0 || symbol != language->keyword_capture_token) return new_token(from, symbol, state, false, false);
  const uint8_t *end = cursor.token_end;
  const uint8_t *start = cursor.token_start;
  start_token(start);
  bool is_keyword = language->keyword_lex_fn(&lexer, 0);
  if (is_keyword && cursor.token_end == end) {
    TSSymbol keyword = lexer.result_symbol;
    if (look_up(state, keyword) || ts_language_is_reserved_word(language, state, keyword)) symbol = keyword;
  }
  cursor.token_start = start;
  cursor.token_end = end;
  return new_token(from, symbol, state, false, is_keyword);
}

// ends_extra reports whether a state ends a node that may stand anywhere. That is reduced without a token.
static inline bool ends_extra(TSStateId state) {
  return ts_language_lex_mode_for_state(language, state).lex_state == UINT16_MAX;
}

// read_token returns NULL_SUBTREE if no token fits.
static inline Subtree read_token(TSStateId state, uint32_t position, Subtree last_scanned) {
  const uint8_t *from = source + position;
  TSLexerMode mode = ts_language_lex_mode_for_state(language, state);
  if (mode.external_lex_state && scan(from, mode.external_lex_state, last_scanned)) return scanned_token(from, state);
  if (lex(from, mode.lex_state)) return lexed_token(from, state);

  // The error state knows every token, and grammars rely on it for a few.
  mode = ts_language_lex_mode_for_state(language, ERROR_STATE);
  bool scanned = mode.external_lex_state && scan(from, mode.external_lex_state, last_scanned);
  if (scanned && cursor.token_end > from) return scanned_token(from, state);
  if (lex(from, mode.lex_state)) return lexed_token(from, state);
  return NULL_SUBTREE;
}

// next_token reuses the last token if another reading took it from the same place.
__attribute__((noinline)) static Subtree next_token(TSStateId state, uint32_t position, Subtree last_scanned) {
  TokenCache *cache = &parser->token_cache;
  if (cache->byte_index == position) {
    TableEntry entry;
    Subtree cached = ts_parser__get_cached_token(parser, state, position, last_scanned, &entry);
    if (cached.ptr) return cached;
  }
  Subtree token = read_token(state, position, last_scanned);
  *cache = (TokenCache){token, last_scanned, position};
  return token;
}

// keyword_as_name returns a keyword that has no action in a state as a plain word, or NULL_SUBTREE if it cannot be one.
static Subtree keyword_as_name(TSStateId state, Subtree token) {
  TSSymbol symbol = ts_subtree_symbol(token);
  TSSymbol word = language->keyword_capture_token;
  if (!ts_subtree_is_keyword(token) || symbol == word || ts_language_is_reserved_word(language, state, symbol)) return NULL_SUBTREE;
  MutableSubtree name = copy_token(NULL, token);
  ts_subtree_set_symbol(&name, word, language);
  return ts_subtree_from_mut(name);
}
