/** Short programs of one task each. Those for Drill start their own, with sample data. */
@NullMarked
package io.replan.cookbook;

import org.jspecify.annotations.NullMarked;
