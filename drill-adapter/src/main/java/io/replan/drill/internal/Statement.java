package io.replan.drill.internal;

import io.replan.ReplanException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One SQL statement, as people paste it, made ready to send.
 *
 * @param sql without a byte-order mark, a final semicolon or a leading EXPLAIN
 * @param words its words, stars, dots and commas in lower case, each after a blank
 * @param bareStar whether its result is a star alone, over a source that may not name its columns
 * @param innerLimit whether a subquery may have a limit or an offset
 */
public record Statement(String sql, String words, boolean bareStar, boolean innerLimit) {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<skip>(?:--|//)[^\\r\\n]*+|/\\*(?!\\+).*?\\*/)|'[^']*+'|`[^`]*+`|\"[^\"]*+\"|(?<word>\\w++)|[^\\s\uFEFF]");

  /** Over a subquery that starts by naming a column, Drill adds the result project by itself. */
  private static final Pattern BARE_STAR =
      Pattern.compile(
          "( with .*)? table\\b|( with .*)? select(( all| \\w+ \\.| \\.) \\* from\\b| \\* from\\b(?! select (?!distinct |all )\\w+ (?!\\. \\*)))");

  public static Statement of(String text) {
    return of(text, true);
  }

  /** The same, but an EXPLAIN stays one. */
  public static Statement verbatim(String text) {
    return of(text, false);
  }

  private static Statement of(String text, boolean dropExplain) {
    List<MatchResult> tokens =
        new ArrayList<>(
            TOKEN.matcher(text).results().filter(token -> token.group(1) == null).toList());
    while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).group().equals(";")) {
      tokens.remove(tokens.size() - 1);
    }
    List<String> all =
        tokens.stream().map(token -> token.group().toLowerCase(Locale.ROOT)).toList();
    int first =
        dropExplain && all.size() > 2 && all.get(0).equals("explain") && all.get(1).equals("plan")
            ? all.indexOf("for") + 1
            : 0;
    if (first >= tokens.size()) {
      throw new ReplanException("The query is empty.");
    } else if (all.contains(";")) {
      throw new ReplanException(
          "There are several statements here. Give one query, and set options or the schema apart from it.");
    }
    return new Statement(
        text.substring(tokens.get(first).start(), tokens.get(tokens.size() - 1).end()),
        words(tokens.subList(first, tokens.size())),
        BARE_STAR
            .matcher(words(tokens.subList(outermostSelect(all, first), tokens.size())))
            .lookingAt(),
        !Collections.disjoint(
            all.subList(0, all.lastIndexOf(")") + 1), Set.of("limit", "offset", "fetch")));
  }

  private static String words(List<MatchResult> tokens) {
    return tokens.stream()
        .filter(token -> token.group(2) != null || token.group().matches("[*,.]"))
        .map(token -> " " + token.group().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  /** The first SELECT outside all parentheses, or {@code first} if there is none. */
  private static int outermostSelect(List<String> tokens, int first) {
    int depth = 0;
    for (int i = first; i < tokens.size(); i++) {
      String token = tokens.get(i);
      if (depth == 0 && token.equals("select")) {
        return i;
      }
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
    }
    return first;
  }

  public boolean hasOrderBy() {
    return words.contains(" order by");
  }

  public boolean isQuery() {
    return Stream.of(" select", " with", " values", " table").anyMatch(words::startsWith);
  }
}
