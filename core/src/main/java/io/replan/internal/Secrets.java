package io.replan.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds and masks passwords and keys in configurations and in text. */
public final class Secrets {
  public static final String MASK = "****";

  private static final String WORDS =
      "password|passwd|passphrase|pwd|secret|token|credential|authorization|cookie|signature"
          + "|(?:access|api|account|private|encryption|shared|sas|ssl|client|subscription)[._-]?key";
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)" + WORDS + "|(?:^|[._-])(?:key|pass|sas|jaas)(?:$|[._-])");

  /** Fields that describe a secret without holding one. */
  private static final Pattern HARMLESS_NAME =
      Pattern.compile("(?i)credentialsProviderType|.*\\.credentials\\.provider");

  /**
   * A secret inside text: the second half of a URL's user info, a key=value pair, an Oracle login.
   */
  private static final Pattern EMBEDDED =
      Pattern.compile(
          "(?i)://[^/\\s:@]{0,256}+:([^\\s/]{1,512})@"
              + "|(?:"
              + WORDS
              + "|[?&;]sig|[?&;]key)\\w{0,32}+\\s{0,4}+=\\s{0,4}+"
              + "(\\{(?:[^}]|}}){0,256}}|'[^']{0,512}'|\"[^\"]{0,512}\"|[^;&\\s,\\]\"']{1,2048})"
              + "|jdbc:oracle:\\w{1,8}:[^/@\\s]{1,128}/([^@\\s]{1,256})@");

  /** Fields that list data files or columns, which are long and hold no configuration. */
  private static final Set<String> DATA = Set.of("columns", "content", "schema");

  /** Every plan has the same few hundred field names, and the pattern is slow. */
  private static final Map<String, Boolean> VERDICTS = new ConcurrentHashMap<>();

  private static final int MOST_VERDICTS = 2000;

  private Secrets() {}

  /** A copy of a field's value with every secret masked. */
  public static JsonNode masked(String name, JsonNode value) {
    return walk(name, value, false, secret -> {});
  }

  /** The secrets that a value holds. */
  public static Set<String> in(JsonNode value) {
    return in("", value);
  }

  /** The secrets that a field holds. */
  public static Set<String> in(String name, JsonNode value) {
    Set<String> found = new HashSet<>();
    walk(name, value, false, found::add);
    return found;
  }

  /** Text with the known secrets masked, and whatever else looks like one. */
  public static String mask(String text, Collection<String> known) {
    String masked = text;
    for (String secret :
        known.stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      String escaped = TextNode.valueOf(secret).toString();
      masked =
          masked.replace(secret, MASK).replace(escaped.substring(1, escaped.length() - 1), MASK);
    }
    return maskEmbedded(masked, secret -> {});
  }

  /** Session options with every secret masked. */
  public static Map<String, String> masked(Map<String, String> options) {
    Map<String, String> masked = new TreeMap<>(options);
    // A switch such as planner.enable_hash_single_key only sounds like a secret.
    masked.replaceAll(
        (name, value) ->
            isSecretName(name) && !value.matches("(?i)true|false") ? MASK : mask(value, List.of()));
    return masked;
  }

  /** The session options that hold no secret. */
  public static Map<String, String> without(Map<String, String> options) {
    Map<String, String> kept = new TreeMap<>(options);
    kept.entrySet().retainAll(masked(options).entrySet());
    return kept;
  }

  public static boolean isSecretName(String name) {
    if (VERDICTS.size() > MOST_VERDICTS) {
      VERDICTS.clear();
    }
    return VERDICTS.computeIfAbsent(
        name, n -> SECRET_NAME.matcher(n).find() && !HARMLESS_NAME.matcher(n).matches());
  }

  private static JsonNode walk(
      String name, JsonNode value, boolean inside, Consumer<String> found) {
    if (!inside && DATA.contains(name)) {
      return value.deepCopy();
    }
    boolean secret = inside ? !describes(name) : isSecretName(name);
    if (value.isObject()) {
      ObjectNode copy = JsonNodeFactory.instance.objectNode();
      value
          .properties()
          .forEach(e -> copy.set(e.getKey(), walk(e.getKey(), e.getValue(), secret, found)));
      return copy;
    } else if (value.isArray()) {
      ArrayNode copy = JsonNodeFactory.instance.arrayNode();
      value.forEach(element -> copy.add(walk("", element, secret, found)));
      return copy;
    } else if (secret && (value.isTextual() || value.isNumber()) && !value.asText().isEmpty()) {
      found.accept(value.asText());
      return TextNode.valueOf(MASK);
    }
    return value.isTextual() ? TextNode.valueOf(maskEmbedded(value.asText(), found)) : value;
  }

  private static boolean describes(String name) {
    return HARMLESS_NAME.matcher(name).matches() || name.equals("username");
  }

  private static String maskEmbedded(String text, Consumer<String> found) {
    if (text.indexOf('=') < 0 && text.indexOf('@') < 0) {
      return text;
    }
    return EMBEDDED
        .matcher(text)
        .replaceAll(
            match -> {
              int group = match.group(1) != null ? 1 : match.group(2) != null ? 2 : 3;
              found.accept(match.group(group));
              return Matcher.quoteReplacement(
                  text.substring(match.start(), match.start(group))
                      + MASK
                      + text.substring(match.end(group), match.end()));
            });
  }
}
