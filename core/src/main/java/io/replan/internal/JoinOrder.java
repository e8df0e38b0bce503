package io.replan.internal;

import io.replan.ReplanException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A join order as users write it: {@code lineitem (orders customer)}. Neighbours join from left to
 * right, the left one probes and the right one builds. A name with a blank, a comma or a bracket
 * goes in double quotes, in which a quote is doubled.
 */
public sealed interface JoinOrder {
  int MAX_TABLES = 1000;

  /** One input, named by a table. */
  record Table(String name) implements JoinOrder {
    @Override
    public String toString() {
      return name.matches("[^\\s(),\"]+") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }
  }

  /** One join. */
  record Pair(JoinOrder left, JoinOrder right) implements JoinOrder {
    @Override
    public String toString() {
      return left + " " + (right instanceof Pair ? "(" + right + ")" : right);
    }
  }

  /** The names, from left to right. */
  default List<String> tables() {
    return this instanceof Pair pair
        ? Ops.concat(pair.left().tables(), pair.right().tables())
        : List.of(((Table) this).name());
  }

  static JoinOrder parse(String text) {
    Deque<List<JoinOrder>> open = new ArrayDeque<>();
    List<JoinOrder> group = new ArrayList<>();
    Matcher token = Pattern.compile("(?:\"[^\"]*+\")++|[^\\s(),\"]++|[()\"]").matcher(text);
    for (int count = 0; token.find(); count++) {
      String word = token.group();
      if (count > 3 * MAX_TABLES) {
        throw new ReplanException("A join order may name at most " + MAX_TABLES + " tables.");
      } else if (word.equals("(")) {
        open.push(group);
        group = new ArrayList<>();
      } else if (word.equals("\"") || (word.equals(")") && open.isEmpty())) {
        throw bad(text, "the " + word + " at position " + (token.start() + 1) + " has no partner");
      } else if (word.equals(")")) {
        JoinOrder inner = chain(group, text);
        group = open.pop();
        group.add(inner);
      } else {
        group.add(
            new Table(
                word.startsWith("\"")
                    ? word.substring(1, word.length() - 1).replace("\"\"", "\"")
                    : word));
      }
    }
    if (!open.isEmpty()) {
      throw bad(text, "a ( is not closed");
    }
    JoinOrder order = chain(group, text);
    if (order instanceof Table) {
      throw bad(text, "it needs at least two tables");
    }
    return order;
  }

  private static JoinOrder chain(List<JoinOrder> group, String text) {
    return group.stream().reduce(Pair::new).orElseThrow(() -> bad(text, "a table is missing"));
  }

  private static ReplanException bad(String text, String why) {
    return new ReplanException("The join order \"" + text + "\" cannot be read: " + why + ".");
  }
}
