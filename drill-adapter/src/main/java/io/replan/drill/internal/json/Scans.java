package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads what a scan's native fields say about its table, its files and its columns. */
public final class Scans {
  private static final Set<String> FILE_SCANS = Set.of("parquet-scan", "fs-scan");
  private static final Pattern SQL_TABLE =
      Pattern.compile(
          "(?i)\\bFROM\\s+(?:(?:\"[^\"]+\"|`[^`]+`|\\[[^]]+]|\\w+)\\.){0,3}+(?:\"([^\"]+)\"|`([^`]+)`|\\[([^]]+)]|(\\w+))");
  private static final Pattern EXTENSION =
      Pattern.compile("(?<=.)\\.[A-Za-z]\\w*(\\.(gz|bz2|zip|snappy|lz4|zst|deflate))?$");

  /** Drill's row estimate for 32 MB of text, the smallest block at which it splits a file. */
  private static final int ROWS_IN_A_BLOCK = 32_768;

  private Scans() {}

  static boolean isScan(String pop, JsonNode json) {
    return pop.toLowerCase(Locale.ROOT).endsWith("scan")
        || Set.of("Values", "sys", "info-schema").contains(pop)
        || json.has("columns");
  }

  public static boolean readsFiles(Op.Scan scan) {
    return FILE_SCANS.contains(Pops.of(scan));
  }

  static Op.Scan read(ObjectNode json, Meta meta, TextPlan.Line line, Set<String> discovered) {
    String pop = json.path("pop").asText();
    Map<String, Column> columns = new LinkedHashMap<>();
    Consumer<String> add =
        name -> columns.computeIfAbsent(name.toLowerCase(Locale.ROOT), n -> new Column(name));
    json.path("columns").forEach(path -> add.accept(rootName(path.asText())));
    if (pop.equals("Values")) {
      json.path("schema")
          .path("columns")
          .forEach(column -> add.accept(column.path("name").asText()));
    }
    boolean files = FILE_SCANS.contains(pop);
    boolean star = columns.containsKey("**");
    boolean open =
        star || !(files || pop.equals("jdbc-scan") || (pop.equals("Values") && !columns.isEmpty()));
    discovered.forEach(add);
    String location = json.path("selectionRoot").asText();
    Op.Scan scan =
        new Op.Scan(
            meta,
            tableName(json, line),
            location,
            List.copyOf(columns.values()),
            open,
            files && !star,
            splits(json, meta, line));
    return star && isText(scan) ? withDirectories(scan) : scan;
  }

  /** The column that a path such as {@code `a`.`b`} starts at. */
  static String rootName(String path) {
    Expr parsed =
        path.equals("`**`") || path.equals("**")
            ? new Column("**").ref()
            : ExprParser.parse(path, (name, steps) -> new Column(name).ref());
    Column column = parsed.asColumn();
    return column == null ? path : column.name();
  }

  private static String tableName(JsonNode json, TextPlan.Line line) {
    String root = json.path("selectionRoot").asText().replaceFirst("/+$", "");
    Matcher sql = SQL_TABLE.matcher(json.path("sql").asText());
    String pop = json.path("pop").asText();
    if (!root.isEmpty()) {
      return EXTENSION.matcher(root.substring(root.lastIndexOf('/') + 1)).replaceFirst("");
    } else if (sql.find()) {
      return IntStream.rangeClosed(1, 4)
          .mapToObj(sql::group)
          .filter(Objects::nonNull)
          .findFirst()
          .orElseThrow();
    } else if (json.path("table").isTextual()) {
      return json.path("table").asText().toLowerCase(Locale.ROOT);
    }
    List<String> table = line.table();
    return table.isEmpty()
        ? pop.toLowerCase(Locale.ROOT).replaceFirst("-?(group-)?scan$", "")
        : table.get(table.size() - 1);
  }

  private static int splits(JsonNode json, Meta meta, TextPlan.Line line) {
    return switch (json.path("pop").asText()) {
      case "Values",
          "direct-scan",
          "metadata-direct-scan",
          "schemaless-scan",
          "info-schema",
          "jdbc-scan" ->
          1;
      case "parquet-scan" -> line.rowGroups().orElse(0);
      case "fs-scan" ->
          json.path("files").size() == 1
                  && (meta.rows() < ROWS_IN_A_BLOCK
                      || json.path("format").path("type").asText().equals("json"))
              ? 1
              : 0;
      case "sys" ->
          Set.of("MEMORY", "THREADS", "CONNECTIONS").contains(json.path("table").asText()) ? -1 : 1;
      default -> meta.fragment() > 0 ? -1 : 1;
    };
  }

  /** A text scan's JSON lacks the depth of its directories, so a star would lose them. */
  private static Op.Scan withDirectories(Op.Scan scan) {
    int depth =
        files(scan).stream().mapToInt(file -> directories(scan, file).size()).max().orElse(0);
    Op.Scan widened = scan;
    for (int i = 0; i < depth; i++) {
      widened = withPath(widened, "`dir" + i + "`");
    }
    return widened;
  }

  /** The scan with one more entry in its native column list. */
  static Op.Scan withPath(Op.Scan scan, String path) {
    JsonNode listed = scan.meta().fields().reveal().path("columns");
    ArrayNode columns = JsonNodeFactory.instance.arrayNode();
    listed.forEach(columns::add);
    return columns.valueStream().anyMatch(column -> column.asText().equalsIgnoreCase(path))
        ? scan
        : withField(scan, "columns", columns.add(path));
  }

