/** Decides whether two results are the same, in bounded memory. Not part of the public API. */
@NullMarked
package io.replan.internal.compare;

import org.jspecify.annotations.NullMarked;
