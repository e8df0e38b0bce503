package io.replan.bench;

import io.replan.internal.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A web shop in JSON and CSV: 600,000 events in 24 weekly folders, with users, products and
 * returns.
 */
final class Shop {
  private static final int USERS = 100_000;
  private static final int PRODUCTS = 5000;
  private static final int WEEKS = 24;

  private Shop() {}

  static void write(Path dir) {
    Path last = dir.resolve("calendar.csvh");
    if (Files.exists(last)) {
      return;
    }
    Random random = new Random(1);
    List<String> kinds = List.of("view", "view", "view", "view", "cart", "buy");
    for (int week = 0; week < WEEKS; week++) {
      lines(
          dir.resolve("events/w" + week + "/events.json"),
          "",
          25_000,
          i ->
              "{\"user_id\": %d, \"sku\": \"p%d\", \"kind\": \"%s\", \"amount\": %d, \"page\": \"/shop/%d\"}"
                  .formatted(
                      skewed(random, USERS),
                      skewed(random, PRODUCTS),
                      kinds.get(random.nextInt(kinds.size())),
                      random.nextInt(500),
                      random.nextInt(1_000_000)));
    }
    for (int part = 0; part < 4; part++) {
      int first = part * USERS / 4;
      lines(
          dir.resolve("users/" + part + ".json"),
          "",
          USERS / 4,
          i ->
              "{\"id\": %d, \"email\": \"user%1$d\", \"country\": \"c%d\", \"tier\": \"%s\"}"
                  .formatted(
                      first + i, random.nextInt(40), random.nextInt(10) == 0 ? "gold" : "basic"));
      lines(
          dir.resolve("returns/" + part + ".csvh"),
          "email,reason\n",
          100_000,
          i -> "user" + skewed(random, USERS) + ",r" + random.nextInt(9));
    }
    lines(
        dir.resolve("products.csvh"),
        "sku,brand,category\n",
        PRODUCTS,
        i -> "p" + i + ",brand" + random.nextInt(50) + ",k" + random.nextInt(12));
    lines(
        last, "week,campaign\n", WEEKS, i -> "w" + i + (i == 10 || i == 11 ? ",spring" : ",none"));
  }

  private static int skewed(Random random, int range) {
    return (int) (range * Math.pow(random.nextDouble(), 1.5));
  }

  private static void lines(Path file, String header, int count, IntFunction<String> line) {
    TextFiles.write(
        file,
        IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", header, "\n")));
  }

  static Map<String, String> queries() {
    try (InputStream in = Objects.requireNonNull(Shop.class.getResourceAsStream("files.sql"))) {
      Map<String, String> queries = new LinkedHashMap<>();
      Pattern.compile("-- (\\S+)\n([^;]*);")
          .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .forEach(query -> queries.put(query.group(1), query.group(2)));
      return queries;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
