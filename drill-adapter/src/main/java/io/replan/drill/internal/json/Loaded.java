package io.replan.drill.internal.json;

import io.replan.model.NativeFields;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;

/**
 * A plan as it was read, and what is known of it beyond its operators.
 *
 * @param head the JSON's head, to be written back
 * @param options the session options that the head lists
 * @param standIns result names that Drill cannot be given, by the names that stand in for them
 * @param problems why the plan would not give its SQL's answer
 * @param notes what could not be checked or repaired
 * @param guessedHash whether an exchange's hash key was missing and had to be made up
 * @param size a bound on how deep operators and expressions nest
 */
public record Loaded(
    Op root,
    NativeFields head,
    TextPlan text,
    Map<String, String> options,
    Map<String, String> standIns,
    List<String> problems,
    List<String> notes,
    boolean guessedHash,
    int size) {
  /**
   * Whether it is JSON that Drill wrote, and perhaps a user edited, with no text plan beside it.
   */
  public boolean isBareJson() {
    return text.isEmpty() && !isStamped();
  }

  /** Whether Replan wrote it. */
  public boolean isStamped() {
    return head.reveal().path("generator").path("type").asText().equals(Stamp.GENERATOR);
  }
}
