/** Estimates rows and costs, and searches for a cheaper plan. */
@NullMarked
package io.replan.internal.optimize;

import org.jspecify.annotations.NullMarked;
