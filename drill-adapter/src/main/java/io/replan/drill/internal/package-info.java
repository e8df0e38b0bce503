/** The state behind the public Drill classes; not for users. */
@NullMarked
package io.replan.drill.internal;

import org.jspecify.annotations.NullMarked;
