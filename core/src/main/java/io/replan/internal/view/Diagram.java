package io.replan.internal.view;

import io.replan.ReplanException;
import io.replan.internal.Secrets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Builds a graph. Add each node after its inputs. All text is shown as text, with whatever looks
 * like a secret masked.
 */
public final class Diagram {
  private final String title;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private final Set<String> secrets = new HashSet<>();

  public Diagram(String title) {
    this.title = title;
  }

  /** Adds a node with an id that no other has. */
  public Node node(String id, String title) {
    if (nodes.containsKey(id)) {
      throw new ReplanException("The diagram already has a node " + id + ".");
    }
    var node = new Node(id, mask(title), nodes.size());
    nodes.put(id, node);
    return node;
  }

  /** Adds a paragraph to show beside the graph. */
  public Diagram note(String text) {
    notes.add(text);
    return this;
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }

  public String title() {
    return mask(title);
  }

  /** The nodes, each after its inputs. */
  List<Node> nodes() {
    return List.copyOf(nodes.values());
  }

  /** Masks these in all text that is added from now on. */
  void hide(Set<String> known) {
    secrets.addAll(known);
  }

  String mask(String text) {
    return Secrets.mask(text, secrets);
  }

  /** A plan that may have a better picture than its tree of operators. */
  public interface Source {
    /** For the use of pictures. */
    Optional<Diagram> diagram();
  }

  /** An edge, from the point of view of the node that reads. */
  record Input(Node node, String role) {}

  /** One box. Each method sets a part of it and returns it. */
  public final class Node {
    final int index;
    final String title;
    final List<Input> inputs = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final Map<String, String> details = new LinkedHashMap<>();

    /** The id to show. */
    String label;

    String text = "";
    String remark = "";
    String group = "";
    double rows = -1;
    double cost = -1;

    /** Whether the rows were counted and the cost is seconds, or both are estimates. */
    boolean measured;

    /** A few characters that flag a bad estimate. */
    String badge = "";

    /** "added", "removed" or empty. */
    String change = "";

    /** Whether it is plumbing, which a large picture leaves out at first. */
    boolean minor;

    private Node(String id, String title, int index) {
      this.label = mask(id);
      this.title = title;
      this.index = index;
    }

    /** Draws an edge from a node that was added before this one. */
    public Node input(String id) {
      return input(id, "");
    }

    Node input(String id, String role) {
      Node input = nodes.get(id);
      if (input == null || input.index >= index) {
        throw new ReplanException(
            "Node " + label + " reads " + id + ", which is not among the nodes added before it.");
      }
      inputs.add(new Input(input, role));
      return this;
    }

    /** The line under the title. */
    public Node text(String line) {
      text = mask(line);
      return this;
    }

    /** A sentence to show in the box, such as the reason for a movement. */
    public Node remark(String sentence) {
      remark = mask(sentence);
      return this;
    }

    /** Nodes of one group share a background. */
    public Node group(String name) {
      group = mask(name);
      return this;
    }

    /** The estimated rows that it gives, which set the width of its edges. Negative if unknown. */
    public Node rows(double estimate) {
      rows = Double.isFinite(estimate) ? estimate : -1;
      return this;
    }

    /** Its own cost in any unit, which sets its shade. Negative if unknown. */
    public Node cost(double estimate) {
      cost = Double.isFinite(estimate) ? estimate : -1;
      return this;
    }

    /** Flags the node, and lists the problem beside the picture. */
    public Node warning(String problem) {
      warnings.add(mask(problem));
      return this;
    }

    /** Something to show on a click. An empty value is left out. */
    public Node detail(String name, String value) {
      if (!value.isEmpty()) {
        details.put(mask(name), Secrets.isSecretName(name) ? Secrets.MASK : mask(value));
      }
      return this;
    }
  }
}
