/** Lifts a plan to Calcite's algebra, and lowers it back. */
@NullMarked
package io.replan.internal.calcite;

import org.jspecify.annotations.NullMarked;
