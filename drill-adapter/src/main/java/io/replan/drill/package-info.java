/** Explains, rewrites and runs the physical plans of Apache Drill. */
@NullMarked
package io.replan.drill;

import org.jspecify.annotations.NullMarked;
