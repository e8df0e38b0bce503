/** Relational rewrites of a plan without its exchanges. */
@NullMarked
package io.replan.internal.rewrite;

import org.jspecify.annotations.NullMarked;
