package io.replan.pdw.internal.sql;

import io.replan.ReplanException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One statement, picked out of what a user pasted.
 *
 * @param before comments, {@code USE} and {@code GO} ahead of it; an {@code EXPLAIN} is left out
 * @param database the database that {@code USE} names
 */
public record Statement(String before, Span body, String after, Optional<String> database) {
  /** The words that can stand before or after a branch of a set operation. */
  public static final Set<String> SET_OPERATORS = Set.of("UNION", "ALL", "INTERSECT", "EXCEPT");

  private static final Set<String> VERBS =
      Set.of(
          ("INSERT UPDATE DELETE CREATE DROP ALTER TRUNCATE EXEC EXECUTE DECLARE GRANT REVOKE DENY"
                  + " DBCC KILL USE BEGIN COMMIT ROLLBACK IF WHILE BACKUP RESTORE WAITFOR SHUTDOWN")
              .split(" "));

  public static Statement of(String text) {
    Span all = Tokens.of(text);
    Tokens tokens = all.tokens();
    Optional<String> database = Optional.empty();
    int from = 0;
    while (true) {
      if (tokens.get(from).is("USE") && tokens.get(from + 1).isName()) {
        database = Optional.of(tokens.get(from + 1).value());
        from += 2;
      } else if (tokens.get(from).is(";") || tokens.get(from).is("GO")) {
        from++;
      } else {
        break;
      }
    }
    String before = text.substring(0, tokens.get(from).start());
    for (String word : List.of("EXPLAIN", "WITH_RECOMMENDATIONS")) {
      if (tokens.get(from).is(word)) {
        before += tokens.gapBefore(++from).stripLeading();
      }
    }
    int to = all.to();
    while (to > from && ends(tokens, to - 1)) {
      to--;
    }
    Span body = all.with(from, to);
    if (body.isEmpty()) {
      throw new ReplanException("the text holds no T-SQL statement");
    }
    requireOne(body);
    return new Statement(before, body, text.substring(body.last().end()), database);
  }

  private static boolean ends(Tokens tokens, int index) {
    Token token = tokens.get(index);
    if (!token.is("GO")) {
      return token.is(";");
    }
    Token next = tokens.get(index + 1);
    return tokens.get(index - 1).is(";")
        || (breaksLine(tokens, index) && (next == Token.NONE || breaksLine(tokens, index + 1)));
  }

  private static boolean breaksLine(Tokens tokens, int index) {
    return tokens.gapBefore(index).chars().anyMatch(c -> c == '\n' || c == '\r');
  }

  /** T-SQL needs no semicolon between statements, and EXPLAIN would run all but the first. */
  private static void requireOne(Span body) {
    Tokens tokens = body.tokens();
    boolean begun = body.at(0).is("(");
    boolean selected = begun;
    for (int i = body.from(); i < body.to(); i = tokens.skip(i)) {
      Token token = tokens.get(i);
      boolean verb = isVerb(tokens, i);
      boolean fresh = token.is("SELECT") && !tokens.get(i - 1).in(SET_OPERATORS);
      if (ends(tokens, i) || (verb && begun) || (selected && (fresh || token.is("SET")))) {
        throw tokens.error(
            "a second statement, but Replan takes one at a time. It starts", token.start());
      }
      selected |= token.is("SELECT");
      begun |= verb || selected;
    }
  }

  private static boolean isVerb(Tokens tokens, int index) {
    Token token = tokens.get(index);
    Token next = tokens.get(index + 1);
    return token.in(VERBS)
        || (token.is("MERGE") && !next.is("JOIN"))
        || (token.is("COPY") && next.is("INTO"))
        || (token.is("RENAME") && (next.is("OBJECT") || next.is("DATABASE")));
  }

  /** Whether this is a query that changes nothing. */
  public boolean isReadOnly() {
    return body.at(0).in(Set.of("SELECT", "WITH", "("))
        && body.find("INTO", "INSERT", "UPDATE", "DELETE") == body.to();
  }

  /** The closing OPTION clause of a statement; empty, and at its end, if there is none. */
  public static Span option(Span statement) {
    int at = statement.find("OPTION");
    boolean closes =
        statement.tokens().get(at + 1).is("(") && statement.tokens().skip(at + 1) == statement.to();
    return statement.with(closes ? at : statement.to(), statement.to());
  }

  /** The query of a SELECT, an INSERT or a CREATE TABLE AS, without its OPTION clause. */
  static Span query(Span statement) {
    Span all = statement.with(statement.from(), option(statement).from());
    if (all.at(0).is("CREATE")) {
      return all.with(all.find("AS") + 1, all.to());
    }
    return all.at(0).is("INSERT") ? all.with(all.find("SELECT"), all.to()) : all;
  }
}
