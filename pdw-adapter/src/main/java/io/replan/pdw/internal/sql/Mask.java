package io.replan.pdw.internal.sql;

import io.replan.ReplanException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.AbstractJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.select.Select;

/**
 * Shows JSqlParser a stand-in for a query, and maps its positions back. The stand-in has plain
 * names and constants and no hints, which closes the parser's gaps: movement hints, {@code ]]} in a
 * name, and names that only other dialects reserve.
 */
final class Mask {
  static final Set<String> JOIN_HINTS =
      Set.of("REPLICATE", "REDISTRIBUTE", "REDUCE", "HASH", "MERGE", "LOOP", "REMOTE");
  private static final Set<String> JOIN_TYPES = Set.of("INNER", "LEFT", "RIGHT", "FULL", "OUTER");
  private static final long PATIENCE_MILLIS = 20_000;

  /** Words that are keywords only after certain others, which are listed with each. */
  private static final Map<String, Set<String>> KEYWORD_AFTER =
      Map.of(
          "APPLY", Set.of("CROSS", "OUTER"),
          "TIES", Set.of("WITH"),
          "ROLLUP", Set.of("WITH"),
          "ROW", Set.of("CURRENT"),
          "TIME", Set.of("AT"),
          "ZONE", Set.of("TIME"),
          "NEXT", Set.of("FETCH"),
          "FIRST", Set.of("FETCH"),
          "ONLY", Set.of("ROWS", "ROW"));

  private static final Map<String, Set<String>> KEYWORD_BEFORE =
      Map.of(
          "PARTITION", Set.of("BY"),
          "AT", Set.of("TIME"),
          "WITHIN", Set.of("GROUP"),
          "GROUPING", Set.of("SETS"),
          "MAX", Set.of(")"),
          "UNBOUNDED", Set.of("PRECEDING", "FOLLOWING"),
          "PRECEDING", Set.of("AND", ")"),
          "FOLLOWING", Set.of("AND", ")"),
          "ROWS", Set.of("BETWEEN", "UNBOUNDED", "CURRENT", "FETCH", "ONLY"),
          "RANGE", Set.of("BETWEEN", "UNBOUNDED", "CURRENT"));

  private final Span query;
  private final NavigableMap<Integer, Integer> indexes = new TreeMap<>();
  private final Select select;
  private final Node root;

  Mask(Span query) {
    this.query = query;
    if (!query.at(0).in(Set.of("SELECT", "WITH", "("))) {
      throw new ReplanException("the statement is not a SELECT, alone or in an INSERT or a CTAS");
    }
    CCJSqlParser parser =
        CCJSqlParserUtil.newParser(standIn())
            .withDialect(AbstractJSqlParser.Dialect.SQLSERVER)
            .withTimeOut(PATIENCE_MILLIS);
    ExecutorService thread = Executors.newSingleThreadExecutor(Mask::roomyThread);
    try {
      if (!(CCJSqlParserUtil.parseStatement(parser, thread) instanceof Select parsed)) {
        throw new ReplanException("the statement is not a SELECT");
      }
      select = parsed;
      root = parser.getASTRoot();
    } catch (JSQLParserException e) {
      throw failure(e);
    } finally {
      thread.shutdownNow();
    }
  }

  private static Thread roomyThread(Runnable task) {
    Thread thread = new Thread(null, task, "replan-tsql-parser", 64L << 20);
    thread.setDaemon(true);
    return thread;
  }

  private String standIn() {
    Tokens tokens = query.tokens();
    StringBuilder text = new StringBuilder();
    for (int i = query.from(); i < query.to(); i++) {
      if (isTableHint(tokens, i)) {
        i = tokens.skip(i + 1) - 1;
      } else if (tokens.get(i).is("COLLATE")) {
        i++;
      } else if (!isJoinHint(tokens, i)) {
        text.append(tokens.get(i).is(".") || tokens.get(i - 1).is(".") ? "" : " ");
        indexes.put(text.length(), i);
        text.append(standIn(tokens, i));
      }
    }
    return text.toString();
  }

  private static String standIn(Tokens tokens, int index) {
    Token token = tokens.get(index);
    return switch (token.kind()) {
      case STRING -> "'s'";
      case NUMBER -> "1";
      case QUOTED ->
          tokens.get(index + 1).is("(") ? token.value().replaceAll("\\W|^\\d|^$", "n") : "n";
      case WORD -> isKeyword(tokens, index) ? token.text().replaceAll("[^\\w@]", "n") : "n";
      case SYMBOL -> token.is("!<") || token.is("!>") ? "<" : token.text();
    };
  }

  private static boolean isKeyword(Tokens tokens, int index) {
    Token token = tokens.get(index);
    Token previous = tokens.get(index - 1);
    Token next = tokens.get(index + 1);
    if (previous.is(".") || next.is(".")) {
      return false;
    }
    return !token.isName()
        || next.is("(")
        || previous.in(KEYWORD_AFTER.getOrDefault(token.upper(), Set.of()))
        || next.in(KEYWORD_BEFORE.getOrDefault(token.upper(), Set.of()))
        || (token.is("OFFSET") && next.isLiteral())
        || (token.is("ROWS") && (next.isLiteral() || tokens.get(index - 2).is("OFFSET")));
  }

  static boolean isTableHint(Tokens tokens, int index) {
    return tokens.get(index).is("WITH") && tokens.get(index + 1).is("(");
  }

  /** With no join type before it, such a word is the left table's alias, as it is to the server. */
  static boolean isJoinHint(Tokens tokens, int index) {
    return tokens.get(index + 1).is("JOIN")
        && tokens.get(index).in(JOIN_HINTS)
        && tokens.get(index - 1).in(JOIN_TYPES);
  }

  private ReplanException failure(JSQLParserException e) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof ParseException parse
          && parse.currentToken != null
          && parse.currentToken.next != null) {
        Token token = query.tokens().get(index(parse.currentToken.next));
        return query.tokens().error("a syntax error near " + token.text(), token.start());
      }
    }
    return new ReplanException("the T-SQL is malformed or too complex to parse", e);
  }

  private int index(net.sf.jsqlparser.parser.Token token) {
    return index(token.absoluteBegin - 1);
  }

  private int index(int offset) {
    Map.Entry<Integer, Integer> entry = indexes.floorEntry(offset);
    return entry == null ? query.from() : entry.getValue();
  }

  Select select() {
    return select;
  }

  Node root() {
    return root;
  }

  /** The index of a node's first token. */
  int start(Node node) {
    return index(node.jjtGetFirstToken());
  }

  /** Where a parsed part lies, with the table hint or the collation that it ends in. */
  Span span(ASTNodeAccess part) {
    Node node = part.getASTNode();
    if (node == null) {
      throw new ReplanException("the T-SQL has a construct that Replan cannot place: " + part);
    }
    Integer next = indexes.higherKey(node.jjtGetLastToken().absoluteEnd - 2);
    return query.with(start(node), next == null ? query.to() : index(next));
  }
}
