/** Takes Drill's plumbing out of a plan, and puts it back. */
@NullMarked
package io.replan.drill.internal.physical;

import org.jspecify.annotations.NullMarked;
