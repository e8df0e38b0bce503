/** Writes a plan as Drill SQL. */
@NullMarked
package io.replan.drill.internal.sql;

import org.jspecify.annotations.NullMarked;
