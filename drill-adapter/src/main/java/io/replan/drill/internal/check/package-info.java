/** Finds what would make Drill fail or give wrong rows. It shares no logic with the enforcer. */
@NullMarked
package io.replan.drill.internal.check;

import org.jspecify.annotations.NullMarked;
