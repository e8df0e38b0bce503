/** Drill's plan JSON, text plan and expressions, in and out. */
@NullMarked
package io.replan.drill.internal.json;

import org.jspecify.annotations.NullMarked;
