/** Runs a real Apache Drill in a child JVM. Start at {@link io.replan.local.LocalDrill}. */
@NullMarked
package io.replan.local;

import org.jspecify.annotations.NullMarked;
