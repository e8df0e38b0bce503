/** Reads the steps of EXPLAIN and reasons about them. Not part of the API. */
@NullMarked
package io.replan.pdw.internal.steps;

import org.jspecify.annotations.NullMarked;
