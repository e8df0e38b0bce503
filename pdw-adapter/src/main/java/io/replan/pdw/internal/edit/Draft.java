package io.replan.pdw.internal.edit;

import io.replan.internal.Ops;
import io.replan.internal.Step;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Tokens;
import io.replan.pdw.internal.sql.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A statement under edit. Each edit changes the text, which is then parsed again. A table keeps its
 * name through that by a mark in the text, which holds its position in {@code names}.
 */
public record Draft(
    Tree tree,
    Catalog catalog,
    Target target,
    List<String> names,
    List<Prelude> preludes,
    List<Request> requests,
    List<String> notes) {

  public static Draft of(Tree tree, Catalog catalog, Target target) {
    List<Relation> tables = tree.relations().stream().filter(Relation::isTable).toList();
    Map<String, Long> counts =
        tables.stream()
            .collect(Collectors.groupingBy(t -> Names.key(t.toString()), Collectors.counting()));
    Map<String, Integer> seen = new HashMap<>();
    List<String> names = new ArrayList<>();
    Splices marks = new Splices();
    for (Relation table : tables) {
      String key = Names.key(table.toString());
      int number = seen.merge(key, 1, Integer::sum);
      marks.after(table.name(), Tokens.mark(Integer.toString(names.size())));
      names.add(table + (counts.getOrDefault(key, 0L) > 1 ? "#" + number : ""));
    }
    return new Draft(tree, catalog, target, List.copyOf(names), List.of(), List.of(), List.of())
        .with(marks);
  }

  Draft with(Splices splices) {
    Tree edited = new Tree(Tokens.ofMarked(splices.apply(tree.statement())), catalog);
    return new Draft(edited, catalog, target, names, preludes, requests, notes);
  }

  Draft with(Table table) {
    Catalog more = catalog.with(table);
    return new Draft(tree.with(more), more, target, names, preludes, requests, notes);
  }

  Draft with(List<Prelude> others) {
    return new Draft(tree, catalog, target, names, List.copyOf(others), requests, notes);
  }

  Draft then(Prelude prelude) {
    return with(Ops.concat(preludes, List.of(prelude)));
  }

  Draft request(Step step, List<Set<String>> groups) {
    List<Request> more = Ops.concat(requests, List.of(new Request(step, groups)));
    return new Draft(tree, catalog, target, names, preludes, more, notes);
  }

  Draft note(String note) {
    List<String> more = notes.contains(note) ? notes : Ops.concat(notes, List.of(note));
    return new Draft(tree, catalog, target, names, preludes, requests, more);
  }

  public Inputs inputs() {
    return new Inputs(tree, names);
  }
}
