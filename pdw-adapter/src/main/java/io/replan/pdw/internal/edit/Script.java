package io.replan.pdw.internal.edit;

import io.replan.Rows;
import io.replan.pdw.Product;
import io.replan.pdw.internal.edit.Prelude.Feed;
import io.replan.pdw.internal.edit.Prelude.Stage;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Statement;
import io.replan.pdw.internal.sql.Token;
import io.replan.pdw.internal.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes a draft out as statements, with the keys that have been fetched for it so far. */
public final class Script {
  private final Draft draft;
  private final Map<String, List<String>> keys = new HashMap<>();
  private final List<String> remarks = new ArrayList<>();

  public Script(Draft draft) {
    this.draft = draft;
  }

  /** Text that is equal for two drafts only if they run alike. */
  public static String fingerprint(Draft draft) {
    Script script = new Script(draft);
    return script.join("", "") + script.feeds().map(script::query).toList();
  }

  public List<Prelude> preludes() {
    return draft.preludes();
  }

  public Stream<Feed> feeds() {
    return preludes().stream().filter(Feed.class::isInstance).map(Feed.class::cast);
  }

  public List<Stage> stages() {
    return preludes().stream().filter(Stage.class::isInstance).map(Stage.class::cast).toList();
  }

  public String query(Feed feed) {
    return plain(Tokens.ofMarked(feed.query()), new Splices());
  }

  /** Takes the rows of the feed at a position among the preludes. */
  public void supply(int position, Rows rows) {
    Feed feed = (Feed) preludes().get(position);
    KeyList.of(rows, feed)
        .ifPresentOrElse(
            list -> {
              keys.put(FeedKeys.MARK + position, list);
              remarks.add(
                  feed.edit()
                      + ": a snapshot of "
                      + list.size()
                      + (list.size() == 1 ? " key" : " keys")
                      + ", stale once they change.");
            },
            () -> remarks.add(feed.edit() + ": too many keys, so the list is left out."));
  }

  public static String drop(Stage stage) {
    return "IF OBJECT_ID('tempdb..%1$s') IS NOT NULL DROP TABLE %1$s".formatted(stage.table());
  }

  /** The CREATE TABLE AS of a stage; if {@code empty}, one that copies no row. */
  public String create(Stage stage, boolean empty) {
    Target target = draft.target();
    boolean aps = target.product() == Product.APS;
    String database =
        aps ? target.database().map(name -> Names.quote(name) + ".dbo.").orElse("") : "";
    List<String> hints =
        Stream.of(Options.values())
            .filter(
                kind ->
                    kind == Options.LABEL
                        || (kind == Options.PUSHDOWN ? stage.external() && !empty : stage.joins()))
            .flatMap(kind -> kind.in(draft.tree().statement()).stream())
            .map(Span::toString)
            .toList();
    String sql =
        "CREATE TABLE %s%s\nWITH (DISTRIBUTION = %s, %s)\nAS %sSELECT %s%s%s"
            .formatted(
                database,
                stage.table(),
                stage.distribution().toSql(),
                aps ? "LOCATION = USER_DB" : "HEAP",
                stage.ctes(),
                empty ? "TOP 0 " : "",
                stage.select(),
                hints.isEmpty() ? "" : "\nOPTION (" + String.join(", ", hints) + ")");
    return plain(Tokens.ofMarked(sql), new Splices());
  }

  public static List<String> statistics(Stage stage) {
    List<String> statements = new ArrayList<>();
    for (String column : stage.statistics()) {
      statements.add(
          "CREATE STATISTICS %s_%d ON %s (%s)"
              .formatted(
                  stage.table().substring(1),
                  statements.size() + 1,
                  stage.table(),
                  Names.quote(column)));
    }
    return statements;
  }

  /** The statement itself. A pushdown hint stays only if an external table does. */
  public String statement() {
    Span statement = draft.tree().statement();
    boolean allStaged =
        stages().stream().anyMatch(Stage::external)
            && draft.inputs().all().stream()
                .noneMatch(r -> StatementHints.mayBeExternal(draft.tree(), r));
    return plain(
        statement, allStaged ? Options.PUSHDOWN.remove(statement, new Splices()) : new Splices());
  }

  /** Everything as one text, between what stood before and after the statement. */
  public String toSql(Statement original) {
    return join(original.before(), original.after());
  }

  private String join(String before, String after) {
    StringBuilder text = new StringBuilder(before);
    remarks.forEach(remark -> text.append(Names.comment(remark)).append('\n'));
    for (Stage stage : stages()) {
      text.append(drop(stage)).append(";\n").append(create(stage, false)).append(";\n");
      statistics(stage).forEach(statement -> text.append(statement).append(";\n"));
    }
    text.append(statement());
    stages().forEach(stage -> text.append(";\nDROP TABLE ").append(stage.table()));
    return text.append(stages().isEmpty() || after.contains(";") ? "" : ";")
        .append(after)
        .toString();
  }

  /**
   * Text without marks. A list with no keys stays {@code IN (NULL)}, which nothing meets; one whose
   * keys are not at hand becomes a test that the join implies.
   */
  private String plain(Span span, Splices splices) {
    for (int i = span.from(); i < span.to(); i++) {
      Token token = span.tokens().get(i);
      List<String> list = keys.get(token.mark());
      if (list != null && !list.isEmpty()) {
        splices.replace(span.with(i, i + 1), String.join(", ", list));
      } else if (list == null && token.mark().startsWith(FeedKeys.MARK)) {
        splices.replace(span.with(i - 2, i + 2), "IS NOT NULL");
      } else if (!token.mark().isEmpty()) {
        splices.replace(span.with(i, i + 1), token.text());
      }
    }
    return splices.apply(span);
  }
}
