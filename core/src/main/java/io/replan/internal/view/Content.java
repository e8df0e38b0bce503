package io.replan.internal.view;

import io.replan.Recipe;
import io.replan.internal.Secrets;
import io.replan.tune.Tuning;
import java.util.List;
import java.util.Optional;

/** All that a picture shows. The diagrams stand side by side. */
public record Content(
    String title,
    List<Diagram> diagrams,
    List<String> notes,
    Recipe recipe,
    Optional<Tuning> tuning) {

  /** Text without the secrets of any diagram. */
  String mask(String text) {
    String masked = Secrets.mask(text, List.of());
    for (Diagram diagram : diagrams) {
      masked = diagram.mask(masked);
    }
    return masked;
  }
}
