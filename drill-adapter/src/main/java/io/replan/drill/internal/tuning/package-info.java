/** Measures runs, and proposes plans and options for the tuner. */
@NullMarked
package io.replan.drill.internal.tuning;

import org.jspecify.annotations.NullMarked;
