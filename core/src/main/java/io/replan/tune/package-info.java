/** Finds a faster recipe for a query by running candidates, whatever the engine. */
@NullMarked
package io.replan.tune;

import org.jspecify.annotations.NullMarked;
