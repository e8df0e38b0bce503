package io.replan.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.internal.Secrets;
import java.util.List;
import java.util.Map;

/**
 * An operator's fields in the engine's own format, less those that the model holds. Passwords and
 * keys come out masked, except through {@link #reveal()}.
 */
public final class NativeFields {
  public static final NativeFields NONE = new NativeFields(JsonNodeFactory.instance.objectNode());

  private final ObjectNode fields;

  /** Takes over the node, which the caller must not change afterwards. */
  public NativeFields(ObjectNode fields) {
    this.fields = fields;
  }

  public List<String> names() {
    return fields.properties().stream().map(Map.Entry::getKey).toList();
  }

  /** A masked copy of one field; a missing node if there is none. */
  public JsonNode get(String name) {
    return Secrets.masked(name, fields.path(name));
  }

  public NativeFields with(String name, JsonNode value) {
    ObjectNode copy = fields.objectNode().setAll(fields);
    return new NativeFields(copy.set(name, value.deepCopy()));
  }

  /** The fields themselves, secrets included, for writing the plan out. Do not change them. */
  public JsonNode reveal() {
    return fields;
  }

  @Override
  public String toString() {
    return Secrets.masked("", fields).toString();
  }
}
