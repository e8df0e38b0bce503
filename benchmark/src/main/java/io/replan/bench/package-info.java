/** The benchmark: Replan beside Drill's own options and Calcite's join search. */
@NullMarked
package io.replan.bench;

import org.jspecify.annotations.NullMarked;