  public static Op.Scan withField(Op.Scan scan, String name, JsonNode value) {
    return (Op.Scan) scan.withMeta(scan.meta().withFields(scan.meta().fields().with(name, value)));
  }

  /** The files, or for Parquet perhaps directories, that a scan reads. */
  public static List<String> files(Op.Scan scan) {
    JsonNode json = scan.meta().fields().reveal();
    return Stream.concat(
            json.path("files").valueStream(),
            json.path("entries").valueStream().map(entry -> entry.path("path")))
        .map(JsonNode::asText)
        .toList();
  }

  public static Op.Scan withFiles(Op.Scan scan, List<String> files) {
    boolean entries = scan.meta().fields().reveal().has("entries");
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    files.forEach(
        file -> list.add(entries ? list.objectNode().put("path", file) : TextNode.valueOf(file)));
    return withField(scan, entries ? "entries" : "files", list);
  }

  /** One scan with the columns of both, if they read the same files in the same way. */
  public static Optional<Op.Scan> together(Op.Scan first, Op.Scan second) {
    JsonNode own = first.meta().fields().reveal();
    JsonNode other = second.meta().fields().reveal();
    boolean alike =
        first.narrowable()
            && second.narrowable()
            && own.size() == other.size()
            && own.propertyStream()
                .filter(field -> !field.getKey().matches("columns|files|entries"))
                .allMatch(field -> field.getValue().equals(other.get(field.getKey())))
            && files(first).stream()
                .sorted()
                .toList()
                .equals(files(second).stream().sorted().toList());
    if (!alike) {
      return Optional.empty();
    }
    Op.Scan both = first;
    for (JsonNode path : other.path("columns")) {
      both = withPath(both, path.asText());
    }
    Map<String, Column> columns = new LinkedHashMap<>();
    Ops.concat(first.outputs(), second.outputs())
        .forEach(column -> columns.putIfAbsent(column.name().toLowerCase(Locale.ROOT), column));
    return Optional.of(
        both.withOutputs(List.copyOf(columns.values()))
            .withName(Collections.min(List.of(first.name(), second.name()))));
  }

  /** The directories between a table's root and one of its files: dir0, dir1 and so on. */
  public static List<String> directories(Op.Scan scan, String file) {
    String root = withoutScheme(scan.location()).replaceFirst("/*$", "/");
    String path = withoutScheme(file);
    List<String> steps =
        path.startsWith(root) ? List.of(path.substring(root.length()).split("/")) : List.of("");
    return steps.subList(0, Math.max(0, steps.size() - 1));
  }

  public static String withoutScheme(String path) {
    return path.startsWith("/") ? path : path.replaceFirst("^[A-Za-z][\\w+.-]*:(//[^/]*)?", "");
  }

  /** The type that the plan itself gives a column, as Parquet scans and constants do. */
  public static Optional<String> declaredType(Op.Scan scan, String column) {
    if (readsFiles(scan) && Tables.isFileAttribute(column)) {
      return Optional.of("VARCHAR");
    }
    return scan.meta()
        .fields()
        .reveal()
        .path("schema")
        .path("columns")
        .valueStream()
        .filter(entry -> entry.path("name").asText().equalsIgnoreCase(column))
        .map(
            entry ->
                switch (entry.path("type").asText().replaceFirst("[(<].*", "")) {
                  case "DOUBLE" -> "FLOAT8";
                  case "FLOAT" -> "FLOAT4";
                  case "DECIMAL" -> "VARDECIMAL";
                  case "BOOLEAN" -> "BIT";
                  case "INTEGER" -> "INT";
                  default -> entry.path("type").asText().replaceFirst("[(<].*", "");
                })
        .findFirst();
  }

  /** Whether a scan reads CSV or its like, in which every value is text. */
  public static boolean isText(Op.Scan scan) {
    return Pops.of(scan).equals("fs-scan")
        && scan.meta().fields().reveal().path("format").path("type").asText().equals("text");
  }

  /** The columns that a scan asks by name of a text file whose header line Drill does not read. */
  static List<Column> missingHeader(Op.Scan scan) {
    JsonNode fields = scan.meta().fields().reveal();
    boolean named = fields.at("/format/extractHeader").asBoolean() || fields.hasNonNull("schema");
    return scan.outputs().stream()
        .filter(
            column ->
                isText(scan)
                    && !named
                    && !column.isStar()
                    && !column.name().equalsIgnoreCase("columns")
                    && !Tables.isFileAttribute(column.name()))
        .toList();
  }

  /** Constant rows of text, each with its position as {@code number}. */
  public static Op.Scan values(
      List<Column> columns, Column number, List<Map<String, String>> rows) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("pop", "Values");
    ArrayNode schema = json.putObject("schema").put("type", "tuple_schema").putArray("columns");
    columns.forEach(
        column ->
            schema
                .addObject()
                .put("name", column.name())
                .put("type", "VARCHAR")
                .put("mode", "OPTIONAL"));
    schema.addObject().put("name", number.name()).put("type", "INT").put("mode", "REQUIRED");
    ArrayNode content = json.arrayNode();
    for (Map<String, String> row : rows) {
      ObjectNode entry = content.objectNode().put(number.name(), content.size());
      columns.forEach(column -> entry.put(column.name(), row.get(column.name())));
      content.add(entry);
    }
    Meta meta =
        Meta.NEW
            .withRows(rows.size())
            .withFields(new NativeFields(json.put("content", content.toString())));
    return new Op.Scan(meta, "values", "", Ops.concat(columns, List.of(number)), false, false, 1);
  }
}
