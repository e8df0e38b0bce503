package io.replan.drill.internal.json;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text plan that EXPLAIN gives beside the JSON. It keeps types and filters that the JSON loses.
 */
public final class TextPlan {

  private static final Pattern START =
      Pattern.compile("(?m)^[| ]{0,4}(\\d{2,5})-(\\d{2,5}) +(?=[A-Z])");
  private static final Pattern TABLE = Pattern.compile("table=\\[\\[(.*?)]], groupscan=");
  private static final Pattern ROW_GROUPS = Pattern.compile(", numRowGroups=(\\d{1,9})");
  private static final String ROW_TYPE = " : rowType = RecordType";

  public static final TextPlan NONE = new TextPlan("");

  /** What the text says of one operator; empty if it says nothing. */
  public record Line(String text) {
    /** The operator and its arguments, without the types and costs. */
    String body() {
      int end = text.lastIndexOf(ROW_TYPE);
      return end < 0 ? text : text.substring(0, end);
    }

    /** The type of each output, followed by its name, if the plan was explained with costs. */
    List<String> fields() {
      int start = text.lastIndexOf(ROW_TYPE);
      int end = text.lastIndexOf("): rowcount");
      return start < 0 || end < start + ROW_TYPE.length() + 1
          ? List.of()
          : List.of(text.substring(start + ROW_TYPE.length() + 1, end).split(", (?=[A-Z])"));
    }

    /** The parts of the scanned table's name, the plugin first. */
    public List<String> table() {
      Matcher table = TABLE.matcher(text);
      return table.find() ? List.of(table.group(1).split(", ")) : List.of();
    }

    Optional<Integer> rowGroups() {
      Matcher count = ROW_GROUPS.matcher(text);
      return count.find() ? Optional.of(Integer.valueOf(count.group(1))) : Optional.empty();
    }

    /** The filter by which the planner chose a Parquet scan's row groups. */
    Optional<String> scanFilter() {
      int start = text.indexOf(", filter=", Math.max(0, text.indexOf(", numRowGroups=")));
      int end = body().lastIndexOf(", columns=[");
      return start < 0 || end < start
          ? Optional.empty()
          : Optional.of(
              text.substring(start + ", filter=".length(), end)
                  .replaceFirst(", limit=-?\\d+$", ""));
    }
  }

  private final String text;
  private final Map<Integer, Line> lines = new HashMap<>();

  public TextPlan(String text) {
    this.text = text;
    List<MatchResult> starts = START.matcher(text).results().toList();
    for (int i = 0; i < starts.size(); i++) {
      MatchResult start = starts.get(i);
      int id = Integer.parseInt(start.group(1)) << 16 | Integer.parseInt(start.group(2));
      lines.putIfAbsent(
          id,
          new Line(
              text.substring(
                      start.end(),
                      i + 1 < starts.size() ? starts.get(i + 1).start() : text.length())
                  .strip()));
    }
  }

  public boolean isEmpty() {
    return lines.isEmpty();
  }

  public Line line(int id) {
    return lines.getOrDefault(id, new Line(""));
  }

  /** The whole text, with whatever secrets it holds. */
  public String reveal() {
    return text;
  }
}
